"""CSV, TSV and their kin."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ists.errors import FormatError
from ists.tables.grid import HEAD_RECORDS, bad_row, filled_records, grid_table, known_names
from ists.tables.table import MAX_CELL_CHARACTERS, ReadOptions, Record, Table, long_cell, some_of
from ists.text.encoding import TextFile

# On equal evidence the earlier wins: prose has commas, and hardly any tabs.
_SEPARATORS = ("\t", ";", ",", "|")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_WELL_QUOTED = re.compile(r'\s*"(?:[^"]|"")*+"\s*')
_NO_SEPARATOR = "\x1f"


def read_delimited(file: TextFile, options: ReadOptions, notes: list[str]) -> Table:
    # The limit is global to the csv module, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    head = list(islice(file.lines(), 4 * HEAD_RECORDS))
    hint = _EXCEL_HINT.fullmatch(head[0]) if head else None
    separator = options.separator or (hint[1] if hint else _separator(file, head, options))
    dialect = {
        "skipinitialspace": _is_padded(head, separator),
        "quoting": csv.QUOTE_NONE if separator == "\t" and _is_raw(file) else csv.QUOTE_MINIMAL,
    }
    doubtful: set[tuple[int, int]] = set()

    def records() -> Iterator[Record]:
        splitter = _Splitter(file.name, file.lines(), separator, **dialect)
        yield from islice(splitter.records(options), 1 if hint else 0, None)
        doubtful.update(splitter.doubtful)

    table = grid_table(file.name, records, options, notes, sheet=False)
    if lines := some_of((f"line {first} to {last}" for first, last in sorted(doubtful)), 5):
        notes.append(
            f"{file.name}, {lines}: quotes join these lines into one row, though they look "
            'like rows of their own. If they are, put that cell in quotes and double ("") its own.'
        )
    return table


class _Splitter:
    """Reads standard CSV quoting, and keeps as text the quotes that were never meant as such."""

    def __init__(self, name: str, lines: Iterable[str], separator: str, **dialect: Any) -> None:
        self.doubtful: list[tuple[int, int]] = []  # lines that two stray quotes may have joined
        self._name = name
        self._lines = iter(lines)
        self._separator = separator
        self._dialect = dialect
        self._again: deque[str] = deque()  # lines that a stray quote swallowed
        self._taken: list[str] = []
        self._width = 0  # of the widest sound record so far: the header, as a rule
        either = re.escape(separator)
        self._cell = re.compile(rf' *"((?:[^"]|"")*+)" *(?={either}|\Z)|([^{either}]*)')

    def __iter__(self) -> "_Splitter":
        return self

    def __next__(self) -> str:
        if self._again and self._taken:
            # An open quote has been through these lines before, and came to no good end.
            self._taken.append(self._again.popleft())
            raise csv.Error
        line = self._again.popleft() if self._again else next(self._lines)
        self._taken.append(line)
        return line

    def records(self, options: ReadOptions) -> Iterator[Record]:
        reader = csv.reader(self, delimiter=self._separator, strict=True, **self._dialect)
        number = 1
        while True:
            self._taken.clear()
            try:
                cells: list[str] | None = next(reader)
            except StopIteration:
                return
            except csv.Error:
                cells = None
            if cells is None or ('"' in self._taken[0] and self._misquoted(cells)):
                try:
                    cells = self._mended(number, cells)
                except FormatError as error:
                    cells = bad_row(error, options)
                self._again.extendleft(reversed(self._taken[1:]))
                del self._taken[1:]
            else:
                self._width = max(self._width, len(cells))
                if len(self._taken) > 1 and self._look_like_rows():
                    self.doubtful.append((number, number + len(self._taken) - 1))
            yield number, cells
            number += len(self._taken)

    def _misquoted(self, cells: list[str]) -> bool:
        if self._separator != "\t":
            return len(self._taken) == 1 and len(cells) > self._width > 0
        # TSV is mostly written without quoting, so two stray quotes can pose as one quoted cell.
        widths = {line.count("\t") + 1 for line in self._taken if line.strip()}
        swallowed = any("\t" in cell for cell in cells)
        if not self._width:
            return swallowed and len(widths) == 1
        return swallowed and (widths == {self._width} or len(cells) < self._width)

    def _look_like_rows(self) -> bool:
        lines = (line.rstrip("\r\n") for line in self._taken if line.strip())
        widths = [len(self._leniently(line)) for line in lines]
        return self._width > 1 and 2 * widths.count(self._width) > len(widths)

    def _mended(self, number: int, quoted: list[str] | None) -> list[str]:
        """The record's first line on its own."""
        line = self._taken[0].rstrip("\r\n")
        if self._separator == "\t" and (quoted or line.count("\t") + 1 == self._width):
            cells = line.split("\t")
        else:
            cells = self._leniently(line)
        oversized = quoted is None and sum(map(len, self._taken)) > MAX_CELL_CHARACTERS
        if max(map(len, cells)) > MAX_CELL_CHARACTERS or (oversized and self._runs_on()):
            raise long_cell(self._name, number, "Shorten it, or close its quote.")
        if quoted is None and self._runs_on() and self._width:
            problem = "a quote opens a cell here and is not closed properly"
            remedy = 'End the cell with a quote, and double ("") each quote inside it.'
            raise FormatError.at(self._name, number, problem, remedy)
        return cells

    def _runs_on(self) -> bool:
        """Whether the line after an unclosed quote is more of that cell, and no row of its own."""
        later = chain(self._taken[1:], self._again if len(self._taken) > 1 else ())
        following = next((line for line in later if line.strip()), None)
        return following is not None and following.count(self._separator) + 1 < self._width

    def _leniently(self, line: str) -> list[str]:
        cells: list[str] = []
        start = 0
        while start <= len(line) and (cell := self._cell.match(line, start)):
            cells.append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
            start = cell.end() + 1
        return cells


def _separator(file: TextFile, head: list[str], options: ReadOptions) -> str:
    """The separator that gives a header of known names, else the one that gives even rows."""
    usual = {".csv": ",", ".tsv": "\t"}.get(Path(file.name).suffix.lower())
    scores = {}
    for separator in _SEPARATORS:
        rows = _trial(head, separator)
        split = [row for row in rows if len(row) > 1]
        if split:
            known = max(known_names(row, options) for row in split)
            ((width, even),) = Counter(map(len, split)).most_common(1)
            titles = [len(row) for row in rows].index(width)  # uneven, but less against it
            evenness = even / (len(rows) - titles / 2)
            scores[separator] = (known, round(evenness, 1), separator in ("\t", usual))
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None:
        return _NO_SEPARATOR
    # One column of answers, typed without quotes round their commas.
    top = _trial(head, best)[:3]
    known, evenness, _ = scores[best]
    lone_name = max((known_names(row, options) for row in top if len(row) == 1), default=0)
    if known < 2 and (lone_name > known or (len(top[0]) == 1 and evenness < 0.6)):
        return _NO_SEPARATOR
    return best


def _trial(head: list[str], separator: str) -> list[list[str]]:
    # The head may end inside a cell. A real fault is met again in the whole file.
    records = _Splitter("", head, separator, skipinitialspace=True).records(
        ReadOptions(keep_bad_rows=True)
    )
    return [cells for _, cells in islice(filled_records(records), HEAD_RECORDS) if cells]


def _is_raw(file: TextFile) -> bool:
    """Whether a TSV has even lines and a quote that no quoting writer would have left bare.

    Then every quote in it is text, even a pair round a whole cell.
    """
    tabs, bare = 0, False
    for line in file.lines():
        if not line.strip() or not (tabs or "\t" in line):
            continue
        cells = line.split("\t")
        if (tabs and len(cells) != tabs + 1) or (not tabs and _WELL_QUOTED.fullmatch(cells[-1])):
            return False
        tabs = len(cells) - 1
        if not bare and '"' in line:
            bare = any('"' in cell and not _WELL_QUOTED.fullmatch(cell) for cell in cells)
    return bare


def _is_padded(head: list[str], separator: str) -> bool:
    """Whether a space follows every separator, as typed by hand. Otherwise spaces are data."""
    unquoted = re.sub(r'"[^"]*"', '""', "".join(head))
    return separator + " " in unquoted and not re.search(re.escape(separator) + r'[^\s"]', unquoted)
