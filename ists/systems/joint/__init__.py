"""The joint model of Li and Srikumar: one set of weights aligns chunks and scores them."""

from pathlib import Path

from ists.systems import Aligner
from ists.systems.loading import require_trained


def load(folder: Path | None) -> Aligner:
    from ists.systems.joint.aligner import JointAligner

    return JointAligner(require_trained("joint", folder))
