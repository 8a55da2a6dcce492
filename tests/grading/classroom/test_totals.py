"""Totals and question numbers, in exports that are partly keyed and in workbooks handed back."""

import re
from pathlib import Path

import openpyxl
import pytest

from ists.grading.classroom.answer_key import read_key
from ists.grading.classroom.layout import ClassLayout
from ists.grading.classroom.marking import answer_of
from ists.grading.classroom.reading import read_class

LEGS, WINGS, EYES = (f"How many {parts} has it?" for parts in ("legs", "wings", "eyes"))
KEY = [["question", "reference", "marks"], [LEGS, "6", 1], [WINGS, "4", 2], [EYES, "2", 3]]
WIDE = [["Email", LEGS, WINGS, EYES], ["a@x", "6", "4", "9"], ["b@x", "6", "-", "2"]]
LONG = [["Email", "question", "answer"]]
LONG += [[row[0], WIDE[0][n], row[n]] for row in WIDE[1:] for n in (1, 2, 3)]


@pytest.fixture
def book(ists, files, records):
    """The gradebook's rows, and what the teacher was told."""

    def book(table, *options):
        told = ists("grade", table, *options, "--out", "out.csv", "--overwrite").err
        return records("out-gradebook.csv"), " ".join(told.split())

    return book


def edit(name, change):
    """Change the lines of a workbook, which `change` gets as dicts."""
    workbook = openpyxl.load_workbook(name)
    sheet = workbook["Answers"]
    header, *rows = sheet.values
    lines = change([dict(zip(header, row, strict=True)) for row in rows])
    sheet.delete_rows(2, len(rows))
    for line in lines:
        sheet.append(list(line.values()))
    workbook.save(name)


def totals(rows):
    return [(row["total"], row["out of"]) for row in rows]


def labels(rows):
    return [title for title in rows[0] if re.match(r"Q\d", title)]


def test_moodles_apostrophe_is_no_part_of_an_answer(book, records, save):
    rows, _ = book("moodle.csv", "--answer-key", "moodle-key.csv")
    assert [row["2"] for row in rows] == ["1", "0", "1"]
    rows, _ = book("moodle.csv", "--answer-key", save("k.csv", [KEY[0], ["2", "5", 1]]))
    assert [row["2"] for row in rows] == ["0", "1", "0"]
    book(save("in.csv", [["name", "answer"], ["Ann", "=6"]]), "--reference", "6")
    assert read_class("out.csv", ClassLayout()).submissions[0].text == "=6"


def test_an_import_says_what_it_is_out_of_and_what_it_leaves_out(book, records):
    options = ["--answer-key", "moodle-key.csv", "--moodle", "m.csv", "--canvas", "c.csv"]
    _, told = book("moodle.csv", *options)
    assert records("m.csv")[0] == {"Email address": "ann@example.org", "moodle (out of 4)": "4"}
    assert "They leave out 'Response 4'" in told and "out of 10 in Moodle" in told
    names = [row["Student"] for row in records("c.csv")[1:]]
    assert names == ["Ann Lee (ann@example.org)", "Ann Lee (ann2@example.org)", "Bo Ng"]
    assert names[1] in told
    Path("out.csv").rename("back.csv")
    assert "They leave out 'Q4'" in book("back.csv", *options)[1]


@pytest.mark.parametrize("export", [WIDE, LONG])
@pytest.mark.parametrize("middle", [[], [[WINGS, "", 2]]])
def test_a_question_keeps_its_number_when_another_is_unkeyed(book, save, export, middle):
    key = save("k.csv", [KEY[0], KEY[3], *middle, KEY[1]])
    rows, _ = book(save("in.csv", export), "--answer-key", key)
    assert (labels(rows), totals(rows)) == (
        [f"Q1: {LEGS}", f"Q3: {EYES}"],
        [("1", "4"), ("4", "4")],
    )
    Path("out.csv").rename("back.csv")
    assert book("back.csv")[0] == rows


@pytest.mark.parametrize("export", [WIDE, LONG])
def test_sorted_deleted_and_copied_rows_change_no_number_and_no_maximum(ists, book, save, export):
    key = save("k.csv", KEY)
    ists("grade", save("in.csv", export), "--answer-key", key, "--out", "a.xlsx")
    edit("a.xlsx", lambda lines: [lines[n] for n in (5, 4, 3, 1, 1, 0)])
    for table, options in (("a.xlsx", []), ("a.xlsx", ["--answer-key", key]), ("back.csv", [])):
        rows, told = book(table, *options)
        assert labels(rows) == [f"Q1: {LEGS}", f"Q2: {WINGS}", f"Q3: {EYES}"]
        assert totals(rows) == [("4", "6"), ("3", "6")]
        assert "and earn 0: a@x (Q3)" in told
        Path("out.csv").replace("back.csv")


def test_a_workbooks_marks_are_scaled_when_the_key_has_another_total(ists, book, save):
    ists("grade", save("in.csv", WIDE), "--answer-key", save("k.csv", KEY), "--out", "a.xlsx")
    edit("a.xlsx", lambda lines: [*lines[:2], lines[2] | {"teacher mark": 1.5}, *lines[3:]])
    for most, marks in ((1, "0.5"), (6, "3")):
        rows, told = book("a.xlsx", "--answer-key", save("k.csv", [*KEY[:3], [EYES, "2", most]]))
        assert rows[0][f"Q3: {EYES}"] == marks
        assert f"were out of 3: scaled to {most}" in told
    rows, told = book("a.xlsx", "--answer-key", save("k.csv", KEY[:3]))
    assert totals(rows)[0] == ("3", "3")
    assert "are in no total" in told


@pytest.mark.parametrize("table", ["a.xlsx", "released/attempts-last.xlsx"])
def test_a_workbook_remembers_which_attempt_counts(ists, book, table):
    key = ["--answer-key", "attempts-key.csv"]
    ists("grade", "attempts.csv", *key, "--attempts", "last", "--out", "a.xlsx")
    rows, told = book(table, *key)
    assert (rows[0]["2"], "the last attempt counts" in told) == ("1", True)
    assert book(table, *key, "--attempts", "best")[0][0]["1"] == "2"
    assert "missing" not in told
    edit(table, lambda lines: lines[:-2])
    assert f"The attempt that counted is missing from {table}: s1." in book(table, *key)[1]


@pytest.mark.parametrize("gradebook", [True, False])
def test_released_workbooks_keep_their_marks_numbers_and_maxima(book, gradebook):
    for path in () if gradebook else Path("released").iterdir():
        workbook = openpyxl.load_workbook(path)
        del workbook["Gradebook"]
        workbook.save(path)
    whole, _ = book("released/sorted.xlsx", "--answer-key", "key.csv")
    rows, told = book("released/row-deleted.xlsx", "--answer-key", "key.csv")
    assert labels(whole) == labels(rows)
    assert [title[:8] for title in labels(rows)] == ["Q1: Why ", "Q2: What", "Q3: How "]
    assert sorted(totals(rows)) == sorted(totals(whole))
    assert rows[3][labels(rows)[0]] == "0.5"
    assert "and earn 0: s03 (Q2)" in told
    rows, told = book("released/canvas_group.xlsx")
    assert totals(rows) == [("2", "2"), ("3", "3")] and "missing" not in told


def test_the_page_and_the_terminal_count_the_same_answers(ists, save):
    rows = [["student", "answer"], ["Ann", "8 or 6"], ["Ann", "6"], ["Bo", "7 or 6"]]
    told = ists("grade", save("in.csv", rows), "--reference", "6", "--out", "out.html")
    page = Path("out.html").read_text("utf-8")
    assert "1 to review" in told.out
    assert "<b>1</b><small>to review" in page and page.count("⚑ To review") == 1


def test_points_of_several_references_say_whose_answers_they_count(ists, save):
    rows = [
        ["student", "answer"],
        ["Ann", "Ice melts."],
        ["Bo", "Ice melts."],
        ["Cy", "Oil burns."],
    ]
    options = ["--reference", "Ice melts. Stones sink.", "--reference", "Oil burns. Iron rusts."]
    shown = ists("grade", save("in.csv", rows), *options, "--out", "out.html").out
    for text in (shown, Path("out.html").read_text("utf-8")):
        assert "Of the 2 answers graded against “Ice melts. Stones sink.”" in text
        assert "Of the 1 answer graded against “Oil burns. Iron rusts.”" in text


@pytest.mark.parametrize(
    ("question", "wording"),
    [
        ("Define osmosis", "Define osmosis"),
        ("2. Define osmosis", "Define osmosis"),
        ("7×8?", "7×8?"),
        (LEGS, LEGS),
        ("Question 2", None),
        ("Part B", None),
        ("Q1", None),
    ],
)
def test_the_grade_gets_the_questions_words_but_no_label(save, question, wording):
    key = read_key(save("k.csv", [KEY[0], [question, "6", 1]]))
    for rows in ([["name", question], ["Ann", "6"]], [LONG[0], ["a@x", question, "6"]]):
        (answer,) = read_class(save("in.csv", rows), ClassLayout(key=key)).submissions
        assert answer_of(answer).question == wording


def test_nothing_is_missed_where_any_two_of_three_were_given(ists, files):
    shown = ists("grade", "gases.csv", "--answer-key", "gases-key.csv", "--out", "out.csv").out
    assert "mean 2.0 of 2" in shown and "missed" not in shown


def test_the_class_is_told_how_many_gave_too_few_and_how_many_nothing(ists, save, records):
    key = [["question", "point", "reference", "out of"], ["Name two gases.", "N", "nitrogen", "2"]]
    key += [["", "O", "oxygen", ""], ["", "A", "argon", ""], ["Who wrote it?", "", "Austen", ""]]
    answers = ["nitrogen and oxygen", "argon", "oxygen and argon", ""]
    rows = [
        ["name", key[1][0], key[4][0]],
        *([f"S{n}", x, ""] for n, x in zip("abcd", answers, strict=True)),
    ]
    files = save("in.csv", rows), "--answer-key", save("k.csv", key), "--summary", "missed.csv"
    assert "1 of 3 gave too few" in ists("grade", *files, "--out", "out.html").out
    page = Path("out.html").read_text("utf-8")
    assert "1 of 3 gave too few" in page and "4 of 4" in page and "No point was missed" not in page
    found = [(row["missing"], row["of answers"]) for row in records("missed.csv")]
    assert found == [("1", "3"), ("1", "4"), ("4", "4")]


def test_points_worth_less_than_their_total_are_scaled_up_to_it(ists, save, records):
    key = [["question", "point", "reference", "out of"], ["1", "N", "nitrogen", "10"]]
    rows = [["student", "answer"], ["s1", "nitrogen and oxygen"], ["s2", "oxygen"]]
    files = save("in.csv", rows), "--answer-key", save("k.csv", [*key, ["", "O", "oxygen", ""]])
    assert "add up to 2: scaled to 10" in ists("grade", *files, "--out", "out.csv").err
    assert [row["total"] for row in records("out-gradebook.csv")] == ["10", "5"]
