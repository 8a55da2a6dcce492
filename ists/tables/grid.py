"""From the lines of a CSV file or a sheet to a table: find the header, and square the rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from ists.errors import FormatError
from ists.tables.cells import cell_text, common_kind, is_blank, is_number, kind_of
from ists.tables.names import KNOWN, normalised
from ists.tables.table import BadRow, ReadOptions, Record, Row, Table, check_columns, unique_names

HEAD_RECORDS = 60
_DEEPEST_HEADER = 25
_NAME_ENDS = ("text", "sentence", "answer", "response", "version", "output", "1", "2", "b")
# A quiz's header holds sentences too, but they ask.
_ASKING = re.compile(
    r"[?:][\s\"')]*+\Z|\?\s|\A\W*+(?:q?\d++\W*+)?(?:why|what|how|which|who|explain|describe|define"
    r"|name|list|state|give|write|discuss|compare|identify|outline|summari[sz]e|calculate|please)\b",
    re.IGNORECASE,
)


def grid_table(
    name: str,
    records: Callable[[], Iterable[Record]],
    options: ReadOptions,
    notes: list[str],
    *,
    sheet: bool,
) -> Table:
    """Go through `records()` once to check it, so that a bad line stops no work half done.

    In a `sheet` a cell's column is certain, so a row may be wider than the header.
    """
    head = list(islice(filled_records(records()), HEAD_RECORDS))
    if not head:
        raise FormatError.at(name, None, "the file is empty", "Export the table again.")
    line, header = find_header(name, head, options, notes)

    widest = None if sheet else len(header)

    def body() -> Iterator[Record]:
        for number, cells in filled_records(records()):
            if number <= line:
                continue
            if widest and len(cells) > widest and not all(map(is_blank, cells[widest:])):
                problem = f"this row has {len(cells)} cells and the table has {widest} columns"
                remedy = "Put text that holds the separator in double quotes, or name every column."
                cells = bad_row(FormatError.at(name, number, problem, remedy), options)
            yield number, cells

    count, kinds = _survey(name, body(), widest, notes)
    labels = [" ".join(cell_text(cell).replace("\ufeff", "").split()) for cell in header]
    width = max(len(labels), max(kinds, default=-1) + 1)
    labels += [""] * (width - len(labels))
    kept = [i for i in range(width) if labels[i] or i in kinds]
    if not kept:
        raise FormatError.at(name, None, "the file is empty", "Export the table again.")
    check_columns(name, len(kept))
    padding = [None if sheet else ""] * width

    def squared(cells: Row) -> Row:
        if isinstance(cells, BadRow):
            return BadRow(cells.problem, len(kept))
        cells = cells if len(cells) == width else (cells + padding)[:width]
        return cells if len(kept) == width else [cells[i] for i in kept]

    names = unique_names(labels[i] or f"column {i + 1}" for i in kept)
    shapes = [common_kind(kinds.get(i, set())) for i in kept]
    return Table(name, names, (squared(cells) for _, cells in body()), count, shapes, notes)


def filled_records(records: Iterable[Record]) -> Iterator[Record]:
    """All but blank rows. A lone `""` is how a table of one column spells an empty cell."""
    return (
        (number, cells)
        for number, cells in records
        if not all(map(is_blank, cells)) or cells == [""] or isinstance(cells, BadRow)
    )


def bad_row(error: FormatError, options: ReadOptions) -> BadRow:
    """What stands for a malformed line, for a caller that goes on past such lines."""
    if not options.keep_bad_rows:
        raise error
    return BadRow(str(error))


def _survey(
    name: str, body: Iterable[Record], width: int | None, notes: list[str]
) -> tuple[int, dict[int, set[type]]]:
    """The number of rows, and the types in each column that isn't empty."""
    count = short = first_short = 0
    first_bad = ""
    kinds: dict[int, set[type]] = {}
    for line, cells in body:
        count += 1
        if isinstance(cells, BadRow):
            first_bad = first_bad or cells.problem
            continue
        if width is not None and len(cells) < width:
            short, first_short = short + 1, first_short or line
        if width is None or len(kinds) < width:
            for i, cell in enumerate(cells):
                if not is_blank(cell):
                    kinds.setdefault(i, set()).add(kind_of(cell))
    if first_bad and not kinds:
        raise FormatError(first_bad)
    if short:
        more = f" and {short - 1:,} more" if short > 1 else ""
        problem = "fewer cells than the header; the last ones were taken as empty"
        notes.append(f"{name}, line {first_short}{more}: {problem}.")
    return count, kinds


def find_header(name: str, head: list[Record], options: ReadOptions, notes: list[str]) -> Record:
    """The header; for a table that has none, line 0 and a blank for each column.

    Where the choice could cost a row, `notes` gets a word.
    """
    if options.header_row:
        for record in head:
            if record[0] == options.header_row:
                return record
        problem = "there is no header here"
        raise FormatError.at(name, options.header_row, problem, "Check --header-row.")
    start = _first_table_row(head, options)
    line, cells = head[start]
    below = [row for _, row in head[start + 1 :]]
    nothing: Record = 0, [""] * max(len(cells), len(head[0][1]))
    if options.header_row == 0:
        return nothing
    is_header = _is_header(cells, below, options)
    if is_header is False:
        remedy = f"If line {line} is the header, give --header-row {line}."
        notes.append(f"{name} seems to have no header, so every line is data. {remedy}")
        return nothing
    if start:
        notes.append(f"{name}: the header is on line {line}; what is above it was left out.")
    if is_header is None:
        notes.append(f"{name}: line {line} was taken as the header. If not, give --header-row 0.")
    return line, cells


def known_names(cells: Row, options: ReadOptions) -> int:
    """How strongly the cells read as column names: those asked for count double."""
    names = {normalised(cell) for cell in cells if isinstance(cell, str) and len(cell) < 2000}
    asked = {normalised(name) for name in options.expected if not name.isdecimal()}
    return len(names & (KNOWN | asked)) + len(names & asked)


def _first_table_row(head: list[Record], options: ReadOptions) -> int:
    """The index of the table's first row. Titles above it are narrower than the table."""
    widths = [sum(not is_blank(cell) for cell in cells) for _, cells in head]
    known = [known_names(cells, options) for _, cells in head[:_DEEPEST_HEADER]]
    counts = Counter(width for width in widths if width > 1)
    usual = max(counts, key=lambda width: (counts[width], width), default=1)

    def may_be_header(i: int) -> bool:
        as_wide = [j for j in range(i) if widths[j] >= widths[i]]
        if not as_wide:
            labelled = i > 0 and head[i][0] > head[i - 1][0] + 1 and _is_labels(head[i][1])
            return known[i] > 1 or ((known[i] == 1 or labelled) and widths[i] > usual / 2)
        # A title may be as wide as the header, but so is a row that happens to read "A", "B".
        after_gap = head[i][0] > head[i - 1][0] + 1
        if not after_gap and (as_wide != [0] or known[0]):
            return False
        words = [cell for cell in head[i][1] if len(cell_text(cell).strip()) > 1]
        if known_names(words, options) >= min(2, usual):
            return True
        over_prose = len(head) > i + 1 and _is_labels(head[i][1]) and not _is_labels(head[i + 1][1])
        under_title = not any(known[:i]) and all(_sentences(row) < 2 for _, row in head[:i])
        return over_prose and under_title and (after_gap or known[i] > 1) and widths[i] >= usual

    if candidates := [i for i in range(len(known)) if may_be_header(i)]:
        best = max(candidates, key=known.__getitem__)
        # Under group names, a header of two rows repeats the names that are merged down it.
        if best + 1 < len(head) and widths[best + 1] > widths[best]:
            repeated = [a for a, b in zip(head[best][1], head[best + 1][1], strict=False) if a == b]
            return best + (known_names(repeated, options) > 0)
        return best
    first = next((i for i, width in enumerate(widths) if width >= usual), 0)
    # A header is narrower than its rows when a column has no name, as pandas writes its index.
    if first and widths[first - 1] > max(1, usual / 2) and not _is_labels(head[first][1]):
        return first - 1
    return first


def _is_labels(cells: Row) -> bool:
    texts = [cell_text(cell) for cell in cells if not is_blank(cell)]
    return not any(is_number(text) or len(text.split()) > 3 for text in texts)


def _sentences(cells: Row) -> int:
    """How many cells read as sentences. "Machine translated text" is a name, by its last word."""
    split = (cell_text(cell).split() for cell in cells)
    return sum(
        words[-1].endswith((".", "!")) or (len(words) > 2 and words[-1].lower() not in _NAME_ENDS)
        for words in split
        if words
    )


def _is_header(cells: Row, below: Sequence[Row], options: ReadOptions) -> bool | None:
    """Whether a first row is unlike those below it; None where nothing tells."""
    columns = [
        (text, [cell_text(row[i])[:500] for row in below if i < len(row) and not is_blank(row[i])])
        for i, text in enumerate(cell_text(cell)[:500] for cell in cells)
        if text.strip()
    ]
    # Mark may be a student.
    known = known_names([cell for cell in cells if cell != "Mark"], options)
    if known > 1 or any(_heads(text, column) for text, column in columns if column):
        return True
    # pandas numbers the columns that have no names.
    if len(columns) > 1 and all(text == str(i) for i, (text, _) in enumerate(columns)):
        return True
    alike = any(_belongs(text, column) for text, column in columns if column)
    stating = any(
        _sentences([text]) and (text.rstrip().endswith((".", "!")) or len(text.split()) > 5)
        for text, _ in columns
    )
    if known:
        return not (alike and stating)
    return False if alike or stating or _sentences(cells) >= min(2, len(cells)) else None


def _heads(text: str, column: list[str]) -> bool:
    """Whether the text is a name over numbers, or a question over answers."""
    if _sentences([text]):
        return bool(_ASKING.search(text)) and not any(map(_ASKING.search, column))
    return not any(map(str.isdigit, text)) and all(any(map(str.isdigit, c)) for c in column)


def _belongs(text: str, column: list[str]) -> bool:
    """Whether the text comes again below, or is a number, id or address as they all are."""
    forms = {re.sub(r"\d+", "9", re.sub(r".+@\S+", "9", cell)) for cell in (text, *column)}
    return text in column or (len(forms) == 1 and "9" in forms.pop())
