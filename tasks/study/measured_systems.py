"""What can be measured on people's judgements: any system or trained model, and two peers."""

import luigi

from ists.comparing.model import Model
from ists.systems.loading import load_aligner, locate_model
from ists.systems.model_file import model_digest
from tasks.cache import Resolving, Stage

COSINE, ENTAILMENT = PEERS = ("cosine", "entailment")


class WithSystem(Resolving):
    system = luigi.Parameter(default="deep", description="a system, or a model's folder")


class OnSystem(WithSystem, Stage):
    """A stage that compares texts with one system, and is keyed by its code and its weights."""

    def model(self) -> Model:
        return Model(load_aligner(self.system))

    def outside_inputs(self) -> dict[str, str]:
        """The shipped weights count too, since a system without a verdict borrows `neural`'s."""
        _, folder = locate_model(self.system)
        return {"model": model_digest(folder) if folder else "", **self.footprint.weights()}

    def extra_modules(self) -> tuple[str, ...]:
        system, _ = locate_model(self.system)
        return (f"ists.systems.{system}",)
