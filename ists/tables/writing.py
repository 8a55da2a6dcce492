"""Writing tables. Rows are taken one at a time, and text stays text in every format."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ists.tables.cells import cell_text, json_value
from ists.tables.table import Cell, Row, Sheet

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl")

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"\s*+(?:-+|[-+][\d.,]+(?:[eE][-+]?\d+)?%?)?\s*")
# json.dumps lets these through: terminal controls, line separators, and halves of characters.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def write_table(path: Path, suffix: str, sheet: Sheet, *more: Sheet) -> list[str]:
    """Write `path` in the format of `suffix`, and return what the user should be told.

    Only a workbook takes `more` sheets.
    """
    if suffix == ".xlsx":
        from ists.tables.xlsx_writing import write_xlsx

        return write_xlsx(path, [sheet, *more])
    if suffix == ".parquet":
        from ists.tables.parquet_writing import write_parquet

        write_parquet(path, sheet)
    elif suffix == ".jsonl":
        names = [column.name for column in sheet.columns]
        write_json_lines(path, (row_object(names, row) for row in sheet.rows))
    else:
        _write_delimited(path, sheet, "\t" if suffix == ".tsv" else ",")
    return []


def write_json_lines(path: Path, records: Iterable[dict[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json_lines(records))


def json_lines(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    return (json_text(record) + "\n" for record in records)


def json_text(value: Any) -> str:
    """JSON that keeps accents readable and is safe to show in a terminal."""
    text = json.dumps(value, ensure_ascii=False)
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def row_object(names: Sequence[str], row: Row) -> dict[str, Any]:
    return dict(zip(names, map(json_value, row), strict=True))


def _write_delimited(path: Path, sheet: Sheet, separator: str) -> None:
    # Without the byte-order mark Excel reads UTF-8 as the local code page.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(inert(column.name) for column in sheet.columns)
        writer.writerows(map(inert, row) for row in sheet.rows)


def inert(cell: Cell) -> str:
    """The cell's text, after an apostrophe if a spreadsheet would run it as a formula."""
    text = cell_text(cell)
    return "'" + text if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def unguarded(cell: Cell) -> str:
    """The cell's text without the apostrophe that Moodle and `inert` put before a formula."""
    text = cell_text(cell)
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text
