"""The answer key: reading one, finding a question in it, and writing one."""

import html
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from ists.errors import FormatError, IstsError
from ists.grading import Rubric, RubricPoint
from ists.grading.classroom import exports
from ists.grading.classroom.exports import optional_text, question_code, wording_of, words_of
from ists.grading.values import with_tolerance
from ists.tables import names
from ists.tables.cells import plain_text
from ists.tables.columns import ask_for_column, named
from ists.tables.reading import open_table
from ists.tables.table import Cell, ReadOptions, Row, Sheet, SheetColumn, Table
from ists.tables.writing import unguarded

DEFAULT_MARKS = 5.0  # so that a mark is the grade itself
POINT_MARKS = 1.0

_REFERENCE = re.compile(
    rf"(alternative|alternate|other|accepted)?({'|'.join(names.REFERENCES)}|answer|ref)s?\d*"
    r"|alternatives?\d*"
)
_MARKS = re.compile(
    r"(\d{1,6}(?:\.\d+|,\d\d?)?|[.,]\d+|\d\.?\d*e[-+]?0?\d)\s*(?:marks?|points?|pts?)?"
)
_ABOUT_MARKS = re.compile(r"mark|point|pts|score|worth|weight|credit|max|total|outof")
_PASTED = re.compile(r"\s*<(p|div)\b.*</(p|div)>\s*", re.IGNORECASE | re.DOTALL)
_BAR = re.compile(r"\|+(?![^()]*\))")
_LABEL = re.compile(r"\W*(p(oint)?)?\W*(\d+[a-z]?|[a-z]|[ivx]+)?\W*", re.IGNORECASE)
HOW_TO = (
    "For a rubric, give the question a row for each point: name the point under 'point', and put "
    "its wording under 'reference' and its own marks under 'marks'. The points add up, and "
    "'out of' caps them: six points of 1 mark, out of 4, are 'any four of these'. A number may "
    "have a 'tolerance', such as 0.1 or 5%."
)


@dataclass(frozen=True, slots=True)
class Question:
    """A question with the references of which any one earns its marks, or with a rubric."""

    name: str
    references: tuple[str, ...]  # beside a rubric, its text
    marks: float = DEFAULT_MARKS
    wording: str | None = None
    rubric: Rubric | None = None

    @property
    def points(self) -> tuple[RubricPoint, ...]:
        """Its rubric's, or else one without a name."""
        whole = RubricPoint("", self.references, self.marks)
        return self.rubric.points if self.rubric else (whole,)

    def worded(self, wording: str | None) -> "Question":
        return replace(self, wording=self.wording or wording)


@dataclass(frozen=True, slots=True)
class AnswerKey:
    name: str  # of the file, for messages
    questions: tuple[Question, ...]
    notes: tuple[str, ...] = ()  # what the teacher should hear of how it was read

    def find(self, text: str, *, by_number: bool = True) -> Question | None:
        """The question that a column's header or a cell names, by its words or else its number."""
        tests: list[Callable[[str], str | None]] = [
            question_code,
            lambda name: question_code(exports.without_number(name)),
        ]
        for test in [*tests, exports.question_number] if by_number else tests:
            matches = [
                question
                for question in self.questions
                if test(text) and test(text) in (test(question.name), test(question.wording or ""))
            ]
            if len(matches) == 1:
                return matches[0]
        bare = plain_text(text)
        return None if bare == text else self.find(bare, by_number=by_number)


@dataclass(slots=True)
class _Draft:
    """What a key's rows have said of one question. Without a rubric, its one point is ""."""

    name: str
    wording: str | None = None
    wordings: dict[str, list[str]] = field(default_factory=dict)
    marks: dict[str, float] = field(default_factory=dict)
    tolerances: dict[str, str] = field(default_factory=dict)
    out_of: dict[str, float] = field(default_factory=dict)


def read_key(path: str | Path, sheet: str | None = None) -> AnswerKey:
    """Read a key. A question's further references may be in further columns or rows."""
    if path != "-" and not Path(path).exists():
        raise IstsError(f"There is no answer key {path}. To start one, give --template {path}.")
    options = ReadOptions(sheet=sheet, expected=("question", "reference", "marks"))
    with open_table(path, options) as table:
        drafts = _drafts(table)
    questions = tuple(_question(table, draft) for draft in drafts)
    if not any(question.references for question in questions):
        remedy = "Write a model answer beside each question to be graded."
        raise FormatError.at(table.name, None, "the answer key has no references", remedy)
    unmarked = [
        question.name
        for question, draft in zip(questions, drafts, strict=True)
        if question.references and not (question.rubric or draft.marks or draft.out_of)
    ]
    if unmarked and any(draft.marks or draft.out_of for draft in drafts):
        listed = ", ".join(map(repr, unmarked))
        table.notes.append(f"{table.name} gives no marks for {listed}; taken as {DEFAULT_MARKS:g}.")
    notes = tuple(note.replace("--sheet", "--key-sheet") for note in table.notes)
    return AnswerKey(table.name, questions, notes)


def key_sheet(questions: Iterable[Question]) -> Sheet:
    """The table that `read_key` reads back as these questions."""
    rows: list[Row] = []
    for question in questions:
        out_of = question.rubric and question.rubric.out_of
        for point in question.points:
            texts = [*map(_written, point.wordings), "", ""]
            rest = [point.marks, question.wording, point.name, out_of, ""]
            for n in range(0, max(1, len(point.wordings)), 2):
                rows.append([question.name, *texts[n : n + 2], *rest])
    headers = ("question", "reference", "reference 2", "marks", "wording", "point", "out of")
    columns = [SheetColumn(h, float if h in ("marks", "out of") else str) for h in headers]
    return Sheet("Answer key", [*columns, SheetColumn("tolerance")], rows)


def key_template(questions: list[Question]) -> Sheet:
    """A key that also says how to fill it in."""
    sheet = key_sheet(questions)
    rows = [[*row, "" if n else HOW_TO] for n, row in enumerate(sheet.rows)]
    return replace(sheet, columns=[*sheet.columns, SheetColumn("how to")], rows=rows)


def marks_in(text: str) -> float | None:
    """The number in "2", "2,5" or "3 marks"."""
    match = _MARKS.fullmatch(names.folded(text).strip())
    return float(match[1].replace(",", ".")) if match else None


def _drafts(table: Table) -> list[_Draft]:
    numbering = named(table, ["column", "q", "id", "number"])
    asking = exports.question_columns(table) or numbering
    headers = [names.normalised(column) for column in table.columns]
    answering = [i for i, header in enumerate(headers) if _REFERENCE.fullmatch(header)]
    pointing = named(table, ["point"])
    if not asking or not (answering or pointing):
        problem = "an answer key needs the columns 'question' and 'reference'"
        raise ask_for_column(table, problem, "`ists grade TABLE --template KEY` writes one.")
    capping = named(table, ["outof"]) if pointing else []
    marking = [i for i in named(table, [*names.MARKS, "maxscore", "score"]) if i not in capping]
    allowing = named(table, ["tolerance"])
    asking = [*asking, *named(table, ["wording"])]
    known = {*asking, *numbering, *answering, *pointing, *marking[:1], *capping, *allowing}
    others = (pointing, _marks_column(table, marking, known), capping, allowing)
    drafts: dict[str, _Draft] = {}
    draft, point = None, ""
    for row in table.rows:
        labels = [text for i in asking if (text := exports.question_text(row[i]))]
        more = [text for i in answering for text in _references(_typed(row[i]), headers[i])]
        label, marks, cap, tolerance = (optional_text(row, next(iter(at), None)) for at in others)
        if not (label or _distinct(more)) and names.normalised("".join(labels)) in ("", "total"):
            continue  # such as the sum of the marks
        before = draft
        if labels:  # A merged cell has its text in the first row only.
            draft = drafts.setdefault(question_code(labels[0]), _Draft(labels[0]))
        if draft is None:
            problem = "the first reference has no question"
            raise FormatError.at(table.name, None, problem, "Name the question beside it.")
        wordings = [*map(wording_of, reversed(labels)), *map(words_of, labels[1:])]
        draft.wording = draft.wording or next(filter(None, wordings), None)
        if label or marks or draft is not before:
            same = (name for name in draft.wordings if question_code(name) == question_code(label))
            point = next(same, label)
        draft.wordings.setdefault(point, []).extend(more)
        _put_marks(table, draft, draft.marks, point, marks)
        _put_marks(table, draft, draft.out_of, "", cap)
        if tolerance.strip("-"):
            draft.tolerances[point] = tolerance
    return list(drafts.values())


def _marks_column(table: Table, marking: list[int], known: set[int]) -> list[int]:
    """Find the column of marks, and add a note for any other column of numbers."""
    numeric = []
    for i in sorted(set(range(len(table.columns))) - known):
        numbers = [marks_in(text) for row in table.sample if (text := exports.text_of(row[i]))]
        numeric += [i] if numbers and 2 * numbers.count(None) <= len(numbers) else []
    likely = [i for i in numeric if _ABOUT_MARKS.search(names.normalised(table.columns[i]))]
    marking = marking or (likely if len(likely) == 1 else [])
    for i in numeric:
        column = f"the column {table.columns[i]!r} of {table.name}"
        unread = f"The numbers in {column} are not used. If they are the marks, head it 'marks'."
        table.notes.append(f"The marks are taken from {column}." if [i] == marking else unread)
    return marking


def _put_marks(table: Table, draft: _Draft, known: dict[str, float], point: str, text: str) -> None:
    if not text:
        return
    what = (f"point {point!r} of " if point else "") + f"question {draft.name!r}"
    value = marks_in(text)
    if value is None:
        problem = f"the marks for {what} are {text!r}"
        raise FormatError.at(table.name, None, problem, "Write a number, such as 2 or 2.5.")
    if known.setdefault(point, value) != value:
        problem = f"{what} is given both {known[point]:g} and {value:g} marks"
        remedy = "Keep one of them. For marks that add up, name each row in a column 'point'."
        raise FormatError.at(table.name, None, problem, remedy)


def _question(table: Table, draft: _Draft) -> Question:
    wordings = {point: _wordings(table, draft, point) for point in draft.wordings}
    plain, cap = wordings.pop("", ()), draft.out_of.get("")
    if not any(wordings.values()):
        given = [marks for marks in (draft.marks.get(""), cap) if marks is not None]
        return Question(draft.name, plain, min(given, default=DEFAULT_MARKS), draft.wording)
    if plain:
        problem = f"question {draft.name!r} has points, and {plain[0]!r} belongs to none"
        raise FormatError.at(table.name, None, problem, "Fill in its column 'point'.")
    for point in (point for point, texts in wordings.items() if not texts):
        table.notes.append(f"Point {point!r} of {draft.name!r} has no reference, and was left out.")
    points = tuple(
        RubricPoint(point, texts, draft.marks.get(point, POINT_MARKS))
        for point, texts in wordings.items()
        if texts
    )
    total = round(sum(point.marks for point in points), 6)
    if cap and cap > total:
        table.notes.append(f"The points of {draft.name!r} add up to {total:g}: scaled to {cap:g}.")
    rubric = Rubric(points, total if cap is None else cap)
    return Question(draft.name, (rubric.text,), rubric.out_of, draft.wording, rubric)


def _wordings(table: Table, draft: _Draft, point: str) -> tuple[str, ...]:
    """A point's wordings. Without a reference its name is used, unless that is a mere label."""
    texts = _distinct(draft.wordings[point]) or (() if _LABEL.fullmatch(point) else (point,))
    given = draft.tolerances.get(point, draft.tolerances.get(""))
    try:
        return tuple(with_tolerance(text, given) for text in texts) if given else texts
    except ValueError:
        problem = f"the tolerance for question {draft.name!r} is {given!r}"
        raise FormatError.at(table.name, None, problem, "Write it as 0.1 or as 5%.") from None


def _typed(cell: Cell) -> str:
    """A reference is read as it was typed, unless it is whole paragraphs from a web page."""
    return exports.text_of(cell) if _PASTED.fullmatch(unguarded(cell)) else unguarded(cell)


def _written(reference: str) -> str:
    """The cell that `_typed` reads as this reference."""
    if _typed(reference) == reference:
        return reference
    return f"<p>{'<br>'.join(map(html.escape, reference.splitlines()))}</p>"


def _references(text: str, header: str) -> list[str]:
    """Split a cell at bars if its header is plural. Elsewhere a bar is text, as in |x|."""
    return _BAR.split(text) if header.endswith("s") else [text]


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text.strip() for text in texts if text.strip(" \t\n-")))
