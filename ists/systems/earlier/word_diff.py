"""The word diff that version 3 of the small network takes as hints.

Each text has one more word for its start and one for its end, which are twins of the other's.
"""

import numpy as np
from numpy.typing import NDArray

from ists.systems.earlier.kinships import FORM, SAME

# Of a word that has a twin: that it has; that the words before and after it are also its twin's
# neighbours; that an earlier and a later word have crossed it; that the twins before and after it
# are not its twin's. Of one that has none: that a word takes its place on one side, and on both.
HINTS = 9
# Between two words: that they are twins, and that one takes the other's place.
TIES = 2
_FAR = 1 << 12  # more than any text's words

Flags = NDArray[np.bool_]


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
