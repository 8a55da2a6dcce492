"""Parquet, written a few rows at a time."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ists.columns import arrow_type
from ists.tables.cells import cell_text, encodable, is_blank
from ists.tables.table import ArrowCell, Cell, Row, Shape, Sheet, SheetColumn

_GROUP_BYTES = 4_000_000  # of the cells as Python holds them, less what is nested in them


def write_parquet(path: Path, sheet: Sheet) -> None:
    schema = _schema(sheet.columns)
    shapes, rows = [column.shape for column in sheet.columns], iter(sheet.rows)
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        while group := _row_group(rows):
            arrays = map(_array, zip(*group, strict=True), shapes, schema.types)
            writer.write_batch(pa.record_batch(list(arrays), schema=schema))


def _row_group(rows: Iterator[Row]) -> list[Row]:
    group, size = [], 0
    while size < _GROUP_BYTES and (row := next(rows, None)):
        group.append(row)
        size += sum(map(sys.getsizeof, row))
    return group


def _schema(columns: Sequence[SheetColumn]) -> Any:
    """A column from a Parquet file keeps its type, and what pandas needs to restore its own."""
    fields = []
    original: dict[bytes, Any] = {}
    for column in columns:
        if isinstance(column.shape, pa.Schema):
            fields.append(column.shape.field(0).with_name(encodable(column.name)))
            original = column.shape.metadata or {}
        else:
            fields.append(pa.field(encodable(column.name), arrow_type(column.shape, pa.int64())))
    # Other tools' notes list the columns, and would hide the added ones.
    metadata = {key: original[key] for key in (b"pandas", b"geo") if key in original}
    with suppress(KeyError, TypeError, ValueError):  # the added names are text, whatever theirs
        metadata[b"pandas"] = json.dumps(json.loads(original[b"pandas"]) | {"column_indexes": []})
    return pa.schema(fields, metadata or None)


def _array(cells: Sequence[Cell], shape: Shape, kind: Any) -> Any:
    if isinstance(shape, pa.Schema) and any(isinstance(cell, ArrowCell) for cell in cells):
        arrays = [c.array if isinstance(c, ArrowCell) else pa.array([c], kind) for c in cells]
        return pa.concat_arrays(arrays)
    if shape is str:
        cells = [None if cell is None else cell_text(cell) for cell in cells]
    elif isinstance(shape, type):
        cells = [None if is_blank(cell) else cell for cell in cells]
    try:
        return pa.array(cells, kind)
    except UnicodeEncodeError:
        return pa.array(_whole_characters(cells), kind)


def _whole_characters(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_whole_characters(inner) for inner in value]
    if isinstance(value, dict):
        return {key: _whole_characters(inner) for key, inner in value.items()}
    return encodable(value) if isinstance(value, str) else value
