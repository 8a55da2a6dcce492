import runpy
from pathlib import Path

import pytest

import ists
from ists.grading import Answer, grade_many, missed_points

QUESTION = "What happens in photosynthesis?"
REFERENCE = "Plants use sunlight to make glucose from carbon dioxide and water."


@pytest.fixture(scope="module")
def model():
    return ists.load()


@pytest.fixture
def grade(model):
    def run(answer, reference=REFERENCE, question=None):
        return ists.grade(answer, reference, question, model)

    return run


def test_saying_more_costs_nothing(grade):
    result = grade(f"{REFERENCE} This happens in the chloroplasts, and oxygen is given off too.")
    assert (result.grade, result.missing, result.needs_review) == (5, (), False)


def test_a_partial_answer_is_told_what_it_lacks(grade):
    result = grade("Plants use sunlight to make glucose.")
    assert 2 <= result.grade < 4
    assert any("water" in point for point in result.missing)
    assert "water" in result.feedback


def test_a_contradiction_scores_below_an_omission(grade):
    denied = grade("Plants do not use sunlight to make glucose from carbon dioxide and water.")
    assert denied.grade <= 2 < grade("Plants make glucose from carbon dioxide and water.").grade
    assert denied.contradicted and denied.needs_review
    assert "do not use" in denied.feedback


def test_a_process_run_backwards_is_contradicted(grade):
    reference = "Plants turn carbon dioxide and water into glucose and oxygen."
    result = grade("Plants turn oxygen and glucose into carbon dioxide and water.", reference)
    assert result.grade <= 2 and "wrong way round" in result.feedback


def test_an_answer_in_other_words_gets_some_credit_and_a_flag(grade):
    result = grade("With the help of the sun, a plant converts H2O and CO2 to sugar.")
    assert result.grade >= 1.5 and result.needs_review


def test_alternatives_are_one_point(grade):
    result = grade("No.", "A vaccine contains a dead or weakened pathogen.")
    assert any("dead or weakened pathogen" in point for point in result.missing)


def test_a_negated_reference_wants_the_negation(grade):
    reference = "Sand does not dissolve in water."
    assert grade("Sand doesn't dissolve in water.", reference).grade == 5
    assert grade("Sand is insoluble in water.", reference).grade >= 4
    asserted = grade("Sand dissolves in water.", reference)
    assert asserted.grade <= 2 and asserted.contradicted


@pytest.mark.parametrize("gap", [", ", " "])
def test_a_list_of_keywords_is_not_an_answer(grade, gap):
    result = grade(gap.join(["plants", "sunlight", "glucose", "carbon dioxide", "water"]))
    assert result.grade <= 2 and result.needs_review


def test_a_list_is_an_answer_where_the_reference_lists(grade):
    reference = "The primary colours are red, green and blue."
    assert grade("blue, red, green", reference, "What are the primary colours?").grade >= 4.5


@pytest.mark.parametrize("question", ["Why do plants use sunlight and water?", None])
def test_the_question_copied_back_earns_nothing(grade, question):
    result = grade("why do plants use sunlight and water", question=question)
    assert (result.grade, result.covered, result.needs_review) == (0, (), True)


@pytest.mark.parametrize(
    ("reference", "right", "wrong"),
    [
        ("Mitosis", ["mitosis.", "It is called mitosis", "mitossis"], ["Osmosis", "not mitosis"]),
        ("Paris", ["PARIS", "The capital is Paris."], ["London"]),
        ("9", ["nine", "9.0", "There are 9 of them"], ["90", "-9", "not 9", "lots"]),
        ("2 km", ["2000 m", "two kilometres"], ["2 miles", "20 km"]),
        ("True", ["true", "Yes, it is."], ["False", "no"]),
        ("None", ["none"], ["All"]),
        ("B", ["b", "B."], ["A", "C"]),
        ("Canberra is the capital.", ["The capital is Canberra"], ["Sydney is the capital."]),
    ],
)
def test_one_word_and_numeric_answers(grade, reference, right, wrong):
    assert [answer for answer in right if grade(answer, reference).grade < 4.5] == []
    assert [answer for answer in wrong if grade(answer, reference).grade > 2] == []


def test_hedging_between_numbers_is_flagged(grade):
    result = grade("8 or 9", "9")
    assert result.grade < 5 and result.needs_review


@pytest.mark.parametrize("text", ["", "  ", "-", " — ", None])
def test_blanks_get_zero_and_no_flag(grade, text):
    result = grade(text)
    assert (result.grade, result.blank, result.needs_review) == (0, True, False)


def test_the_best_of_several_references_counts(grade):
    result = grade("There is a gap in the circuit", [REFERENCE, "There is a gap in the circuit."])
    assert (result.grade, result.reference) == (5, "There is a gap in the circuit.")


def test_an_answer_that_cannot_be_graded_does_not_stop_the_rest(model):
    items = [Answer("x " * 3000, (REFERENCE,)), Answer("Yes", (" ",)), Answer("Yes", ("Yes",))]
    long, keyless, fine = grade_many(model, items)
    assert (long.grade, long.error.code, long.needs_review) == (None, "too_long", True)
    assert (keyless.error.code, fine.grade) == ("no_reference", 5)


def test_every_student_is_judged_on_the_same_points(model):
    texts = [REFERENCE, "Plants make glucose.", "Plants use sunlight.", "They need water", "-"]
    grades = list(grade_many(model, [Answer(text, (REFERENCE,), QUESTION) for text in texts]))
    points = {tuple(sorted(g.covered + g.missing + g.contradicted)) for g in grades[:-1]}
    assert len(points) == 1
    summary = missed_points(grades)
    assert {point.answers for point in summary} == {4}
    assert sum(point.missing for point in summary) == sum(len(g.missing) for g in grades)
    assert "carbon dioxide" in summary[0].point


def test_grades_follow_the_labels_better_than_similarity_does(model):
    measure = runpy.run_path(str(Path(__file__).with_name("measure.py")))["measure"]
    figures = measure(model, "answers_held_out.tsv")
    assert figures["in_band"] >= 0.75 * figures["answers"]
    assert figures["pearson"] > figures["pearson_of_similarity"]
