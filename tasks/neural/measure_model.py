"""MeasureModel: a new model's links and similarity, on the held-out part or on the test sets."""

from pathlib import Path

from ists.columns import TEXT, columns_of, described
from ists.errors import IstsError
from ists.systems.loading import load_aligner
from ists.training.decoders import ConfidenceBin
from ists.training.measuring import Measurement, measure
from tasks.cache import OneOf, Stage, StageFolder
from tasks.neural.calibrate import Calibrate
from tasks.neural.read_scored import ReadScored
from tasks.neural.recipe import SYSTEMS, RecipeStage
from tasks.neural.split_gold import SplitGold
from tasks.prepare.alignment_tables import read_alignments

_MODEL = TEXT, "`new`, or `start` for the model that it was trained on from."
FIGURES = described(
    "A row for each model, domain and measure.", model=_MODEL, **columns_of(Measurement)
)
RELIABILITY = described(
    "A row for each model and band of link confidence.", model=_MODEL, **columns_of(ConfidenceBin)
)


class MeasureModel(RecipeStage):
    """A fine-tuned model is measured beside the one that it started from."""

    tables = {"figures": FIGURES, "reliability": RELIABILITY}
    system = OneOf(SYSTEMS)
    part = OneOf(("held-out", "test"))

    def requires(self) -> dict[str, Stage]:
        if self.part == "held-out" and self.gold == "all":
            raise IstsError(
                "With --gold all the networks learn from the held-out pairs too, so those can't "
                "measure them. Add --measure test, or leave --gold out."
            )
        kinds: dict[str, type[Stage]] = {
            "model": Calibrate,
            "gold": SplitGold,
            "scored": ReadScored,
        }
        return {name: self.clone(kind) for name, kind in kinds.items()}

    def extra_modules(self) -> tuple[str, ...]:
        return (f"ists.systems.{self.system}",)

    def build(self, out: StageFolder) -> None:
        gold, scored = (read_alignments(self.input()[name]) for name in ("gold", "scored"))
        folders = {"new": self.input()["model"].path / "model"}
        if isinstance(start := self.start_of(self.system), Path):
            folders["start"] = start
        figures, bands = [], []
        for name, folder in folders.items():
            measured, reliability = measure(load_aligner(folder), gold, scored)
            figures += [(name, *figure) for figure in measured]
            bands += [(name, *band) for band in reliability]
        out.write("figures", figures)
        out.write("reliability", bands)
