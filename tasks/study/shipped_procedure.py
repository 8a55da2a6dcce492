"""A run of a model in the package, whose raw links the judge settles."""

from collections.abc import Iterable
from dataclasses import replace

from ists.alignment import Alignment
from ists.comparing.judge import judged
from ists.study.corpus import unchunked
from ists.study.runs import GOLD, POOLED, Run
from tasks.cache import Stage, StageFolder
from tasks.prepare.procedure import Procedure
from tasks.prepare.read_corpus import ReadCorpus


class Shipped(Procedure):
    """It needs no annotation, and finds its own chunks."""

    @classmethod
    def resolve(cls, run: Run) -> Run:
        return replace(run.row, train_domain=POOLED)

    def test_set(self) -> list[Stage]:
        return [self.task.clone(ReadCorpus, domain=self.run.test_domain, split="test")]

    def pairs(self) -> list[Alignment]:
        return super().pairs() if self.run.chunks == GOLD else unchunked(super().pairs())

    def align(self, out: StageFolder) -> Iterable[Alignment]:
        return judged(super().align(out))


PROCEDURE = Shipped
