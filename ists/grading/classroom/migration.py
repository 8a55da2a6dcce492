"""Lines of version 1, which lack the question's place, the questions put, and the counting rule.

A workbook's gradebook tells the first two, and the column `counted` the last.
"""

import re
from collections import defaultdict
from dataclasses import replace

from ists.grading.classroom import handed_back
from ists.grading.classroom.answer_key import marks_in
from ists.grading.classroom.exports import NO_ATTEMPT, UNFINISHED, question_code
from ists.grading.classroom.handed_back import ASKED, COUNTING, PLACE, grade_cell, is_true
from ists.grading.classroom.layout import Layout, long_question_column
from ists.tables.cells import cell_text, is_blank
from ists.tables.columns import ADDED_PREFIX
from ists.tables.table import Row, Table
from ists.tables.writing import unguarded


def is_version_1(table: Table) -> bool:
    added = handed_back.grade_columns(table)
    return bool(added) and not {PLACE, ASKED, COUNTING} & set(added)


def migrated(table: Table, layout: Layout, gradebook: Table | None) -> Table:
    """The table with the three columns added."""
    added, rows = handed_back.grade_columns(table), list(table.rows)
    wide = handed_back.was_wide(added)
    asking = added["question"] if wide else long_question_column(table, layout)
    names = ["" if asking is None else unguarded(row[asking]) for row in rows]
    by_code, marked = _read_gradebook(table, gradebook) if gradebook else ({}, {})
    keyed = enumerate(layout.key.questions if layout.key else (), start=1)
    by_code = by_code or {question_code(question.name): place for place, question in keyed}
    places = [by_code.get(question_code(name)) for name in names]
    attempts = [
        (grade_cell(added, row, "student"), grade_cell(added, row, "attempt")) for row in rows
    ]
    present: dict[tuple[str, str], set[int]] = defaultdict(set)
    for attempt, place in zip(attempts, places, strict=True):
        present[attempt] |= {place} if place else set()
    everything = set[int]().union(*present.values())
    mostly_whole = 2 * sum(answered == everything for answered in present.values()) > len(present)
    counting = _counting(added, rows, [""] * len(rows) if wide else names)

    def asked(row: Row, student: str) -> set[int]:
        """The gradebook shows only the attempt that counted."""
        known = marked.get(student, everything if mostly_whole else set())
        return known if is_true(added, row, "counted") or known >= everything else set()

    lines = (
        [*row, place, handed_back.joined_places(asked(row, student)) if wide else "", counting]
        for row, place, (student, _) in zip(rows, places, attempts, strict=True)
    )
    columns = [*table.columns, *(ADDED_PREFIX + name for name in (PLACE, ASKED, COUNTING))]
    return replace(table, columns=columns, rows=lines, shapes=[*table.shapes, int, str, str])


def _read_gradebook(table: Table, gradebook: Table) -> tuple[dict[str, int], dict[str, set[int]]]:
    """The place of each question's code, and for each student the places that have a mark."""
    headers = gradebook.columns[: gradebook.columns.index("total")]
    who = [i for i, header in enumerate(headers) if header in (*table.columns, "row")]
    places, by_code = {}, {}
    for i in range(len(who), len(headers)):
        numbered = re.fullmatch(r"Q(\d{1,6}): (.+)", headers[i], re.DOTALL)
        places[i] = int(numbered[1]) if numbered else i - len(who) + 1
        by_code[question_code(numbered[2] if numbered else headers[i])] = places[i]
    marked = {}
    for row in gradebook.rows:
        student = " ".join(filter(None, (cell_text(row[i]).strip() for i in who)))
        marked[student] = {place for i, place in places.items() if not is_blank(row[i])}
    return by_code, marked


def _counting(added: dict[str, int], rows: list[Row], questions: list[str]) -> str:
    """The first rule that picks just the attempts that counted."""
    totals: dict[tuple[str, str], dict[float, float]] = defaultdict(lambda: defaultdict(float))
    counted: dict[tuple[str, str], float] = {}
    for row, question in zip(rows, questions, strict=True):
        if grade_cell(added, row, "status") not in (UNFINISHED, NO_ATTEMPT):
            scope = grade_cell(added, row, "student"), question
            attempt, marks = (
                marks_in(grade_cell(added, row, n)) or 0 for n in ("attempt", "marks")
            )
            totals[scope][attempt] += marks
            counted |= {scope: attempt} if is_true(added, row, "counted") else {}
    picks = [(totals[scope], attempt) for scope, attempt in counted.items()]
    rules = {
        "best": all(n == max(marks, key=lambda k: (round(marks[k], 6), k)) for marks, n in picks),
        "last": all(n == max(marks) for marks, n in picks),
        "first": all(n == min(marks) for marks, n in picks),
    }
    return next((rule for rule, fits in rules.items() if fits), "best")
