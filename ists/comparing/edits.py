"""Which tokens stand in one another's place."""

from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.distance import Levenshtein

Edit = tuple[range, range]


def edits_between(a: Sequence[str], b: Sequence[str]) -> list[Edit]:
    """Each stretch of A that differs, with what B has there. Either may be empty."""
    edits = []
    for equal, run in groupby(Levenshtein.opcodes(a, b).as_list(), lambda step: step[0] == "equal"):
        if not equal:
            steps = list(run)
            edits.append((range(steps[0][1], steps[-1][2]), range(steps[0][3], steps[-1][4])))
    return edits
