"""Parquet, read a few rows at a time."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ists.errors import FormatError
from ists.tables.cells import cell_text
from ists.tables.table import (
    MAX_CELL_CHARACTERS,
    SAMPLE_ROWS,
    ArrowCell,
    Cell,
    Row,
    Table,
    check_columns,
    check_growth,
    long_cell,
    unique_names,
)
from ists.text.encoding import MAX_ROW_CHARACTERS

_BATCH_BYTES = 16_000_000
_FAULTS = (pa.ArrowException, OSError, ValueError, OverflowError)
_STREAMING: dict[str, Any] = {"buffer_size": 1 << 20, "pre_buffer": False}


def read_parquet(file: BinaryIO, name: str, size: int) -> Table:
    try:
        parquet = pq.ParquetFile(file, **_STREAMING)
        schema = parquet.schema_arrow
        check_columns(name, len(schema))
        widest = _survey(file, parquet.metadata, name, size)
    except _FAULTS as error:
        raise _damaged(name, error) from error
    rows = _rows(parquet, name, max(1, min(SAMPLE_ROWS, _BATCH_BYTES // widest)))
    schemas = [pa.schema([field], schema.metadata) for field in schema]
    names, count = unique_names(schema.names), parquet.metadata.num_rows
    return Table(name, names, rows, count, schemas)


def _survey(file: BinaryIO, metadata: Any, name: str, size: int) -> int:
    """Check the limits, and return about the most bytes that a row can take.

    A file holds a repeated value once, so such values are measured without being copied.
    """
    widest, unpacked = 1, 0
    for number in range(metadata.num_row_groups):
        group = metadata.row_group(number)
        chunks = [group.column(i) for i in range(group.num_columns)]
        stated = sum(c.total_uncompressed_size + 8 * c.num_values for c in chunks)
        mean = 1 + stated // max(1, group.num_rows)
        if mean > MAX_ROW_CHARACTERS:
            problem = f"its rows are over the limit of {MAX_ROW_CHARACTERS // 10**6} MB each"
            raise FormatError.at(name, None, problem, "Keep only the columns that you need.")
        check_growth(name, size, metadata.num_rows, unpacked + stated)
        texts = [c for c in chunks if c.physical_type == "BYTE_ARRAY"]
        unpacked += stated - sum(c.total_uncompressed_size for c in texts)
        coded = [c.path_in_schema for c in texts if c.has_dictionary_page and not _is_delta(c)]
        parquet = pq.ParquetFile(file, metadata=metadata, read_dictionary=coded, **_STREAMING)
        for batch in parquet.iter_batches(1 + _BATCH_BYTES // mean, [number], use_threads=False):
            lengths = [sizes for column in batch.columns for sizes in _lengths(column, name)]
            unpacked += sum(pc.sum(sizes).as_py() or 0 for sizes in lengths)
            check_growth(name, size, metadata.num_rows, unpacked)
            widest = max(widest, mean, sum(pc.max(sizes).as_py() or 0 for sizes in lengths))
    return widest


def _is_delta(chunk: Any) -> bool:
    """Arrow can't read such a column as a dictionary."""
    return any(encoding.startswith("DELTA") for encoding in chunk.encodings)


def _lengths(array: Any, name: str) -> Iterator[Any]:
    """The lengths of the texts and bytes in an array, at any depth."""
    if isinstance(array, pa.ExtensionArray):
        yield from _lengths(array.storage, name)
    elif pa.types.is_dictionary(array.type):
        yield from (sizes.take(array.indices) for sizes in _lengths(array.dictionary, name))
    elif pa.types.is_struct(array.type):
        yield from (sizes for field in array.flatten() for sizes in _lengths(field, name))
    elif pa.types.is_nested(array.type):
        yield from _lengths(array.values, name)
    elif "string" in str(array.type):
        lengths = pc.utf8_length(array.cast(pa.large_string()))
        if (pc.max(lengths).as_py() or 0) > MAX_CELL_CHARACTERS:
            raise long_cell(name, None)
        yield lengths
    elif "binary" in str(array.type):
        yield pc.binary_length(array.cast(pa.large_binary()))


def _rows(parquet: Any, name: str, at_a_time: int) -> Iterator[Row]:
    try:
        # A reader of the whole file holds on to every row group that it has been through.
        for group in range(parquet.num_row_groups):
            for batch in parquet.iter_batches(at_a_time, row_groups=[group], use_threads=False):
                columns = map(_cells, batch.columns, batch.schema)
                yield from map(list, zip(*columns, strict=True))
    except _FAULTS as error:
        raise _damaged(name, error) from error


def _cells(column: Any, field: Any) -> list[Cell]:
    """Python's values where those hold the column's exactly, and else `ArrowCell` ones."""
    special = _period(field) or isinstance(column, pa.ExtensionArray | pa.DictionaryArray)
    if not special and "time64[ns]" not in str(field.type):
        with suppress(*_FAULTS):
            return list(column.to_pylist())
        if len(column) > 1:
            return [cell for i in range(len(column)) for cell in _cells(column[i : i + 1], field)]
    return [_arrow_cell(column[i : i + 1], field) for i in range(len(column))]


def _arrow_cell(array: Any, field: Any) -> ArrowCell | None:
    if array.null_count:
        return None
    try:
        value = array[0].as_py()
        if frequency := _period(field):
            import pandas as pd

            value = pd.Period(ordinal=value, freq=frequency)
    except _FAULTS:  # such as a date past the year 9999, or text that is not UTF-8
        is_text = "string" in str(array.type) and not pa.types.is_nested(array.type)
        value = array.cast(pa.large_binary())[0].as_py() if is_text else _printed(array)
    cell = ArrowCell(cell_text(value))
    cell.array = array
    return cell


def _printed(array: Any) -> str:
    return " ".join(array.to_string(window=10**6, container_window=10**6)[1:-1].split())


def _period(field: Any) -> str | None:
    """The frequency of a column of pandas' periods, whose type is known once pandas has run."""
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":
        return str(json.loads(metadata[b"ARROW:extension:metadata"])["freq"])
    return getattr(field.type, "freq", None)


def _damaged(name: str, error: Exception) -> FormatError:
    problem = f"this Parquet file can't be read ({str(error).strip().rstrip('.')})"
    return FormatError.at(name, None, problem, "Export it again.")
