"""Learning from the class's answers, and from a teacher's marks."""

from dataclasses import replace

import numpy as np
import pytest

from ists.grading import Answer, Rubric, RubricPoint, grade_many, regression
from ists.grading.combination import JUDGED, Kernel, shipped
from ists.grading.teaching import Learner

KERNEL = Kernel(level=0.03, slope=0.2, likeness=0.1, noise=0.05, sharpness=4)
REFERENCE = "The sun heats the water. The wind carries the vapour away."
TEXTS = [
    "The sun heats the water.",
    "The wind takes the vapour away.",
    "The sun warms the puddle and the wind blows.",
    "Sunshine makes it warm.",
    "The water gets hot in the sun.",
    "The sun heats it up.",
    "A dog drinks it.",
    "The heat of the sun warms the water, and wind moves the vapour.",
]


@pytest.fixture(scope="module")
def grades(deep):
    return list(grade_many(deep, [Answer(text, (REFERENCE,)) for text in TEXTS]))


def test_leaving_one_out_equals_fitting_without_it():
    draw = np.random.default_rng(0)
    vectors, given = draw.normal(size=(8, 3)).tolist(), draw.uniform(0.3, 0.7, 4)
    block = regression.block_of(draw.uniform(0.3, 0.7, 8), [""] * 8, vectors)
    first = regression.fit(KERNEL, block, np.arange(4), given)
    again = regression.fit(KERNEL, block, np.arange(1, 4), given[1:])
    assert first.left_out[0] == pytest.approx(again.shares[0], abs=1e-5)


def test_the_answers_to_mark_next_stand_for_the_largest_groups():
    texts = ["an odd one"] + ["heat melts ice"] * 5 + ["stones sink"] * 4
    block = regression.block_of([0.5] * 10, texts, [()] * 10)
    fit = regression.fit(KERNEL, block, np.arange(0), np.zeros(0))
    assert [texts[n] for n in fit.most_useful(np.arange(10), 2)] == texts[5:7]


def test_an_answer_like_the_good_ones_is_lifted_above_one_like_the_bad_ones():
    texts = ["heat melts ice"] * 4 + ["stones sink"] * 4 + ["heat melts it", "stones fall"]
    block = regression.block_of([0.9] * 4 + [0.1] * 4 + [0.5] * 2, texts, [()] * 10)
    like_good, like_bad = block.likeness_to_good()[-2:]
    assert like_good > 0 > like_bad


def test_classmates_move_grades_by_their_weight(grades):
    def shares(weight):
        combination = replace(shipped()[JUDGED], classmates=weight)
        return [g.share for g in Learner("q" * 8, TEXTS, grades, combination).taught({}).grades]

    assert shares(0) == [grade.share for grade in grades]
    moved = [x != grade.share for x, grade in zip(shares(0.5), grades, strict=True)]
    assert moved[2] and moved == [g.basis.is_free and 0 < g.share < 1 for g in grades]


def test_marks_in_one_question_move_nothing_in_another(grades):
    learner = Learner("a" * 8 + "b" * 8, TEXTS * 2, grades * 2)
    before, after = (learner.taught(marks).grades for marks in ({9: 0.5}, {9: 0.5, 0: 1, 3: 1}))
    assert after[8:] == before[8:] and after[:8] != before[:8]


@pytest.mark.parametrize("mark", [0.0, 0.4, 1.0])
def test_points_follow_the_mark(grades, mark):
    for grade in Learner("q" * 8, TEXTS, grades).taught({0: mark, 1: mark, 3: mark}).grades:
        assert np.mean([p.share for p in grade.points]) == pytest.approx(grade.share, abs=0.002)
        assert grade.covered or grade.grade < 3.5
        assert not (grade.grade == 5 and (grade.missing or grade.contradicted))
        assert not (grade.grade == 0 and grade.covered)


@pytest.mark.parametrize("mark", [0.0, 0.5, 1.0])
def test_a_rubric_adds_up_in_half_marks_after_teaching(deep, mark):
    heat, wind = REFERENCE.split(". ")
    rubric = Rubric((RubricPoint("heat", (heat,), 2), RubricPoint("wind", (wind,), 1)), 3)
    untaught = list(grade_many(deep, [Answer(text, (), rubric=rubric) for text in TEXTS]))
    taught = Learner("q" * 8, TEXTS, untaught).taught({0: mark, 3: mark, 6: mark}).grades
    assert [g.grade for g in taught][1:3] != [g.grade for g in untaught][1:3] or mark == 0.5
    for grade in untaught + taught:
        marks = [point.marks for point in grade.points]
        assert sum(marks) == pytest.approx(grade.grade * 3 / 5, abs=1e-3)
        assert all(own % 0.5 == 0 for own in marks)
