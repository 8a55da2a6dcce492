"""What the stages that run a system on people's judgements have in common."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from ists.columns import columns_of, described
from ists.study.corpus import TEST_ONLY
from ists.study.evaluation.judged_figures import ASKED, MEASURED, SCORED, Prediction
from ists.study.evaluation.judged_sets import JudgedPair
from tasks.cache import OneOf, Stage, StageFolder
from tasks.prepare.fetch_corpus import FetchCorpus
from tasks.prepare.parameters import OnCorpus
from tasks.prepare.read_judged import PAIRS, OnJudgements, ReadJudged, read_answers, read_pairs

PREDICTIONS = described(
    "A row for each row of `pairs`, with what the system says of it.", **columns_of(Prediction)
)

TABLES = {"pairs": PAIRS, "said": PREDICTIONS}


class OnPart(OnCorpus, OnJudgements):
    part = OneOf(("test", "held-out"), description="test is for the final figure only")


class JudgeStage(OnPart, Stage):
    """A subclass gives `predictions`. Row n of the table `said` is about row n of `pairs`."""

    def predictions(self, pairs: list[JudgedPair]) -> Iterable[Prediction]:
        raise NotImplementedError

    def requires(self) -> dict[str, Any]:
        domains = [d for d in TEST_ONLY if self.part == "test" and self.source.sts_files(d)]
        scored = [self.clone(FetchCorpus, domain=domain, split="sts") for domain in domains]
        return {"pairs": self.clone(ReadJudged), "scored": scored}

    def build(self, out: StageFolder) -> None:
        judged = self.input()["pairs"]
        pairs = [x for x in read_pairs(judged) if x.corpus != "demetr" or x.label in MEASURED]
        pairs += [
            JudgedPair(ASKED, x.question_id, x.answer, x.reference, x.label, context=x.question)
            for x in read_answers(judged)
            if x.corpus == ASKED and any(map(str.isalnum, x.answer))
        ]
        for files in self.requires()["scored"]:
            scored = (x for x in chain(*files.scored_pairs().values()) if x.score is not None)
            pairs += [JudgedPair(SCORED, files.domain, x.a, x.b, str(x.score)) for x in scored]
        out.write("pairs", pairs)
        out.write("said", self.predictions(pairs))
