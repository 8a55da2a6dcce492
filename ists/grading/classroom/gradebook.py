"""The totals and the points most missed, for the teacher and for Moodle's or Canvas's import."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import PurePath
from statistics import fmean

from ists.grading import PointSummary, missed_points
from ists.grading.classroom.exports import stated_maximum
from ists.grading.classroom.marking import StudentResult, results, scaled
from ists.grading.classroom.records import GradedClass, MarkedAnswer, Quiz
from ists.grading.classroom.students import Student, identity_columns, is_known_id
from ists.tables.cells import cell_text
from ists.tables.columns import ask_for_column, named
from ists.tables.table import Row, Sheet, SheetColumn, some_of, unique_names

MAX_QUESTION_COLUMNS = 500  # past this the gradebook has totals alone
_EMAILS = ("emailaddress", "email")
_NUMBERS = ("sisid", "sisuserid", "idnumber", "studentid", "studentnumber", "studentno")


class QuestionSummary:
    """How the class did on one question, in the attempts that count."""

    def __init__(self, items: Sequence[MarkedAnswer]) -> None:
        grades = [item.grade for item in items]
        given = [grade.grade for grade in grades if grade.grade is not None]
        self.question, self.answers = items[0].submission.question, len(items)
        self.blank = sum(grade.blank for grade in grades)
        self.compared = sum(bool(grade.points) for grade in grades)  # neither blank nor failed
        self.to_review = sum(item.to_review for item in items)
        self.mean_grade = round(fmean(given), 2) if given else None  # blanks count as 0
        self.points = [p for p in missed_points(grades) if p.missing or p.contradicted or p.unsure]

    @property
    def by_reference(self) -> dict[str, list[PointSummary]]:
        """The points under a heading for their reference, which is empty if all share it."""
        grouped = defaultdict(list)
        for point in self.points:
            whole = point.answers == self.compared
            answers = f"{point.answers} {'answer' if point.answers == 1 else 'answers'}"
            heading = f"Of the {answers} graded against “{' '.join(point.reference.split())}”:"
            grouped["" if whole else heading].append(point)
        return dict(grouped)


def misses_in_words(point: PointSummary, quoting: bool = False) -> str:
    """Such as "3 of 12 missed (1 contradicted it, 2 unsure)". Blanks are not among them."""
    missed = point.missing + point.contradicted
    did, may = ("gave too few", "given too few") if point.needed else ("missed", "missed")
    words = f"{missed or point.unsure} of {point.answers} {did if missed else f'may have {may}'}"
    name = " ".join(point.point.split())
    if quoting:
        words += f": {name}" if point.needed else f" “{name}”"
    others = {"contradicted it": point.contradicted, "unsure": missed and point.unsure}
    more = ", ".join(f"{count} {what}" for what, count in others.items() if count)
    return f"{words} ({more})" if more else words


def totals_sheet(graded: GradedClass) -> Sheet:
    """Marks by student and question. A cell is empty where there was nothing to mark."""
    quiz = graded.quiz
    questions = list(quiz.worth) if len(quiz.worth) <= MAX_QUESTION_COLUMNS else []
    rows = []
    for result in results(graded):
        student, answers = result.student, result.answers
        who = [cell_text(student.row[i]) for i in quiz.student_columns]
        who = who or [student.name.removeprefix("row ")]
        flagged = [name for name, item in answers.items() if item.to_review]
        marks = [answers[name].marks if name in answers else None for name in questions]
        totals = [result.total, result.out_of, result.percent, result.attempts]
        to_review = ", ".join(map(quiz.label, sorted(flagged, key=quiz.places.__getitem__)))
        rows.append([*who, *marks, *totals, to_review, result.status])
    who = [quiz.table.columns[i] for i in quiz.student_columns] or ["row"]
    last = ["total", "out of", "percent", "attempts", "to review", "status"]
    shapes = [*[str] * len(who), *[float] * (len(questions) + 3), int, str, str]
    names = unique_names([*who, *map(quiz.title, questions), *last])
    return Sheet("Gradebook", list(map(SheetColumn, names, shapes)), rows)


def summarise(graded: GradedClass) -> list[QuestionSummary]:
    by_question: dict[str, list[MarkedAnswer]] = {name: [] for name in graded.quiz.worth}
    for item in graded.marked:
        if item.counted:
            by_question[item.submission.question.name].append(item)
    return [QuestionSummary(items) for items in by_question.values() if items]


def summary_sheet(summaries: Sequence[QuestionSummary]) -> Sheet:
    """The points most missed. Each question's blank answers are counted in a separate row."""
    rows: list[Row] = []
    for summary in summaries:
        name = summary.question.name
        rows += [
            [name, p.point, p.missing, p.contradicted, p.answers, p.reference, p.unsure]
            for p in summary.points
        ]
        if summary.blank:
            rows.append([name, "(left blank)", summary.blank, 0, summary.answers, "", 0])
    counts = [SheetColumn(name, int) for name in ("missing", "contradicted", "of answers")]
    columns = [SheetColumn("question"), SheetColumn("point"), *counts, SheetColumn("reference")]
    return Sheet("Most missed", [*columns, SheetColumn("unsure", int)], rows)


def moodle_column(quiz: Quiz) -> tuple[str, int]:
    """The field by which Moodle will find the students, and the column that fills it best."""
    fields = {"Email address": _EMAILS, "ID number": _NUMBERS, "Username": ("username",)}
    filled = [
        (sum(is_known_id(student.row[i]) for student in quiz.students), field, i)
        for field, headers in fields.items()
        for i in named(quiz.table, headers)
    ]
    count, field, column = max(filled, key=lambda choice: choice[0], default=(0, "", 0))
    if not count:
        problem = "Moodle finds a student by e-mail address, ID number or username"
        raise ask_for_column(quiz.table, problem, "Add such a column, or leave out --moodle.")
    return field, column


def moodle_sheet(graded: GradedClass, notes: list[str]) -> Sheet:
    """The totals for Moodle. It doesn't scale them, so the column's name has the maximum."""
    field, column = moodle_column(graded.quiz)
    students = _results(graded, notes)
    totals, most = _totals(notes, "Moodle", students, [_ids(r, [[column]]) for r in students])
    if (stated := stated_maximum(graded.quiz.table)) not in (None, most):
        notes.append(
            f"The quiz is out of {stated:g} in Moodle, and these totals are out of {most:g}. "
            f"Moodle doesn't scale them: import them into a grade item whose maximum is {most:g}."
        )
    title = f"{PurePath(graded.quiz.table.name).stem} (out of {most:g})"
    return Sheet("Moodle", [SheetColumn(field), SheetColumn(title, float)], totals)


def canvas_sheet(graded: GradedClass, notes: list[str]) -> Sheet:
    """The totals for Canvas, which matches by its id, the school's id, the login or the name."""
    table = graded.quiz.table
    # Only in Canvas's own export is "id" Canvas's. Any other might be that of another student.
    canvas_id = named(table, ["id"]) if named(table, ["ncorrect", "itemtype"]) else []
    fields = [canvas_id, named(table, _NUMBERS), named(table, ("sisloginid", "username", *_EMAILS))]
    naming = identity_columns(table).names or named(table, ["student", "pupil", "learner"])
    sections = named(table, ["section", "sectionnames"])
    students = _results(graded, notes)
    names = {student.name: _name(student, naming, graded) for student in graded.quiz.students}
    bearers = Counter(name.casefold() for name in names.values())
    cells, namesakes = [], []
    for result in students:
        name, ids = names[result.student.name], _ids(result, fields)
        if name and bearers[name.casefold()] > 1:
            # Where it knows none of the ids, Canvas would take the first student of that name.
            name = f"{name} ({next(filter(None, ids))})" if any(ids) else ""
            namesakes += [repr(name)] if name else []
        cells.append([name, *ids, cell_text(result.student.row[sections[0]]) if sections else ""])
    if namesakes:
        notes.append(
            f"Students who share a name have an id after it, for Canvas: {some_of(namesakes)}. "
            "If Canvas doesn't know the id, choose the student when it asks."
        )
    totals, most = _totals(notes, "Canvas", students, cells)
    headers = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    columns = [*map(SheetColumn, headers), SheetColumn(PurePath(table.name).stem, float)]
    return Sheet("Canvas", columns, [["Points Possible", "", "", "", "", most], *totals])


def _results(graded: GradedClass, notes: list[str]) -> list[StudentResult]:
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
    notes: list[str], system: str, students: list[StudentResult], cells: list[list[str]]
) -> tuple[list[Row], float]:
    """A student whom the system can't tell from another is left out, not given their marks.

    A student's `cells` are one id, or else Canvas's name, three ids and section.
    """
    keys = [next(filter(None, identity[1:4]), identity[0]).casefold() for identity in cells]
    counts = Counter(keys)
    most = max((result.out_of or 0.0 for result in students), default=0.0)
    rows, left_out = [], []
    for result, identity, key in zip(students, cells, keys, strict=True):
        if not key or counts[key] > 1:
            left_out.append(repr(result.student.name))
            continue
        rows.append([*identity, scaled(result.total or 0, result.out_of or 0, most)])
    if left_out:
        listed = ", ".join(left_out)
        notes.append(f"Not in the file for {system}, for want of an id of their own: {listed}.")
    if any(result.out_of != most for result in students):
        notes.append(f"Students had different questions, so {system} gets totals out of {most:g}.")
    return rows, most


def _ids(result: StudentResult, fields: list[list[int]]) -> list[str]:
    row = result.student.row
    return [next((cell_text(row[i]).strip() for i in f if is_known_id(row[i])), "") for f in fields]


def _name(student: Student, columns: list[int], graded: GradedClass) -> str:
    """A student's name with the family name last, as Canvas has it."""
    family = named(graded.quiz.table, ["lastname", "surname", "familyname"])
    parts = (student.row[i] for i in sorted(columns, key=family.__contains__))
    return " ".join(dict.fromkeys(filter(None, (cell_text(part).strip() for part in parts))))
