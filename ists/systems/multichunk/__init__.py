"""The token-to-chunk multi-aligner: token links, 1:M chunk links, Equation 1 and a classifier."""

from pathlib import Path

from ists.systems import Aligner
from ists.systems.loading import require_trained


def load(folder: Path | None) -> Aligner:
    from ists.systems.multichunk.aligner import MultichunkAligner

    return MultichunkAligner(require_trained("multichunk", folder))
