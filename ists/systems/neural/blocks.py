"""Versions 2 and 3 of the graph, which take a block of pairs of about one length.

A pair is padded to a length that follows from its own, so that its numbers are added up in the same
order in any company.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ists.systems.neural.kinships import KINSHIPS, REVERSED
from ists.systems.neural.opinion import Opinion
from ists.systems.neural.packing import Feeds, Laid, Prepared, Verdict, chunked, spread
from ists.systems.neural.word_diff import HINTS, TIES, word_diff

SPECIAL = 4  # pieces of a pair that are no word's
PADDING = 2  # stands for a side
_ROUND = 4
# Enough to share the cost of a call, and few enough for the processor's cache.
_PIECES_A_BLOCK = 640
# Over more terms than this, onnxruntime sums a matrix product in parts that depend on its width.
_LONGEST_IN_COMPANY = 128
_BLANK = np.array([0, 0, -1, PADDING, 0, 0])[:, None, None]


def blocks_of(pairs: Sequence[Prepared]) -> Iterator[list[int]]:
    """The indices of the pairs that may share a call."""
    by_length = defaultdict(list)
    for n, pair in enumerate(pairs):
        by_length[_padded(pair.pieces)].append(n)
    for length, alike in by_length.items():
        count = -(-len(alike) * length // _PIECES_A_BLOCK)
        count = len(alike) if length > _LONGEST_IN_COMPANY else count
        yield from (alike[first::count] for first in range(count))


def _padded(pieces: int) -> int:
    return -(-pieces // _ROUND) * _ROUND


def pack(pairs: Sequence[Prepared], laid: Laid) -> Feeds:
    length = _padded(pairs[0].pieces)
    width, size_a = length - SPECIAL, laid.sizes[::2]

    words = np.full((2, len(pairs), width), PADDING, np.float32)
    words[1] = -1
    pair, word = spread(size_a + laid.sizes[1::2])
    words[:, pair, word] = word >= size_a[pair], laid.given

    related = laid.kinships.nonzero()[0]
    kinships, (pair, i, j) = laid.kinships[related], (x[related] for x in laid.cells)
    j += size_a[pair]
    of_word = np.zeros((len(pairs), width + 2), np.uint8)  # the last two stand for no word
    np.bitwise_or.at(of_word, (pair, i), kinships)
    np.bitwise_or.at(of_word, (pair, j), REVERSED[kinships])
    kin = np.zeros((len(pairs), KINSHIPS, width, width), np.float32)
    cell, bit = np.unpackbits(kinships[:, None], 1, bitorder="little").nonzero()
    pair, i, j = pair[cell], i[cell], j[cell]
    kin[pair, bit, i, j] = kin[pair, bit, j, i] = 1

    text = np.tile(_BLANK, (1, len(pairs), length))
    pair, piece = spread(np.array([x.pieces for x in pairs]))
    text[:5, pair, piece] = laid.text
    text[5, pair, piece] = of_word[pair, laid.text[2]]
    return {"text": text, "words": words, "kin": kin}


def pack_with_diff(pairs: Sequence[Prepared], laid: Laid) -> Feeds:
    """Version 3 also takes the word diff."""
    feeds = pack(pairs, laid)
    size_a, size_b, width = laid.sizes[::2], laid.sizes[1::2], feeds["kin"].shape[-1]
    kinships = np.zeros((len(pairs), size_a.max(), size_b.max()), np.uint8)
    kinships[laid.cells] = laid.kinships
    diff = word_diff(kinships, size_a, size_b)
    hints = np.zeros((len(pairs), width, HINTS), np.float32)
    hints[:, : diff.a.shape[1]] = diff.a
    pair, j, hint = diff.b.nonzero()
    hints[pair, j + size_a[pair], hint] = 1
    ties = np.zeros((len(pairs), TIES, width, width), np.float32)
    pair, tie, i, j = diff.ties.nonzero()
    j += size_a[pair]
    ties[pair, tie, i, j] = ties[pair, tie, j, i] = 1
    return feeds | {"hints": hints, "ties": ties}


def unpack(pairs: Sequence[Prepared], outputs: list[Any]) -> Iterator[Verdict]:
    starts, classes, similarities, vectors, *judged = outputs
    cell = 0
    for n, (pair, own, similarity) in enumerate(
        zip(pairs, starts.tolist(), similarities.tolist(), strict=True)
    ):
        middle, end = len(pair.a.tokens), len(pair.words)
        a, b = chunked(pair.a, own[:middle]), chunked(pair.b, own[middle:end])
        cells = len(a.chunks or ()) * len(b.chunks or ())
        rows, opinion = classes[cell : cell + cells], None
        if judged:
            stances, marks, changes = judged[0][n], judged[1][n], judged[2][n, :end]
            opinion = Opinion(
                a, b, rows, stances, marks, changes, similarity, similarity, vectors[n]
            )
        yield Verdict(a, b, rows, similarity, vectors[n], opinion)
        cell += cells
