"""What a system, or a pretrained encoder, finds in each answer that teachers marked."""

from dataclasses import asdict, replace
from typing import Any

import luigi
import pyarrow as pa

from ists.columns import FLAG, REAL, TEXT, described
from ists.grading.records import Caution, Evidence, PointGrade
from ists.progress import track
from ists.study.evaluation.judged_sets import PARTS, GradedAnswer
from ists.training.grade.examples import MarkedExample, examples_from, misspelt, sample_of
from tasks.cache import Count, Facts, OneOf, Stage, StageFolder
from tasks.prepare.read_judged import ANSWERS, OnJudgements, ReadJudged, read_answers
from tasks.study.measured_systems import OnSystem

MARKED_SETS = ("scientsbank", "saf", "nq301")

_POINT = {"point": TEXT, "state": TEXT, "share": REAL, "spans": pa.list_(pa.list_(pa.int64()))}
_CAUTION = {"reason": TEXT, "always": FLAG, "ceiling": REAL, "remark": TEXT}
CASES = described(
    "A row for each row of `answers`, with what the model and the rules found in that answer.",
    share=(REAL, "Its share of the marks, from 0 to 1."),
    points=(pa.list_(pa.struct(_POINT)), "What it does with each of the reference's points."),
    is_settled=(FLAG, "Whether rules alone decided."),
    cautions=(pa.list_(pa.struct(_CAUTION)), "Reasons for a teacher to look at it."),
    remark=(TEXT, "Feedback in place of the usual, if it fails."),
    vector=(pa.list_(pa.float32()), "The answer's meaning."),
)
COSINES = described(
    "A row for each row of `answers`.",
    cosine=(REAL, "Between the vectors of the answer and of its reference."),
)


class OnMarkedAnswers(OnJudgements):
    marked_set = OneOf(MARKED_SETS)
    part = OneOf(PARTS)
    per_question = Count(0, minimum=0, description="the most answers to a question; 0 is all")

    def requires(self) -> Any:
        return self.clone(ReadJudged)

    def answers(self) -> list[GradedAnswer]:
        of_set = (row for row in read_answers(self.input()) if row.corpus == self.marked_set)
        return sample_of(of_set, self.per_question)


class GatherEvidence(OnMarkedAnswers, OnSystem):
    """Row n of `cases` is about row n of `answers`."""

    tables = {"answers": ANSWERS, "cases": CASES}

    def build(self, out: StageFolder) -> Facts:
        model, answers = self.model(), self.answers()
        examples = list(track(examples_from(model, answers), "Reading", len(answers), "answer"))
        out.write("answers", (example.answer for example in examples))
        out.write("cases", (asdict(example.evidence) for example in examples))
        return {"model": model.name}


class GatherMisspelt(GatherEvidence):
    """The evidence for those of the answers into which typos could be put."""

    def answers(self) -> list[GradedAnswer]:
        with_typos = ((row, misspelt(row.answer)) for row in super().answers())
        return [replace(row, answer=text) for row, text in with_typos if text != row.answer]


class AnswerCosines(OnMarkedAnswers, Stage):
    pretrained = luigi.Parameter(description="a hub name or a folder")

    tables = {"answers": ANSWERS, "cosines": COSINES}

    def build(self, out: StageFolder) -> None:
        from ists.training.peers import cosines

        answers = self.answers()
        values = cosines(self.pretrained, [(row.answer, row.reference) for row in answers])
        out.write("answers", answers)
        out.write("cosines", ([x] for x in values.tolist()))


def read_examples(folder: StageFolder) -> list[MarkedExample]:
    examples = []
    for answer, row in zip(read_answers(folder), folder.rows("cases"), strict=True):
        points = (x | {"spans": tuple(map(tuple, x["spans"]))} for x in row["points"])
        row["points"] = [PointGrade(**point) for point in points]
        row["cautions"] = [Caution(**caution) for caution in row["cautions"]]
        row["vector"] = tuple(row["vector"])
        examples.append(MarkedExample(answer, Evidence(answer.reference, **row)))
    return examples
