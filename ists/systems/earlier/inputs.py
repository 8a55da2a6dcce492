"""What these networks are told of words: their shapes, and their kinships as the bits of a byte.

Version 3 of the small network also takes a word diff as hints. For it, each text has one more word
for its start and one for its end, which are twins of the other's.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ists.systems.network.reading import plain

SAME, FORM, SYNONYM, ANTONYM, BROADER, NARROWER, OTHER_NUMBER = (1 << bit for bit in range(7))
KINSHIPS = 7
# A kinship as the second word sees it.
REVERSED = np.array(
    [n & ~(BROADER | NARROWER) | (n & BROADER) << 1 | (n & NARROWER) >> 1 for n in range(128)],
    np.uint8,
)
NO_WORD = -1  # in place of a word's number
_SPECIAL = 4  # pieces of a pair that are no word's
_PADDING = 2  # stands for a side

# Of a word that has a twin: that it has; that the words before and after it are also its twin's
# neighbours; that an earlier and a later word have crossed it; that the twins before and after it
# are not its twin's. Of one that has none: that a word takes its place on one side, and on both.
HINTS = 9
# Between two words: that they are twins, and that one takes the other's place.
TIES = 2
_FAR = 1 << 12  # more than any text's words
_LOWER, _CAPITAL, _UPPER, _NUMBER, _MARK = range(5)
_NUMERAL = re.compile(r"[-+]?\d[\d.:/]*(st|nd|rd|th|s)?")

Flags = NDArray[np.bool_]


def shape_of(token: str) -> int:
    if _NUMERAL.fullmatch(plain(token)):
        return _NUMBER
    if not any(map(str.isalnum, token)):
        return _MARK
    return _UPPER if token.isupper() else _CAPITAL if token[0].isupper() else _LOWER


class KinshipTable:
    """WordNet's kinships between word forms. Id 0 stands for every word that has none."""

    def __init__(self, folder: Path) -> None:
        with np.load(folder / "lexicon.npz", allow_pickle=False) as stored:
            words = stored["words"].tobytes().decode().split("\n")
            self._ids = dict(zip(words, range(1, len(words) + 1), strict=True))
            # Sorted, with the first word's id in the upper half, and a sentinel at the end.
            self._pairs, self._bits = stored["steps"].cumsum(dtype=np.uint32), stored["bits"]

    def kinships(self, a: Sequence[str], b: Sequence[str]) -> NDArray[np.uint8]:
        """Of each token of `a` with each of `b`."""
        spellings = [[plain(token) for token in side] for side in (a, b)]
        first, second = (np.array([self._ids.get(x, 0) for x in side]) for side in spellings)
        wanted = (first[:, None] << 16 | second).astype(np.uint32)
        at = self._pairs.searchsorted(wanted)
        bits: NDArray[np.uint8] = self._bits[at] * (self._pairs[at] == wanted)
        numbers = ([shape_of(token) == _NUMBER for token in side] for side in (a, b))
        bits[np.logical_and.outer(*numbers)] = OTHER_NUMBER
        bits[np.array([[x == y for y in spellings[1]] for x in spellings[0]])] = SAME
        return bits


def looped(text: NDArray[Any], given: NDArray[Any], kinships: NDArray[Any]) -> dict[str, Any]:
    """Version 1 loops over pairs that lie end to end."""
    bounds = np.array(
        [[0, text.shape[1], 0, len(given), 0, kinships.size, len(kinships)]], np.int64
    )
    cells = kinships.ravel().astype(np.int64)
    return {"text": np.ascontiguousarray(text), "given": given, "kinships": cells, "bounds": bounds}


def padded(text: NDArray[Any], given: NDArray[Any], kinships: NDArray[Any]) -> dict[str, Any]:
    """Later versions take a block of pairs, padded to a multiple of four pieces."""
    length = -(-text.shape[1] // 4) * 4
    width, a, b = length - _SPECIAL, slice(len(kinships)), slice(len(kinships), len(given))
    words = np.array([[_PADDING], [-1]], np.float32).repeat(width, 1)
    words[0, a], words[0, b], words[1, : len(given)] = 0, 1, given

    of_word = np.zeros(width + 2, np.uint8)  # the last two stand for no word
    of_word[a] = np.bitwise_or.reduce(kinships, 1)
    of_word[b] = np.bitwise_or.reduce(REVERSED[kinships], 0)
    columns = np.array([0, 0, NO_WORD, _PADDING, 0, 0], np.int64)[:, None].repeat(length, 1)
    columns[:, : text.shape[1]] = *text, of_word[text[2]]

    hints = np.zeros((1, width, HINTS), np.float32)
    hints[0, a], hints[0, b], between = word_diff(kinships)
    both = np.zeros((1, KINSHIPS + TIES, width, width), np.float32)
    both[0, :, a, b] = *(kinships >> bit & 1 for bit in range(KINSHIPS)), *between
    kin, ties = np.split(both + both.swapaxes(2, 3), [KINSHIPS], 1)
    return {
        "text": columns[:, None],
        "words": words[:, None],
        "kin": kin,
        "hints": hints,
        "ties": ties,
    }


def word_diff(kinships: NDArray[np.uint8]) -> tuple[Flags, Flags, Flags]:
    """The hints of each text's words, and the ties. Exchanging the texts mirrors the result."""
    twins = _twins(kinships)
    (of_a, replaced), (of_b, _) = _hints(twins), _hints(twins.T)
    return of_a, of_b, np.stack([twins, replaced])[:, 1:-1, 1:-1]


def _twins(kinships: NDArray[np.uint8]) -> Flags:
    """One partner for a word at most. Of repeated words, those whose neighbours match too."""
    wide = np.pad(kinships & (SAME | FORM) > 0, 3).astype(np.int32)
    wide[2, 2] = wide[-3, -3] = 1
    alike = wide[2:-2, 2:-2]
    runs = 2 * (wide[1:-3, 1:-3] + wide[3:-1, 3:-1]) + wide[:-4, :-4] + wide[4:, 4:]
    rows, columns = np.indices(alike.shape)
    only = alike.sum(1, keepdims=True) * alike.sum(0) == 1
    scores = ((runs + 1) * _FAR - abs(rows - columns)) * (alike & (only | (runs > 0)))
    twins = np.zeros(scores.shape, bool)
    for _ in range(2):  # a word that lost its first choice may have a second
        twins |= (scores.argmax(1)[:, None] == columns) & (scores.argmax(0) == rows) & (scores > 0)
        scores *= ~(twins.any(1, keepdims=True) | twins.any(0))
    return twins


def _hints(twins: Flags) -> tuple[Flags, Flags]:
    """The hints of the rows' words, and which of the columns' words take their place."""
    has, twin = twins.any(1), np.where(twins.any(1), twins.argmax(1), -1)
    near, other_near = _nearest(twins), _nearest(twins.T)
    left, right = np.outer(~has, ~twins.any(0)) & (twin[near][:, :, None] == other_near[:, None])
    of_twins = (
        has,
        np.roll(twin, 1) == twin - 1,
        np.roll(twin, -1) == twin + 1,
        np.maximum.accumulate(twin) > twin,
        np.minimum.accumulate(np.where(has, twin, _FAR)[::-1])[::-1] < twin,
        *(twin[near] != other_near[:, twin]),
    )
    hints = [*(hint & has for hint in of_twins), (left | right).any(1), (left & right).any(1)]
    return np.stack(hints, 1)[1:-1], left | right


def _nearest(twins: Flags) -> NDArray[np.intp]:
    """For each row's word, the nearest one before it that has a twin, and the nearest after it."""
    places, words = np.flatnonzero(twins.any(1)), np.arange(len(twins))
    around = [places.searchsorted(words) - 1, places.searchsorted(words, "right")]
    return places.take(around, mode="clip")
