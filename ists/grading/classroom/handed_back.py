"""A table that comes back with the teacher's marks in it: our line per answer, or their own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import cycle

from ists.alignment import MAX_SCORE
from ists.errors import FormatError
from ists.grading.classroom.answer_key import DEFAULT_MARKS, marks_in
from ists.grading.classroom.exports import NO_ATTEMPT, is_unanswered
from ists.grading.classroom.layout import (
    ClassLayout,
    RowQuestions,
    long_question_column,
    long_reader,
)
from ists.grading.classroom.records import Quiz, Submission, TeacherMark
from ists.grading.classroom.students import Student, identify
from ists.tables.columns import ADDED_PREFIX, find_column
from ists.tables.names import normalised
from ists.tables.table import Row, Table, some_of
from ists.tables.writing import unguarded

ANSWERS_SHEET = "Answers"
MARK, COMMENT, FEEDBACK = "teacher mark", "teacher comment", "teacher feedback"
NO_FEEDBACK = "-"
# What the rows alone would no longer tell, once they are sorted or some are deleted.
PLACE, ASKED, COUNTING = "question_place", "asked", "counting"

_OTHER_SHEETS = ({"total", "out of", "percent", "to review"}, {"point", "missing", "of answers"})


class GradeColumns(dict[str, int]):
    """The columns that grading added, by their names less the prefix; none in any other table."""

    def __init__(self, table: Table) -> None:
        for i, column in enumerate(table.columns):
            if column.startswith(ADDED_PREFIX):
                self[column.removeprefix(ADDED_PREFIX)] = i
        if not self.keys() >= {"grade", "marks", "max_marks", "attempt", "reference"}:
            self.clear()
        self.wide = "question" in self and "answer" in self  # as the export was

    def text(self, row: Row, name: str) -> str:
        return unguarded(row[self[name]]).strip() if name in self else ""

    def number(self, row: Row, name: str) -> float | None:
        return marks_in(self.text(row, name))

    def is_true(self, row: Row, name: str) -> bool:
        return self.text(row, name).casefold() == "true"

    def attempt(self, row: Row) -> tuple[str, str]:
        return self.text(row, "student"), self.text(row, "attempt")

    def places(self, row: Row, name: str) -> list[int]:
        return [int(number) for number in re.findall(r"(\d{1,6})(?:\.0+)?", self.text(row, name))]


def is_other_sheet(table: Table) -> bool:
    """Whether this is our gradebook or list of missed points, which have no answers."""
    return any(columns <= set(table.columns) for columns in _OTHER_SHEETS)


def teacher_columns(table: Table, *kinds: str) -> list[int]:
    """The columns headed `MARK`, `COMMENT` or `FEEDBACK`, which a wide export numbers."""
    wanted = "|".join(map(normalised, kinds or (MARK, COMMENT, FEEDBACK)))
    headers = map(normalised, table.columns)
    return [i for i, header in enumerate(headers) if re.fullmatch(rf"({wanted})s?\d*", header)]


def joined_places(places: Iterable[int]) -> str:
    return "; ".join(map(str, sorted(places)))


def stored_questions(
    added: GradeColumns,
    rows: list[Row],
    put: list[RowQuestions],
    order: Iterable[str],
    asked: list[frozenset[str]],
) -> tuple[dict[str, int], list[frozenset[str]]]:
    """The questions' places, and each row's questions, as they were when the table was written.

    `order` and `asked` are what the rows show now. A question without rows goes by its number.
    """
    by_place: dict[int, str] = {}
    named_questions: set[str] = set()
    for row, answers in zip(rows, put, strict=True):
        for (question, _), place in zip(answers, added.places(row, PLACE), strict=False):
            if place not in by_place and question.name not in named_questions:
                by_place[place] = question.name
                named_questions.add(question.name)
    attempts = [added.attempt(row) if added.wide else added.text(row, "student") for row in rows]
    by_attempt: dict[object, frozenset[str]] = defaultdict(frozenset)
    for attempt, row, answers, names in zip(attempts, rows, put, asked, strict=True):
        stated = {by_place.setdefault(n, f"Q{n}") for n in added.places(row, ASKED)}
        by_attempt[attempt] |= stated | {q.name for q, _ in answers} if stated else names
    places = {by_place[place]: place for place in sorted(by_place)}
    unplaced = [name for name in order if name not in places]
    places |= {name: n for n, name in enumerate(unplaced, start=max(by_place, default=0) + 1)}
    return places, [by_attempt[attempt] for attempt in attempts]


def questions_by_row(
    table: Table, added: GradeColumns, rows: list[Row], layout: ClassLayout
) -> Iterator[RowQuestions]:
    """Read a table that we wrote. It uses the table's own references unless given others."""
    if added.wide:
        question_column, answer = (table.columns[added[name]] for name in ("question", "answer"))
        layout = replace(layout, question_column=question_column, answer=answer)
    if from_table := not layout.has_references:
        if any(added.text(row, "point_marks").strip("[]") for row in rows):
            problem = "it was graded by a rubric, which it doesn't hold"
            raise FormatError.at(table.name, None, problem, "Give the same --answer-key again.")
        layout = replace(layout, reference_columns=(table.columns[added["reference"]],))
    asking = long_question_column(table, layout)
    answering, question_in = long_reader(table, layout, asking)
    # A row has only the reference that its answer came closest to.
    references: dict[str, dict[str, None]] = defaultdict(dict)
    most: dict[str, float] = {}
    questions = [None if added.text(r, "status") == NO_ATTEMPT else question_in(r) for r in rows]
    for n, row in enumerate(rows):
        if from_table and (question := questions[n]):
            if asking is None and (places := added.places(row, PLACE)):
                question = questions[n] = replace(question, name=f"Q{places[0]}")
            references[question.name] |= dict.fromkeys(question.references)
            marks = added.number(row, "max_marks")
            most.setdefault(question.name, DEFAULT_MARKS if marks is None else marks)
    for row, question in zip(rows, questions, strict=True):
        if question and from_table:
            name = question.name
            question = replace(question, references=(*references[name],), marks=most[name])
        yield [(question.worded(added.text(row, "wording") or None), answering)] if question else []


def students(
    table: Table, added: GradeColumns, rows: list[Row], asked: list[str], chosen: list[int]
) -> tuple[list[Student], list[int]]:
    """Each row's student. A table that we wrote has settled that, so no doubt is repeated."""
    if "student" not in added:
        return identify(table, rows, asked, chosen)
    identified, shown = identify(replace(table, rows=iter(()), notes=[]), rows, asked, chosen)
    settled: dict[str, Student] = {}
    labels = [added.text(row, "student") or identified[n].name for n, row in enumerate(rows)]
    for label, student in zip(labels, identified, strict=True):
        settled.setdefault(label, replace(student, name=label))
    return [settled[label] for label in labels], shown


def tell_of_lost_attempts(quiz: Quiz, added: GradeColumns) -> None:
    """Add a note if the attempt that counted has been deleted, since another now counts."""
    passed_over: dict[str, None] = {}
    counted = set()
    for answer in quiz.submissions if "counted" in added else ():
        student = answer.student.name
        scope = student if quiz.wide else f"{student} ({quiz.label(answer.question.name)})"
        if added.is_true(answer.row, "counted"):
            counted.add(scope)
        elif added.text(answer.row, "reference"):
            passed_over[scope] = None
    if lost := some_of(scope for scope in passed_over if scope not in counted):
        name = quiz.table.name
        quiz.table.notes.append(f"The attempt that counted is missing from {name}: {lost}.")


def _tell_of_unread_marks(table: Table, added: GradeColumns, rows: list[Row]) -> None:
    """Add a note on marks that were typed over the suggestions, or are in another column."""
    changed, marking = 0, teacher_columns(table, MARK)
    for row in rows:
        grade, marks, most = (added.number(row, n) for n in ("grade", "marks", "max_marks"))
        suggested = (grade or 0) / MAX_SCORE * (most or 0)
        changed += abs((marks or 0) - suggested) > 0.011 and not _cell(row, marking)
    if changed:
        table.notes.append(
            f"{table.name}: {changed:,} of the suggested marks were changed, and are not read. "
            f"Put your marks under {MARK!r}, or give --marks {ADDED_PREFIX}marks to keep them all."
        )
    if not marking and any(added.text(row, "marked_by") == "teacher" for row in rows):
        table.notes.append(f"{table.name} has marks of yours. To keep them, give --marks again.")


def read_marks(quiz: Quiz, added: GradeColumns, layout: ClassLayout) -> dict[str, TeacherMark]:
    """What the teacher typed into the table, by answer id."""
    table, answering = quiz.table, sorted({answer.column for answer in quiz.submissions})
    chosen = [find_column(table, name) for name in layout.marks]
    if chosen and len(chosen) != len(answering):
        problem = f"it has {len(answering)} column(s) of answers, and --marks names {len(chosen)}"
        remedy = "Give --marks for each, from left to right, or put the marks in the workbook."
        raise FormatError.at(table.name, None, problem, remedy)
    if added and not chosen:
        _tell_of_unread_marks(table, added, [answer.row for answer in quiz.submissions])
    marking = _beside(table, answering, chosen or teacher_columns(table, MARK))
    correcting = _beside(table, answering, teacher_columns(table, FEEDBACK))
    remarks = teacher_columns(table, COMMENT)
    # One comment on a whole attempt goes under its last answer.
    commenting = _beside(table, answering[-1:] if len(remarks) == 1 else answering, remarks)
    typed = [_cell(a.row, marking[a.column]) for a in quiz.submissions]
    scales = [
        added.number(a.row, "max_marks") or layout.marks_out_of(a.question.name)
        for a in quiz.submissions
    ]
    # A mark above the earlier total shows that this question's were typed for the present one.
    current = {
        answer.question.name
        for answer, text, scale in zip(quiz.submissions, typed, scales, strict=True)
        if scale and (marks_in(text.partition("/")[0]) or 0) > scale
    }
    marks, notes = {}, {}
    for answer, text, scale in zip(quiz.submissions, typed, scales, strict=True):
        name, most, i = answer.question.name, answer.question.marks, answer.column
        comment, feedback = (_cell(answer.row, beside[i]) for beside in (commenting, correcting))
        out_of = scale if scale and name not in current else most
        number = None if is_unanswered(text) else _number(table, answer, marking[i], text, out_of)
        apart = "in the table" if added.is_true(answer.row, "apart") else ""
        if number is not None or comment or feedback:
            edited = "" if feedback == NO_FEEDBACK else feedback or None
            marks[answer.id] = TeacherMark(number, out_of, comment, edited, apart)
        if number is not None and name not in quiz.worth:
            notes[name] = f"Your marks for {name!r} are in no total, since it has no reference."
        elif number is not None and out_of != most:
            notes[name] = f"Your marks for {name!r} were out of {out_of:g}: scaled to {most:g}."
    table.notes += notes.values()
    return marks


def _beside(table: Table, answering: list[int], columns: list[int]) -> dict[int, list[int]]:
    """For each column of answers, the teacher's columns that speak of it, from left to right."""
    beside: dict[int, list[int]] = defaultdict(list)
    if len(answering) in (1, len(columns)):
        for answer, column in zip(cycle(answering), columns):
            beside[answer].append(column)
    elif columns:
        unread = some_of(repr(table.columns[i]) for i in columns)
        table.notes.append(f"Not read, since each graded question needs such a column: {unread}.")
    return beside


def _cell(row: Row, columns: list[int]) -> str:
    """The text of the last of these columns that is filled in."""
    return next(filter(None, (unguarded(row[i]).strip() for i in reversed(columns))), "")


def _number(table: Table, answer: Submission, columns: list[int], text: str, most: float) -> float:
    earned, _, scale = text.partition("/")
    marks = marks_in(earned)
    if marks is None or marks > most or (scale and marks_in(scale) != most):
        place = f"{table.name}, row {answer.row_number}, column {table.columns[columns[-1]]!r}"
        problem = f"the mark is {text!r}, and {answer.question.name!r} is out of {most:g}"
        remedy = f"Give a number from 0 to {most:g}, or set the question's marks in an answer key."
        raise FormatError.at(place, None, problem, remedy)
    return marks
