import numpy as np
import pytest
from sklearn.metrics import f1_score

from ists.grading import Grade, PointGrade
from ists.grading.records import Evidence
from ists.grading.teaching import Learner
from ists.study.evaluation.judged_sets import GradedAnswer
from ists.training.grade.examples import sample_of
from ists.training.grade.figures import errors_after_marking, grade_figures, weighted_f1


def marked(marks):
    return [
        GradedAnswer("saf", f"q{n % 2}", "Why?", "So.", f"answer {n}", mark, "")
        for n, mark in enumerate(marks)
    ]


def graded(share, flagged=False):
    point = PointGrade("So", "missing", share)
    evidence = Evidence("So.", share, (point,))
    fields = {"points": (point,), "share": share, "doubt": 0.1, "evidence": evidence}
    return Grade(5 * share, False, "So.", needs_review=flagged, **fields)


def test_weighted_f1_is_that_of_scikit_learn():
    table = np.random.default_rng(0).integers(0, 11, (200, 2)) / 10
    assert weighted_f1(table) == pytest.approx(f1_score(*(table >= 0.6).T, average="weighted"))


def test_a_flagged_error_is_not_counted_among_the_unflagged():
    grades = [graded(0.8), graded(0.2), graded(0.2, flagged=True), graded(0.6)]
    found = {x.measure.split(",")[0]: x.value for x in grade_figures(marked([1, 1, 1, 1]), grades)}
    assert (found["flagged"], found["unflagged"]) == pytest.approx((1 / 4, 1 / 3), abs=1e-5)


def test_marked_answers_are_not_scored_against_their_own_marks():
    answers = marked(np.random.default_rng(0).integers(0, 2, 24).tolist())
    texts = [each.answer for each in answers]
    learner = Learner([each.question_id for each in answers], texts, [graded(0.5)] * 24)
    errors = errors_after_marking(answers, learner, 10)
    assert len(errors) < 24 and np.mean(list(errors.values()), axis=0).min() > 0.15


def test_a_smaller_sample_lies_within_a_larger():
    answers = marked([1] * 20)
    few, more, every = (set(sample_of(answers, most)) for most in (2, 5, 0))
    assert few < more < every == set(answers) and len(few) == 4
