"""A pair as the graph takes it: `[CLS] context A [SEP] B [SEP]`, and where each word lies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ists.alignment import Sentence
from ists.errors import PairError
from ists.systems.network.reading import Reader, WordPieces
from ists.text.values import same_values

# Attention takes memory by the square of this.
MAX_PIECES = 1400

_SPECIAL = 3  # pieces of a pair that are no word's
_PADDING = [0, 0, 0, -1]


class Encoded(NamedTuple):
    a: Sentence
    b: Sentence
    pieces: list[int]
    # For each word of A, and of B: where its pieces start and end, its spelling, `given_starts`.
    rows: tuple[list[int], list[int]]
    words: list[WordPieces]  # of both
    hidden: list[int]  # the words that the network can't read, or is not shown whole


def encode(reader: Reader, a: Sentence, b: Sentence, context: str | None) -> Encoded:
    words, shown, hidden = words_shown(reader, a, b, MAX_PIECES)
    pieces, middle = [reader.first, *reader.context(context)], len(a.tokens)
    rows: tuple[list[int], list[int]] = [], []
    for sentence, side, row in ((a, shown[:middle], rows[0]), (b, shown[middle:], rows[1])):
        for (more, spelling), given in zip(side, given_starts(sentence), strict=True):
            pieces += more
            # A word without pieces takes the piece before it.
            row += (len(pieces) - (len(more) or 1), len(pieces), spelling, given)
        pieces.append(reader.last)
    return Encoded(a, b, pieces, rows, words, hidden)


def feeds_of(pairs: Sequence[Encoded]) -> dict[str, NDArray[np.int64]]:
    """For pairs with one number of pieces."""
    feeds = {"pieces": np.array([pair.pieces for pair in pairs], np.int64)}
    for name, rows in zip("ab", zip(*[pair.rows for pair in pairs], strict=True), strict=True):
        # Never one word wide, where a matrix product would add up its terms in another order.
        width = max(*map(len, rows), 2 * len(_PADDING))
        padded = [row + _PADDING * ((width - len(row)) // len(_PADDING)) for row in rows]
        feeds[name] = np.array(padded, np.int64).reshape(len(pairs), -1, len(_PADDING))
    return feeds


def words_shown(
    reader: Reader, a: Sentence, b: Sentence, limit: int, equal_values: bool = True
) -> tuple[list[WordPieces], list[WordPieces], list[int]]:
    """The words of both; the same as the network is shown them; and which are hidden from it.

    `equal_values` are shown in one spelling. Past the limit, long words lose their ends.
    """
    if not a.tokens or not b.tokens:
        raise PairError("empty", "One side has no words. Give two sentences.")
    shown = words = list(map(reader.word, a.tokens + b.tokens))
    for in_a, in_b in same_values(a.tokens, b.tokens) if equal_values else ():
        value = [words[i] for i in in_a]
        for n, j in enumerate(in_b):
            part = value[n:] if j == in_b[-1] else value[n : n + 1]
            pieces = tuple(piece for word in part for piece in word.pieces)
            words[len(a.tokens) + j] = WordPieces(pieces, value[min(n, len(value) - 1)].spelling)
    sizes = [len(word[0]) for word in words]
    if sum(sizes) + _SPECIAL > limit:
        most = max(sizes)
        while most >= 2 and np.minimum(sizes, most).sum() + _SPECIAL > limit:
            most -= 1
        if most < 2:
            raise PairError(
                "too_long",
                f"The two sentences make {sum(sizes) + _SPECIAL} word pieces, and the network "
                f"takes {limit}. Split them into shorter sentences.",
            )
        shown = [WordPieces(word.pieces[:most], word.spelling) for word in words]
    unknown = reader.unknown
    return words, shown, [n for n, x in enumerate(words) if unknown in x[0] or x != shown[n]]


def given_starts(sentence: Sentence) -> list[int]:
    """For each word: 1 starts a chunk, -1 does not, and 0 leaves that to the network."""
    given = [-1 if sentence.chunks else 0] * (len(sentence.tokens) + 1)
    given[0] = 1
    for chunk in sentence.chunks or ():  # they may leave gaps, which then count as chunks
        given[chunk.start] = given[chunk.end] = 1
    return given[:-1]
