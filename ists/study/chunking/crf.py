"""A linear-chain CRF, trained and run by CRFsuite. Its model file is plain data."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

TokenFeatures = list[list[str]]  # for each token, the names of those that hold


class Crf:
    def __init__(self, model: bytes) -> None:
        import pycrfsuite

        self.model = model  # the tagger reads this buffer, and does not keep it alive
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(model)

    def tag(self, features: TokenFeatures) -> list[str]:
        return list(self._tagger.tag(features))


def train_crf(
    examples: Iterable[tuple[TokenFeatures, Sequence[str]]],
    *,
    l1: float,
    l2: float,
    iterations: int,
    least_count: int = 0,
) -> Crf:
    """By L-BFGS, the one algorithm of CRFsuite that does not shuffle with an unseeded generator."""
    import pycrfsuite

    settings = {"c1": l1, "c2": l2, "max_iterations": iterations, "feature.minfreq": least_count}
    trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
    for features, labels in examples:
        trainer.append(features, labels)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model"
        trainer.train(str(path))
        return Crf(path.read_bytes())
