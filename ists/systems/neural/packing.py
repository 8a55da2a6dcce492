"""What goes into a network and comes out of it, whatever the version of its graph."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ists.alignment import Chunk, Sentence
from ists.systems.neural.opinion import Floats, Opinion
from ists.systems.neural.reading import IN_CONTEXT, Reader, Reading

Feeds = dict[str, NDArray[Any]]
Integers = NDArray[np.int64]
Texts = tuple[Sentence, Sentence, str | None]  # A, B and their context


class Prepared(NamedTuple):
    a: Sentence
    b: Sentence
    words: list[Reading]  # of both
    context: tuple[int, ...]  # its pieces
    pieces: int


class Verdict(NamedTuple):
    """The sentences with chunks, a row of class probabilities a chunk pair, and the raw score."""

    a: Sentence
    b: Sentence
    classes: Floats
    similarity: float
    vectors: Floats | None = None  # the first released graph has none
    opinion: Opinion | None = None  # of a network that judges meaning


class Laid(NamedTuple):
    """Some pairs end to end."""

    text: Integers  # a column a piece: id, shape, word in the pair (or below 0), side, position
    given: Floats  # for each word, as `given_starts` has it
    sizes: Integers  # the words of each sentence
    cells: tuple[Integers, Integers, Integers]  # each word of A with each of B: pair, i and j
    kinships: NDArray[np.uint8]  # of the cells


def laid_out(pairs: Sequence[Prepared], reader: Reader, first: int, last: int) -> Laid:
    """Worked out for all the pairs at once. `first` and `last` open and close a sentence."""
    sentences = [sentence for pair in pairs for sentence in pair[:2]]
    pieces, *columns = zip(*chain.from_iterable(pair.words for pair in pairs), strict=True)
    facts = np.array(columns, np.int64)
    sizes = np.array([len(sentence.tokens) for sentence in sentences], np.int64)
    firsts = sizes.cumsum() - sizes

    pair, cell = spread(sizes[::2] * sizes[1::2])
    i, j = np.divmod(cell, sizes[1::2][pair])
    kinships = reader.kinships(
        facts.take(firsts[::2][pair] + i, axis=1), facts.take(firsts[1::2][pair] + j, axis=1)
    )

    counts = np.fromiter(map(len, pieces), np.int64, len(pieces))
    before = np.array([len(pair.context) for pair in pairs]).repeat(2)
    lengths = before + np.add.reduceat(counts, firsts) + 2
    sentence, position = spread(lengths)
    inner = (position > before[sentence]) & (position < lengths[sentence] - 1)
    word = np.arange(len(pieces)).repeat(counts)
    text = np.zeros((5, len(position)), np.int64)
    text[0] = np.where(position == 0, first, last)
    text[0, inner] = np.fromiter(chain.from_iterable(pieces), np.int64, len(word))
    text[1, inner] = facts[0][word]
    text[2] = -1
    text[2, inner] = word - firsts[sentence[inner] & ~1]
    if before.any():
        in_context = (position > 0) & (position <= before[sentence])
        text[0, in_context] = [piece for pair in pairs for piece in pair.context * 2]
        text[2, in_context] = IN_CONTEXT
    text[3], text[4] = sentence & 1, position
    return Laid(text, given_starts(sentences), sizes, (pair, i, j), kinships)


def given_starts(sentences: Sequence[Sentence]) -> Floats:
    """For each word: 1 starts a chunk, -1 does not, and 0 leaves that to the network."""
    given, first = np.zeros(sum([len(x.tokens) for x in sentences]), np.float32), 0
    for sentence in sentences:
        if sentence.chunks:
            given[first : first + len(sentence.tokens)] = -1
            given[[first + start for start in _boundaries(sentence)]] = 1
        given[first] = 1
        first += len(sentence.tokens)
    return given


def spread(counts: Integers) -> tuple[Integers, Integers]:
    """For groups of these sizes laid end to end: each place's group, and its place within it."""
    group = np.arange(len(counts)).repeat(counts)
    return group, np.arange(len(group)) - (counts.cumsum() - counts)[group]


def _boundaries(sentence: Sentence) -> list[int]:
    """Given chunks may leave gaps, and each gap then counts as a chunk."""
    edges = (edge for chunk in sentence.chunks or () for edge in (chunk.start, chunk.end))
    return [edge for edge in edges if edge < len(sentence.tokens)]


def chunked(sentence: Sentence, starts: list[bool]) -> Sentence:
    edges = [position for position, starts_one in enumerate(starts) if starts_one]
    if sentence.chunks and len(sentence.chunks) == len(edges):
        return sentence
    chunks = tuple([_chunk(*span) for span in pairwise([*edges, len(starts)])])
    return Sentence(sentence.tokens, chunks, sentence.words)


# Frozen objects are slow to make and safe to share.
_chunk = lru_cache(maxsize=4096)(Chunk)
