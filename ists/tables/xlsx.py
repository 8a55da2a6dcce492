"""Excel workbooks. A sheet is read whole, so its size is limited."""

import datetime
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from ists.errors import FormatError
from ists.tables.cells import is_blank
from ists.tables.grid import HEAD_RECORDS, filled_records, find_header, grid_table, known_names
from ists.tables.names import normalised
from ists.tables.table import (
    MAX_CELL_CHARACTERS,
    Cell,
    ReadOptions,
    Record,
    Table,
    check_growth,
    long_cell,
)

_Range = tuple[int, int, int, int]  # left, top, right and bottom, from 1

MAX_CELLS = 2_000_000
MAX_UNPACKED_BYTES = 100_000_000
_AS_CSV = "Save the sheet as CSV, which has no limit on its size."

_MOST_ELEMENTS = 5 * MAX_CELLS
# Styles, merges and all else that is not a cell take about three times as long to parse.
_SLOW_ELEMENT = re.compile(rb"<(?!/|(?:\w++:)?(?:c|v|row|t|is|si|f)\b)")

# A formula that gave the empty text is stored alike, but its cell is marked t="str".
_FORMULA_ALONE = re.compile(
    rb'<c (?![^<>]*t="str")[^<>]*+><f\b[^<>]*+(?:(?<=/)>|>[^<]*+</f>)(?:<v ?/>|<v></v>)?</c>'
)
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)["']""")
# A digit's place, a literal, or a colour or locale, which shows nothing.
_FORMAT_PART = re.compile(
    r'(?P<digit>[0#])|"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|(?P<bare>[-+() /:])|\[[^]=<>]*]'
)


def read_xlsx(file: BinaryIO, name: str, size: int, options: ReadOptions) -> Table:
    notes: list[str] = []
    try:
        with zipfile.ZipFile(file) as archive, warnings.catch_warnings():
            _check_archive(archive, name, size)
            warnings.simplefilter("ignore")  # about styles and extensions, which don't matter here
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            reader = _SheetReader(name, size)
            sheet = _chosen_sheet(book.worksheets, reader, options, notes)
            records = reader.records(sheet)
            # A sheet that is opened for streaming tells nothing of merges and formulas.
            source = archive.read(sheet._worksheet_path)
        if _FORMULA_ALONE.search(source):
            remedy = "Open it in a spreadsheet and save it to compute them."
            notes.append(f"{name} has formulas without a value, which read as empty. {remedy}")
        if records and (merges := _merges(source)):
            reader.unmerge(records, merges, options)
    except FormatError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged workbook
        remedy = "Open it in a spreadsheet and save it as .xlsx or CSV."
        raise FormatError.at(name, None, "this is no readable .xlsx workbook", remedy) from error
    text = sum(len(cell) for _, cells in records for cell in cells if isinstance(cell, str))
    check_growth(name, size, len(records), text)
    return grid_table(name, lambda: records, options, notes, sheet=True)


class _SheetReader:
    """Reads a workbook's sheets, and counts the cells, so that a small file is soon done."""

    def __init__(self, name: str, size: int) -> None:
        self.name = name
        self._most = min(MAX_CELLS, 500_000 + 4 * size)
        self._seen = 0.0

    def records(self, sheet: Any, most: int | None = None) -> list[Record]:
        sheet.reset_dimensions()  # Exporters state wrong ones, and rows past them would be lost.
        if most is None:
            self._seen = 0
        return list(islice(filled_records(self._records(sheet)), most))

    def unmerge(self, records: list[Record], merges: list[_Range], options: ReadOptions) -> None:
        """Give a merged cell's value to the rows and columns that it spans.

        Only rows and columns that have something of their own get it, and a title or a heading is
        not spread sideways.
        """
        numbers = [number for number, _ in records]
        spans = []
        for left, top, right, bottom in merges:
            start, stop = bisect_left(numbers, top), bisect_right(numbers, bottom)
            if start < stop and numbers[start] == top and left <= len(records[start][1]):
                spans.append((left - 1, right, records[start:stop]))
                self._count((stop - start) * (right - left + 1))
        for left, _, rows in spans:
            self._fill(rows, [left], rows[0][1][left])
        line, header = find_header(self.name, records[:HEAD_RECORDS], options, [])
        for left, right, rows in spans:
            value = rows[0][1][left]
            if rows[0][0] > line and sum(not is_blank(cell) for cell in rows[0][1]) > 1:
                named = range(left + 1, min(right, len(header)))
                self._fill(rows, [i for i in named if not is_blank(header[i])], value)

    def _fill(self, rows: list[Record], columns: Iterable[int], value: Any) -> None:
        for column in columns:
            for _, cells in rows:
                self._count(max(0, column + 1 - len(cells)))
                cells += [None] * (column + 1 - len(cells))
                cells[column] = value

    def _records(self, sheet: Any) -> Iterator[Record]:
        for number, row in enumerate(sheet.iter_rows(), start=1):
            # Formatting can stretch a row across the sheet, or stand far below the table. That
            # costs time but no memory.
            if not row:
                self._count(1 / 8)
                continue
            cells = [
                None if cell.value is None else _shown(cell, self.name, number) for cell in row
            ]
            while cells and cells[-1] in (None, ""):
                cells.pop()
            self._count(max(len(cells), len(row) // 8))
            yield number, cells

    def _count(self, cells: float) -> None:
        self._seen += cells
        if self._seen > self._most:
            raise _too_many_cells(self.name, self._most)


def _chosen_sheet(
    sheets: list[Any], reader: _SheetReader, options: ReadOptions, notes: list[str]
) -> Any:
    """The sheet asked for, else the first visible one that looks most like a table."""
    name = reader.name
    if options.sheet is not None:
        for sheet in sheets:
            if normalised(sheet.title) == normalised(options.sheet):
                return sheet
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        problem = f"there is no sheet {options.sheet!r}"
        raise FormatError.at(name, None, problem, f"Its sheets are {titles}.")
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    if len(visible) == 1:
        return visible[0]
    heads = {sheet: head for sheet in visible if (head := reader.records(sheet, HEAD_RECORDS))}

    def likeness(sheet: Any) -> tuple[int, bool]:
        rows = [cells for _, cells in heads[sheet]]
        known = max(known_names(cells, options) for cells in rows)
        return min(known, 2 + len(options.expected)), sum(len(cells) > 1 for cells in rows) > 1

    chosen = max(heads, key=likeness, default=visible[0])
    if len(heads) > 1:
        others = ", ".join(repr(sheet.title) for sheet in heads if sheet is not chosen)
        notes.append(f"{name}: read sheet {chosen.title!r}, not {others}. Choose with --sheet.")
    return chosen


def _check_archive(archive: zipfile.ZipFile, name: str, size: int) -> None:
    """Refuse what is no workbook, or would take too long to parse."""
    members = archive.infolist()
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        problem = f"the file unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**6} MB"
        raise FormatError.at(name, None, problem, _AS_CSV)
    _check_kind(archive.namelist(), name)
    # Spreadsheets save about one element to a byte at most, so this spares what they save.
    left = min(_MOST_ELEMENTS, max(100_000 + size * 0.85, 4 * (size - 160_000)))
    for part in map(archive.read, members):
        if part.count(b"</c>") > MAX_CELLS:
            raise _too_many_cells(name, MAX_CELLS)
        left -= part.count(b"<") - part.count(b"</")
        if left < 0 or (left := left - 2 * len(_SLOW_ELEMENT.findall(part))) < 0:
            problem = f"it has more cells and styles than the limit for a file of {size:,} bytes"
            raise FormatError.at(name, None, problem, _AS_CSV)


def _too_many_cells(name: str, most: int) -> FormatError:
    return FormatError.at(name, None, f"a sheet is over the limit of {most:,} cells", _AS_CSV)


def _merges(sheet: bytes) -> list[_Range]:
    ranges = (range_boundaries(text.decode()) for text in _MERGE.findall(sheet))
    return [(left or 1, top or 1, right or 1, bottom or 1) for left, top, right, bottom in ranges]


def _check_kind(members: list[str], name: str) -> None:
    if any(member.startswith("xl/") and member.endswith("workbook.xml") for member in members):
        return
    if {"mimetype", "[Content_Types].xml", "Index/Document.iwa"} & set(members):
        problem = "this is a document or spreadsheet of another kind than .xlsx"
        raise FormatError.at(name, None, problem, "Save the table as .xlsx or CSV.")
    raise FormatError.at(name, None, "this is a zip archive", "Unzip it, and name the table in it.")


def _shown(cell: Any, name: str, row: int) -> Cell:
    """The value, as text where the cell's format is part of what it says: 007, 012-34, 50%."""
    value = cell.value
    if isinstance(value, str):
        if len(value) > MAX_CELL_CHARACTERS:
            raise long_cell(name, row)
        return unescape(value)
    if type(value) in (int, float):
        shape = cell.number_format or ""
        if value % 1 == 0 and (mask := _mask(shape)):
            return "-" * (value < 0) + _filled(mask, abs(int(value)))
        if shape.endswith("%"):
            return f"{value * 100:.12g}%"
    if isinstance(value, datetime.datetime) and "h" not in cell.number_format.lower():
        return value.date() if value.time() == datetime.time() else value
    return value


@lru_cache(maxsize=256)
def _mask(shape: str) -> list[str | None]:
    """The literals of a format that pads a whole number with zeros, and None for each digit."""
    first = shape[:255].split(";")[0]
    pieces = list(_FORMAT_PART.finditer(first))
    places = "".join(piece["digit"] or "" for piece in pieces)
    if "".join(piece[0] for piece in pieces) != first or not re.match("0.", places):
        return []
    return [None if p["digit"] else p["quoted"] or p["escaped"] or p["bare"] or "" for p in pieces]


def _filled(mask: list[str | None], number: int) -> str:
    digits = f"{number:0{mask.count(None)}}"
    extra = len(digits) - mask.count(None) + 1  # the first place takes those that have none
    places = iter([digits[:extra], *digits[extra:]])
    return "".join(next(places) if piece is None else piece for piece in mask)
