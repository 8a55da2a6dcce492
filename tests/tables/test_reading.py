"""Tables as people save them give the same cells as a clean file, or a message that says why."""

import csv
import io
import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ists.errors import FormatError, IstsError
from ists.tables.reading import open_table
from ists.tables.table import BadRow
from tests.workbooks import workbook

HEADER = ["id", "sentence1", "sentence2"]
ROWS = [
    ["007", "The café is open, they said", "It’s “naïve”; really"],
    ["008", "None", "NA"],
    ["009", 'She said "no"', "Two\nlines"],
]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


CLEAN = as_csv([HEADER, *ROWS])


SAVED_AS = {
    "clean": CLEAN,
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")},
    **{name: CLEAN.encode(name) for name in ("utf-32", "cp1252", "mac_roman")},
    **{f"separator {c!r}": as_csv([HEADER, *ROWS], delimiter=c) for c in ";\t|"},
    "CRLF": as_csv([HEADER, *ROWS], lineterminator="\r\n"),
    "CR": as_csv([HEADER, *ROWS], lineterminator="\r\n").replace("\r\n", "\r"),
    "all quoted": as_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "title": "Pairs for week 3\n\n" + CLEAN,
    "title as wide as the table": "Pairs, week 3, room 12\n" + CLEAN,
    "export details": "Exported,2024-05-01,\nCourse,Biology,\n,,\n" + CLEAN,
    "Excel's hint": "sep=;\n" + as_csv([HEADER, *ROWS], delimiter=";"),
    "blank rows": as_csv([HEADER, ROWS[0], [], ["", "", ""], [" "], *ROWS[1:], ["", "", ""]]),
    "empty last column": as_csv([[*row, ""] for row in [HEADER, *ROWS]]),
    "spaces in the header": as_csv([[f" {name} " for name in HEADER], *ROWS]),
    "code fence": f"```csv\n{CLEAN}```\n",
    "JSON Lines": "".join(json.dumps(dict(zip(HEADER, r, strict=True))) + "\r\n\n" for r in ROWS),
    "JSON array": json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], indent=2),
    "workbook": workbook(Pairs=[HEADER, *ROWS]),
    "notes sheet first": workbook(Notes=[["Read me", "first"]], P=[["T"], [], HEADER, *ROWS]),
    "workbook with a margin": workbook(Pairs=[[], *([None, *row] for row in [HEADER, *ROWS])]),
}  # fmt: skip


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_ordinary_way_of_saving_gives_the_same_table(read, form):
    assert read(SAVED_AS[form])[:2] == (HEADER, ROWS)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "It costs £5 – or €6 at 20°C, says Zoë"),
        ("cp1252", "Não há ação"),
        ("cp1252", "café £5"),
        ("cp1252", "Zoë paid ½ of ¥300 for a m²"),
        ("cp1251", "Москва является столицей России и крупнейшим городом страны"),
        ("cp1250", "Wałęsa left Łódź and Gdańsk"),
        ("cp932", "東京は日本の首都であり、最大の都市です"),
    ],
)
def test_a_code_page_is_recognised_and_the_guess_is_told(read, encoding, text):
    _, rows, notes = read(as_csv([["a", "b"], [text, "x"]]).encode(encoding))
    assert rows == [[text, "x"]]
    assert "--encoding" in notes


def test_a_late_accent_still_decides_the_encoding(read):
    _, rows, _ = read(("a,b\n" + "plain text,more text\n" * 60_000 + "café,x\n").encode("cp1252"))
    assert rows[-1] == ["café", "x"]


def test_a_file_that_is_only_partly_utf8_is_refused_at_its_line(read):
    with pytest.raises(FormatError, match=r"line 3: .*UTF-8"):
        read("a,b\n“café”,naïve\n".encode() + "café,x\n".encode("cp1252"))


@pytest.mark.parametrize(
    "rows",
    [
        [['"Stop, he said', "one"], ["two", "three"], ['a 12" pipe', "four"]],
        [['"Stop', "one"], ['now"', "two"]],
        [["one", '"Stop'], ["two", "three"], ["four", 'now"']],
        [['"A whole quotation"', "one"], ["two", 'She said "no"']],
        [['"Stop', 'now"'], ["one", "two"]],
        [['"Stop" he said', '"Go"'], ["one", '"never closed']],
    ],
)
def test_stray_quotes_in_a_tsv_never_merge_rows(read, rows):
    text = "".join("\t".join(row) + "\n" for row in [["a", "b"], *rows])
    assert read(text, "table.tsv")[1] == rows


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_two_stray_quotes_that_join_rows_of_a_csv_are_told(read, end):
    lines = ["id,a,b", '1,"Hello there,He said hi.', "2,It sat.,It ran.", '3,5 ft 3",It is tall.']
    assert "line 2 to 4: quotes join" in read(end.join(lines))[2]
    assert read(CLEAN)[2] == ""


def test_quotes_typed_inside_a_csv_cell_stay(read):
    text = 'a,b\n"Stop" he said,"one, two"\nthree, "four, five"\n'
    assert read(text)[1] == [['"Stop" he said', "one, two"], ["three", "four, five"]]


def test_a_space_after_every_separator_is_not_text(read):
    assert read('a, b\none, "two, three"\nfour, five\n')[1] == [
        ["one", "two, three"],
        ["four", "five"],
    ]


def test_a_space_before_one_text_is_kept(read):
    assert read("a,b\none, two\nthree,four\n")[1] == [["one", " two"], ["three", "four"]]
    assert read("a,b\none, two\n")[1] == [["one", " two"]]


def test_commas_in_prose_do_not_outvote_semicolons(read):
    columns, rows, _ = read("left;right\nRed, green, blue;One, two\nUp, down, out;Yes, no\n")
    assert (columns, rows[0]) == (["left", "right"], ["Red, green, blue", "One, two"])


def test_a_single_column_keeps_its_commas_and_its_empty_answers(read):
    columns, rows, _ = read('answer\nLight, water\n""\n"Soil, air"\nHeat, light\n')
    assert (columns, rows) == (["answer"], [["Light, water"], [""], ["Soil, air"], ["Heat, light"]])


def test_stray_quotes_do_not_merge_rows_that_omit_their_last_cell(read):
    rows = read('id\ta\tb\tnote\n1\t"Stop\tone\n2\tnow"\ttwo\n')[1]
    assert rows == [["1", '"Stop', "one", ""], ["2", 'now"', "two", ""]]


def test_repeated_column_names_are_numbered(read):
    assert read("text,text\none,two\n")[0] == ["text", "text (2)"]


def test_options_settle_what_a_file_leaves_open(read):
    text = "cats:dogs\nüp:down\n".encode("cp850")
    _, rows, _ = read(text, separator=":", header_row=0, encoding="cp850")
    assert rows == [["cats", "dogs"], ["üp", "down"]]
    with pytest.raises(IstsError, match="no encoding 'klingon'"):
        read(text, encoding="klingon")


def test_a_short_row_is_padded_and_told(read):
    _, rows, notes = read("a,b\none,two\nthree\n")
    assert rows[1] == ["three", ""]
    assert "line 3" in notes


REFUSED = {
    "line 3: this row has 3 cells": "a,b\none,two\nRed, green,blue\n",
    "line 2: a quote opens": 'a,b\none,"two\nand more\n',
    "line 2: a cell is over the limit": "a,b\none," + "x" * 1_000_001 + "\n",
    "line 1: a cell is over the limit": json.dumps({"a": "x" * 1_000_001}),
    "line 2: this is not valid JSON": '{"a": 1}\n{"a": \n',
    "line 2: a row is not a JSON object": '{"a": 1}\n[1, 2]\n',
    "line 1: values are nested": '{"a": ' + "[" * 40 + "]" * 40 + "}",
    "nested more than": '{"a": ' + "[" * 100_000 + "]" * 100_000 + "}",
    "the file is empty": "\n\n",
    "old .xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "compressed": b"\x1f\x8b\x08\x00",
    "web page": "<!DOCTYPE html><table>",
    "not a table or text": bytes(range(256)) * 8,
    "no readable .xlsx": b"PK\x03\x04 cut short",
    "Parquet file can't be read": b"PAR1\x15 cut short",
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_place_and_cause(read, message):
    with pytest.raises(FormatError, match=rf"table\.csv.*{message}"):
        read(REFUSED[message])


@pytest.mark.parametrize(
    "text",
    ["a,b\n1,2\n3,4,5\n6,7\n", '{"a": "1", "b": "2"}\n\n{"a": oops}\n{"a": "6", "b": "7"}\n'],
)
def test_a_bad_line_can_be_kept_in_its_place(read, text):
    _, rows, _ = read(text, keep_bad_rows=True)
    assert rows == [["1", "2"], [None, None], ["6", "7"]]
    assert isinstance(rows[1], BadRow)
    assert "line 3" in rows[1].problem


def test_json_keys_that_come_late_are_columns_too(read):
    columns, rows, _ = read('{"a": "x"}\n{"b": {"deep": [1]}, "a": null}\n', "table.jsonl")
    assert (columns, rows) == (["a", "b"], [["x", None], [None, {"deep": [1]}]])


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records"])
@pytest.mark.parametrize("labelled", [False, True])
def test_json_as_pandas_saves_it_gives_its_rows(read, orient, indent, labelled):
    frame = pd.DataFrame(ROWS, columns=HEADER, index=["x", "y", "z"] if labelled else None)
    columns, rows, _ = read(frame.to_json(orient=orient, indent=indent), "table.json")
    indexed = orient == "table" or (labelled and orient != "records")
    assert (columns, [row[-3:] for row in rows]) == (["index"] * indexed + HEADER, ROWS)


@pytest.mark.parametrize(
    ("whole", "rows"),
    [
        ({"a": ["one", "two"], "b": ["three", "four"]}, [["one", "three"], ["two", "four"]]),
        ({"version": "2", "pairs": [{"a": "one", "b": "two"}]}, [["one", "two"]]),
        ({"a": "one", "b": "two", "tags": [{"k": 1}]}, [["one", "two", [{"k": 1}]]]),
    ],
)
def test_one_json_object_is_a_table_or_a_row(read, whole, rows):
    assert read(json.dumps(whole), "table.json")[1] == rows


def test_parquet_is_read_across_row_groups(read):
    packed = io.BytesIO()
    pq.write_table(pa.table({"n": range(700), "a": ["x"] * 700}), packed, row_group_size=300)
    assert read(packed.getvalue())[1] == [[n, "x"] for n in range(700)]


_CELL = st.text(st.sampled_from("ab \"',;|\n\r\té😀"), max_size=8).map(lambda text: "x" + text)


@given(st.lists(st.tuples(_CELL, _CELL).map(list), min_size=1, max_size=5), st.sampled_from(",;"))
def test_whatever_the_csv_module_writes_comes_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(
        as_csv([["a", "b"], *rows], delimiter=separator, lineterminator="\r\n").encode()
    )
    with open_table(path) as table:
        assert list(table.rows) == rows


@given(st.one_of(st.binary(max_size=60), st.text('ab",;\t\n{}[]: \0', max_size=40).map(str.encode)))
def test_any_bytes_give_square_rows_or_a_format_error(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(content)
    try:
        with open_table(path) as table:
            assert [len(row) for row in table.rows] == [len(table.columns)] * table.row_count
    except FormatError as error:
        assert "any.txt" in str(error)
