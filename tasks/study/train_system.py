"""TrainSystem: trains any system whose package has `train`, with no stage of its own."""

import luigi

from ists.systems import system_package
from tasks.cache import Count, Stage, StageFolder
from tasks.prepare.parameters import OnTrainDomain, WithAnnotator
from tasks.prepare.prepared import gold_stages, read_gold


class TrainSystem(WithAnnotator, OnTrainDomain, Stage):
    """Calls `train(alignments, folder, seed)` with annotated gold pairs and an empty folder."""

    system = luigi.Parameter()
    seed = Count(default=0, minimum=0)
    is_model = True

    def requires(self) -> dict[str, list[Stage]]:
        return gold_stages(self, self.train_domain, "train")

    def extra_modules(self) -> tuple[str, ...]:
        return (f"ists.systems.{self.system}",)

    def build(self, out: StageFolder) -> None:
        alignments = list(read_gold(self.input()).values())
        (out.path / "model").mkdir()
        system_package(self.system).train(alignments, out.path / "model", self.seed)
