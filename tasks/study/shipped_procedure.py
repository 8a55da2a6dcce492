"""A run of a model in the package, whose raw links the judge settles."""

from dataclasses import replace

from ists.alignment import Alignment, Pair, Sentence
from ists.comparing.judge import judged
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.procedure import Procedure
from tasks.prepare.read_corpus import ReadCorpus
from tasks.prepare.runs import GOLD, POOLED, Run


class Shipped(Procedure):
    """It needs no annotation, and finds its own chunks."""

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

    def align(
        self, model: StageFolder | None, test_set: StageFolder, out: StageFolder
    ) -> list[Alignment]:
        return list(judged(super().align(model, test_set, out)))


PROCEDURE = Shipped
