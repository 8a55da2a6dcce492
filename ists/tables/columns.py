"""Finding a table's columns, by a name that the user gives or by their content, and their texts."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from ists.errors import FormatError
from ists.tables.cells import cell_text, is_blank, plain_text
from ists.tables.names import PAIRS, normalised
from ists.tables.table import Row, Table

ADDED_PREFIX = "ists_"
_MOST_LISTED = 40
ASK_FOR_TEXTS = "Name them with --a COLUMN --b COLUMN."
_CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)


class TextColumns(NamedTuple):
    """Positions in a table. `a` has several where a text has several references."""

    a: tuple[int, ...]
    b: int
    context: int | None = None


class RowTexts(NamedTuple):
    """A row, and its texts as they are to be compared."""

    cells: Row
    references: tuple[str, ...]  # at least one
    b: str
    context: str | None = None


def find_column(table: Table, wanted: str) -> int:
    """The position of a column given by name, in any case and spacing, or by number from 1."""
    if wanted in table.columns:
        return table.columns.index(wanted)
    matches = named(table, [normalised(wanted)])
    if len(matches) == 1:
        return matches[0]
    if not matches and wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(table.columns):
        return int(wanted) - 1
    if matches:
        raise ask_for_column(table, f"several columns are named like {wanted!r}", "Give a number.")
    close = get_close_matches(wanted, table.columns, n=1)
    remedy = f"Did you mean {close[0]!r}?" if close else "Give a column's name or number."
    raise ask_for_column(table, f"there is no column {wanted!r}", remedy)


def find_texts(
    table: Table, a: Sequence[str], b: str | None, context: str | None, ask: str = ASK_FOR_TEXTS
) -> TextColumns:
    """The columns that are named. For `a` and `b`, else the only plain choice, or else `ask`."""
    references = [find_column(table, name) for name in a]
    second, under = (None if name is None else find_column(table, name) for name in (b, context))
    taken = references[1:] if under is None else [*references[1:], under]
    first, second = _text_pair(table, references[0] if a else None, second, taken, ask)
    for i in (first, second):
        cells = [row[i] for row in table.sample if not is_blank(row[i])]
        if cells and all(isinstance(cell, dict | list) for cell in cells):
            problem = f"the column {table.columns[i]!r} holds lists or objects, not texts"
            raise ask_for_column(table, problem, "Give each text a cell of its own.")
    return TextColumns(tuple(dict.fromkeys([first, *references])), second, under)


def _text_pair(
    table: Table, first: int | None, second: int | None, taken: Collection[int], ask: str
) -> tuple[int, int]:
    """Complete a pair of columns. Those that are `taken` for something else are no choice."""
    if first is not None and second is not None:
        return first, second
    named_pairs = [pair for pair in _named_pairs(table) if set(pair).isdisjoint(taken)]
    for choices in (named_pairs, _pairs_by_content(table, first, second, taken)):
        fitting = [(i, j) for i, j in choices if first in (None, i) and second in (None, j)]
        if len(fitting) == 1:
            return fitting[0]
    if len(table.columns) < 2:
        problem = "two columns of text are needed, and there is only one"
        raise ask_for_column(table, problem, "Check the file and its separator.")
    raise ask_for_column(table, "it isn't plain which two columns hold the texts", ask)


def named(table: Table, names: Iterable[str]) -> list[int]:
    """The columns that have one of these normalised names, in the order of the names."""
    # A repeated name was numbered on reading, and still counts as that name.
    headers = [normalised(column.removesuffix(" (2)")) for column in table.columns]
    return [i for name in names for i, column in enumerate(headers) if column == name]


def first_named(table: Table, names: Iterable[str]) -> int | None:
    return next(iter(named(table, names)), None)


def prose_columns(table: Table) -> list[int]:
    """The columns that hold running text, as against ids, dates, labels and numbers."""
    return [
        i
        for i, column in enumerate(table.columns)
        if not column.startswith(ADDED_PREFIX) and _mean_words(table, i) > 2
    ]


def ask_for_column(table: Table, problem: str, remedy: str) -> FormatError:
    """An error that lists the columns, each with its number and an example."""
    lines = []
    for i, column in enumerate(table.columns[:_MOST_LISTED]):
        example = next((cell_text(row[i]) for row in table.sample if not is_blank(row[i])), "")
        lines.append(f"  {i + 1:>2}  {_short(column, 40):<24}  {_short(example, 48)}".rstrip())
    if len(table.columns) > _MOST_LISTED:
        lines.append(f"      and {len(table.columns) - _MOST_LISTED} more")
    return FormatError.at(table.name, None, problem, "\n".join([f"{remedy} The columns:", *lines]))


def _named_pairs(table: Table) -> list[tuple[int, int]]:
    present = {normalised(column) for column in table.columns}
    pairs = [
        (i, j)
        for a, b in PAIRS
        if a in present and b in present and _third(a, b) not in present
        for i in named(table, [a])
        for j in named(table, [b])
    ]
    # "source" and "target" may as well hold language codes, beside two columns of sentences.
    prose = set(prose_columns(table))
    return [pair for pair in pairs if prose & set(pair) or len(prose) < 2]


def _third(a: str, b: str) -> str | None:
    """The text3 that would make text1 and text2 no plain choice."""
    return a[:-1] + chr(ord(b[-1]) + 1) if a[:-1] == b[:-1] else None


def _pairs_by_content(
    table: Table, first: int | None, second: int | None, taken: Collection[int]
) -> list[tuple[int, int]]:
    candidates = [i for i in prose_columns(table) if i not in taken]
    if len(table.columns) == 2 and not taken and all(_mean_words(table, i) for i in (0, 1)):
        candidates = [0, 1] if not named(table, ["id"]) else candidates
    if first is not None:
        return [(first, j) for j in candidates if j != first]
    if second is not None:
        return [(i, second) for i in candidates if i != second]
    # A column of mostly short answers is a rival too, if some of them are sentences.
    rivals = [
        i
        for i, column in enumerate(table.columns)
        if i not in (*candidates, *taken)
        and not column.startswith(ADDED_PREFIX)
        and max(_word_counts(table, i), default=0) > 3
    ]
    return [(candidates[0], candidates[1])] if len(candidates) == 2 and not rivals else []


def _mean_words(table: Table, column: int) -> float:
    counts = _word_counts(table, column)
    return sum(counts) / len(counts) if counts else 0.0


def _word_counts(table: Table, column: int) -> list[int]:
    cells = (row[column] for row in table.sample if not is_blank(row[column]))
    texts = (cell[:500] if isinstance(cell, str) else "" for cell in cells)
    return [sum(any(map(str.isalpha, word)) for word in text.split()) for text in texts]


def _short(text: str, width: int) -> str:
    line = " ".join(text[: width * 4].split())
    return line if len(line) <= width else line[: width - 3] + "..."


def text_rows(table: Table, columns: TextColumns, keep_markup: bool) -> Iterator[RowTexts]:
    """The texts of each row. A blank reference is left out, unless the row has no other."""
    clean = str if keep_markup else _without_html
    for row in table.rows:
        references = tuple([clean(cell_text(row[i])) for i in columns.a])
        context = "" if columns.context is None else clean(cell_text(row[columns.context]))
        yield RowTexts(
            row,
            tuple(filter(str.strip, references)) or references[:1],
            clean(cell_text(row[columns.b])),
            context.strip() or None,
        )


def _without_html(cell: str) -> str:
    """The cell without HTML, unless it quotes tags in Markdown code."""
    quotes_tags = "`" in cell and any("<" in code or "&" in code for code in _CODE.findall(cell))
    return cell if quotes_tags else plain_text(cell)
