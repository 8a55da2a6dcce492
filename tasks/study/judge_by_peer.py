"""JudgeByPeer: what a pretrained model, as it was published, says of the judged pairs."""

from typing import Any

import luigi

from ists.study.evaluation.judged_figures import Prediction
from ists.study.evaluation.judged_sets import UNDAMAGED, JudgedPair
from tasks.cache import OneOf
from tasks.prepare.read_judged import ReadJudged, read_pairs
from tasks.study.judging import TABLES, JudgeStage


class JudgeByPeer(JudgeStage):
    tables = TABLES
    peer = OneOf(("cosine", "entailment"))
    pretrained = luigi.Parameter(description="a hub name or a folder")

    def requires(self) -> dict[str, Any]:
        return super().requires() | {"held-out": self.clone(ReadJudged, part="held-out")}

    def predictions(self, pairs: list[JudgedPair]) -> list[Prediction]:
        from ists.training.peers import by_cosine, by_entailment

        undamaged = [
            (x.a, x.b) for x in read_pairs(self.input()["held-out"]) if x.label == UNDAMAGED
        ]
        judge = by_cosine if self.peer == "cosine" else by_entailment
        contexts = [f"{x.context} " if x.context else "" for x in pairs]
        texts = [(before + x.a, before + x.b) for before, x in zip(contexts, pairs, strict=True)]
        return judge(self.pretrained, texts, undamaged)
