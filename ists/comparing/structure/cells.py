"""Which cells of two rows stand for each other, and how a cell's place is named."""

from collections.abc import Iterator
from itertools import pairwise, zip_longest

from ists.comparing.structure.blocks import ROW, VALUE, Block, RowCell
from ists.comparing.structure.grids import Field, table_of


def cell_pairs(old: Block, new: Block) -> Iterator[tuple[RowCell | None, RowCell | None]]:
    """Pair cells by their headings, and then in order for renamed columns. JSON keys must match."""
    later = {cell.column: cell for cell in new.cells}
    gone = []
    for cell in old.cells:
        if cell.column in later or old.kind == VALUE:
            yield cell, later.pop(cell.column, None)
        else:
            gone.append(cell)
    yield from zip_longest(gone, later.values())


def place_of(row: Block, cell: RowCell) -> str:
    """A JSON value's path, or a cell's row and column. Two columns often have no header to name."""
    label = _text(row, row.cells[0])
    if row.kind == VALUE:
        return (label.removeprefix("$") + cell.column).removeprefix(".")
    is_first = cell.column == row.cells[0].column
    label = "" if ": " in label else label  # the cells have labels of their own
    names = ["" if is_first else label, "" if label and len(row.cells) == 2 else cell.heading]
    return "" if is_header(row) else ", ".join(filter(None, names))


def is_header(block: Block) -> bool:
    return block.kind == ROW and all(_text(block, cell) == cell.heading for cell in block.cells)


def facing(old: list[Block], new: list[Block]) -> tuple[list[Block], list[Block]]:
    """Transpose each new table whose rows are the columns of the old one."""
    mine, theirs = _tables(old), _tables(new)
    for x, y in list(zip(mine, theirs, strict=True))[::-1] if len(mine) == len(theirs) else ():
        header, *rows = new[y]
        names, across = ({cell.heading for cell in row.cells[1:]} for row in (old[x.start], header))
        down = {_text(row, row.cells[0]) for row in rows}
        is_plain = all(len(row.cells) == len(header.cells) and not row.marks for row in new[y])
        if len(names & down) > len(names & across) and is_plain:
            new[y] = table_of(zip(*map(_fields, new[y]), strict=True), header.is_data)
    return old, new


def _tables(blocks: list[Block]) -> list[slice]:
    edges = [n for n, block in enumerate(blocks) if block.kind != ROW or is_header(block)]
    spans = pairwise([*edges, len(blocks)])
    return [slice(*span) for span in spans if blocks[span[0]].kind == ROW and blocks[span[0]].cells]


def _fields(row: Block) -> list[Field]:
    return [Field(_text(row, cell), row.place(0).line, cell.source) for cell in row.cells]


def _text(row: Block, cell: RowCell) -> str:
    return row.text[cell.start : cell.end]
