"""Arrow schemas that say what a row is and what each column holds, in the files' own metadata."""

import pyarrow as pa

Column = tuple[pa.DataType, str]  # its type, and its description

TEXT, REAL, INTEGER, FLAG = pa.string(), pa.float64(), pa.int32(), pa.bool_()
TEXTS, INTEGERS = pa.list_(TEXT), pa.list_(INTEGER)

_KEY = b"description"


def described(about: str, /, **columns: Column) -> pa.Schema:
    """`about` says what a row is. Descriptions are sentences, with `names` as in Markdown."""
    fields = [pa.field(name, kind, metadata={_KEY: text}) for name, (kind, text) in columns.items()]
    return pa.schema(fields, {_KEY: about})


def description(part: pa.Schema | pa.Field) -> str:
    """Empty for what an earlier release wrote."""
    text: bytes = (part.metadata or {}).get(_KEY, b"")
    return text.decode()
