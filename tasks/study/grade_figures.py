"""GradeFigures and CosineFigures: agreement with teachers' marks, for a system and for the peer."""

import luigi
import pyarrow as pa

from ists.columns import columns_of, described
from ists.study.evaluation.judged_figures import Figure
from ists.systems.network.verdicts import probability
from ists.training.grade.figures import agreement, grade_figures, grades_of, misspelling_figures
from ists.training.grade.fitting import logistic
from tasks.cache import Count, OneOf, Stage, StageFolder
from tasks.prepare.read_judged import OnJudgements, read_answers
from tasks.study.gather_evidence import (
    MARKED_SETS,
    AnswerCosines,
    GatherEvidence,
    GatherMisspelt,
    read_examples,
)
from tasks.study.measured_systems import WithSystem

FIGURES = described("A row for each figure.", **columns_of(Figure, pa.int64()))
_MISSPELT = 4  # answers to each of SciEntsBank's questions


class OnMarks(OnJudgements):
    part = OneOf(("test", "held-out"), description="test is for the final figure only")
    per_question = Count(0, minimum=0, description="the most answers to a question; 0 is all")


class GradeFigures(OnMarks, WithSystem, Stage):
    """It grades stored evidence with the shipped weights."""

    tables = {"figures": FIGURES}

    def requires(self) -> list[Stage]:
        misspelt = self.clone(GatherMisspelt, per_question=_MISSPELT)
        return [*(self.clone(GatherEvidence, marked_set=name) for name in MARKED_SETS), misspelt]

    def build(self, out: StageFolder) -> None:
        *sets, misspelt = map(read_examples, self.input())
        figures = [
            x for rows in sets for x in grade_figures([e.answer for e in rows], grades_of(rows))
        ]
        out.write("figures", [*figures, *misspelling_figures(sets[0], misspelt)])


class CosineFigures(OnMarks, Stage):
    """The cosine becomes a mark by a logistic curve, fitted to each set's held-out part."""

    pretrained = luigi.Parameter(description="a hub name or a folder")

    tables = {"figures": FIGURES}

    def requires(self) -> list[list[Stage]]:
        parts = ("held-out", self.part)
        return [
            [self.clone(AnswerCosines, marked_set=name, part=x) for x in parts]
            for name in MARKED_SETS
        ]

    def build(self, out: StageFolder) -> None:
        figures: list[Figure] = []
        for held_out, measured in self.input():
            curve = logistic(_features(held_out), [row.mark for row in read_answers(held_out)])
            logits = (sum(curve[x] * row[x] for x in row) for row in _features(measured))
            figures += agreement(read_answers(measured), list(map(probability, logits)))
        out.write("figures", figures)


def _features(folder: StageFolder) -> list[dict[str, float]]:
    return [{"constant": 1.0, "cosine": 10 * row["cosine"] - 5} for row in folder.rows("cosines")]
