"""The marks and comments that the teacher typed into the table itself."""

from ists.classroom import handed_back
from ists.classroom.answer_key import marks_in
from ists.classroom.exports import is_unanswered, unguarded
from ists.classroom.layout import Layout
from ists.classroom.records import Quiz, Submission, TeacherMark
from ists.errors import FormatError
from ists.tables.columns import find_column
from ists.tables.table import Table


def read_marks(
    quiz: Quiz, layout: Layout, columns: list[int]
) -> tuple[dict[str, TeacherMark], int | None]:
    """The marks by answer id, and their first column. `columns` has the column of each answer."""
    table, ours = quiz.table, handed_back.own_columns(quiz.table)
    marking = [find_column(table, name) for name in layout.marks]
    rows = [answer.row for answer in quiz.submissions]
    marking = marking or handed_back.marks_columns(table, ours, rows)
    answering = sorted(set(columns))
    if marking and len(marking) != len(answering):
        problem = f"it has {len(answering)} column(s) of answers, and --marks names {len(marking)}"
        remedy = "Give --marks for each, from left to right, or put the marks in the workbook."
        raise FormatError.at(table.name, None, problem, remedy)
    beside = dict(zip(answering, marking, strict=False))
    typed = [_cell(a, beside.get(i)) for a, i in zip(quiz.submissions, columns, strict=True)]
    scales = [
        marks_in(_cell(answer, ours.get("max_marks"))) or layout.marks_out_of(answer.question.name)
        for answer in quiz.submissions
    ]
    # A mark above the earlier total shows that this question's were typed for the present one.
    current = {
        answer.question.name
        for answer, text, scale in zip(quiz.submissions, typed, scales, strict=True)
        if scale and (marks_in(text.partition("/")[0]) or 0) > scale
    }
    marks: dict[str, TeacherMark] = {}
    changed, unused = {}, {}
    for answer, i, text, scale in zip(quiz.submissions, columns, typed, scales, strict=True):
        name, most = answer.question.name, answer.question.marks
        comment = _cell(answer, ours.get(handed_back.COMMENT))
        if is_unanswered(text):
            marks |= {answer.id: TeacherMark(None, comment)} if comment else {}
            continue
        out_of = None if scale == most or name in current else scale
        number = _number(table, answer, beside[i], text, out_of or most)
        marks[answer.id] = TeacherMark(number, comment, out_of)
        if name not in quiz.worth:
            unused[name] = f"Your marks for {name!r} are in no total, since it has no reference."
        elif out_of:
            changed[name] = f"Your marks for {name!r} were out of {out_of:g}: scaled to {most:g}."
    table.notes += [*unused.values(), *changed.values()]
    return marks, next(iter(marking), None)


def _cell(answer: Submission, column: int | None) -> str:
    return "" if column is None else unguarded(answer.row[column]).strip()


def _number(table: Table, answer: Submission, column: int, text: str, most: float) -> float:
    earned, _, scale = text.partition("/")
    marks = marks_in(earned)
    if marks is None or marks > most or (scale and marks_in(scale) != most):
        place = f"{table.name}, row {answer.row_number}, column {table.columns[column]!r}"
        problem = f"the mark is {text!r}, and {answer.question.name!r} is out of {most:g}"
        remedy = f"Give a number from 0 to {most:g}, or set the question's marks in an answer key."
        raise FormatError.at(place, None, problem, remedy)
    return marks
