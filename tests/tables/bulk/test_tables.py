import json

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ists
from ists.errors import IstsError
from ists.systems import baseline
from ists.tables.bulk import sources


@pytest.mark.slow
def test_the_command_writes_data_sets_that_pandas_and_duckdb_join(bulk):
    rows = [("007", "Two old ferries left", "Three ferries left"), *bulk.made_rows(24)]
    bulk.write("x.csv", rows)
    assert bulk.luigi("--id-column", "id").wait() == 0, bulk.log()
    assert str(bulk.destination / "pairs") in bulk.log()

    pairs, links = (pd.read_parquet(bulk.destination / name) for name in ("pairs", "links"))
    assert list(zip(pairs["id"], pairs["a"], pairs["b"], strict=True)) == rows
    assert list(pairs["pair_id"]) == [f"x.csv#{n}" for n in range(1, 26)]
    joined = duckdb.sql(
        f"select a_text from '{bulk.destination}/pairs/*.parquet' "
        f"join '{bulk.destination}/links/*.parquet' using (pair_id) where id = '007' order by link"
    ).fetchall()
    assert joined == [("ferries",), ("left",)]
    assert len(links.merge(pairs, on="pair_id", validate="many_to_one")) == len(links)
    assert pq.read_schema(bulk.parts()[0]).metadata[b"ists_format_version"] == b"2"


@pytest.mark.slow
@pytest.mark.parametrize("model", ["baseline", "neural"])
def test_the_tables_hold_all_that_compare_returns(bulk, model):
    texts = [("5 shops are open 🙂 today", "50 shops are not open"), ("Cats sleep", "Rain fell")]
    bulk.write("x.csv", texts, header=("a", "b"))
    bulk.run(model=model)
    pairs, links = bulk.tables()
    for pair, (a, b) in zip(pairs, texts, strict=True):
        expected = ists.load(model).compare(a, b).to_dict()
        own = [link for link in links if link["pair_id"] == pair["pair_id"]]
        assert [link["link"] for link in own] == list(range(1, len(own) + 1))
        pair["links"] = [{k: v for k, v in x.items() if k not in ("pair_id", "link")} for x in own]
        del expected["schema_version"], expected["glossary"]  # the explanation has its sentences
        assert {name: pair[name] for name in expected} == expected
        assert set(pair["difference_kinds"]) == {d["kind"] for d in expected["differences"]}


def test_every_row_comes_out_once_with_a_result_or_a_reason(bulk):
    same = ("1", "a dog", "a cat")
    rows = [same, same, ("2", "", "a cat"), ("", "word " * 6000, "a cat"), ("3", "None", "NA")]
    bulk.write("x.csv", rows)
    bulk.write("copy/x.csv", rows)
    outcome = bulk.run(id_column="id", shard_size=1)
    pairs, _ = bulk.tables()
    assert len({pair["pair_id"] for pair in pairs}) == len(pairs) == 10
    assert [pair["error_code"] for pair in pairs] == [None, None, "empty", "too_long", None] * 2
    assert [pair["id"] for pair in pairs] == ["1", "1", "2", None, "3"] * 2
    assert all((p["similarity"] is None) == bool(p["error_message"]) for p in pairs)
    assert outcome.errors == {"empty": 2, "too_long": 2}


def test_a_malformed_line_gets_a_reason_in_its_place(bulk):
    rows = bulk.made_rows(6)
    path = bulk.write("x.csv", [*rows[:3], ("r", "a dog", "a cat", "a stray cell"), *rows[3:]])
    (bulk.input / "y.jsonl").write_text('{"a": "a dog", "b": "a cat"}\n{"a": "cut sho\n[1]\n')
    assert bulk.run().errors == {"unreadable": 3}
    path.rename(bulk.input / "renamed.csv")
    bulk.run()
    failed = [pair for pair in bulk.tables()[0] if pair["error_code"]]
    assert [pair["pair_id"] for pair in failed] == ["renamed.csv#4", "y.jsonl#2", "y.jsonl#3"]
    assert "line 5" in failed[0]["error_message"].lower()


@pytest.fixture
def breaking(bulk, monkeypatch):
    """A corpus, and the means to make the model raise `fault` on pairs that have `word`."""
    bulk.write("x.csv", [*bulk.made_rows(3), ("x", "boom now", "boom"), *bulk.made_rows(3)])
    aligner = type(baseline.load(None))

    def breaking(word, fault, align=aligner.align):
        def fragile(self, pairs):
            for pair in pairs:
                if word in " ".join(pair.a.tokens):
                    raise fault
                yield from align(self, [pair])

        monkeypatch.setattr(aligner, "align", fragile)

    return breaking


def test_a_pair_that_breaks_the_model_gets_a_reason_and_the_rest_go_on(bulk, breaking):
    breaking("boom", IndexError("a fault in the model"))
    bulk.run()
    assert [p["error_code"] for p in bulk.tables()[0]] == [None] * 3 + ["internal"] + [None] * 3


@pytest.mark.parametrize(("word", "fault"), [("boom", MemoryError()), ("", IndexError())])
def test_a_fault_of_the_machine_or_the_whole_model_is_not_cached(bulk, breaking, word, fault):
    breaking(word, fault)
    with pytest.raises((MemoryError, IstsError)):
        bulk.run()
    assert not bulk.parts()


def test_a_folder_may_mix_formats_and_hold_other_files(bulk, caplog):
    lines = [{"a": "half \ud83d", "b": 5}, {"a": "<p>a dog</p>", "b": None}]
    (bulk.input / "one.jsonl").write_text("\n".join(map(json.dumps, lines)))
    pq.write_table(pa.table({"a": ["a dog"], "b": ["a cat"]}), bulk.input / "_two.parquet")
    bulk.write("empty.csv", [])
    for name in ("README.txt", "picture.png", ".hidden.csv", "~$lock.xlsx"):
        (bulk.input / name).write_text("Not a table.")
    bulk.run()
    found = [(p["pair_id"], p["a"], p["b"]) for p in bulk.tables()[0]]
    assert found == [
        ("_two.parquet#1", "a dog", "a cat"),
        ("one.jsonl#1", "half \ufffd", "5"),
        ("one.jsonl#2", "a dog", ""),
    ]
    assert "README.txt, picture.png" in caplog.text
    assert bulk.run(pattern="*.parquet").pairs == 1


def test_a_table_without_rows_gives_empty_data_sets_with_their_columns(bulk):
    bulk.write("x.csv", [])
    bulk.run()
    links = pd.read_parquet(bulk.destination / "links")
    assert links.empty and "pair_id" in links


def test_shard_size_does_not_change_the_tables(bulk, monkeypatch):
    bulk.write("x.csv", bulk.made_rows(30))
    assert len(bulk.run(shard_size=7).parts) == 5
    first = bulk.tables()
    monkeypatch.setattr(sources, "MAX_SHARD_CHARACTERS", 500)
    assert 1 < len(bulk.run(shard_size=1000).parts) < 5
    assert bulk.tables() == first


@pytest.mark.slow
def test_an_unreadable_file_stops_the_run_before_any_work(bulk):
    bulk.write("a.csv", bulk.made_rows(3))
    bulk.write("b.csv", [("one two three",) * 3], header=("x", "y", "z"))
    assert bulk.luigi().wait() != 0
    assert "b.csv" in bulk.log() and "--a-column" in bulk.log()
    assert "Traceback" not in bulk.log()
    assert not bulk.parts()


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"input": ""}, "needs --input"),
        ({"input": "no-such-file.csv"}, "neither a file nor a folder"),
        ({"pattern": "*.tsv"}, "holds no table"),
        ({"shard_size": 0}, "--shard-size can't be 0"),
        ({"separator": "ab"}, "one character"),
        ({"header_row": "x"}, "--header-row can't be"),
        ({"model": "nonesuch"}, "neither a system nor a folder"),
        ({"model": "joint"}, "FullExperiment"),
        ({"id_column": "key"}, "no column 'key'"),
    ],
)
def test_a_bad_parameter_is_named(bulk, parameters, message):
    bulk.write("x.csv", bulk.made_rows(3))
    with pytest.raises(IstsError, match=message):
        assert not bulk.task(**parameters).complete()
        bulk.run(**parameters)


def test_markup_is_kept_on_request(bulk):
    bulk.write("x.csv", [("1", "<p>a dog</p>", "a cat")])
    for keep, text in ((False, "a dog"), (True, "<p>a dog</p>")):
        bulk.run(keep_markup=keep)
        assert bulk.tables()[0][0]["a"] == text
