"""What a network says of one pair, whatever the version of its graph."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ists.alignment import Chunk, Sentence
from ists.systems.network.labels import KINDS
from ists.systems.network.reading import WordPieces

Floats = NDArray[np.float32]
PairInput = tuple[Sentence, Sentence, str | None]  # A, B and their context

_ANOTHER_TERM = [10, *(10 * (kind == "term") for kind in KINDS)]


class Outputs(NamedTuple):
    """Where there are two rows, the first is A's and the second B's."""

    a: Sentence  # with chunks
    b: Sentence
    classes: Floats  # a row of probabilities over `LABELS` for each chunk pair, A's first first
    similarity: float
    stances: Sequence[Sequence[float]]  # logits of `STANCES`, to the other sentence
    marks: Sequence[float]  # logits
    changes: Floats  # for each word of A and then B, logits: that it changes, and of `KINDS`
    vectors: Floats
    unread: bool = False  # the two differ in words that the network can't read
    second: "Outputs | None" = None  # earlier versions of `deep` had two networks


def with_unread(outputs: Outputs, words: Sequence[WordPieces], hidden: Sequence[int]) -> Outputs:
    """To a network any two emoji are the same unknown piece.

    If each side has a `hidden` word that the other lacks, then those have changed.
    """
    middle = len(outputs.a.tokens)
    a, b = ({word.spelling for word in side} for side in (words[:middle], words[middle:]))
    lone = [n for n in hidden if words[n].spelling not in (b if n < middle else a)]
    if not lone or lone[0] >= middle or lone[-1] < middle:
        return outputs
    changes = outputs.changes.copy()
    changes[lone] = _ANOTHER_TERM
    return outputs._replace(changes=changes, unread=True)


def chunked(sentence: Sentence, starts: Sequence[bool]) -> Sentence:
    edges = [position for position, starts_one in enumerate(starts) if starts_one]
    if sentence.chunks and len(sentence.chunks) == len(edges):
        return sentence
    chunks = tuple([_chunk(*span) for span in pairwise([*edges, len(starts)])])
    return Sentence(sentence.tokens, chunks, sentence.words)


# Frozen objects are slow to make and safe to share.
_chunk = lru_cache(maxsize=4096)(Chunk)
