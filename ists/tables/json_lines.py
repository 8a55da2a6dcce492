"""JSON Lines, an object a line, and the plain JSON that often takes its place."""

import json
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from ists.errors import FormatError
from ists.tables.cells import common_kind, kind_of
from ists.tables.grid import bad_row, known_names
from ists.tables.table import (
    MAX_CELL_CHARACTERS,
    MAX_COLUMNS,
    BadRow,
    ReadOptions,
    Table,
    long_cell,
    unique_names,
)
from ists.text.encoding import TextFile

MAX_DEPTH = 32
MAX_ARRAY_BYTES = 20_000_000

_Records = Iterable[dict[str, Any] | BadRow]


def read_json(file: TextFile, options: ReadOptions, notes: list[str]) -> Table:
    """The columns are all the keys of all the objects, in the order that they first come."""
    records = _record_source(file, options)
    kinds: dict[str, set[type]] = {}
    count, first_bad = 0, ""
    for record in records():
        count += 1
        if isinstance(record, BadRow):
            first_bad = first_bad or record.problem
            continue
        for key, value in record.items():
            kinds.setdefault(key, set()).add(kind_of(value))
        if len(kinds) > MAX_COLUMNS:
            problem = f"the objects have over {MAX_COLUMNS:,} different keys"
            raise FormatError.at(file.name, None, problem, "Give every object the same keys.")
    if first_bad and not kinds:
        raise FormatError(first_bad)
    if not kinds:
        raise FormatError.at(file.name, None, "the file is empty", "Export the table again.")
    columns = list(kinds)
    rows = (
        BadRow(r.problem, len(columns)) if isinstance(r, BadRow) else [r.get(k) for k in columns]
        for r in records()
    )
    return Table(file.name, columns, rows, count, [*map(common_kind, kinds.values())], notes)


def _record_source(file: TextFile, options: ReadOptions) -> Callable[[], _Records]:
    first, *more = [*islice(filter(None, map(str.strip, file.lines(MAX_ARRAY_BYTES))), 2)] or [""]
    is_array = first.startswith("[") and not first.startswith('["')
    is_object = first == "{" or (not more and first.startswith("{") and first.endswith("}"))
    if not (is_array or is_object):
        return lambda: _objects(file, options)
    if file.path.stat().st_size > MAX_ARRAY_BYTES:
        problem = f"plain JSON is read whole, and this is over {MAX_ARRAY_BYTES // 10**6} MB"
        raise FormatError.at(file.name, None, problem, "Save it as JSON Lines, an object a line.")
    whole = _parsed(file.name, 1, "".join(file.lines(MAX_ARRAY_BYTES)))
    array = _rows_of(whole) if isinstance(whole, dict) else whole
    line = 1 if is_object and not more else None
    return lambda: (_checked(file.name, line, record) for record in array)


def _rows_of(whole: dict[str, Any]) -> list[Any]:
    """The rows of a table that is saved as one object, in any of the ways that pandas has."""
    match whole:
        case {"columns": list(names), "data": list(rows)} if all(
            isinstance(row, list) and len(row) == len(names) for row in rows
        ):
            index, names = whole.get("index"), unique_names(map(str, names[: MAX_COLUMNS + 1]))
            records = [dict(zip(names, row, strict=False)) for row in rows]
            return _indexed(index, records) if isinstance(index, list) else records
    values = list(whole.values())
    lists = [value for value in values if isinstance(value, list)]
    if len(lists) == 1 and lists[0] and all(isinstance(row, dict) for row in lists[0]):
        beside = [key for key, value in whole.items() if isinstance(value, str)]
        return lists[0] if len(beside) < 2 else [whole]  # two texts make it a row itself
    if values and len(lists) == len(values) and len(set(map(len, lists))) == 1:
        return [dict(zip(whole, row, strict=True)) for row in zip(*lists, strict=True)]
    if not values or not all(type(v) is dict and v.keys() == values[0].keys() for v in values):
        return [whole]
    if _naming(values[0]) > _naming(whole):
        return _indexed(list(whole), values)
    return _indexed(list(values[0]), [{k: v[i] for k, v in whole.items()} for i in values[0]])


def _naming(keys: Iterable[str]) -> tuple[int, bool]:
    """How much the keys look like the names of columns, and not of rows."""
    names = list(keys)
    return known_names(names, ReadOptions()), not all(any(map(str.isdigit, n)) for n in names)


def _indexed(index: list[Any], rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The rows with their labels, unless those merely count them."""
    if len(index) != len(rows) or all(str(label) == str(i) for i, label in enumerate(index)):
        return rows
    name = unique_names([*rows[0], "index"])[-1]
    return [{name: label, **row} for label, row in zip(index, rows, strict=True)]


def _objects(file: TextFile, options: ReadOptions) -> _Records:
    for number, line in enumerate(file.lines(), start=1):
        text = line.strip().lstrip("\ufeff").removesuffix(",")
        if text and not text.startswith("//"):
            try:
                yield _checked(file.name, number, _parsed(file.name, number, text))
            except FormatError as error:
                yield bad_row(error, options)


def _parsed(name: str, line: int, text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON ({error.msg.removesuffix(' at')}, column {error.colno})"
        remedy = "Put one whole object on each line."
        raise FormatError.at(name, line + error.lineno - 1, problem, remedy) from error
    except RecursionError:
        raise _too_deep(name, line) from None
    except ValueError as error:
        raise FormatError.at(name, line, "a number is too long", "Put it in quotes.") from error


def _checked(name: str, line: int | None, record: Any) -> dict[str, Any]:
    if not isinstance(record, dict):
        remedy = 'Write each row as an object, like {"a": "...", "b": "..."}.'
        raise FormatError.at(name, line, "a row is not a JSON object", remedy)
    level = list(record.values())
    for _ in range(MAX_DEPTH):
        if any(isinstance(value, str) and len(value) > MAX_CELL_CHARACTERS for value in level):
            raise long_cell(name, line)
        nested = [value for value in level if isinstance(value, dict | list)]
        if not nested:
            return record
        level = [v for value in nested for v in (value.values() if type(value) is dict else value)]
    raise _too_deep(name, line)


def _too_deep(name: str, line: int | None) -> FormatError:
    problem = f"values are nested more than {MAX_DEPTH} deep"
    return FormatError.at(name, line, problem, "Keep the texts at the top of each object.")
