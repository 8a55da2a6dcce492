"""Reading a class's answers, one by one, each with its student and its question."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ists.errors import FormatError, IstsError
from ists.grading.classroom import exports, handed_back
from ists.grading.classroom.answer_key import AnswerKey, Question
from ists.grading.classroom.exports import NO_ATTEMPT, UNFINISHED, is_unanswered, question_code
from ists.grading.classroom.handed_back import ANSWERS_SHEET, GradeColumns, is_other_sheet
from ists.grading.classroom.layout import (
    ClassLayout,
    RowQuestions,
    exported_questions,
    long_question_column,
    long_reader,
    wide_columns,
    wide_reader,
)
from ists.grading.classroom.migration import migrated
from ists.grading.classroom.records import Quiz, Submission, answer_id
from ists.grading.classroom.students import Student, identity_columns
from ists.tables import names
from ists.tables.cells import cell_text, is_blank, is_number, plain_text
from ists.tables.columns import ask_for_column, find_column, named
from ists.tables.reading import open_table
from ists.tables.table import ReadOptions, Row, Table, some_of
from ists.tables.writing import unguarded

MAX_ANSWERS = 50_000
_SUMS = ("total", "totals", "average", "classaverage", "mean")


class NoReferences(IstsError):
    """Neither the user nor the table says what to grade against."""


def read_class(path: str | Path, layout: ClassLayout, options: ReadOptions | None = None) -> Quiz:
    """Read an export, a table of answers, or our own output with marks in it, in its order."""
    expected = [layout.answer, layout.question_column, *layout.reference_columns, *layout.students]
    expected += [*layout.marks, *(q.name for q in layout.keyed)]
    with _opened(path, options, expected) as table:
        return read_quiz(migrated(table, path, layout), layout)


def read_questions(
    path: str | Path, question_column: str | None = None, options: ReadOptions | None = None
) -> tuple[list[Question], list[str]]:
    """The questions of a class that has no key yet, and the notes on how it was read."""
    with _opened(path, options, [question_column]) as table:
        return exported_questions(table, question_column), table.notes


def read_quiz(table: Table, layout: ClassLayout) -> Quiz:
    rows = list(_class_rows(table))
    added = GradeColumns(table)
    if not (added or layout.has_references):
        raise NoReferences(
            "Say what to grade against: --reference TEXT, --reference-column COLUMN or "
            "--answer-key FILE. For an answer key to fill in, give --template FILE."
        )
    asking = None if added else long_question_column(table, layout)
    keyed, unkeyed = wide_columns(table, layout) if asking is None and not added else ([], [])
    states = exports.attempt_states(table, rows)
    if added:
        states = [added.text(row, "status") for row in rows]
        by_row = handed_back.questions_by_row(table, added, rows, layout)
    elif layout.key and keyed:
        rows = exports.with_tries_joined(table, rows, states)
        by_row = map(wide_reader(table, layout.key, keyed, unkeyed), rows)
    else:
        answering, question_in = long_reader(table, layout, asking)
        by_row = ([(question_in(row), answering)] for row in rows)
    put = _within_limit(table, by_row, bool(keyed))
    wide = bool(keyed) or added.wide
    row_questions = [] if wide else [answers[0][0].name if answers else "" for answers in put]
    chosen = [find_column(table, name) for name in layout.students]
    students, shown = handed_back.students(table, added, rows, row_questions, chosen)
    places = _places(put, students)
    asked = _asked(put, students, wide, exports.is_blackboard(table) and not added)
    if added:
        places, asked = handed_back.stored_questions(added, rows, put, places, asked)
    numbering = [added["attempt"]] if added else named(table, ["attempt", "attemptnumber"])
    submissions = []
    repeats: Counter[tuple[str, str, str]] = Counter()
    for n, (row, student, state) in enumerate(zip(rows, students, states, strict=True)):
        answers = [(q, i) for q, i in put[n] if q.references or not keyed]
        blank = all(is_unanswered(exports.text_of(row[i])) for _, i in answers)
        if state in (UNFINISHED, NO_ATTEMPT) and blank and not added:
            continue
        number = cell_text(row[numbering[0]]).strip().removesuffix(".0") if numbering else ""
        stated = int(number[:9]) if number.isdecimal() else 0
        attempt = (stated if added and wide else n, stated, state != UNFINISHED, asked[n])
        for question, i in answers:
            if added and wide:
                text = stored = unguarded(row[i])
            else:
                text = exports.answer_text(row[i], (question.name, *question.references))
                stored = plain_text(cell_text(row[i]))
            words = (question_code(question.name), " ".join(stored.split()))
            repeats[student.key, *words] += 1
            content = (*words, repeats[student.key, *words])
            ids = (content, answer_id(student.key, content))
            submissions.append(Submission(n + 1, row, student, question, i, text, *attempt, *ids))
    if not submissions and not layout.key:
        raise FormatError.at(table.name, None, "nobody has made an attempt", "Export it again.")
    if layout.key:
        table.notes += layout.key.notes
        _check_key_was_used(table, layout.key, submissions)
    graded = {s.question.name: s.question.marks for s in submissions if s.question.references}
    worth = {name: graded[name] for name in places if name in graded}
    used = {answer.column for answer in submissions}
    dropped = {i for c in keyed if c.position in used for i in (c.position, c.wording, c.reference)}
    # The line per answer has the teacher's columns anew, with what is in force by then.
    marking = [find_column(table, name) for name in layout.marks[:1] if not keyed]
    header = next((table.columns[i] for i in marking if i not in added.values()), None)
    dropped |= {*added.values(), *marking, *handed_back.teacher_columns(table)}
    kept = [i for i in range(len(table.columns)) if i not in dropped]
    everyone = list({student.name: student for student in students}.values())
    quiz = Quiz(table, submissions, everyone, shown, kept, wide, places, worth)
    _tell_of_rows(quiz)
    handed_back.tell_of_lost_attempts(quiz, added)
    marks = handed_back.read_marks(quiz, added, layout)
    rules = (added.text(row, handed_back.COUNTING) for row in rows)
    counting = next((rule for rule in rules if rule in ("best", "first", "last")), quiz.counting)
    return replace(quiz, marks=marks, marks_header=header, counting=counting)


@contextmanager
def _opened(
    path: str | Path, options: ReadOptions | None, expected: Iterable[str | None]
) -> Iterator[Table]:
    options = (options or ReadOptions()).expecting(*expected)
    with ExitStack() as stack:
        table = stack.enter_context(open_table(path, options))
        chosen = [note for note in table.notes if "--sheet" in note]
        if is_other_sheet(table) and chosen and path != "-":
            table = stack.enter_context(open_table(path, replace(options, sheet=ANSWERS_SHEET)))
        elif GradeColumns(table):
            table.notes[:] = [note for note in table.notes if note not in chosen]
        if is_other_sheet(table):
            remedy = f"Give the line per answer: in a workbook, --sheet {ANSWERS_SHEET}."
            raise FormatError.at(table.name, None, "this is a summary, without answers", remedy)
        table.check_has_rows()
        yield table


def _class_rows(table: Table) -> Iterator[Row]:
    naming = 0 in identity_columns(table).all
    for row in islice(table.rows, MAX_ANSWERS + 1):
        label = names.normalised(cell_text(row[0]))
        sums = naming and label in _SUMS and all(is_blank(c) or is_number(c) for c in row[1:])
        if sums or label in ("overallaverage", "groupaverage"):
            table.notes.append(f"The row {row[0]!r} is no student's, and was left out.")
        else:
            yield row


def _within_limit(table: Table, by_row: Iterator[RowQuestions], wide: bool) -> list[RowQuestions]:
    put, count = [], 0
    for answers in by_row:
        put.append(answers)
        count += sum(bool(question.references) or not wide for question, _ in answers)
        if max(count, table.row_count) > MAX_ANSWERS:
            problem = f"it has over {MAX_ANSWERS:,} answers, the most that one run grades"
            raise FormatError.at(table.name, None, problem, "Split it by class or by question.")
    return put


def _places(put: list[RowQuestions], students: list[Student]) -> dict[str, int]:
    """Number the questions by their columns, and then by the fullest student's rows."""
    by_student: dict[str, dict[str, int]] = defaultdict(dict)
    for student, answers in zip(students, put, strict=True):
        for question, column in answers:
            by_student[student.name].setdefault(question.name, column)
    columns: dict[str, int] = {}
    for questions in sorted(by_student.values(), key=len, reverse=True):
        columns |= {name: i for name, i in questions.items() if name not in columns}
    return {name: n for n, name in enumerate(sorted(columns, key=columns.__getitem__), start=1)}


def _asked(
    put: list[RowQuestions], students: list[Student], wide: bool, complete: bool
) -> list[frozenset[str]]:
    """For each row, the questions that its student was put.

    A long table may have no row for a question that a student skipped. In a wide export, a
    `complete` one, or where nobody answers two, a missing question is one that was never put.
    """
    by_row = [frozenset(question.name for question, _ in answers) for answers in put]
    answered = {(s.name, asked) for s, asked in zip(students, by_row, strict=True) if asked}
    if wide or len(answered) == len({name for name, _ in answered}):
        return by_row
    scopes = [student.name if complete else "" for student in students]
    papers: dict[str, frozenset[str]] = defaultdict(frozenset)
    for scope, asked in zip(scopes, by_row, strict=True):
        papers[scope] |= asked
    return [papers[scope] for scope in scopes]


def _tell_of_rows(quiz: Quiz) -> None:
    """Add notes on rows that are missing or repeated, which a total would not show."""
    attempts: dict[tuple[str, int], list[Submission]] = defaultdict(list)
    for answer in quiz.submissions:
        attempts[answer.student.name, answer.sitting if quiz.wide else 0].append(answer)
    missing, repeated = [], []
    for (student, _), answers in attempts.items():
        rows = Counter(answer.question.name for answer in answers)
        lacking = (name for name in quiz.worth if name in answers[0].asked and name not in rows)
        if labels := [quiz.label(name) for name in islice(lacking, 7)]:
            missing.append(f"{student} ({', '.join(labels[:6])}{', …' * len(labels[6:])})")
        repeated += [f"{student} ({quiz.label(q)})" for q, n in rows.items() if n > 1 and quiz.wide]
    name, notes = quiz.table.name, quiz.table.notes
    if missing:
        notes.append(f"Rows are missing from {name}, and earn 0: {some_of(missing)}.")
    if repeated:
        notes.append(f"Rows are repeated in {name}, and count once: {some_of(repeated)}.")


def _check_key_was_used(table: Table, key: AnswerKey, submissions: list[Submission]) -> None:
    used = {s.question.name for s in submissions if s.question.references}
    if not used:
        problem = f"none of its questions has a reference in {key.name}"
        raise ask_for_column(table, problem, "Start the key with --template KEY.")
    answered = {submission.question.name for submission in submissions}
    for question in key.questions:
        if question.references and question.name not in used:
            table.notes.append(f"{table.name} has no answers to question {question.name!r}.")
        elif not question.references and question.name not in answered:
            table.notes.append(f"Not graded, since it has no reference: {question.name!r}.")
