"""Lines of version 1, which lack the question's place, the questions put, and the counting rule.

A workbook's gradebook tells the first two, and the column `counted` the last.
"""

from collections import defaultdict
from dataclasses import replace

from ists.classroom import handed_back
from ists.classroom.answer_key import marks_in
from ists.classroom.exports import NO_ATTEMPT, UNFINISHED, question_code, unguarded
from ists.classroom.handed_back import ASKED, COUNTING, PLACE, own_cell
from ists.classroom.layout import Layout, long_question_column
from ists.tables.cells import cell_text, is_blank
from ists.tables.columns import ADDED_PREFIX
from ists.tables.table import Row, Table


def is_version_1(table: Table) -> bool:
    ours = handed_back.own_columns(table)
    return bool(ours) and not {PLACE, ASKED, COUNTING} & set(ours)


def migrated(table: Table, layout: Layout, gradebook: Table | None) -> Table:
    """The table with the three columns added."""
    ours, rows = handed_back.own_columns(table), list(table.rows)
    wide = handed_back.was_wide(ours)
    asking = ours["question"] if wide else long_question_column(table, layout)
    names = ["" if asking is None else unguarded(row[asking]) for row in rows]
    titles, marked = _read_gradebook(table, gradebook) if gradebook else ([], {})
    titles = titles or [question.name for question in (layout.key.questions if layout.key else ())]
    by_code = {
        question_code(spelling): place
        for place, title in enumerate(titles, start=1)
        for spelling in (title.removeprefix(f"Q{place}: "), title)
    }
    places = [by_code.get(question_code(name)) for name in names]
    attempts = [(own_cell(ours, row, "student"), own_cell(ours, row, "attempt")) for row in rows]
    present: dict[tuple[str, str], set[int]] = defaultdict(set)
    for attempt, place in zip(attempts, places, strict=True):
        present[attempt] |= {place} if place else set()
    everything = set[int]().union(*present.values())
    mostly_whole = 2 * sum(own == everything for own in present.values()) > len(present)
    counting = _counting(ours, rows, [""] * len(rows) if wide else names)

    def asked(row: Row, student: str) -> set[int]:
        """The gradebook shows only the attempt that counted."""
        known = marked.get(student, everything if mostly_whole else set())
        return known if _counted(ours, row) or known >= everything else set()

    lines = (
        [*row, place, handed_back.listed(asked(row, student)) if wide else "", counting]
        for row, place, (student, _) in zip(rows, places, attempts, strict=True)
    )
    columns = [*table.columns, *(ADDED_PREFIX + name for name in (PLACE, ASKED, COUNTING))]
    return replace(table, columns=columns, rows=lines, kinds=[*table.kinds, int, str, str])


def _read_gradebook(table: Table, gradebook: Table) -> tuple[list[str], dict[str, set[int]]]:
    """The questions' titles, and for each student the places of those that have a mark."""
    end = gradebook.columns.index("total")
    who = [i for i in range(end) if gradebook.columns[i] in (*table.columns, "row")]
    questions = [i for i in range(end) if i not in who]
    marked = {}
    for row in gradebook.rows:
        student = " ".join(filter(None, (cell_text(row[i]).strip() for i in who)))
        marked[student] = {n for n, i in enumerate(questions, start=1) if not is_blank(row[i])}
    return [gradebook.columns[i] for i in questions], marked


def _counting(ours: dict[str, int], rows: list[Row], questions: list[str]) -> str:
    """The first rule that picks just the attempts that counted."""
    totals: dict[tuple[str, str], dict[float, float]] = defaultdict(lambda: defaultdict(float))
    counted: dict[tuple[str, str], float] = {}
    for row, question in zip(rows, questions, strict=True):
        if own_cell(ours, row, "status") not in (UNFINISHED, NO_ATTEMPT):
            scope = own_cell(ours, row, "student"), question
            attempt, marks = (marks_in(own_cell(ours, row, n)) or 0 for n in ("attempt", "marks"))
            totals[scope][attempt] += marks
            counted |= {scope: attempt} if _counted(ours, row) else {}
    picks = [(totals[scope], attempt) for scope, attempt in counted.items()]
    rules = {
        "best": all(n == max(marks, key=lambda k: (round(marks[k], 6), k)) for marks, n in picks),
        "last": all(n == max(marks) for marks, n in picks),
        "first": all(n == min(marks) for marks, n in picks),
    }
    return next((rule for rule, fits in rules.items() if fits), "best")


def _counted(ours: dict[str, int], row: Row) -> bool:
    return own_cell(ours, row, "counted").casefold() == "true"
