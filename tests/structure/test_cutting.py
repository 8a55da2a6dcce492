import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ists.structure.cutting import blocks_of
from ists.structure.labels import counting
from ists.structure.literals import literal_spans


def cut(text):
    return [(block.kind, block.text, block.context) for block in blocks_of(text)]


def test_an_item_keeps_its_heading_lead_in_and_parent():
    desk = "a desk\n   that folds"
    text = f"# Plan\n\nIt has:\n1. {desk}\n   - of oak\n   - of ash\n2. a lamp\n\nEnjoy it."
    assert cut(text) == [
        ("heading", "Plan", ()),
        ("paragraph", "It has:", ("Plan",)),
        ("step", desk, ("Plan", "It has:")),
        ("item", "of oak", ("Plan", "It has:", desk)),
        ("item", "of ash", ("Plan", "It has:", desk)),
        ("step", "a lamp", ("Plan", "It has:")),
        ("paragraph", "Enjoy it.", ("Plan",)),
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_cell_keeps_its_row_and_column(end):
    text = end.join(["Plan | Price", "--- | ---", "Basic | $10", "", "```sh", "- ls", "```"])
    assert cut(text)[-2:] == [("cell", "$10", ("Basic", "Price")), ("code", "- ls", ())]


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
)


def leaves(value):
    if value and isinstance(value, list | dict):
        return [
            x
            for inner in (value.values() if isinstance(value, dict) else value)
            for x in leaves(inner)
        ]
    return [value]


@given(VALUES, st.sampled_from([None, 2]))
def test_json_gives_every_value_in_order(value, indent):
    blocks = blocks_of(json.dumps([value], indent=indent))
    assert [json.loads(block.text) for block in blocks if block.kind == "value"] == leaves(value)


@given(st.lists(st.sampled_from(["- a", "1. b", "2. c", "# d", "|e|f|", "|-|-|", "```", "", " g"])))
def test_blocks_point_at_their_text_in_order(lines):
    text = "\n".join(lines)
    blocks = blocks_of(text)
    assert all(text[block.start : block.end] == block.text for block in blocks)
    assert [block.start for block in blocks] == sorted(block.start for block in blocks)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("12.", "n"),
        ("12. 15.", "nn"),
        ("1. a) b) 2. 30.", "yyyyn"),
        ("4.1 4.1.1 4.2 9.5", "yyyn"),
        ("(i) (ii) + - •", "yynny"),
    ],
)
def test_a_label_counts_on_from_its_neighbours(labels, expected):
    assert counting(labels.split()) == [letter == "y" for letter in expected]


@pytest.mark.parametrize(
    "literal",
    [
        "https://a.org/x_(y)?q=1",
        "a.b@c.org",
        "~/x/y.txt",
        "--dry-run",
        "${HOME}",
        "os.getcwd",
        "INV-1042",
    ],
)
def test_a_literal_ends_before_the_punctuation_round_it(literal):
    text = f"See it ({literal})."
    assert [text[start:end] for start, end in literal_spans(text)] == [literal]


@pytest.mark.parametrize(
    "text",
    [
        "e.g. 5 km/h and/or he/she/they",
        "hot.so it boils",
        "120 mmHg",
        "10 000 or 0.075",
        "C6H12O6",
        "a well-known A-list",
    ],
)
def test_ordinary_writing_has_no_literals(text):
    assert literal_spans(text) == []
