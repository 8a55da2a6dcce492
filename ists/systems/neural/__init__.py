"""The fast shipped system: one small network from tokens to chunks, links and a verdict."""

from pathlib import Path

from ists.systems import Aligner
from ists.systems.model_file import shipped_models


def load(folder: Path | None) -> Aligner:
    """The model in `folder`, or the shipped one."""
    from ists.systems.neural.aligner import NeuralAligner

    return NeuralAligner(folder or shipped_models()["neural"])
