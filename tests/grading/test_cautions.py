"""Nothing wrong passes unflagged, with the default model. These are regression cases."""

import csv
import random
import re
from pathlib import Path

import pytest

import ists
from ists.comparing.glossary import Glossary
from ists.grading import Answer, Rubric, RubricPoint, grade_many
from ists.grading.teaching import Learner
from ists.paths import resources_folder
from ists.study.corpus import read_split

with Path(__file__).with_name("faults.tsv").open(encoding="utf-8", newline="") as lines:
    FAULTS = list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]

KNOWN_FAILURES = {"The water evaporates because the sun heats it.", "Bringing"}
NEEDS = ("Plants need light, water and carbon dioxide.", "What do plants need?")


@pytest.mark.parametrize(("question", "reference", "answer", "expect"), FAULTS)
def test_reported_faults(request, question, reference, answer, expect):
    grade = ists.grade(answer, reference, question or None)
    if answer in KNOWN_FAILURES:
        assert grade.needs_review
        reason = "The network is unsure of this answer, so it is only flagged."
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    if expect == "right":
        assert grade.grade >= 4 and not (grade.missing or grade.contradicted)
    else:
        assert grade.grade <= 2.5 or (grade.needs_review and grade.evidence.cautions)
        assert "right." not in grade.feedback


@pytest.mark.parametrize(
    ("reference", "question", "answer", "reason"),
    [
        (*NEEDS, "light, water, carbon dioxide and music", "more items than were asked for"),
        ("iron", "Name a magnetic metal.", "gold, iron, tin and zinc", "more items"),
        (
            "It expands.",
            "Does it expand or shrink?",
            "Either it expands or it melts",
            "alternatives",
        ),
        ("Mars, Earth, Venus", "Sort them by distance.", "Venus, Mars, Earth", "another order"),
        ("2, 5, 9", "Put them in order.", "9, 5, 2", "another order"),
        ("2000 m", "Convert 2 km to metres.", "2 km", "repeat the question"),
        ("x^2 + 2x", "Expand x(x + 2).", "x(x + 2)", "repeat the question"),
        ("36", None, "I got 36, but it is 32", "ends with 32"),
        ("12", None, "12. No wait, 14", "ends with 14"),
    ],
)
def test_the_reason_names_the_fault(reference, question, answer, reason):
    grade = ists.grade(answer, reference, question)
    assert reason in " ".join(grade.review_reasons)


@pytest.mark.parametrize(
    ("reference", "question", "answer"),
    [
        (*NEEDS, "carbon dioxide, water and light"),
        ("egg → larva → pupa", None, "1. egg\n2. larva\n3. pupa"),
        ("x = 3", "Solve 2x + 1 = 7.", "2x = 6, so x = 3"),
        ("12", None, "First I got 15, but the answer is 12."),
        ("36", None, "I got 32, but it is 36"),
        ("36", None, "36 because 4 x 9"),
        ("DNA (deoxyribonucleic acid)", None, "deoxyribonucleic acid"),
    ],
)
def test_working_another_order_and_half_of_a_key_are_right(reference, question, answer):
    grade = ists.grade(answer, reference, question)
    assert (grade.grade, grade.review_reasons) == (5, ())


@pytest.mark.parametrize(
    ("reference", "question", "answer"),
    [
        ("Ice floats on water.", None, "People say ice floats on water, but I disagree."),
        ("Ottawa", "Name Canada's capital.", "It is Toronto, close to Ottawa"),
        pytest.param(
            *("It rises.", None, "It rises and falls."),
            marks=pytest.mark.xfail(
                reason="The network takes the opposite for an addition.", strict=True
            ),
        ),
    ],
)
def test_an_answer_that_takes_the_key_back_fails(reference, question, answer):
    assert ists.grade(answer, reference, question).grade <= 2.5


def test_two_lists_in_one_sentence_are_not_one():
    reference = "Plants turn carbon dioxide and water into glucose and oxygen."
    assert len(ists.grade("They grow.", reference).points) == 1


def test_each_item_is_a_point_with_its_own_phrase():
    answer = "They need water, oxygen and light"
    grade = ists.grade(answer, *NEEDS)
    assert [point.state for point in grade.points] == ["covered", "covered", "missing"]
    assert [answer[slice(*point.spans[0])] for point in grade.points[:2]] == ["light", "water"]
    assert grade.share == pytest.approx(2 / 3) and "“oxygen”" in grade.review_reasons[0]


def test_a_point_highlights_its_own_phrase_alone():
    for answer, expected in (
        ("Plants need sunlight and water.", ["sunlight", "water"]),
        (NEEDS[0], ["light", "water"]),
    ):
        points = ists.grade(answer, *NEEDS).points[:2]
        assert [answer[slice(*point.spans[0])] for point in points] == expected


def test_guesses_beyond_what_a_rubric_asks_for_are_flagged(deep):
    rubric = Rubric(tuple(RubricPoint(gas, (gas,)) for gas in ("neon", "argon", "xenon")), 2)
    texts = ["neon and argon", "neon, iron, gold, argon, salt"]
    plain, shower = grade_many(deep, [Answer(text, (), rubric=rubric) for text in texts])
    assert (plain.grade, plain.missing, plain.needs_review) == (5, (), False)
    assert "more items" in shower.review_reasons[0]


def test_a_rubrics_terms_are_found_in_a_sentence(deep):
    rubric = Rubric(tuple(RubricPoint(text, (text,)) for text in ("sunlight", "water")), 2)
    texts = ["Plants need sunlight and water.", "Plants need water, but no sunlight."]
    both, one = grade_many(deep, [Answer(text, (), NEEDS[1], rubric) for text in texts])
    assert [[point.marks for point in g.points] for g in (both, one)] == [[1, 1], [0, 1]]


@pytest.mark.slow
def test_an_exact_or_literal_difference_is_never_right_and_unflagged(deep):
    """Real sentences, each with a value or a literal put in, and then that alone changed."""
    draw = random.Random(0)
    changes = [
        *(("12", "21"), ("5 mW", "5 MW"), ("3 May", "5 May"), ("/etc/hosts", "/etc/host")),
        *(("`git add`", "`git ad`"), ("x = y", "x ≠ y"), ("v1.2.3", "v1.2.4"), ("✓", "✗")),
        *(("max_size", "max_sise"), ("ann@example.org", "anne@example.org")),
    ]
    answers = []
    for pair in draw.sample(read_split(resources_folder() / "sample", "images", "train"), 20):
        before, after = draw.choice(changes)
        first, second = (re.sub(r" ?\.$", "", side.text) for side in (pair.a, pair.b))
        for text in (first, second):
            answers.append(Answer(f"{text} with {after}.", (f"{first} with {before}.",)))
    untaught = list(grade_many(deep, answers))
    # Nor once a lenient teacher's marks for other answers have lifted the grades.
    marks = dict.fromkeys(range(0, len(answers), 8), 1.0)
    taught = Learner("q" * len(answers), [x.text for x in answers], untaught).regrade(marks).grades
    differing = 0
    for n, answer in enumerate(answers):
        kinds = {x.kind for x in deep.compare(answer.references[0], answer.text).differences}
        if kinds & {"number", "time", "literal"} and n not in marks:
            differing += 1
            assert all(g.grade < 3 or g.needs_review for g in (untaught[n], taught[n])), answer
    assert differing >= 25


def test_a_glossary_outranks_the_rules_and_says_so(deep):
    glossary = Glossary(same=(("Acme", "the Supplier"),), different=(("Holland", "Netherlands"),))
    model = deep.with_glossary(glossary)
    same = ists.grade("the Supplier", "Acme", model=model)
    assert same.grade == 5 and "glossary" in same.feedback
    assert ists.grade("Holland", "Netherlands", model=model).grade <= 1


@pytest.mark.parametrize(
    ("question", "key", "answer", "flagged"),
    [
        ("Who wrote Frankenstein?", "Mary Shelley", "William Wordsworth", False),
        ("What is the capital of Australia?", "Canberra", "Sydney", False),
        ("Which organ pumps the blood?", "Heart", "liver", True),
    ],
)
def test_another_name_fails_outright_and_another_term_is_flagged(question, key, answer, flagged):
    grade = ists.grade(answer, key, question)
    assert grade.needs_review == flagged and grade.grade <= 0.5 * flagged


@pytest.mark.parametrize(("key", "answer"), [("patella", "kneecap"), ("larynx", "voice box")])
def test_a_synonym_never_fails_unflagged(key, answer):
    grade = ists.grade(answer, key, "Which part of the body is this?")
    assert grade.needs_review or grade.grade >= 3
