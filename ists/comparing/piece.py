"""Some tokens of A, set against some tokens of B."""

from collections.abc import Sequence
from typing import NamedTuple

from ists.alignment import Finding
from ists.comparing.text import Text

# Positions that stand for a mark which the layout implies, as between the items of a list.
COMMA, COLON, STOP = -1, -2, -3
_MARKS = {COMMA: ",", COLON: ":", STOP: "."}


class Piece(NamedTuple):
    """One side is empty where nothing matches. A side may borrow a lead-in or a column's name."""

    a: Sequence[int]
    b: Sequence[int]
    context: str = ""
    # The differences, in the whole texts' positions, where it takes no aligner to know them.
    ruling: tuple[Finding, ...] | None = None
    keyed: bool = False  # a key or a cell's place matched them, however unlike they are


def shown(text: Text, positions: Sequence[int]) -> tuple[str, ...]:
    """One side of a piece, as an aligner reads it."""
    if isinstance(positions, range):
        return text.tokens[positions.start : positions.stop]
    return tuple([text.tokens[i] if i >= 0 else _MARKS[i] for i in positions])
