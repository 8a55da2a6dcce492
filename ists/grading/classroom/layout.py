"""Where the questions and answers are, in a table with a row per answer or per attempt."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from ists.grading.classroom import exports
from ists.grading.classroom.answer_key import DEFAULT_MARKS, AnswerKey, Question, marks_in
from ists.grading.classroom.exports import (
    AnswerColumn,
    optional_text,
    question_code,
    question_number,
    question_text,
    words_of,
)
from ists.tables import names
from ists.tables.columns import (
    ADDED_PREFIX,
    ask_for_column,
    find_column,
    first_named,
    named,
    prose_columns,
)
from ists.tables.table import Row, Table
from ists.tables.writing import unguarded


@dataclass(frozen=True, slots=True)
class ClassLayout:
    """What the user says of the table. One of the first three gives the references."""

    references: tuple[str, ...] = ()
    reference_columns: tuple[str, ...] = ()
    key: AnswerKey | None = None
    answer: str | None = None
    question: str | None = None
    question_column: str | None = None
    students: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()  # the columns of the teacher's marks
    # By a question's name, what those marks are out of, where the key has changed since.
    marks_out_of: Callable[[str], float | None] = lambda name: None

    @property
    def keyed(self) -> tuple[Question, ...]:
        return self.key.questions if self.key else ()

    @property
    def has_references(self) -> bool:
        return bool(self.references or self.reference_columns or self.key)


RowQuestions = list[tuple[Question, int]]  # a row's questions, each with the column of its answer


def long_question_column(table: Table, layout: ClassLayout) -> int | None:
    """The column that says which question a row answers; None in a wide export."""
    if layout.question_column is not None:
        return find_column(table, layout.question_column)
    columns = exports.question_columns(table)
    if key := layout.key:  # With both a question's id and its words, take the one that it knows.
        rows = table.sample[:5]
        columns.sort(key=lambda i: not any(key.find(question_text(row[i])) for row in rows))
    return next(iter(columns), None)


def wide_columns(
    table: Table, layout: ClassLayout
) -> tuple[list[AnswerColumn], list[AnswerColumn]]:
    """The columns that the key has a question for, and the other questions of the export.

    A name in the key overrides any guess.
    """
    if layout.key is None:
        return [], []
    key = layout.key
    marking = {find_column(table, name) for name in (*layout.marks, *layout.students)}
    likely = {c.position: c for c in exports.answer_columns(table) if c.position not in marking}
    described = {i for column in likely.values() for i in (column.wording, column.reference)}
    codes = {question_code(question.name) for question in key.questions}
    columns = []
    for i, header in enumerate(table.columns):
        column = likely.get(i, AnswerColumn(i))
        by_words = column.wording is not None and any(
            key.find(question_text(row[column.wording]), by_number=False) for row in table.sample
        )
        by_name = question_code(header) in codes and i not in described and not header.isdecimal()
        if by_name or by_words or (i in likely and key.find(header)):
            columns.append(column)
    asking = {i for i in likely if words_of(table.columns[i]) or question_number(table.columns[i])}
    asking |= set(prose_columns(table))
    unkeyed = [column for i, column in likely.items() if i in asking and column not in columns]
    if layout.answer is not None:
        chosen = [c for c in columns if c.position == find_column(table, layout.answer)]
        return chosen, [c for c in (*columns, *unkeyed) if c not in chosen]
    if columns and unkeyed:
        listed = ", ".join(repr(table.columns[column.position]) for column in unkeyed)
        table.notes.append(f"Not graded, since the answer key doesn't have it: {listed}.")
    return columns, unkeyed


def wide_reader(
    table: Table, key: AnswerKey, keyed: list[AnswerColumn], unkeyed: list[AnswerColumn]
) -> Callable[[Row], RowQuestions]:
    """The reader of a wide export. A question that is not to be graded has no references."""

    @cache
    def question_for(column: AnswerColumn, wording: str) -> Question | None:
        header = table.columns[column.position]
        question = key.find(wording, by_number=False) or key.find(header)
        if question and column in keyed:
            return question.worded(words_of(wording) or words_of(header))
        if column.wording is not None and not wording.strip("-"):
            return None
        if column in keyed:
            table.notes.append(f"Not graded, since the answer key lacks it: {wording!r}.")
        return Question(wording or header, ())

    def questions_in(row: Row) -> RowQuestions:
        questions, graded = [], set[str]()
        for column in (*keyed, *unkeyed):
            wording = "" if column.wording is None else question_text(row[column.wording])
            question = question_for(column, wording)
            if question and exports.was_put(row, column):
                if question.name in graded:
                    problem = f"two columns fit question {question.name!r} of {key.name}"
                    raise ask_for_column(table, problem, "Use the columns' full names in the key.")
                graded |= {question.name} if question.references else set()
                questions.append((question, column.position))
        return questions

    return questions_in


def long_reader(
    table: Table, layout: ClassLayout, asking: int | None
) -> tuple[int, Callable[[Row], Question]]:
    """The column of answers, and the reader of a row's question."""
    referring = [find_column(table, name) for name in layout.reference_columns]
    telling = [] if asking is None else [asking, *exports.question_columns(table)]
    answering = _answer_column(table, layout, {*referring, *telling})
    key = layout.key
    if key and asking is None and len(key.questions) > 1:
        problem = f"no column is named like a question of {key.name}"
        remedy = (
            "Start the key with --template KEY, or for a row per answer give --question-column."
        )
        raise ask_for_column(table, problem, remedy)
    reading = {
        i: unguarded if table.columns[i].startswith(ADDED_PREFIX) else exports.text_of
        for i in referring
    }
    numbers: dict[tuple[str, ...], str] = {}
    firsts: dict[str, Question] = {}  # a question keeps the spelling and marks of its first row
    maximum = exports.maximum_column(table) if referring else None

    @cache
    def question_for(
        name: str, wording: str | None, references: tuple[str, ...], most: str
    ) -> Question:
        if key:
            keyed = key.questions[0] if asking is None else key.find(name)
            if keyed is None or not keyed.references:
                table.notes.append(f"{key.name} has no reference for question {name!r}.")
            return (keyed or Question(name, ())).worded(wording)
        name = name or layout.question or numbers.setdefault(references, f"Q{len(numbers) + 1}")
        first = firsts.setdefault(
            question_code(name), Question(name, (), marks_in(most) or DEFAULT_MARKS)
        )
        if most and marks_in(most) != first.marks:
            table.notes.append(f"{name!r} is taken to be out of {first.marks:g}, not {most!r}.")
        return replace(first, references=references, wording=wording)

    def question_in(row: Row) -> Question:
        labels = [question_text(row[i]) for i in telling]
        header = table.columns[answering]
        wordings = [*map(exports.wording_of, [*labels, header]), *map(words_of, labels)]
        wordings += [header] if header.endswith("?") else []
        cells = (read(row[i]) for i, read in reading.items())
        in_row = tuple(text for text in cells if text.strip("- \n"))
        name = labels[0] if asking is not None else ""
        wording = layout.question or next(filter(None, wordings), None)
        most = optional_text(row, maximum)
        return question_for(name, wording, layout.references or in_row, most)

    if layout.references and asking is not None:
        asked = {question_code(question_text(row[asking])) for row in table.sample}
        if len(asked) > 1:
            table.notes.append(
                f"The table has {len(asked)} questions, and all were graded against the same "
                "reference. For a reference each, use --answer-key or --reference-column."
            )
    return answering, question_in


def _answer_column(table: Table, layout: ClassLayout, others: set[int]) -> int:
    if layout.answer is not None:
        return find_column(table, layout.answer)
    known = {*named(table, names.REFERENCES), *(find_column(table, name) for name in layout.marks)}
    column = exports.plain_answer_column(table, others | known)
    if column is None and layout.key and not others:
        problem = f"no column is named like a question of {layout.key.name}"
        raise ask_for_column(table, problem, "Start the key with --template KEY.")
    if column is None:
        remedy = "Name it with --answer COLUMN, or for a column per question use --answer-key."
        raise ask_for_column(table, "it isn't plain which column holds the answers", remedy)
    return column


def exported_questions(table: Table, question_column: str | None = None) -> list[Question]:
    """The questions of an export, with whatever else of them the export tells."""
    asking = long_question_column(table, ClassLayout(question_column=question_column))
    rows = list(table.rows)
    if asking is None:
        columns = exports.answer_columns(table)
        questions = [question for column in columns for question in _asked_in(table, rows, column)]
    else:
        reference = first_named(table, names.REFERENCES)
        questions = _listed(rows, asking, reference, exports.maximum_column(table))
    if not questions:
        problem = "no questions were found"
        raise ask_for_column(table, problem, "For a row per answer, give --question-column.")
    return list({question_code(question.name): question for question in questions}.values())


def _asked_in(table: Table, rows: list[Row], column: AnswerColumn) -> list[Question]:
    maximum = exports.maximum_column(table, column.position)
    asked = _listed(rows, column.wording, column.reference, maximum)
    if len(asked) > 1:  # Drawn at random or shuffled, so only its words identify a question.
        return asked
    rights = tuple(question.name for question in _listed(rows, column.reference)[:1])
    first = asked[0] if asked else Question("", rights, marks_in(column.marks) or DEFAULT_MARKS)
    return [replace(first, name=table.columns[column.position], wording=first.name or None)]


def _listed(
    rows: list[Row], asking: int | None, reference: int | None = None, maximum: int | None = None
) -> list[Question]:
    """Each question of a column, with the reference and the marks that stand beside it."""
    questions: dict[str, Question] = {}
    for row in rows:
        name = "" if asking is None else question_text(row[asking])
        right, most = (optional_text(row, i) for i in (reference, maximum))
        if name.strip("-") and not (name in questions and questions[name].references):
            rights = (right,) if right.strip("-") else ()
            questions[name] = Question(name, rights, marks_in(most) or DEFAULT_MARKS)
    return list(questions.values())
