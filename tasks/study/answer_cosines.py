"""AnswerCosines: how near a pretrained sentence encoder puts each answer to its reference."""

from dataclasses import astuple

import luigi

from ists.columns import REAL, described
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.prepare.read_judged import ANSWERS
from tasks.study.gather_evidence import OnMarkedAnswers

COSINES = described(
    "A row for each row of `answers`.",
    cosine=(REAL, "Between the vectors of the answer and of its reference."),
)


class AnswerCosines(OnMarkedAnswers, Stage):
    pretrained = luigi.Parameter(description="a hub name or a folder")

    tables = {"answers": ANSWERS, "cosines": COSINES}

    def build(self, out: StageFolder) -> None:
        from ists.training.peers import cosines

        answers = self.answers()
        found = cosines(self.pretrained, [(each.answer, each.reference) for each in answers])
        out.write("answers", ANSWERS, map(astuple, answers))
        out.write("cosines", COSINES, ([x] for x in found.tolist()))
