"""Lines of version 1, which lack the question's place, the questions put, and the counting rule.

A workbook's gradebook tells the first two, and the column `counted` the last.
"""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ists.errors import FormatError
from ists.grading.classroom import handed_back
from ists.grading.classroom.exports import NO_ATTEMPT, UNFINISHED, question_code
from ists.grading.classroom.handed_back import ASKED, COUNTING, PLACE, GradeColumns
from ists.grading.classroom.layout import ClassLayout, long_question_column
from ists.tables.cells import cell_text, is_blank
from ists.tables.columns import ADDED_PREFIX
from ists.tables.reading import open_table
from ists.tables.table import ReadOptions, Row, Table
from ists.tables.writing import unguarded

_GRADEBOOK = ReadOptions(sheet="Gradebook")


def migrated(table: Table, path: str | Path, layout: ClassLayout) -> Table:
    """A table of version 1 with the three columns added, and any other as it is."""
    added = GradeColumns(table)
    if not added or added.keys() & {PLACE, ASKED, COUNTING}:
        return table
    rows, wide = list(table.rows), added.wide
    asking = added["question"] if wide else long_question_column(table, layout)
    names = ["" if asking is None else unguarded(row[asking]) for row in rows]
    by_code, marked = _read_gradebook(table, Path(path))
    keyed = enumerate(layout.keyed, start=1)
    by_code = by_code or {question_code(question.name): place for place, question in keyed}
    places = [by_code.get(question_code(name)) for name in names]
    attempts = list(map(added.attempt, rows))
    present: dict[tuple[str, str], set[int]] = defaultdict(set)
    for attempt, place in zip(attempts, places, strict=True):
        present[attempt] |= {place} if place else set()
    everything = set[int]().union(*present.values())
    mostly_whole = 2 * sum(answered == everything for answered in present.values()) > len(present)
    counting = _counting(added, rows, [""] * len(rows) if wide else names)

    def asked(row: Row, student: str) -> set[int]:
        """The gradebook shows only the attempt that counted."""
        known = marked.get(student, everything if mostly_whole else set())
        return known if added.is_true(row, "counted") or known >= everything else set()

    lines = (
        [*row, place, handed_back.joined_places(asked(row, student)) if wide else "", counting]
        for row, place, (student, _) in zip(rows, places, attempts, strict=True)
    )
    columns = [*table.columns, *(ADDED_PREFIX + name for name in (PLACE, ASKED, COUNTING))]
    return replace(table, columns=columns, rows=lines, shapes=[*table.shapes, int, str, str])


def _read_gradebook(table: Table, path: Path) -> tuple[dict[str, int], dict[str, set[int]]]:
    """The place of each question's code, and for each student the places that have a mark."""
    headers, rows = [], []
    if path.suffix.lower() == ".xlsx":
        # The teacher may have deleted the sheet, or its column of totals.
        with suppress(FormatError, ValueError), open_table(path, _GRADEBOOK) as book:
            headers, rows = book.columns[: book.columns.index("total")], list(book.rows)
    who = [i for i, header in enumerate(headers) if header in (*table.columns, "row")]
    places, by_code = {}, {}
    for i in range(len(who), len(headers)):
        numbered = re.fullmatch(r"Q(\d{1,6}): (.+)", headers[i], re.DOTALL)
        places[i] = int(numbered[1]) if numbered else i - len(who) + 1
        by_code[question_code(numbered[2] if numbered else headers[i])] = places[i]
    marked = {}
    for row in rows:
        student = " ".join(filter(None, (cell_text(row[i]).strip() for i in who)))
        marked[student] = {place for i, place in places.items() if not is_blank(row[i])}
    return by_code, marked


def _counting(added: GradeColumns, rows: list[Row], questions: list[str]) -> str:
    """The first rule that picks just the attempts that counted."""
    totals: dict[tuple[str, str], dict[float, float]] = defaultdict(lambda: defaultdict(float))
    counted: dict[tuple[str, str], float] = {}
    for row, question in zip(rows, questions, strict=True):
        if added.text(row, "status") not in (UNFINISHED, NO_ATTEMPT):
            scope = added.text(row, "student"), question
            attempt, marks = (added.number(row, name) or 0 for name in ("attempt", "marks"))
            totals[scope][attempt] += marks
            counted |= {scope: attempt} if added.is_true(row, "counted") else {}
    picks = [(totals[scope], attempt) for scope, attempt in counted.items()]
    rules = {
        "best": all(n == max(marks, key=lambda k: (round(marks[k], 6), k)) for marks, n in picks),
        "last": all(n == max(marks) for marks, n in picks),
        "first": all(n == min(marks) for marks, n in picks),
    }
    return next((rule for rule, fits in rules.items() if fits), "best")
