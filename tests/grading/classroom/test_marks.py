"""The teacher's marks, and our own output handed back."""

import openpyxl
import pytest

from ists.grading.classroom.layout import ClassLayout
from ists.grading.classroom.marking import Suggestions, grade_submissions
from ists.grading.classroom.reading import read_class
from ists.grading.classroom.records import TeacherMark

REFERENCE = "The sun heats the water and it evaporates."
CLASS = [
    ["student", "answer", "mine"],
    # The teacher accepts something that the reference doesn't say.
    ["s1", "It soaks into the ground.", "5"],
    ["s2", "It soaks down into the soil.", "4,5"],
    ["s3", "The puddle soaks into the ground.", ""],
    ["s4", "it soaks into the ground", ""],
    ["s5", "Cats like fish.", "0"],
    ["s6", "", ""],
    ["s7", REFERENCE, ""],
]


def sheet(name, title):
    header, *rows = openpyxl.load_workbook(name)[title].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_marks_are_kept_and_answers_like_them_follow(ists, save, records):
    command = ["grade", save("in.csv", CLASS), "--reference", REFERENCE]
    ists(*command, "--out", "before.jsonl")
    told = ists(*command, "--out", "after.jsonl", "--marks", "mine").err
    before, after = (
        [line["marks"] for line in records(n)] for n in ("before.jsonl", "after.jsonl")
    )
    assert after[:2] + after[3:] == [5, 4.5, 5, 0, 0, 5]
    assert after[2] >= before[2] + 1
    assert "each of 3 marks" in told
    assert "mark next (column ists_mark_next): s3 (Q1)." in told
    first = records("after.jsonl")[0]
    assert (first["marked_by"], first["needs_review"]) == ("teacher", False)
    assert first["feedback"] in ("Your answer earns full marks.", "Your answer covers every point.")


@pytest.mark.parametrize("mark", ["6", "-1", "good", "2/10", "nan"])
def test_a_mark_off_the_scale_is_refused_with_its_place(ists, save, mark):
    rows = [*CLASS[:2], ["s2", "Vapour", mark]]
    command = ["grade", save("in.csv", rows), "--reference", REFERENCE, "--marks", "mine"]
    assert "row 2, column 'mine'" in ists(*command, "--out", "out.csv", status=2).err


def test_an_export_takes_a_column_of_marks_for_each_question(ists, save, files, records):
    rows = [["name", "1", "2", "first mark", "second mark"], ["Ann", "Heat", "Down", "2", "1"]]
    rows[0][1:3] = ["Response 1", "Response 2"]
    command = ["grade", save("in.csv", rows), "--answer-key", "key_numbers.csv", "--out", "o.csv"]
    assert "--marks for each" in ists(*command, "--marks", "first mark", status=2).err
    ists(*command, "--marks", "first mark", "--marks", "second mark")
    assert [line["teacher mark"] for line in records("o.csv")] == ["2", "1"]


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
@pytest.mark.parametrize(
    ("export", "key"),
    [
        ("quiz.csv", "key.csv"),
        ("moodle_unfinished.csv", "key_numbers.csv"),
        ("moodle_all_tries.csv", "key_numbers.csv"),
        ("msforms_anonymous.xlsx", "key_ice.csv"),
        ("canvas_group.csv", "key_ice.csv"),
        ("merged_students.xlsx", "key.csv"),
    ],
)
def test_our_output_read_back_gives_the_same_gradebook(ists, files, records, export, key, suffix):
    ists("grade", export, "--answer-key", key, "--out", f"a{suffix}", "--gradebook", "a-book.csv")
    for options in (["--answer-key", key], []):
        ists("grade", f"a{suffix}", *options, "--out", "b.csv", "--overwrite")
        assert records("b-gradebook.csv") == records("a-book.csv")


def test_parquet_lines_are_read_back_too(ists, records):
    ists("grade", "answers.csv", "--reference", REFERENCE, "--out", "a.parquet")
    ists("grade", "a.parquet", "--out", "b.csv")
    assert records("b-gradebook.csv") == records("a-gradebook.csv")


def test_a_marked_workbook_is_handed_straight_back(ists, folder):
    ists("grade", "quiz.csv", "--answer-key", "key.csv", "--out", "a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    header = [cell.value for cell in book["Answers"][1]]
    (row,) = (r for r in book["Answers"] if r[header.index("ists_answer")].value == "Six")
    row[header.index("teacher mark")].value = 0.5
    row[header.index("teacher comment")].value = "Six what?"
    book["Answers"][2][header.index("ists_marks")].value = 0.123
    book.save("a.xlsx")
    told = ists("grade", "a.xlsx", "--answer-key", "key.csv", "--out", "b.xlsx").err
    assert "1 of the suggested marks were changed" in told
    ists("grade", "b.xlsx", "--marks", "teacher mark", "--out", "c.xlsx")
    assert list(sheet("c.xlsx", "Answers")[0]) == header
    assert sheet("c.xlsx", "Answers")[2]["teacher comment"] == "Six what?"
    assert sheet("c.xlsx", "Gradebook")[0]["Q3: How many legs does an insect have?"] == 0.5
    command = ["grade", "c.xlsx", "--sheet", "Gradebook", "--answer-key", "key.csv"]
    assert "without answers" in ists(*command, "--out", "d.xlsx", status=2).err


def test_marks_are_applied_and_taken_back_without_the_model(save, model):
    quiz = read_class(save("in.csv", CLASS), ClassLayout((REFERENCE,)))
    grades = list(grade_submissions(model, quiz))
    suggestions = Suggestions(quiz, grades, model.name)
    before = suggestions.given().marked
    marked = suggestions.given({quiz.submissions[0].id: TeacherMark(5, 5, "Good")}).marked
    assert (marked[0].marks, marked[0].teacher.comment, marked[3].marks) == (5, "Good", 5)
    assert suggestions.given({}).marked == before


def test_the_teachers_own_columns_are_read_and_written_once(ists, save, records):
    rows = [["student", "answer", "Teacher Mark", "teacher comment", "teacher feedback"]]
    rows += [["s1", "7", "1", "Count again.", "-"], ["s2", "8", "", "", "Two too many."]]
    ists("grade", save("in.csv", rows), "--reference", "6", "--out", "a.csv")
    ists("grade", "a.csv", "--out", "b.csv")
    assert list(records("a.csv")[0]) == list(records("b.csv")[0])
    for lines in map(records, ("a.csv", "b.csv")):
        assert sum(header.casefold().startswith("teacher") for header in lines[0]) == 3
        assert [(x["ists_marks"], x["teacher comment"], x["ists_feedback"]) for x in lines] == [
            ("1", "Count again.", ""),
            ("0", "", "Two too many."),
        ]


def test_an_export_has_one_comment_for_an_attempt_but_no_one_mark(ists, save, files, records):
    rows = [["name", "Response 1", "Response 2", "teacher comment", "teacher mark"]]
    export = save("in.csv", [*rows, ["Ann", "Heat", "Down", "Well done.", "2"]])
    told = ists("grade", export, "--answer-key", "key_numbers.csv", "--out", "out.csv").err
    assert "Not read, since each graded question needs such a column: 'teacher mark'" in told
    found = [(line["teacher mark"], line["teacher comment"]) for line in records("out.csv")]
    assert found == [("", ""), ("", "Well done.")]
