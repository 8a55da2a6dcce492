"""Short exact answers. These are regression cases, and no measure of anything."""

import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ists
from ists.grading import Answer, grade_many

with Path(__file__).with_name("pairs.tsv").open(encoding="utf-8", newline="") as lines:
    PAIRS = list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


@pytest.fixture(scope="module")
def model(deep):
    return deep


@pytest.mark.parametrize(("reference", "answer", "expect"), PAIRS)
def test_reported_pairs(model, reference, answer, expect):
    result = ists.grade(answer, reference, model=model)
    if expect == "right":
        assert result.grade >= 4 and not result.missing
        return
    assert result.grade <= 2 and not result.covered


@pytest.mark.parametrize(
    ("reference", "right", "wrong"),
    [
        ("Mitosis", ["mitosis.", "It is called mitosis", "mitossis"], ["Meiosis", "not mitosis"]),
        ("Paris", ["PARIS", "It is Paris, not Lyon.", "Pariss"], ["London", "Lyon/Paris"]),
        ("Iran", ["iran"], ["Iraq", "Iran isn't it, Iraq is", "Iraq, Iran, Syria, Oman"]),
        ("The Netherlands", ["Holland", "netherlands"], ["Belgium"]),
        ("Albert Einstein", ["Einstein", "albert einstien"], ["Albert Camus"]),
        ("sulfate", ["sulphate"], ["sulphite", "sulfide"]),
        ("hypertonic", ["hypertonik"], ["hypotonic"]),
        ("9", ["nine", "9.0", "There are 9 of them", "3 x 3 = 9"], ["90", "-9", "not 9", "lots"]),
        ("9", ["9, I think"], ["8 or 9", "9 - 2 = 7", "more than 9", "7, 8, 9, 10", "9-12"]),
        ("2 km", ["2000 m", "two kilometres"], ["2 miles", "20 km", "2 kg"]),
        ("6 legs", ["6", "six legs"], ["6 wings", "8 legs and 6 eyes"]),
        ("0.75", ["3/4", "¾", "75%", "three quarters", ".75"], ["4/3", "0.57"]),
        ("3 × 10^8 m/s", ["3e8 m/s", "300,000 km/s", "3x10⁸ m/s"], ["3 × 10^6 m/s", "3 m/s"]),
        ("9.81 ± 0.05 m/s", ["9.8 m/s", "9.86", "980 cm/s"], ["9.7 m/s", "9.8 km/s"]),
        ("200 (± 5%)", ["190", "210"], ["189", "211"]),
        ("at least 18", ["18 or more", "≥ 18", "no less than 18"], ["at most 18", "over 18"]),
        ("Below 7", ["less than 7", "<7", "a pH under seven"], ["Below 6", "7", "not below 7"]),
        ("It rises by 5%", ["It goes up by 5 percent", "a 5% increase"], ["5% lower", "up 6%"]),
        ("4 July 1776", ["July 4th, 1776", "1776-07-04"], ["4 June 1776", "4 July 1767"]),
        ("1989", ["It fell in November 1989."], ["1998"]),
        ("V = I * R", ["V=IR", "v = r × i", "I = V/R", "It is V = R I"], ["V = I + R", "V = V"]),
        ("E = mc^2", ["E = mc²", "e = m c squared"], ["E = mc", "E = (mc)^2"]),
        ("speed = distance / time", ["distance divided by time"], ["distance times time"]),
        ("2x + 6", ["6+2x", "2(x + 3)", "y = 2x + 6"], ["2x + 3", "2y + 6", "9^9^9^9^x"]),
        ("x > 3", ["3 < x", "x>3"], ["x < 3", "x >= 3", "x > 4"]),
        ("H2O", ["water", "h2o", "It is H2O."], ["H2O2", "HO"]),
        ("calcium hydroxide", ["Ca(OH)₂"], ["CaOH", "calcium oxide"]),
        ("SO4^2-", ["SO₄²⁻"], ["SO4^2+", "SO3^2-"]),
        ("2H2 + O2 -> 2H2O", ["O₂ + 2H₂ → 2H₂O"], ["H2 + O2 -> H2O", "2H2O -> 2H2 + O2"]),
        ("2:1", ["2 : 1", "2 to 1"], ["1:2"]),
        ("(2, -3)", ["(2,-3)", "x = 2, y = -3"], ["(-3, 2)", "(2, 3)"]),
        ("x = -5", ["− 5", "x = -5.0"], ["y = -5", "x = 5"]),
        ("O(n log n)", ["O(n * log(n))"], ["O(n^2)", "O(log n)"]),
        ("True", ["true", "Yes, it is."], ["False", "no"]),
        ("None", ["none"], ["All"]),
        ("B", ["b", "B.", "I think it is B"], ["A", "C", "B or C"]),
    ],
)
def test_each_kind(model, reference, right, wrong):
    grades = grade_many(model, [Answer(text, (reference,)) for text in right + wrong])
    found = {text: grade.grade for text, grade in zip(right + wrong, grades, strict=True)}
    assert [text for text in right if found[text] < 4.5] == []
    assert [text for text in wrong if found[text] > 2] == []


@pytest.mark.parametrize(
    ("reference", "answer"),
    [("9", "8 or 9"), ("2 km", "2"), ("3.14", "3.142"), ("x^2 - 1", "(x-1)(x+1)"), ("CO", "co")],
)
def test_what_a_teacher_may_see_otherwise_is_flagged(model, reference, answer):
    assert ists.grade(answer, reference, model=model).needs_review


def test_a_dropped_e_is_a_typo(model):
    assert ists.grade("sulfat", "sulfate", model=model).grade >= 4.5


def test_an_answer_is_never_run(model, tmp_path):
    answer = f"__import__('pathlib').Path({str(tmp_path / 'x')!r}).touch() or x + 4"
    assert ists.grade(answer, "x + 4", model=model).error is None
    assert not (tmp_path / "x").exists()


_PIECES = (
    "0 1 7 12 1e99 3/0 ½ ² ⁻ ^ ( ) - – + * / = < ± % . , : x V sqrt H2O Na CO -> hundred million "
    "km/h °C July 31/02/2020 not or but below Paris the it is and melts ice \n 😀 é"
)
_TEXTS = st.one_of(
    st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(_PIECES.split(" ")))),
    st.text(max_size=30),
)
_REFERENCES = st.sampled_from(["7", "V = I / x", "H2O", "Paris", "1 July 2020", "The ice melts."])


@pytest.mark.slow
@given(st.lists(st.tuples(_TEXTS, _TEXTS | _REFERENCES, st.none() | _TEXTS), max_size=8))
def test_any_text_gets_a_sound_grade_or_a_plain_error(items):
    answers = [Answer(text, (reference,), question) for text, reference, question in items]
    for item, grade in zip(answers, grade_many(ists.load("baseline"), answers), strict=True):
        if grade.error:
            assert grade.error.code in ("empty", "no_reference"), grade.error.__cause__
            continue
        assert 0 <= grade.grade <= 5 and grade.feedback
        assert grade.needs_review == bool(grade.review_reasons)
        assert len(grade.points) == len(
            grade.covered + grade.unsure + grade.missing + grade.contradicted
        )
        assert grade.covered or grade.grade < 3.5
        spans = [span for point in grade.points for span in point.spans]
        assert all(0 <= start < end <= len(item.text) for start, end in spans)
