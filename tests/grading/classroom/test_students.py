"""Who is who."""

from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ists.grading.classroom.layout import ClassLayout
from ists.grading.classroom.reading import read_quiz
from ists.tables.table import Table


def read(header, rows, **layout):
    rows = [[*row, f"answer {n}"] for n, row in enumerate(rows)]
    columns = [*header, "Answer"]
    table = Table("class.csv", columns, iter(rows), len(rows), [str] * len(columns))
    return read_quiz(table, ClassLayout(("The reference",), answer="Answer", **layout))


@pytest.mark.parametrize("name", ["forename.csv", "student_no.csv", "id_na.csv"])
def test_two_students_are_not_merged(ists, files, records, name):
    ists("grade", name, "--reference", "The ground is hard.", "--out", "out.csv")
    book = records("out-gradebook.csv")
    assert [(row["attempts"], row["total"] == "5") for row in book] == [("1", False), ("1", True)]


@pytest.mark.parametrize(
    ("header", "rows", "students", "told"),
    [
        (["Email", "Name"], [["A@x.org ", "Lee, Ann"], ["a@x.org", "ann lee"]], 1, None),
        (["Email", "Name"], [["", "Ann Lee"], ["a@x.org", "Ann Lee"]], 1, None),
        (["Email", "Name"], [["a@x.org", "Ann"], ["a@x.org", "Bob"]], 2, "Kept apart"),
        (["Email", "Name"], [["a@x", "Ann"], ["b@x", "Ann"], ["", "Ann"]], 3, "Kept apart"),
        (["Class", "Roll No"], [["7A", "1"], ["7B", "1"]], 2, "Kept apart"),
        (["Class", "Name"], [["7A", "Ann Lee"], ["7B", "Ann Lee"]], 2, "Kept apart"),
        (["Name"], [["Ann Lee"], ["Ann Lee"]], 1, "one name and no id"),
        (["What is your name?"], [["Li Na"], ["Na"], ["anonymous"], ["anonymous"]], 4, "nobody"),
        (["Student ID"], [["1.23457E+11"], ["1.23457E+11"]], 2, "rounded"),
        (["Student ID"], [["1234567890123450"], ["1234567890123450"]], 2, "rounded"),
        (["Student ID"], [["#N/A"], ["#N/A"], ["?"], ["?"]], 4, "No column says"),
        (["Student ID"], [["007"], ["7"]], 2, None),
        (["Name", "Section", "Question"], [["Ann", "A", "1"], ["Ann", "B", "2"]], 1, None),
    ],
)
def test_rows_are_one_student_only_if_nothing_tells_them_apart(header, rows, students, told):
    quiz = read(header, rows)
    assert len(quiz.students) == students
    notes = " ".join(note for note in quiz.table.notes if "reference" not in note)
    assert told in notes if told else not notes


def test_a_chosen_column_decides_but_differing_names_are_told():
    rows = [["1", "Ann"], ["1", "Annie"], ["N/A", "Bob"], ["N/A", "Cy"]]
    quiz = read(["Seat", "Name"], rows, students=("Seat",))
    assert len(quiz.students) == 3
    assert "different names were taken as one student" in quiz.table.notes[0]


def test_an_answer_keeps_its_id_when_late_answers_come():
    def ids(rows):
        table = Table("t", ["Name", "Answer"], iter(rows), len(rows), [str, str])
        return [s.id for s in read_quiz(table, ClassLayout(("x",))).submissions]

    early = [["Ann", "It melts"], ["Bob", "It melts"], ["Ann", "It melts"]]
    assert len(set(ids(early))) == 3
    assert ids([["Cy", "It melts"], *early])[1:] == ids(early)


_ROWS = st.tuples(
    st.sampled_from(["1", "2", "", "N/A", "1.2E+11"]),
    st.sampled_from(["a@x.org", "b@x.org", "", "anonymous"]),
    st.sampled_from(["Ann", "Bob", ""]),
    st.sampled_from(["Lee", "Ray", ""]),
    st.sampled_from(["7A", "7B", ""]),
)


@given(st.lists(_ROWS, min_size=1, max_size=12))
def test_no_answer_is_dropped_and_none_is_credited_to_another_name(rows):
    quiz = read(["Student No", "Email", "Forename", "Surname", "Class"], rows)
    assert [s.text for s in quiz.submissions] == [f"answer {n}" for n in range(len(rows))]
    assert len({s.id for s in quiz.submissions}) == len(rows)
    by_student = defaultdict(list)
    for each, row in zip(quiz.submissions, rows, strict=True):
        by_student[each.student.name].append(row)
        assert all(own in ("", each.student.row[i]) for i, own in enumerate(row) if i > 1)
    assert list(by_student) == [student.name for student in quiz.students]
    for own in by_student.values():
        for column in zip(*own, strict=True):
            assert len(set(column) - {"", "N/A", "anonymous"}) <= 1
