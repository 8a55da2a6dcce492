"""Code, JSON, JSON Lines and CSV, and what a glossary's patterns see of a file."""

import json

import docx
import pytest

from ists.comparing.glossary import Glossary
from ists.comparing.structure.blocks import Block
from ists.documents.diffing import diff_sources
from ists.documents.reading import read_documents
from ists.documents.source import MAX_BLOCKS, plain_source
from ists.errors import FormatError

RECORDS = [{"id": n, "name": f"user{n}", "tags": ["a", "b"]} for n in range(100)]


def lines(records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize(
    ("name", "is_code"),
    [
        (name, True)
        for name in (
            "a.tsx",
            "a.kt",
            "A.SQL",
            "Makefile",
            "a.xml",
            "a.tf",
            "a.json",
            "a.conf",
            "CMakeLists.txt",
        )
    ]
    + [(name, False) for name in ("a.txt", "a.log", "README", "a.rst", "a.tex")],
)
def test_code_is_known_by_its_name(name, is_code):
    first = plain_source("It is here.", name, name).items[0]
    assert isinstance(first, Block) == is_code


@pytest.mark.parametrize(("suffix", "write"), [("json", json.dumps), ("jsonl", lines)])
def test_a_record_at_the_front_is_one_change(told, suffix, write):
    (change,) = told(suffix, write(RECORDS[1:]), write(RECORDS))
    assert change.startswith("added")


def test_an_array_has_an_order_and_json_lines_have_none(told):
    shuffled = [*RECORDS[1:], RECORDS[0]]
    (change,) = told("json", json.dumps(RECORDS), json.dumps(shuffled))
    assert change == "changed: The order has changed: this element has moved."
    (change,) = told("jsonl", lines(RECORDS), lines(shuffled))
    assert change.startswith("moved")


def test_a_value_that_goes_to_another_large_record_is_a_change(told):
    large = {f"k{n}": n for n in range(300)}
    old, new = [large | {"z": 1}, large], [large, large | {"z": 1}]
    assert not all(c.startswith("moved") for c in told("json", json.dumps(old), json.dumps(new)))


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("3.10", "3.1", "number"),
        ("4.5%", "(4.5%)", "number"),
        ("5", "", "number"),
        ("yes", "true", "literal"),
        ("approved", "accepted", "literal"),
        ("a-1", "a 1", "literal"),
        ("Christopher Lee", "Christofher Lee", "literal"),
    ],
)
def test_a_datum_in_a_cell_is_identical_or_differs(model, old, new, kind):
    sources = [plain_source(f"id,value\nx,{value}\n", "a.csv", "a") for value in (old, new)]
    (change,) = diff_sources(model, *sources).changes
    assert [(d.kind, d.a_text, d.b_text) for d in change.differences] == [(kind, old, new)]


@pytest.mark.parametrize(
    "new", ["Fees\nfee;name\r\n5;Zoe\u0308\r\n;\r\n", 'Fees,\n"name","fee"\n\n"Zoë", 5']
)
def test_a_table_may_be_saved_in_another_way(told, new):
    assert told("csv", "Fees\nname,fee\nZoë,5\n", new) == []


def test_a_row_that_heads_nothing_is_data(differ):
    assert differ("csv", "Fees\nRent,5,50\n", "Fees\nRent,50,5\n")


def test_a_new_column_replaces_nothing(told):
    _, change = told("csv", "id,fee\n1,5\n", "id,fee,note\n1,5,paid\n")
    assert change == "changed: Only the new version has “paid” at “1, note”."


def test_prose_in_a_cell_is_judged_and_a_columns_name_is_not(told):
    rows = "id,{}\n1,Your order {} shipped.\n"
    (change,) = told("csv", rows.format("note", "has"), rows.format("note", "has been"))
    assert change.startswith("reworded")
    (change,) = told("csv", rows.format("first name", "has"), rows.format("given name", "has"))
    assert change.startswith("changed")


def test_too_many_values_or_lines_are_refused():
    with pytest.raises(FormatError, match="limit of 500,000 values"):
        plain_source(f"[{'1,' * 600_000}1]", "a.json", "a.json")
    with pytest.raises(FormatError, match="limit of 200,000 lines"):
        plain_source("a\n" * (MAX_BLOCKS + 1), "a.txt", "a.txt")


@pytest.mark.parametrize(
    ("name", "pattern", "text"),
    [
        ("a.md", r"^> Built \*\*.*$", "> Built **on day {}**\n> It costs {} pounds."),
        ("a.csv", r"^\d+(?=,)", "run,fee\n{},{}\n"),
        ("a.py", r"^# Run .*$", "# Run {}\nfee = {}\n"),
        ("a.html", r"^Run \d+$", "<p>Run {}\nIt costs {} pounds."),
        ("a.docx", r"^Run \d+$", "Run {}\nIt costs {} pounds."),
    ],
)
def test_a_pattern_runs_on_the_files_own_lines(model, tmp_path, name, pattern, text):
    def source(*figures):
        path, document = tmp_path / name, docx.Document()
        path.write_text(text.format(*figures))
        if path.suffix == ".docx":
            list(map(document.add_paragraph, path.read_text().split("\n")))
            document.save(path)
        return read_documents(path)[0]

    glossed = model.with_glossary(Glossary(ignore=(pattern,)))
    (change,) = diff_sources(glossed, source(1, 5), source(22, 5)).changes
    assert (change.kind, "glossary" in change.explanation) == ("reworded", True)
    assert diff_sources(glossed, source(1, 5), source(22, 9)).meaning_changed
