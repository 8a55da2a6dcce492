"""Arrow schemas that say what a row is and what each column holds, in the files' own metadata."""

from dataclasses import is_dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, get_args, get_origin

import pyarrow as pa

Column = tuple[pa.DataType, str]  # its type, and its description

TEXT, REAL, INTEGER, FLAG = pa.string(), pa.float64(), pa.int32(), pa.bool_()
TEXTS, INTEGERS = pa.list_(TEXT), pa.list_(INTEGER)

_KEY = b"description"
_SCALARS = {str: TEXT, float: REAL, bool: FLAG, date: pa.date32(), time: pa.time64("us")}
_SCALARS |= {datetime: pa.timestamp("us"), timedelta: pa.duration("us")}


def described(about: str, /, **columns: Column) -> pa.Schema:
    """`about` says what a row is. Descriptions are sentences, with `names` as in Markdown."""
    fields = [pa.field(name, kind, metadata={_KEY: text}) for name, (kind, text) in columns.items()]
    return pa.schema(fields, {_KEY: about})


def description(part: pa.Schema | pa.Field) -> str:
    """Empty for what an earlier release wrote."""
    text: bytes = (part.metadata or {}).get(_KEY, b"")
    return text.decode()


def columns_of(record: type, integer: pa.DataType = INTEGER) -> dict[str, Column]:
    """The columns for a record's fields, each of which is `Annotated` with its description."""
    fields = {name: get_args(hint) for name, hint in record.__annotations__.items()}
    return {name: (arrow_type(hint, integer), text) for name, (hint, text) in fields.items()}


def arrow_type(hint: Any, integer: pa.DataType = INTEGER) -> pa.DataType:
    """The Arrow type for a type hint. A tuple is a list, and a dataclass is a struct."""
    if is_dataclass(hint):
        members = hint.__annotations__.items()
        return pa.struct((name, arrow_type(inner, integer)) for name, inner in members)
    if not (arguments := get_args(hint)):
        return integer if hint is int else _SCALARS[hint]
    first = arrow_type(arguments[0], integer)
    return pa.list_(first) if get_origin(hint) in (list, tuple) else first
