import csv
from pathlib import Path

import pytest

import ists
from ists.grading import Answer, Rubric, RubricPoint, evidence, grade_many, missed_points
from ists.grading.scoring import doubt_reason

QUESTION = "What happens in photosynthesis?"
REFERENCE = "Plants use sunlight to make glucose from carbon dioxide and water."


@pytest.fixture(scope="module")
def model(deep):
    return deep


@pytest.fixture
def grade(model):
    def run(answer, reference=REFERENCE, question=None):
        return ists.grade(answer, reference, question, model)

    return run


def test_saying_more_costs_nothing(grade):
    result = grade(f"{REFERENCE} This happens in the chloroplasts, and oxygen is given off too.")
    assert (result.grade, result.missing, result.needs_review) == (5, (), False)


def test_a_partial_answer_is_told_what_it_lacks(grade):
    result = grade("The sun heats the water.", "The sun heats the water. Wind removes the vapour.")
    assert 2 <= result.grade < 4
    assert (result.covered, result.missing) == (
        ("The sun heats the water",),
        ("Wind removes the vapour",),
    )
    assert "Check your answer against “Wind" in result.feedback


def test_a_doubtful_point_is_flagged_and_the_student_gets_the_reference(grade):
    result = grade("Plants make glucose.")
    assert 1.5 <= result.grade < 3.5
    assert result.unsure and not result.missing and result.needs_review
    assert result.feedback == f"Compare your answer with “{REFERENCE[:-1]}”."


def test_a_contradiction_scores_below_an_omission(grade):
    denied = grade("Plants do not use sunlight to make glucose from carbon dioxide and water.")
    assert denied.grade <= 2 < grade("Plants make glucose from carbon dioxide and water.").grade
    assert denied.contradicted and "does not agree" in denied.feedback


def test_a_process_run_backwards_is_contradicted(grade):
    reference = "Plants turn carbon dioxide and water into glucose and oxygen."
    result = grade("Plants turn oxygen and glucose into carbon dioxide and water.", reference)
    assert result.grade <= 2 and result.contradicted


def test_an_answer_in_other_words_passes_or_gets_some_credit_and_a_flag(grade):
    result = grade("With the help of the sun, a plant converts H2O and CO2 to sugar.")
    assert result.grade >= (1.5 if result.needs_review else 3)


def test_alternatives_are_one_point(grade):
    result = grade("No.", "A vaccine contains a dead or weakened pathogen.")
    assert any("dead or weakened pathogen" in point for point in result.missing)


def test_a_negated_reference_wants_the_negation(grade):
    reference = "Sand does not dissolve in water."
    assert grade("Sand doesn't dissolve in water.", reference).grade == 5
    assert grade("Sand is insoluble in water.", reference).grade >= 3
    asserted = grade("Sand dissolves in water.", reference)
    assert asserted.grade <= 2 and asserted.contradicted


@pytest.mark.parametrize("gap", [", ", " "])
def test_a_list_of_keywords_is_not_an_answer(grade, gap):
    result = grade(gap.join(["plants", "sunlight", "glucose", "carbon dioxide", "water"]))
    assert result.grade <= 2 and result.needs_review


def test_a_list_is_an_answer_where_the_reference_lists(grade):
    reference = "The primary colours are red, green and blue."
    assert grade("blue, red, green", reference, "What are the primary colours?").grade >= 4.5


def test_the_question_copied_back_earns_nothing(grade):
    question = "Why do plants use sunlight and water?"
    result = grade(question[:-1].lower(), question=question)
    assert (result.grade, result.covered, result.needs_review) == (0, (), True)
    assert grade(question[:-1].lower()).grade <= 2.5


def test_a_statement_in_the_questions_words_is_not_told_that_it_repeats_it(grade):
    result = grade("Ice does not sink in water.", "No, it floats.", "Does ice sink in water?")
    assert "repeats" not in result.feedback


def test_an_omission_is_no_contradiction(grade):
    question = "What is the main job of muscles in the body?"
    assert not grade("They help us work.", "Muscles move bones.", question).contradicted


def test_answers_that_differ_slightly_get_nearly_one_grade(grade):
    asked = ("The main job of muscles is to move bones.", "What is the main job of muscles?")
    short = grade("To help you move.", *asked)
    full = grade("The main job of muscles is to help you move.", *asked)
    assert abs(short.share - full.share) <= 0.2 and not (short.contradicted or full.contradicted)


def test_a_number_that_the_question_gave_is_not_the_answer(grade):
    question = "It is 31 degrees and hot. Which scale is that?"
    reference = "If 31 degrees is hot, the scale is Celsius."
    assert grade("The scale is Celsius.", reference, question).grade >= 3
    echo = grade("31 degrees", reference, question)
    assert echo.grade <= 2 and not echo.covered


def test_another_name_in_a_sentence_is_wrong(grade):
    assert grade("The capital is Canberra", "Canberra is the capital.").grade >= 4.5
    assert grade("Sydney is the capital.", "Canberra is the capital.").grade <= 2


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
    points = {tuple(sorted(g.covered + g.unsure + g.missing + g.contradicted)) for g in grades[:-1]}
    assert len(points) == 1
    summary = missed_points(grades)
    assert {point.answers for point in summary} == {4}
    assert sum(point.missing for point in summary) == sum(len(g.missing) for g in grades)
    assert "carbon dioxide" in summary[0].point


@pytest.mark.parametrize(
    ("reference", "points"),
    [
        ("The Sun is in the east. The Earth turns.", ["The Sun is in the east", "The Earth turns"]),
        ("The Sun is in the east, because the Earth turns.", None),
        ("It has a greater mass (weighs more. See above).", None),
        ("Salt and sand are mixed with light and water.", None),
        ("If it is iron, it sticks and it rusts.", None),
        ("1. Heat melts ice\n2. Stones sink", ["Heat melts ice", "Stones sink"]),
    ],
)
def test_points_are_whole_statements(grade, reference, points):
    assert list(grade("Purple bananas", reference).missing) == (points or [reference[:-1]])


def test_misspellings_alone_lower_no_grade(grade):
    slips = "Plants use sunlihgt to make glucoze and carbon dioxyde"
    result = grade(slips)
    assert result.grade == grade("Plants use sunlight to make glucose and carbon dioxide").grade
    assert result.comparison.b == slips
    assert "glucoze" in " ".join(slips[slice(*span)] for span in result.points[0].spans)


@pytest.fixture
def half_implied(grade):
    reference = "The sun heats the water. The wind carries the vapour away."
    return grade("The sun heats it and air moves.", reference)


def test_a_doubt_names_its_point(half_implied):
    assert "“The wind carries the vapour away”" in doubt_reason(half_implied.points)


@pytest.mark.xfail(reason="The network passes the whole, though it doubts a point.", strict=True)
def test_an_answer_that_only_implies_a_point_is_flagged(half_implied):
    assert half_implied.needs_review


def test_one_point_of_a_rubric_earns_its_own_marks(model):
    reasons = ("It is cheap to build", "It is quick to build", "It saves energy", "It is quiet")
    rubric = Rubric(tuple(RubricPoint(text, (text,)) for text in reasons), 3)
    texts = ["It is cheap to build.", "It is noisy, and it saves energy.", ". ".join(reasons)]
    grades = list(grade_many(model, [Answer(text, (), rubric=rubric) for text in texts]))
    assert [[p.marks for p in g.points] for g in grades] == [[1, 0, 0, 0], [0, 0, 1, 0], [1] * 4]
    assert [g.grade for g in grades] == pytest.approx([5 / 3, 5 / 3, 5], abs=1e-3)


def test_an_unexpected_fault_costs_one_answer(model, monkeypatch):
    def faulty(reference, answer, question):
        return 1 / (answer.text.raw != "Bad") and None

    monkeypatch.setattr(evidence, "apply_rules", faulty)
    grades = grade_many(model, [Answer(text, (REFERENCE,)) for text in ("Fine", "Bad", "Fine too")])
    assert [grade.error and grade.error.code for grade in grades] == [None, "internal", None]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["answers_short.tsv", "answers_mixed.tsv", "answers_class.tsv"])
def test_few_model_labelled_answers_are_far_off_without_a_flag(name):
    """A guard against regressions, and no measure: the rules were written with these at hand."""
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as lines:
        rows = list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    answers = [Answer(text, tuple(given.split(" | ")), asked) for _, asked, given, text in rows]
    far = [
        (row[3], grade.grade)
        for row, grade in zip(rows, grade_many(ists.load("neural"), answers), strict=True)
        if not grade.needs_review
        and {"right": grade.grade < 2.5, "wrong": grade.grade > 2.5}.get(row[0])
    ]
    assert len(far) <= 0.1 * len(rows), far


def test_the_example_in_the_manual_runs():
    page = (Path(__file__).parents[2] / "docs" / "grading.md").read_text("utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
