"""A table being read and one to be written, whatever their format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

from ists.errors import FormatError, IstsError

# Text from CSV and TSV. The other formats also give None, numbers, dates and nested values.
Cell = Any
Row = list[Cell]
Record = tuple[int, Row]  # the line or sheet row where it starts, from 1, and its cells
Shape = Any  # a type hint, or the Arrow schema of one column of a Parquet file

MAX_CELL_CHARACTERS = 1_000_000
MAX_COLUMNS = 2_000
SAMPLE_ROWS = 200


class BadRow(list[Cell]):
    """Empty cells in the place of a line that can't be read. `problem` names the line."""

    def __init__(self, problem: str, width: int = 0) -> None:
        super().__init__([None] * width)
        self.problem = problem


class ArrowCell(str):
    """A Parquet value that Python can't hold whole: its text, and itself for writing again."""

    array: Any


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What a user can say when a file is ambiguous. Whatever is None is found from the file."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # counts from 1; 0 for a table without a header
    expected: tuple[str, ...] = ()  # columns that the caller will ask for; they mark the header
    keep_bad_rows: bool = False  # give a `BadRow` for a malformed line, not a `FormatError`

    @classmethod
    def parse(cls, encoding: str, separator: str, sheet: str, header_row: str) -> "ReadOptions":
        """The options as a command line gives them, with the empty text for one left out."""
        separator = "\t" if separator.lower() in ("tab", "\\t") else separator
        if len(separator) > 1 or separator in ('"', "\r", "\n"):
            raise IstsError(f"--separator can't be {separator!r}. Give one character, or tab.")
        if header_row and not header_row.isdecimal():
            raise IstsError(f"--header-row can't be {header_row!r}. Give a number, 0 or more.")
        line = int(header_row) if header_row else None
        return cls(encoding or None, separator or None, sheet or None, line)

    def expecting(self, *columns: str | None) -> "ReadOptions":
        return replace(self, expected=tuple(filter(None, columns)))


@dataclass(slots=True)
class Table:
    """Unique column names, and rows that come once, lazily, each as wide as `columns`."""

    name: str  # for messages
    columns: list[str]
    rows: Iterator[Row]
    row_count: int
    shapes: Sequence[Shape]  # of each column's cells; `str` where they are mixed
    notes: list[str] = field(default_factory=list)  # choices that the user should hear of
    sample: list[Row] = field(init=False)  # the first rows; `rows` still yields them

    def __post_init__(self) -> None:
        self.sample = list(islice(self.rows, SAMPLE_ROWS))
        self.rows = chain(self.sample, self.rows)

    @property
    def typed_columns(self) -> list["SheetColumn"]:
        """The columns for writing them again, with the types that they had."""
        return list(map(SheetColumn, self.columns, self.shapes))

    def check_has_rows(self) -> None:
        if not self.row_count:
            remedy = "If its one line is data, give --header-row 0."
            raise FormatError.at(self.name, None, "the table has a header and no rows", remedy)


@dataclass(frozen=True, slots=True)
class SheetColumn:
    name: str
    shape: Shape = str
    wrap: bool = True  # whether a workbook makes the row taller to show long text


@dataclass(frozen=True, slots=True)
class Sheet:
    """A table to write. Only a workbook shows the title."""

    title: str
    columns: Sequence[SheetColumn]
    rows: Iterable[Row]


def check_columns(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        problem = f"it has {columns:,} columns, over the limit of {MAX_COLUMNS:,}"
        raise FormatError.at(name, None, problem, "Keep only the columns that you need.")


def check_growth(name: str, size: int, rows: int, characters: int) -> None:
    """Refuse a file of `size` bytes that stands for far more than it holds, by repeating it."""
    most = 30_000_000 + 200 * size + 2_000 * rows
    if characters > most:
        problem = f"its {size:,} bytes unpack to over the limit of {most // 10**6:,} MB"
        raise FormatError.at(name, None, problem, "Keep only the columns that you need.")


def long_cell(name: str, line: int | None, remedy: str = "Shorten it.") -> FormatError:
    problem = f"a cell is over the limit of {MAX_CELL_CHARACTERS:,} characters"
    return FormatError.at(name, line, problem, remedy)


def unique_names(names: Iterable[str]) -> list[str]:
    """The names, with a number after any that repeats an earlier one: `Answer (2)`."""
    taken: dict[str, None] = {}
    for name in names:
        unique, copy = name, 1
        while unique in taken:
            copy += 1
            unique = f"{name} ({copy})"
        taken[unique] = None
    return list(taken)


def some_of(items: Iterable[str], most: int = 6) -> str:
    """The first few of a list, for a message."""
    listed = list(dict.fromkeys(items))
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" if listed[most:] else "")
