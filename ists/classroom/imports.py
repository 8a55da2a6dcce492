"""The totals as a file that Moodle's or Canvas's gradebook imports."""

from collections import Counter
from pathlib import PurePath

from ists.classroom.exports import stated_maximum
from ists.classroom.records import GradedClass, Quiz
from ists.classroom.students import Student, is_known_id, some_of, who_columns
from ists.classroom.totals import Result, results, scaled
from ists.tables.cells import cell_text
from ists.tables.columns import ask_for_column, named
from ists.tables.table import Column, Row, Sheet

_EMAILS = ("emailaddress", "email")
_NUMBERS = ("sisid", "sisuserid", "idnumber", "studentid", "studentnumber", "studentno")


def moodle_column(quiz: Quiz) -> tuple[str, int]:
    """The field by which Moodle will find the students, and the column that fills it best."""
    fields = {"Email address": _EMAILS, "ID number": _NUMBERS, "Username": ("username",)}
    filled = [
        (sum(is_known_id(student.row[i]) for student in quiz.students), field, i)
        for field, headers in fields.items()
        for i in named(quiz.table, headers)
    ]
    count, field, column = max(filled, key=lambda each: each[0], default=(0, "", 0))
    if not count:
        problem = "Moodle finds a student by e-mail address, ID number or username"
        raise ask_for_column(quiz.table, problem, "Add such a column, or leave out --moodle.")
    return field, column


def moodle_sheet(graded: GradedClass, notes: list[str]) -> Sheet:
    """Moodle stores a number as it is given, so the column's name has the maximum."""
    field, column = moodle_column(graded.quiz)
    found = _results(graded, notes)
    totals, most = _totals(notes, "Moodle", found, [_ids(r, [[column]]) for r in found])
    if (stated := stated_maximum(graded.quiz.table)) not in (None, most):
        notes.append(
            f"The quiz is out of {stated:g} in Moodle, and these totals are out of {most:g}. "
            f"Moodle doesn't scale them: import them into a grade item whose maximum is {most:g}."
        )
    title = f"{_title(graded)} (out of {most:g})"
    return Sheet("Moodle", [Column(field), Column(title, float)], totals)


def canvas_sheet(graded: GradedClass, notes: list[str]) -> Sheet:
    """Canvas tries its own id, the school's id, the login and then the name."""
    table = graded.quiz.table
    # Only in Canvas's own export is "id" Canvas's. Any other might be that of another student.
    own = named(table, ["id"]) if named(table, ["ncorrect", "itemtype"]) else []
    fields = [own, named(table, _NUMBERS), named(table, ("sisloginid", "username", *_EMAILS))]
    naming = who_columns(table).names or named(table, ["student", "pupil", "learner"])
    sections = named(table, ["section", "sectionnames"])
    found = _results(graded, notes)
    names = {student.name: _name(student, naming, graded) for student in graded.quiz.students}
    bearers = Counter(name.casefold() for name in names.values())
    cells, namesakes = [], []
    for result in found:
        name, ids = names[result.student.name], _ids(result, fields)
        if name and bearers[name.casefold()] > 1:
            # Where it knows none of the ids, Canvas would take the first student of that name.
            name = f"{name} ({next(filter(None, ids))})" if any(ids) else ""
            namesakes += [repr(name)] if name else []
        cells.append([name, *ids])
    if namesakes:
        notes.append(
            f"Students who share a name have an id after it, for Canvas: {some_of(namesakes)}. "
            "If Canvas doesn't know the id, choose the student when it asks."
        )
    totals, most = _totals(notes, "Canvas", found, cells, sections[:1] or [None])
    headers = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    columns = [*map(Column, headers), Column(_title(graded), float)]
    return Sheet("Canvas", columns, [["Points Possible", "", "", "", "", most], *totals])


def _results(graded: GradedClass, notes: list[str]) -> list[Result]:
    """The students who have a total, with notes on whatever the totals lack."""
    quiz = graded.quiz
    if ungraded := [repr(quiz.title(name)) for name in quiz.places if name not in quiz.worth]:
        notes.append(
            f"The totals to import are for part of the quiz. They leave out {', '.join(ungraded)}."
        )
    unmarked = (m.submission for m in graded.marked if m.counted and m.marks is None)
    if listed := some_of(f"{a.student.name} ({quiz.label(a.question.name)})" for a in unmarked):
        notes.append(f"The totals to import have 0 for answers that need your mark: {listed}.")
    return [result for result in results(graded) if result.out_of]


def _totals(
    notes: list[str],
    system: str,
    found: list[Result],
    cells: list[list[str]],
    more: list[int] | list[None] | None = None,
) -> tuple[list[Row], float]:
    """A student whom the system can't tell from another is left out, not given their marks."""
    keys = [next(filter(None, own[1:]), own[0]).casefold() for own in cells]
    counts = Counter(keys)
    most = max((result.out_of or 0.0 for result in found), default=0.0)
    rows, left_out = [], []
    for result, own, key in zip(found, cells, keys, strict=True):
        if not key or counts[key] > 1:
            left_out.append(repr(result.student.name))
            continue
        extra = ["" if i is None else cell_text(result.student.row[i]) for i in more or ()]
        rows.append([*own, *extra, scaled(result.total or 0, result.out_of or 0, most)])
    if left_out:
        listed = ", ".join(left_out)
        notes.append(f"Not in the file for {system}, for want of an id of their own: {listed}.")
    if any(result.out_of != most for result in found):
        notes.append(f"Students had different questions, so {system} gets totals out of {most:g}.")
    return rows, most


def _ids(result: Result, fields: list[list[int]]) -> list[str]:
    row = result.student.row
    return [next((cell_text(row[i]).strip() for i in f if is_known_id(row[i])), "") for f in fields]


def _name(student: Student, columns: list[int], graded: GradedClass) -> str:
    """The family name goes last, as Canvas has it."""
    family = named(graded.quiz.table, ["lastname", "surname", "familyname"])
    parts = (student.row[i] for i in sorted(columns, key=family.__contains__))
    return " ".join(dict.fromkeys(filter(None, (cell_text(part).strip() for part in parts))))


def _title(graded: GradedClass) -> str:
    return PurePath(graded.quiz.table.name).stem
