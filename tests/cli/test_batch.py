"""`ists batch`: every row comes out, as text, in every format, and no file is harmed."""

import datetime
import decimal
import json

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ists as library
from ists.cli import batch, files
from ists.comparing.model import Model
from tests.workbooks import workbook

ROWS = [
    ["id", "a", "b"],
    ["007", "The café has two cats", "The café has three cats"],
    ["008", "", "Something is here"],
    ["009", "None", "NA"],
]
READERS = {
    "csv": lambda path: pd.read_csv(path, dtype=str, keep_default_na=False),
    "tsv": lambda path: pd.read_csv(path, dtype=str, keep_default_na=False, sep="\t"),
    "xlsx": lambda path: pd.read_excel(path, dtype=str, keep_default_na=False),
    "parquet": lambda path: pd.read_parquet(path).fillna({"ists_error": ""}),
}


def test_a_json_line_is_the_comparison_with_its_row_and_error(ists, save, records):
    outcome = ists("batch", save("in.csv", ROWS), "--out", "out.jsonl")
    good, empty, _ = records("out.jsonl")
    expected = library.compare(*ROWS[1][1:]).to_dict()
    assert good == {**expected, "row": dict(zip(*ROWS[:2], strict=True)), "error": None}
    assert empty.keys() == good.keys()
    assert (empty["error"]["code"], empty["similarity"]) == ("empty", None)
    assert outcome.out == ""
    assert "1 of 3 rows could not be compared" in outcome.err


@pytest.mark.parametrize("extension", READERS)
def test_flat_formats_keep_rows_and_columns_and_carry_the_results(ists, save, extension):
    ists("batch", save("in.csv", ROWS), "--out", f"out.{extension}")
    frame = READERS[extension](f"out.{extension}")
    assert frame.iloc[:, :3].to_numpy().tolist() == ROWS[1:]
    assert all(name.startswith("ists_") for name in frame.columns[3:])
    assert [error.split(":")[0] for error in frame["ists_error"]] == ["", "empty", ""]
    assert frame["ists_difference_kinds"][0] == "number"
    assert "three" in str(frame["ists_differences"][0])
    assert frame["ists_verdict"][0] == "conflict"
    assert 0 <= float(frame["ists_same_probability"][0]) < 0.5
    assert "EQUI" in str(frame["ists_links"][0])


def test_excel_is_told_that_the_csv_is_utf8(ists, save, folder):
    ists("batch", save("in.csv", ROWS), "--out", "out.csv")
    assert (folder / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")


def test_text_never_becomes_a_formula(ists, save, records):
    texts = ["=1+1", "+A1 is here", "-2+3", "@SUM(A1)", "<r>plain & simple</r>", "-5", "-"]
    save("in.csv", [["a", "b", "=note"], *([text, "x y", ""] for text in texts)])
    ists("batch", "in.csv", "--out", "out.csv")
    assert [row["a"] for row in records("out.csv")] == ["'" + t for t in texts[:4]] + texts[4:]
    assert "'=note" in records("out.csv")[0]
    ists("batch", "in.csv", "--out", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [cell.value for cell in sheet["A"]] == ["a", *texts]
    assert not any(cell.data_type == "f" for row in sheet for cell in row)


def test_parquet_columns_keep_their_types(ists):
    source = pa.table(
        {
            "n": pa.array([1, None], pa.int16()),
            "when": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "UTC")),
            "day": [datetime.date(2024, 5, 1), None],
            "price": [decimal.Decimal("1.50"), None],
            "tags": [["x"], []],
            "kind": pa.array(["p", "q"]).dictionary_encode(),
            "blob": [b"\xff", None],
            "nan": [float("inf"), 1.0],
            "a": ["A cat sat", None],
            "b": ["A cat ran", "Alone"],
        }
    )
    pq.write_table(source, "in.parquet")
    ists("batch", "in.parquet", "--out", "out.parquet")
    assert pq.read_table("out.parquet").select(source.column_names).equals(source)
    row = json.loads(ists("batch", "in.parquet", "--out", "-").out.splitlines()[0])["row"]
    assert (row["day"], row["price"], row["tags"]) == ("2024-05-01", "1.50", ["x"])
    ists("batch", "in.parquet", "--out", "out.xlsx")
    assert openpyxl.load_workbook("out.xlsx").active["A2"].value == 1


def test_a_pandas_table_comes_back_as_it_was(ists, records):
    frame = pd.DataFrame(
        {
            "a": ["A cat sat", "It rose"],
            "b": ["A cat ran", "It fell"],
            "count": pd.array([2**60 + 1, None], "Int64"),
            "month": pd.PeriodIndex(["2020-01", None], freq="M"),
            "band": pd.interval_range(0, 2),
            "level": pd.Categorical(["high", "low"], ["low", "middle", "high"], ordered=True),
            "gap": pd.Categorical([None, "late"], ["early", "late"], ordered=True),
        },
        index=pd.Index(["x", "y"], name="key"),
    )
    frame.to_parquet("in.parquet")
    ists("batch", "in.parquet", "--out", "out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet")[frame.columns], frame)
    ists("batch", "in.parquet", "--out", "out.csv")
    assert [row["month"] for row in records("out.csv")] == ["2020-01", ""]


def test_values_that_python_cannot_hold_pass_through(ists, records):
    far = 253_402_387_200_000
    source = pa.table(
        {
            "a": ["A cat sat", "It rose"],
            "b": ["A cat ran", "It fell"],
            "far": pa.array([far, 0], pa.timestamp("ms")),
            "nested": pa.array([[far], None], pa.list_(pa.timestamp("ms"))),
            "fine": pa.array([1, None], pa.time64("ns")),
            "broken": pa.array([b"caf\xe9", b"tea"]).view(pa.string()),
        }
    )
    pq.write_table(source, "in.parquet")
    for extension in ("parquet", "csv", "xlsx"):
        ists("batch", "in.parquet", "--out", f"out.{extension}")
    assert pq.read_table("out.parquet").select(source.column_names).equals(source)
    assert [row["far"][:11] for row in records("out.csv")] == ["10000-01-02", "1970-01-01T"]


def test_long_ids_and_times_keep_their_types(ists, folder):
    (folder / "in.jsonl").write_text(json.dumps({"id": 2**60 + 1, "a": "It rose", "b": "It fell"}))
    ists("batch", "in.jsonl", "--out", "out.parquet")
    assert pq.read_table("out.parquet")["id"].to_pylist() == [2**60 + 1]
    times = [datetime.time(9, 30), datetime.timedelta(hours=30)]
    workbook(P=[["at", "for", "a", "b"], [*times, "It rose", "It fell"]]).save("in.xlsx")
    ists("batch", "in.xlsx", "--out", "out.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook("out.xlsx").active[2][:2]] == times


def test_a_cell_is_cut_by_excels_count_of_characters(ists, save):
    save("in.csv", [["note", "a", "b"], ["😀" * 20_000, "It rose", "It fell"]])
    assert "Excel's limit" in ists("batch", "in.csv", "--out", "out.xlsx").err
    cell = openpyxl.load_workbook("out.xlsx").active["A2"].value
    assert cell.endswith("😀 [cut at Excel's limit]")
    assert len(cell.encode("utf-16-le")) <= 2 * 32_767


@pytest.mark.parametrize("extension", [*READERS, "jsonl", "html"])
def test_odd_characters_break_no_format(ists, folder, extension):
    line = {"a": "Half \ud83d an \x1b[31m emoji\0", "b": "Whole 😀 \x9b one", "n": float("nan")}
    (folder / "in.jsonl").write_text(json.dumps(line) + "\n" + json.dumps({"a": "x", "b": "x"}))
    ists("batch", "in.jsonl", "--out", f"out.{extension}")
    if extension in READERS:
        assert READERS[extension](f"out.{extension}")["b"][0] == line["b"]
    else:
        assert not {"\x1b", "\x9b", "\0"} & set((folder / f"out.{extension}").read_text("utf-8"))


def test_markup_is_ignored_unless_asked_for(ists, save):
    save("in.csv", [["a", "b"], ["<p>It <b>melts</b></p>", "It melts"]])
    line = json.loads(ists("batch", "in.csv", "--out", "-").out)
    assert (line["a"], line["row"]["a"]) == ("It melts", "<p>It <b>melts</b></p>")
    assert json.loads(ists("batch", "in.csv", "--out", "-", "--keep-markup").out)["a"][:3] == "<p>"


def test_a_text_past_the_limit_fails_only_its_row_and_a_cut_cell_is_told(ists, save):
    save("in.csv", [*ROWS, ["010", "word " * 8000, "word"]])
    assert "Excel's limit" in ists("batch", "in.csv", "--out", "out.xlsx").err
    frame = READERS["xlsx"]("out.xlsx")
    assert frame["ists_error"][3].startswith("too_long")
    assert frame["a"][3].endswith("[cut at Excel's limit]")


def test_row_errors_fail_the_run_only_when_strict_or_total(ists, save, records):
    ists("batch", save("in.csv", ROWS), "--out", "strict.csv", "--strict", status=2)
    assert len(records("strict.csv")) == 3
    ists("batch", save("bad.csv", [ROWS[0], ROWS[2]]), "--out", "bad-out.csv", status=2)


def test_an_earlier_runs_columns_are_kept(ists, save, records):
    ists("batch", save("in.csv", ROWS), "--out", "once.csv")
    assert "numbered" in ists("batch", "once.csv", "--out", "twice.csv").err
    row = records("twice.csv")[0]
    assert row["ists_similarity"] == row["ists_similarity (2)"]


@pytest.mark.parametrize(
    ("out", "message"),
    [
        (["pairs.csv", "--overwrite"], "also an input"),
        (["link.csv", "--overwrite"], "also an input"),
        (["key.csv"], "--overwrite"),
        (["absent/out.csv"], "no folder"),
        (["."], "is a folder"),
        (["out.docx"], ".xlsx"),
        (["x" * 300 + ".csv"], "can't be written"),
    ],
)
def test_a_bad_output_is_reported_before_the_model_loads(ists, folder, out, message):
    (folder / "link.csv").hardlink_to(folder / "pairs.csv")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert message in ists("batch", "pairs.csv", "--model", "absent", "--out", *out, status=2).err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("extension", ["csv", "xlsx", "parquet", "html"])
@pytest.mark.parametrize(("fault", "status"), [(KeyboardInterrupt, 130), (OSError(28, "Full"), 2)])
def test_a_run_that_stops_leaves_the_old_output(
    ists, folder, monkeypatch, extension, fault, status
):
    def stopping(self, pairs, errors, compare_many=Model.compare_many):
        yield next(compare_many(self, pairs, errors))
        raise fault

    monkeypatch.setattr(Model, "compare_many", stopping)
    (folder / f"out.{extension}").write_text("old")
    before = set(folder.iterdir())
    ists("batch", "pairs.csv", "--out", f"out.{extension}", "--overwrite", status=status)
    assert set(folder.iterdir()) == before
    assert (folder / f"out.{extension}").read_text() == "old"


def test_a_large_table_is_pointed_to_bulk_runs(ists, monkeypatch):
    assert "ExplainCorpus" not in ists("batch", "pairs.csv", "--out", "-").err
    monkeypatch.setattr(batch, "LARGE_ROWS", 8)
    pointer = "luigi --module pipeline ExplainCorpus --input pairs.csv"
    assert pointer in ists("batch", "pairs.csv", "--out", "-").err


def test_a_long_run_of_the_deep_model_names_the_faster_one_once(ists, monkeypatch):
    def hints(*flags):
        return ists("batch", "pairs.csv", "--out", "-", *flags).err.count("--model neural")

    monkeypatch.setattr(batch, "SLOW_ROWS", 8)
    assert hints("--model", "baseline") == 0
    assert hints() == 1
    monkeypatch.setattr(batch, "SLOW_ROWS", 9)
    assert hints() == 0


def test_too_many_rows_for_a_page_are_refused_at_once(ists, monkeypatch):
    monkeypatch.setitem(files.MAX_ROWS, ".html", 5)
    outcome = ists("batch", "pairs.csv", "--out", "out.html", "--model", "absent", status=2)
    assert "at most 5" in outcome.err


def test_a_file_that_appears_during_the_run_stays_and_the_work_is_kept(
    ists, folder, records, monkeypatch
):
    def overtaken(self, pairs, errors, compare_many=Model.compare_many):
        (folder / "out.csv").write_text("the faster run's")
        return compare_many(self, pairs, errors)

    monkeypatch.setattr(Model, "compare_many", overtaken)
    assert "out-2.csv" in ists("batch", "pairs.csv", "--out", "out.csv", status=2).err
    assert (folder / "out.csv").read_text() == "the faster run's"
    assert len(records("out-2.csv")) == 8
