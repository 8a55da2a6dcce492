"""The stages that fit the grade and measure it, on tiny marked sets."""

from dataclasses import replace

import luigi
import pytest

import ists
from ists.grading import Answer, grade_many
from ists.grading.weights import read_weights, shipped
from ists.training.grade.figures import grades_of
from pipeline.models import MeasureMeaning, RefitGrading
from tasks.study.fit_grade import FitGrade
from tasks.study.gather_evidence import GatherEvidence, read_examples
from tests.judgements import write_judgements

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grades")
    write_judgements(folder / "judged")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ISTS_OUTPUTS", str(folder))
        yield folder


def built(kind, home, **parameters):
    task = kind(judgements=str(home / "judged"), **parameters)
    assert luigi.build([task], local_scheduler=True) and task.complete()
    return task


@pytest.mark.parametrize("system", ["neural", "deep"])
def test_stored_evidence_gives_the_grades_that_the_model_gives(home, system):
    examples = read_examples(built(GatherEvidence, home, system=system, per_question=3).output())
    assert len(examples) == 6
    items = [Answer(x.answer, (x.reference,), x.question) for x, _ in examples]
    direct = grade_many(ists.load(system), items)
    assert grades_of(examples) == [replace(grade, comparison=None) for grade in direct]


def test_a_refit_publishes_the_doubt_of_its_system_and_keeps_the_kernel(home):
    built(RefitGrading, home, system="neural")
    written = read_weights(home / "common" / "grading.json")
    assert (written.fitted_on, written.kernel) == (ists.load("neural").name, shipped().kernel)
    assert written.doubt != shipped().doubt


def test_nothing_is_fitted_on_the_test_part_nor_on_the_marks_that_the_networks_learnt(home):
    stages = FitGrade(judgements=str(home / "judged")).requires()
    assert {stage.part for stage in stages} == {"held-out"}


def test_the_report_has_the_grades_without_judging_any_pair(home):
    task = built(MeasureMeaning, home, corpus="sample", systems="baseline", sets="answers")
    assert "JudgePairs" not in {stage.task_family for stage in task.requires().ancestors}
    counts = task.input().frame("figures").set_index(["section", "measure"])["pairs"]
    assert counts["SciEntsBank", "area under the ROC curve"] == 16
    page = (home / "sample" / "meaning" / "report.html").read_text(encoding="utf-8")
    assert "<h2>SAF</h2>" in page and "5 marks a question" in page
