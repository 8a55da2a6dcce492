"""Rubrics and tolerances in a key."""

from dataclasses import replace

import pytest

from ists.classroom import read_key, write_key
from ists.errors import FormatError

HEADER = ["question", "point", "reference", "marks", "out of", "tolerance"]
NEEDS = [
    ["Q1", "light", "Plants need light", "2", "3", ""],
    ["", "", "sunshine", "", "", ""],
    ["", "water", "Plants need water", "", "", ""],
    ["Q1", "gas", "carbon dioxide", "1", "", ""],
]
FALL = ["Q2", "", "9.8 m/s", "2", "", "0.1"]


def test_points_add_up_to_the_cap_and_each_has_its_marks(ists, save, records):
    answers = ["Plants need water.", "sunshine and CO2", "Sunshine, water, carbon dioxide", "Soil"]
    rows = [["student", "Q1", "Q2"]] + [[f"s{n}", a, f"9.{n + 6}"] for n, a in enumerate(answers)]
    files = [save("in.csv", rows), "--answer-key", save("k.csv", [HEADER, *NEEDS, FALL])]
    ists("grade", *files, "--out", "out.csv")
    book = records("out-gradebook.csv")
    assert [(r["Q1"], r["Q2"], r["out of"]) for r in book] == [
        ("1", "0", "5"),
        ("3", "2", "5"),
        ("3", "2", "5"),
        ("0", "2", "5"),
    ]
    assert records("out.csv")[0]["ists_point_marks"] == "light: 0 of 2; water: 1 of 1; gas: 0 of 1"


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_written_key_reads_back_the_same(save, folder, suffix):
    plain = [["Q3", "", text, "", "4", ""] for text in ("One way", "Another", "A third")]
    questions = read_key(save("k.csv", [HEADER, *NEEDS, FALL, *plain])).questions
    assert [(q.marks, bool(q.rubric)) for q in questions] == [(3, True), (2, False), (4, False)]
    questions = [replace(questions[0], wording="What do plants need?"), *questions[1:]]
    write_key(folder / f"again{suffix}", questions)
    assert list(read_key(folder / f"again{suffix}").questions) == questions


def test_without_points_out_of_is_still_the_marks(save):
    (question,) = read_key(save("k.csv", [["q", "answer", "out of"], ["1", "Ice", "2"]])).questions
    assert (question.marks, question.rubric) == (2, None)


def test_a_point_may_be_its_own_wording(save):
    rows = [["question", "point"], ["Q1", "It is cheap"], ["Q1", "It is quick"], ["Q1", "3"]]
    key = read_key(save("k.csv", rows))
    assert [p.wordings for p in key.questions[0].rubric.points] == [
        ("It is cheap",),
        ("It is quick",),
    ]
    assert key.questions[0].marks == 2
    assert "Point '3'" in key.notes[0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["Q1", "light", "the sun", "1", "", ""], "point 'light' of question 'Q1' is given both"),
        (["Q1", "soil", "soil", "1", "4", ""], "both 3 and 4"),
        (["Q1", "", "soil", "1", "", ""], "belongs to none"),
        (["Q2", "", "5 m", "1", "", "a bit"], "0.1 or as 5%"),
        (["Q2", "", "5 m", "1", "", "2 cm"], "0.1 or as 5%"),
    ],
)
def test_an_unclear_rubric_is_refused(save, row, message):
    with pytest.raises(FormatError, match=message):
        read_key(save("k.csv", [HEADER, *NEEDS, row]))
