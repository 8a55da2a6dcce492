from ists.study.evaluation.written import (
    QuizAnswer,
    WrittenChange,
    written_families,
    written_quizzes,
)

PARTS = ("fit", "held-out")


def test_a_tenth_is_held_out_and_nothing_is_lost():
    fit, held_out = map(written_families, PARTS)
    assert len(fit) + len(held_out) == 3459
    assert 0.08 < len(held_out) / 3459 < 0.12
    assert set(fit).isdisjoint(held_out)
    assert sum(len(quiz.answers) for part in PARTS for quiz in written_quizzes(part)) == 18667


def test_a_change_knows_its_words():
    changes = [x for part in PARTS for family in written_families(part) for x in family.changes]
    swapped = next(x for x in changes if x.text.startswith("The Shipper shall reimburse the Car"))
    assert swapped == WrittenChange("role", swapped.text, ((4, 11), (32, 39)))


def test_an_answer_may_contradict_its_reference():
    answers = {x for part in PARTS for quiz in written_quizzes(part) for x in quiz.answers}
    assert QuizAnswer("not the mitochondria, its the nucleus", 0.0, True) in answers
    assert QuizAnswer("the downside of making a choice", 0.5, False) in answers
