"""What the exports of quiz tools look like: Moodle, Canvas, Blackboard, Google and Microsoft."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ists.grading.classroom.students import identity_columns
from ists.tables import names
from ists.tables.cells import cell_text, is_blank, is_number, plain_text
from ists.tables.columns import ADDED_PREFIX, first_named, named, prose_columns
from ists.tables.names import normalised
from ists.tables.table import Cell, Row, Table
from ists.tables.writing import unguarded

FINISHED, UNFINISHED, NO_ATTEMPT = "", "unfinished", "no attempt"
EARLIER_TRY = "earlier try"  # Moodle's "all tries" has a row for each, and a status on the last

_UNANSWERED = re.compile(r"\s*('?[-–—]|<Unanswered>)?\s*")
_FORMATTED = re.compile(r"""</|/>|&#?\w+;|[^\s("'“‘`]<|<\w+ \w+=|\A\s*<(p|div)>\S""")
_MAXIMUM = re.compile(
    r"(max|maximum|possible)(marks?|points|score)\d*|(marks|points)(available|possible)|outof"
)
_UNFINISHED = ("inprogress", "overdue", "neversubmitted", "abandoned", "unsubmitted")
_NOT_BEGUN = ("-", "'-", "notstarted", "notattempted", "noattempt")
_BOOKKEEPING = re.compile(
    r"id|timestamp|state|status|started(on)?|completed|submitted|timetaken|duration|attempt"
    r"|(start|completion|lastmodified)time|date|section(id|sisid)?|class|group|institution"
    r"|department|n(in)?correct|(total)?(score|points)|quizfeedback|grade\d*|rootaccount|column\d+"
)
# Scores and comments that a tool puts beside each question.
_BESIDE_QUESTION = re.compile(
    r".*\[(score|feedback)\]|(points|feedback) - .*|[\d.,]+( \(\d+\))?|q\. ?\d+ ?/[\d.,]+"
    r"|teacher.?(mark|comment|feedback).{0,5}",
    re.I,
)
_MOODLE_RESPONSE = re.compile(r"(?:response|answer)(\d+)")
_NUMBER = re.compile(r"(?:q|question|response|answer|item)?0*(\d+[a-z]?)")
_LEADING_NUMBER = re.compile(r"(?:q(?:uestion)? ?)?(\d+[a-z]?)(?:[.):]| -)\s+(.+)", re.I | re.S)


@dataclass(frozen=True, slots=True)
class AnswerColumn:
    """A column of a wide export, with the columns that tell of the same question."""

    position: int
    wording: int | None = None  # Moodle's "Question 1"
    reference: int | None = None  # Moodle's "Right answer 1"
    marks: str = ""  # Canvas heads the next column with them
    put: int | None = None  # a column that Canvas leaves empty if the question was never put


def text_of(cell: Cell) -> str:
    return plain_text(unguarded(cell))


def optional_text(row: Row, column: int | None) -> str:
    return "" if column is None else text_of(row[column]).strip()


def question_text(cell: Cell) -> str:
    """A question without its HTML. A tag that stands as a word, as in "the <br> tag", is kept."""
    typed = unguarded(cell)
    return " ".join((plain_text(typed) if _FORMATTED.search(typed) else typed).split())


def answer_text(cell: Cell, key_texts: Iterable[str]) -> str:
    """An answer without its HTML, unless the question or a reference has tags too."""
    typed = unguarded(cell)
    about_markup = "&lt;" not in typed and any(plain_text(text) != text for text in key_texts)
    return typed if about_markup else plain_text(typed)


def is_blackboard(table: Table) -> bool:
    """Whether this is Blackboard's export, which has a row for each question that was put."""
    return bool(named(table, ["autoscore"]))


def maximum_column(table: Table, start: int = 0) -> int | None:
    """The first column from `start` that says what a question is worth."""
    headers = enumerate(map(normalised, table.columns[start:]), start)
    return next((i for i, header in headers if _MAXIMUM.fullmatch(header)), None)


def stated_maximum(table: Table) -> float | None:
    """The 10 of Moodle's column "Grade/10.00"."""
    stated = (re.fullmatch(r"grade/(\d+(?:[.,]\d+)?)", column, re.I) for column in table.columns)
    return next((float(match[1].replace(",", ".")) for match in stated if match), None)


def answer_columns(table: Table) -> list[AnswerColumn]:
    """The columns of a wide export that may hold answers."""
    moodle = []
    for i, column in enumerate(table.columns):
        if n := _MOODLE_RESPONSE.fullmatch(normalised(column)):
            wording = first_named(table, [f"question{n[1]}"])
            moodle.append(AnswerColumn(i, wording, first_named(table, [f"rightanswer{n[1]}"])))
    if moodle:
        return moodle
    headers = [normalised(re.sub(r" \(\d+\)$", "", column)) for column in table.columns]
    # Canvas New Quizzes: ItemID, ItemType, the question, EarnedPoints, Status.
    typed = [i for i in range(2, len(headers)) if headers[i - 2 : i] == ["itemid", "itemtype"]]
    if typed:
        return [AnswerColumn(i, put=i - 2) for i in typed]
    about_student = identity_columns(table).all
    following = [column.split(" (")[0] for column in [*table.columns[1:], ""]]
    canvas = bool(named(table, ["ncorrect"]))
    columns = [
        AnswerColumn(i, marks=following[i], put=i + 1 if canvas else None)
        if is_number(following[i])
        else AnswerColumn(i)
        for i, column in enumerate(table.columns)
        if i not in about_student
        and not column.startswith(ADDED_PREFIX)
        and not _BOOKKEEPING.fullmatch(normalised(column))
        and not _BESIDE_QUESTION.fullmatch(column)
    ]
    if columns:
        return columns
    # The questions themselves are headed 1, 2, 3.
    return [AnswerColumn(i) for i, column in enumerate(table.columns) if column.isdecimal()]


def is_unanswered(text: str) -> bool:
    """Whether the text is empty, or what quiz tools write for no answer."""
    return _UNANSWERED.fullmatch(text) is not None


def was_put(row: Row, column: AnswerColumn) -> bool:
    return column.put is None or not (is_blank(row[column.put]) and is_blank(row[column.position]))


def attempt_states(table: Table, rows: list[Row]) -> list[str]:
    """What the export says of each row: finished, unfinished, an earlier try, or no attempt."""
    stating = named(table, ["state", "status"])
    if not stating or named(table, ["itemtype"]):  # There a status is one question's.
        return [FINISHED] * len(rows)
    statuses = [normalised(cell_text(row[stating[0]])) for row in rows]
    moodle = any(_MOODLE_RESPONSE.fullmatch(normalised(column)) for column in table.columns)
    states = {**dict.fromkeys(_UNFINISHED, UNFINISHED), **dict.fromkeys(_NOT_BEGUN, NO_ATTEMPT)}
    states[""] = EARLIER_TRY if moodle and any(statuses) else FINISHED
    return [states.get(text, FINISHED) for text in statuses]


def with_tries_joined(table: Table, rows: list[Row], states: list[str]) -> list[Row]:
    """Fill in Moodle's later tries, which lack the e-mail and any answer not tried again."""
    who = identity_columns(table)
    carried = [*who.all, *(column.position for column in answer_columns(table))]
    joined = [*rows]
    for n in range(1, len(rows)):
        before, row = joined[n - 1], list(rows[n])
        if states[n - 1] == EARLIER_TRY and all(
            row[i] == before[i] or is_blank(row[i]) for i in who.all
        ):
            for i in carried:
                row[i] = before[i] if is_unanswered(cell_text(row[i])) else row[i]
            joined[n] = row
    return joined


def question_columns(table: Table) -> list[int]:
    """The columns of a long table that say which question a row answers."""
    return named(table, ["question", "questionid"] if is_blackboard(table) else names.QUESTIONS)


def plain_answer_column(table: Table, others: set[int]) -> int | None:
    """The one column of answers, where its name or the lack of any other makes that plain."""
    others = others | set(identity_columns(table).all)
    prose = prose_columns(table)
    possible = [column.position for column in answer_columns(table)]
    unnamed = [i for i in prose if table.columns[i].startswith("column ")]
    for candidates in (
        named(table, names.ANSWERS),
        [i for i in possible if i in prose],
        possible,
        unnamed,
    ):
        left = [i for i in candidates if i not in others]
        if left:
            return left[0] if len(left) == 1 else None
    return None


def question_number(question: str) -> str | None:
    """The 2 of "Q2", "Response 2" and "2. Why do leaves fall?"."""
    match = _LEADING_NUMBER.fullmatch(question) or _NUMBER.fullmatch(question_code(question))
    return match[1].lower() if match else None


def question_code(question: str) -> str:
    """A question without case, spaces and end marks. "1.1" is not "11", nor "2+2" "2*2"."""
    return re.sub(r"[\s_\"'“”‘’,]+|[?.:!]+\s*$", "", names.folded(question))


def without_number(question: str) -> str:
    match = _LEADING_NUMBER.fullmatch(question)
    return match[2] if match else question


def wording_of(question: str) -> str | None:
    """The question as the student saw it, or None for a mere label such as "Q2"."""
    wording = without_number(question)
    return wording if len(wording.split()) > 2 else None


def words_of(question: str) -> str | None:
    """Like `wording_of`, but it also accepts a short question, such as "Define osmosis"."""
    text = without_number(question)
    if normalised(text) in names.KNOWN or question_number(text):
        return wording_of(question)
    short = text.endswith("?") or len(re.findall(r"(?<!\S)[^\W\d_]{2,}", text)) > 1
    return text if short else wording_of(question)
