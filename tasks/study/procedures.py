"""Which procedure a system follows, and those for systems without stages of their own."""

from dataclasses import replace
from functools import cache
from importlib import import_module

from ists.alignment import Pair, Sentence
from ists.systems import system_package
from ists.systems.model_file import shipped_models
from tasks.cache.source_code import source_of
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.procedure import Procedure
from tasks.prepare.read_corpus import ReadCorpus
from tasks.prepare.runs import GOLD, POOLED, Run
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


class Shipped(Procedure):
    """A model in the package needs no annotation, and finds its own chunks."""

    @classmethod
    def resolve(cls, run: Run) -> Run:
        return replace(run, train_domain=POOLED, variant="", seed=0)

    def test_set(self) -> Stage:
        stage: Stage = self.task.clone(ReadCorpus, domain=self.run.test_domain, split="test")
        return stage

    def pairs(self, test_set: StageFolder) -> list[Pair]:
        pairs = [gold.pair for gold in read_alignments(test_set)]
        if self.run.chunks == GOLD:
            return pairs
        return [Pair(pair.id, Sentence(pair.a.tokens), Sentence(pair.b.tokens)) for pair in pairs]


@cache
def procedure_of(system: str) -> type[Procedure]:
    if own := own_procedure(system):
        return own
    if system in shipped_models():
        return Shipped
    return Trained if hasattr(system_package(system), "train") else Untrained


def own_procedure(system: str) -> type[Procedure] | None:
    """Loaded by name, so that a system's code is in the keys of its own runs only."""
    module = f"tasks.{system}.procedure"
    return import_module(module).PROCEDURE if source_of(module) else None
