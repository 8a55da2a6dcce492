"""The part of the training data that only chooses thresholds and measures."""

import zlib

from ists.alignment import Alignment
from ists.corpus import sentence_key

_ONE_IN = 10


def is_held_out(pair: Alignment) -> bool:
    """By the text alone, so a pair falls on the same side in every file that has it."""
    keys = sorted(sentence_key(side.text) for side in (pair.a, pair.b))
    return zlib.crc32("\t".join(keys).encode()) % _ONE_IN == 0
