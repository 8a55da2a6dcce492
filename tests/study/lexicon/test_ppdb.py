import gzip
import math
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ists.errors import FormatError, ResourceError
from ists.study.fetch.corpora import CorpusSource
from ists.study.lexicon.ppdb import load_paraphrases, read_scores
from ists.study.lexicon.spec import LexiconSpec

RELEASE_1 = b"[NN] ||| car ||| auto ||| Abstract=0 p(LHS|e)=0.2 p(e|f)=1.0 p(f|e)=3.0 ||| 0-0\n"
RELEASE_2 = b"[NN] ||| car ||| auto ||| PPDB2.0Score=4.0 p(e|f)=1.0 ||| 0-0 ||| Equivalence\n"


@pytest.fixture
def load(tmp_path, own_cache):
    def load(content):
        (tmp_path / "ppdb").write_bytes(content)
        return load_paraphrases(LexiconSpec(ppdb=str(tmp_path / "ppdb")))

    return load


@pytest.mark.parametrize(
    ("content", "score"),
    [
        (RELEASE_1, math.exp(-2)),
        (gzip.compress(RELEASE_2, mtime=0), 0.8),
        (RELEASE_2 + RELEASE_2.replace(b"4.0", b"2.0"), 0.8),
        (b"car\tauto\n", 1),
        (b"car\tauto\n\x16\t\x1d\n", 1),  # as in the public pair list
        (b"\xef\xbb\xbfcar auto\r\n\r\n", 1),
        (b'word,paraphrase,score\n"car","auto",0.5\n', 0.5),
        (b"car\tauto\t2\nbig\tlarge\t4\n", 0.5),
    ],
)
def test_pairs_have_no_order_or_case_and_a_score_up_to_one(load, content, score):
    paraphrases = load(content)
    assert paraphrases.contains("Auto", "car")
    assert paraphrases.score("car", "auto") == pytest.approx(score)
    assert (paraphrases.contains("car", "bus"), paraphrases.score("car", "bus")) == (False, 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"a\tb\nc\n", "line 2"), (RELEASE_2 + b"[NN] ||| car\n", "line 2"), (b"\n", "no pairs")],
)
def test_a_bad_line_is_named(load, content, message):
    with pytest.raises(FormatError, match=message):
        load(content)


@given(st.lists(st.sampled_from(["a", "b", "\t", "\n", ",", '"', " ||| ", "p(e|f)=", "-9e9", "2"])))
def test_any_text_gives_scores_in_range_or_a_format_error(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzzed-ppdb"
    path.write_text("".join(pieces))
    with suppress(FormatError):
        assert all(0 < score <= 1 for score in read_scores(path).values())


def spec_for(corpus, **names):
    return LexiconSpec.for_corpus(
        CorpusSource(str(corpus)), **{"vectors": "default", "ppdb": "default"} | names
    )


def test_the_default_is_the_corpus_own_file_else_the_public_one(tmp_path):
    assert spec_for("sample").ppdb_file()[0].folder.name == "sample"
    assert spec_for(tmp_path) == spec_for("semeval")
    (tmp_path / "ppdb").mkdir()
    for name in ("README.md", "mine.tsv"):
        (tmp_path / "ppdb" / name).write_text("a\tb\n")
    assert spec_for(tmp_path).ppdb_file()[1] == "mine.tsv"
    (tmp_path / "ppdb" / "other.tsv").write_text("a\tb\n")
    with pytest.raises(ResourceError, match="Choose one with --ppdb"):
        spec_for(tmp_path)


def test_a_file_is_identified_by_its_content(tmp_path):
    for name, text in {"x": "a\tb", "y": "a\tb", "z": "a\tc"}.items():
        (tmp_path / name).write_text(text)
    x, y, z = (spec_for("sample", ppdb=str(tmp_path / name)).identities() for name in "xyz")
    assert x == y != z
    with pytest.raises(ResourceError, match=r"absent does not exist.*--vectors"):
        spec_for("sample", vectors=str(tmp_path / "absent"))


def test_an_edit_to_the_reader_converts_the_file_again(tmp_path, monkeypatch):
    monkeypatch.setenv("ISTS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "pairs.tsv").write_text("car\tauto\n")
    spec = LexiconSpec(ppdb=str(tmp_path / "pairs.tsv"))
    load_paraphrases(spec)
    calls = []
    monkeypatch.setattr(
        "ists.study.lexicon.ppdb.read_scores", lambda path: calls.append(path) or {}
    )
    load_paraphrases(spec)
    assert calls == []
    (tmp_path / "edited.py").write_text("EDITED = True")
    monkeypatch.setattr("ists.study.lexicon.ppdb.__file__", str(tmp_path / "edited.py"))
    load_paraphrases(spec)
    assert calls == [tmp_path / "pairs.tsv"]
