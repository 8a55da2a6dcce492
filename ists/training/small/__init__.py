"""The small network, which is cut from a sentence encoder and distilled from the large one."""
