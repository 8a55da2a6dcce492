"""From tokens to what a network takes in: word pieces, word shapes and kinships."""

import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ists.systems.neural.kinships import OTHER_NUMBER, SAME, Lexicon, is_number, plain
from ists.text.tokens import token_texts, tokenize

LOWER, CAPITAL, UPPER, NUMBER, MARK = range(5)
SHAPES = 5
# So much of a context is read, from its end. It stands before each of the two texts.
CONTEXT_PIECES = 32
IN_CONTEXT = -2  # stands for the word of a context's piece


class Reading(NamedTuple):
    """What is looked up for one token."""

    pieces: tuple[int, ...]
    shape: int
    entry: int  # in the lexicon
    spelling: int  # a checksum, equal for words that count as the same


class Reader:
    def __init__(self, split: Callable[[str], Sequence[int]], lexicon: Lexicon) -> None:
        """`split` gives a token's word pieces, at least one."""
        self._split = split
        self.lexicon = lexicon
        self.read = lru_cache(maxsize=50_000)(self._read)
        self.context = lru_cache(maxsize=1000)(self._context)

    def _context(self, text: str | None) -> tuple[int, ...]:
        """The pieces of the last words that fit, closed by a colon if they have no mark."""
        tokens = token_texts(text, tokenize(text)) if text else ()
        if tokens and tokens[-1] not in ".?!:":
            tokens += (":",)
        pieces: tuple[int, ...] = ()
        for token in reversed(tokens):
            if len(more := self.read(token).pieces + pieces) > CONTEXT_PIECES:
                break
            pieces = more
        return pieces

    def _read(self, token: str) -> Reading:
        spelling = plain(token)
        if is_number(spelling):
            shape = NUMBER
        elif not any(map(str.isalnum, token)):
            shape = MARK
        elif token.isupper():
            shape = UPPER
        else:
            shape = CAPITAL if token[0].isupper() else LOWER
        checksum = zlib.crc32(spelling.encode(errors="replace"))
        return Reading(
            tuple(self._split(token)), shape, self.lexicon.ids.get(spelling, 0), checksum
        )

    def kinships(self, a: NDArray[np.int64], b: NDArray[np.int64]) -> NDArray[np.uint8]:
        """Of words given as (shape, entry, spelling) on the first axis; the rest is broadcast."""
        found = self.lexicon.between(a[1], b[1])
        found[(a[0] == NUMBER) & (b[0] == NUMBER)] = OTHER_NUMBER
        found[a[2] == b[2]] = SAME
        return found
