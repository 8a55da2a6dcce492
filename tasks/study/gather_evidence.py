"""GatherEvidence: what one system finds in each answer that teachers marked."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import luigi
import pyarrow as pa

from ists.columns import described
from ists.evaluation.judged_sets import PARTS, GradedAnswer
from ists.grading.evidence import Change, Evidence, Judged
from ists.grading.gathering import Case
from ists.progress import track
from ists.training.grade.examples import Example, examples_from, sample_of
from tasks.cache.checked_parameters import Count, OneOf
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.prepare.read_judged import ANSWERS, OnJudgements, ReadJudged, read_answers
from tasks.study.measured_systems import identity_of, modules_of

MARKED_SETS = ("scientsbank", "saf", "nq301")

_PLAIN: dict[object, pa.DataType] = {
    float: pa.float64(),
    int: pa.int64(),
    bool: pa.bool_(),
    str: pa.string(),
}
_EVIDENCE = pa.struct(
    {
        **{f.name: _PLAIN[f.type] for f in fields(Evidence) if f.type in _PLAIN},
        "judged": pa.struct({f.name: pa.float64() for f in fields(Judged)}),
        "spans": pa.list_(pa.list_(pa.int64())),
        "differences": pa.list_(pa.struct({f.name: _PLAIN[f.type] for f in fields(Change)})),
    }
)
CASES = described(
    "A row for each row of `answers`, with what the judge found in that answer.",
    whole=(_EVIDENCE, "Coverage, differences and entailment, against the whole reference."),
    points=(pa.list_(_EVIDENCE), "The same for each of the reference's points, in order."),
    vector=(pa.list_(pa.float32()), "The answer's meaning, from a model that gives one."),
)


class OnMarkedAnswers(OnJudgements):
    marked_set = OneOf(MARKED_SETS)
    part = OneOf(PARTS)
    per_question = Count(0, minimum=0, description="the most answers to a question; 0 is all")

    def requires(self) -> Any:
        return self.clone(ReadJudged)

    def answers(self) -> list[GradedAnswer]:
        own = (each for each in read_answers(self.input()) if each.corpus == self.marked_set)
        return sample_of(own, self.per_question)


class GatherEvidence(OnMarkedAnswers, Stage):
    """Row n of `cases` is about row n of `answers`."""

    system = luigi.Parameter(default="deep", description="a system, or a model's folder")

    tables = {"answers": ANSWERS, "cases": CASES}

    def outside_inputs(self) -> Mapping[str, str]:
        return {"model": identity_of(self.system)}

    def extra_modules(self) -> tuple[str, ...]:
        return modules_of(self.system)

    def build(self, out: StageFolder) -> Mapping[str, Any]:
        from ists.comparing.model import Model
        from ists.systems.loading import load_aligner

        model, answers = Model(load_aligner(self.system)), self.answers()
        kept, rows = [], []
        for answer, case in track(examples_from(model, answers), "Reading", len(answers), "answer"):
            kept.append(asdict(answer))
            rows.append((asdict(case.whole), [*map(asdict, case.points)], case.vector))
        out.write("answers", ANSWERS, kept)
        out.write("cases", CASES, rows)
        return {"model": model.name}


def read_examples(folder: StageFolder) -> list[Example]:
    examples = []
    for answer, row in zip(read_answers(folder), folder.rows("cases"), strict=True):
        points = tuple(map(_evidence, row["points"]))
        case = Case(answer.reference, _evidence(row["whole"]), points, tuple(row["vector"]))
        examples.append(Example(answer, case))
    return examples


def _evidence(row: dict[str, Any]) -> Evidence:
    row["judged"] = row["judged"] and Judged(**row["judged"])
    row["spans"] = tuple(map(tuple, row["spans"]))
    row["differences"] = tuple(Change(**change) for change in row["differences"])
    return Evidence(**row)
