"""A table as rows, in which every cell knows its column."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from ists.comparing.structure import blocks as model
from ists.comparing.structure.blocks import BORDER, ROW, Block, Place, RowCell, concatenate
from ists.comparison import Span

_FIGURE = re.compile(r"\W*\d[\d\W]*")
_YEAR = re.compile(r"(?:19|20)\d\d")


class Field(NamedTuple):
    """A cell's text, and where the file has it."""

    text: str
    line: int = 0
    source: Span = (0, 0)


ColumnName = tuple[str, Field]  # a key that no other column has, and a heading


class GridCell(NamedTuple):
    """A table's cell as a file format stores it."""

    blocks: Sequence[Block]
    width: int = 1  # in columns, or in any unit that the whole table has
    rows: int = 1
    is_heading: bool = False


class _Placed(NamedTuple):
    box: GridCell
    content: Block
    columns: range


def row_of(
    fields: Sequence[Field], columns: Iterable[ColumnName], kind: str, is_data: bool
) -> Block:
    """Make a row's block. A JSON value is shown after its key, since no header names it."""
    texts, cells, start = [], [], 0
    for (text, _, source), (key, (heading, _, name)) in zip(fields, columns, strict=False):
        texts.append(f"{heading}: {text}" if heading and kind == model.VALUE else text)
        end = start + len(texts[-1])
        cells.append(RowCell(key, heading, end - len(text), end, source, name))
        start = end + len(BORDER)
    places = (Place(0, fields[0].line),)
    return Block(kind, BORDER.join(texts), places=places, cells=tuple(cells), is_data=is_data)


def table_of(rows: Iterable[Sequence[Field]], is_data: bool = False) -> Iterator[Block]:
    """Make a block for each row. The first full one heads the others, unless a figure opens it."""
    filled = [row for row in rows if any(field.text for field in row)]
    header = next((row for row in filled[:-1] if any(field.text for field in row[1:])), None)
    width = range(max(map(len, filled), default=0))
    columns = _columns({}, width)
    for row in filled:
        if row is header and not _FIGURE.fullmatch(row[0].text):
            columns = _columns(dict(enumerate(row)), width)
        yield row_of(row, columns, ROW, is_data)


def _columns(headings: dict[int, Field], positions: Iterable[int]) -> list[ColumnName]:
    """A column is known by its heading, or else by its position."""
    columns = []
    uses: Counter[str] = Counter()
    for n in positions:
        heading = headings.get(n, Field(""))
        columns.append((f"{heading.text}\0{uses[heading.text] if heading.text else n}", heading))
        uses[heading.text] += 1
    return columns


def table_blocks(rows: Sequence[Sequence[GridCell]]) -> Iterator[Block]:
    """The blocks of a table whose cells hold blocks and may be merged."""
    held = [(box, block) for row in rows for box in row for block in box.blocks]
    if max(map(len, rows), default=0) < 2 or any(_is_layout(*pair) for pair in held):
        yield from (block for _, block in held)
        return
    grid = [row for row in _grid(rows) if any(cell.content.places for cell in row)]
    titles = len(list(takewhile(lambda row: len(_texts(row)) < 2, grid)))
    titles = titles if titles < len(grid) - 1 and not _is_marked(grid[0]) else 0
    yield from (block for row in grid[:titles] for cell in row for block in cell.box.blocks)
    grid = list(_in_columns(grid[titles:]))
    names = defaultdict(list)
    for cell in [cell for row in _header(grid) for cell in row if cell.content.text]:
        for n in cell.columns:
            names[n].append(cell.content.text)
    headings = {n: Field(", ".join(dict.fromkeys(texts))) for n, texts in names.items()}
    yield from (_row(row, headings) for row in grid)


def _is_layout(box: GridCell, block: Block) -> bool:
    """Whether a cell that holds this block shows that its table only arranges a page."""
    return block.kind in (ROW, model.CODE) or (block.kind == model.HEADING and len(box.blocks) > 1)


def _grid(rows: Sequence[Sequence[GridCell]]) -> Iterator[list[_Placed]]:
    """Place the cells in rows and columns. A cell that spans rows is put in each of them."""
    hanging: dict[int, tuple[_Placed, int]] = {}  # by first column, with its last row
    for n, row in enumerate(rows):
        hanging = {column: held for column, held in hanging.items() if held[1] >= n}
        above = {column: cell for column, (cell, _) in hanging.items()}
        placed, column = list(above.values()), 0
        for box in row:
            while column in above:
                column = above[column].columns.stop
            columns = range(column, column + max(1, box.width))
            placed.append(_Placed(box, concatenate(box.blocks), columns))
            if box.rows > 1:
                again = replace(placed[-1].content, places=(), marks=())
                hanging[column] = _Placed(box._replace(blocks=()), again, columns), n + box.rows - 1
            column = columns.stop
        yield sorted(placed, key=lambda cell: cell.columns.start)


def _in_columns(grid: list[list[_Placed]]) -> Iterator[list[_Placed]]:
    """Take the columns from the fullest row, and put a cell in each one whose middle it covers."""
    fullest = max(grid, key=len, default=[])
    middles = [(cell.columns.start + cell.columns.stop - 1) / 2 for cell in fullest]
    for row in grid:
        placed = []
        for box, content, extent in row:
            first = bisect_left(middles, extent.start)
            stop = max(first + 1, bisect_left(middles, extent.stop))
            placed.append(_Placed(box, content, range(first, stop)))
        yield placed


def _texts(row: list[_Placed]) -> list[str]:
    return [cell.content.text for cell in row if cell.content.text]


def _is_marked(row: list[_Placed]) -> bool:
    return all(cell.box.is_heading for cell in row if cell.content.text)


def _header(grid: list[list[_Placed]]) -> list[list[_Placed]]:
    """The rows that the format marks as such, or else a first row of different names."""
    if (marked := list(takewhile(_is_marked, grid[:-1]))) or len(grid) < 2:
        return marked
    names = _texts(grid[0])
    has_figure = any(_FIGURE.fullmatch(name) and not _YEAR.fullmatch(name) for name in names)
    if has_figure or len(set(names)) < len(names):
        return []
    return grid[: 2 if len(grid) > 2 and any(len(cell.columns) > 1 for cell in grid[0]) else 1]


def _row(row: list[_Placed], headings: dict[int, Field]) -> Block:
    """Make a row's block. A merged cell is repeated in each column, unless it fills the row."""
    contents, positions = [], []
    for _, content, columns in row:
        for n in columns if len(row) > 1 else columns[:1]:
            contents.append(content)
            positions.append(n)
            content = replace(content, marks=tuple(m for m in content.marks if not m.note))
    fields = [Field(content.text) for content in contents]
    cells = row_of(fields, _columns(headings, positions), ROW, False).cells
    kind = ROW if len(row) > 1 else model.PARAGRAPH
    return replace(concatenate(contents, BORDER), kind=kind, cells=cells)
