"""The tables of a bulk run: a shard's cached results, and the two published data sets."""

import pyarrow as pa

FORMAT_VERSION = 1

_METADATA = {"ists_format_version": str(FORMAT_VERSION)}
_SPANS = pa.list_(pa.list_(pa.int32()))
_PHRASES = pa.list_(pa.struct([("spans", _SPANS), ("text", pa.string())]))
_DIFFERENCE = pa.struct([("kind", pa.string()), ("a_text", pa.string()), ("b_text", pa.string())])

_LINK_FIELDS = [
    ("a_text", pa.string()),
    ("b_text", pa.string()),
    ("type", pa.string()),
    ("tags", pa.list_(pa.string())),
    ("score", pa.float64()),
    ("confidence", pa.float64()),
    ("a_spans", _SPANS),
    ("b_spans", _SPANS),
]
_RESULT_FIELDS = [
    ("similarity", pa.float64()),
    ("coverage_a", pa.float64()),
    ("coverage_b", pa.float64()),
    ("explanation", pa.string()),
    ("differences", pa.list_(_DIFFERENCE)),
    ("difference_kinds", pa.list_(pa.string())),
    ("only_a", _PHRASES),
    ("only_b", _PHRASES),
    ("warnings", pa.list_(pa.string())),
    ("error_code", pa.string()),
    ("error_message", pa.string()),
    ("model", pa.string()),
]

# Nothing here says where a pair came from, so a renamed file finds its results again.
RESULTS = pa.schema([*_RESULT_FIELDS, ("links", pa.list_(pa.struct(_LINK_FIELDS)))], _METADATA)

PAIRS = pa.schema(
    [
        ("pair_id", pa.string()),
        ("source", pa.string()),
        ("row_number", pa.int64()),
        ("id", pa.string()),
        ("a", pa.string()),
        ("b", pa.string()),
        *_RESULT_FIELDS,
    ],
    _METADATA,
)
LINKS = pa.schema([("pair_id", pa.string()), ("link", pa.int32()), *_LINK_FIELDS], _METADATA)
