"""Which procedure a system follows, and those for systems without stages of their own."""

from dataclasses import replace
from functools import cache
from importlib import import_module

from ists.systems import system_package
from ists.systems.model_file import shipped_models
from tasks.cache.source_code import source_of
from tasks.cache.stage import Stage
from tasks.prepare.procedure import Procedure
from tasks.prepare.runs import POOLED, Run
from tasks.study.train_system import TrainSystem


class Untrained(Procedure):
    @classmethod
    def resolve(cls, run: Run) -> Run:
        return replace(run, train_domain="", variant="", seed=0)


class Trained(Procedure):
    """For a package that has `train`."""

    @classmethod
    def resolve(cls, run: Run) -> Run:
        return replace(run, train_domain=run.train_domain or POOLED, variant="")

    def model(self) -> Stage:
        stage: Stage = self.task.clone(TrainSystem)
        return stage


@cache
def procedure_of(system: str) -> type[Procedure]:
    if own := own_procedure(system):
        return own
    if system in shipped_models():
        return _named("tasks.study.shipped_procedure")
    return Trained if hasattr(system_package(system), "train") else Untrained


def own_procedure(system: str) -> type[Procedure] | None:
    module = f"tasks.{system}.procedure"
    return _named(module) if source_of(module) else None


def _named(module: str) -> type[Procedure]:
    """Loaded by name, so that its code is in the keys of its own runs only."""
    procedure: type[Procedure] = import_module(module).PROCEDURE
    return procedure
