"""Explanations as sentences, in the terminal and in HTML."""
