"""The tables of a bulk run: a shard's cached results, and the two published data sets."""

from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ists.columns import INTEGER, TEXT, Column, arrow_type, described
from ists.comparison import TextLink
from ists.tables.batch.schema import RESULT

FORMAT_VERSION = 2
VERSION_KEY = b"ists_format_version"


def _columns(shapes: dict[str, Any], **descriptions: str) -> dict[str, Column]:
    return {name: (arrow_type(shapes[name]), text) for name, text in descriptions.items()}


def _versioned(about: str, **columns: Column) -> pa.Schema:
    schema = described(about, **columns)
    return schema.with_metadata({**schema.metadata, VERSION_KEY: str(FORMAT_VERSION)})


# Columns keep the places that they had in version 1, and later ones follow.
_LINK_COLUMNS = _columns(
    TextLink.__annotations__,
    a_text="The link's words in the first text.",
    b_text="Its words in the second text.",
    type="The relation: `EQUI`, `OPPO`, `SPE1`, `SPE2`, `SIMI` or `REL`.",
    tags="`FACT` if only one side states it as fact, and `POL` if they differ in attitude.",
    score="5 for `EQUI`, and otherwise from 1 to 4.",
    confidence="How sure the system is of the link, from 0 to 1, if it says.",
    a_spans="The half-open code-point offsets of its words in the first text.",
    b_spans="The offsets of its words in the second text.",
)
_RESULT_COLUMNS = _columns(
    RESULT | {"error_code": str, "error_message": str},
    similarity="From 0 for unrelated texts to 5 for the same meaning.",
    coverage_a="How much of the first text the second states, from 0 to 1.",
    coverage_b="How much of the second text the first states.",
    explanation="The verdict and its reasons, in words.",
    differences="The changes of meaning, each with its kind, words and spans.",
    difference_kinds="The kinds among the differences, for filtering.",
    only_a="The phrases of the first text that are in no link.",
    only_b="The phrases of the second text that are in no link.",
    warnings="Reasons to doubt the result, such as a text that isn't English.",
    error_code="Why the row has no result, such as `empty` or `unreadable`.",
    error_message="The same in words, with the remedy.",
    model="The system and the digest of its weights, and of the glossary if there was one.",
    verdict="`same`, `first_says_more`, `second_says_more`, `conflict` or `different`.",
    same_probability="The probability that the texts mean the same.",
)
_LINK = pa.struct((name, kind) for name, (kind, _) in _LINK_COLUMNS.items())
_PAIR_ID = TEXT, "The file and the row's number, as in `a.csv#7`, which is unique in the run."

# Nothing here says where a pair came from, so a renamed file finds its results again.
RESULTS = _versioned(
    "A row for each pair of a shard.", **_RESULT_COLUMNS, links=(pa.list_(_LINK), "Its links.")
)
PAIRS = _versioned(
    "A row for each row of the input.",
    pair_id=_PAIR_ID,
    source=(TEXT, "The file, within the input folder."),
    row_number=(pa.int64(), "The row's number in that file, from 1 below the header."),
    id=(TEXT, "The cell of `--id-column`, as text."),
    a=(TEXT, "The first text, as it was compared."),
    b=(TEXT, "The second text, as it was compared."),
    **_RESULT_COLUMNS,
)
LINKS = _versioned(
    "A row for each link between a phrase of the first text and one of the second.",
    pair_id=_PAIR_ID,
    link=(INTEGER, "The link's number in its pair, from 1."),
    **_LINK_COLUMNS,
)


def encode(table: pa.Table) -> bytes:
    """The bytes of a Parquet file, with checksums by which `decode` notices damage."""
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    return bytes(sink.getvalue())


def decode(content: bytes) -> pa.Table:
    with pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True) as file:
        return file.read(use_threads=False)
