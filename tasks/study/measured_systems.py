"""What can be measured on people's judgements: any system or trained model, and two peers."""

from pathlib import Path

import luigi

from ists.comparing.model import Model
from ists.errors import IstsError
from ists.systems import system_names
from ists.systems.loading import load_aligner, published_model
from ists.systems.model_file import model_digest, read_model_file, shipped_models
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
        folder = self._folder()
        return {"model": model_digest(folder) if folder else "", **self.footprint.weights()}

    def extra_modules(self) -> tuple[str, ...]:
        folder = self._folder()
        return (f"ists.systems.{read_model_file(folder).system if folder else self.system}",)

    def _folder(self) -> Path | None:
        if self.system in system_names():
            return published_model(self.system) or shipped_models().get(self.system)
        if not (folder := Path(self.system).expanduser()).is_dir():
            known = ", ".join([*system_names(), *PEERS])
            raise IstsError(
                f"--systems can't have {self.system!r}. Give {known}, or a model's folder."
            )
        return folder
