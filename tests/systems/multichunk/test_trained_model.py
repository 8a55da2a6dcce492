"""The stages' tables, and the model that a real run on the sample trained."""

import json
import shutil

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ists.alignment import RELATIONS, Pair, Sentence, guideline_score
from ists.errors import ModelError
from ists.study.chunking.chunkers import load_chunker
from ists.study.lexicon.spec import LexiconSpec
from ists.systems.multichunk import load
from ists.systems.multichunk.aligner import save_model
from ists.systems.preparation import Preparation

pytestmark = pytest.mark.slow


def rows(finished, pattern):
    (path,) = finished.outputs.glob(f"sample/{pattern}.parquet")
    return pq.read_table(path).to_pylist()


def bare(a, b):
    return Pair("1", Sentence(tuple(a.split())), Sentence(tuple(b.split())))


@pytest.fixture(scope="module")
def folder(finished, tmp_path_factory):
    """A copy, far from the run that made it."""
    (model,) = finished.outputs.glob("sample/TrainMultichunk/train=all-????????????/model")
    return shutil.copytree(model, tmp_path_factory.mktemp("multichunk") / "model")


@pytest.fixture(scope="module")
def aligner(folder):
    return load(folder)


def test_bare_tokens_are_annotated_chunked_and_aligned(aligner):
    (found,) = aligner.align([bare("A small brown dog sleeps on a sofa", "A dog sleeps on a sofa")])
    assert [(found.a.text_at(k.a), k.relation, k.score) for k in found.links] == [
        ("A small brown dog", "SPE1", 4),
        ("sleeps", "EQUI", 5),
        ("on a sofa", "EQUI", 5),
    ]


SENTENCES = st.lists(
    st.sampled_from(
        [
            "a",
            "dog",
            "cat",
            "is",
            "not",
            "running",
            "in",
            "the",
            "US",
            "5",
            "five",
            ",",
            ".",
            "'s",
            "and",
            "still",
            "猫",
        ]
    ),
    max_size=9,
).map(" ".join)


@settings(max_examples=40)
@given(SENTENCES, SENTENCES)
def test_any_tokens_give_a_valid_alignment(aligner, a, b):
    (found,) = aligner.align([bare(a, b)])
    assert 0 <= found.similarity <= 5
    for used in ([i for k in found.links for i in k.a], [j for k in found.links for j in k.b]):
        assert len(used) == len(set(used))
    for link in found.links:
        assert link.aligned and link.relation in RELATIONS
        assert link.score == guideline_score(link.relation, link.score)


def test_the_folder_holds_only_plain_data(folder):
    assert {path.suffix for path in folder.rglob("*.*")} == {".json", ".crfsuite"}


def test_a_changed_or_missing_resource_is_an_error(aligner, folder, tmp_path):
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text("sofa\tcouch\n")
    own = Preparation("spacy", LexiconSpec(ppdb=str(pairs)), load_chunker(folder / "chunker"))
    save_model(tmp_path / "model", aligner.classifier, aligner.thresholds, own)
    assert load(tmp_path / "model").name.startswith("multichunk-")
    pairs.write_text("sofa\tsettee\n")
    with pytest.raises(ModelError, match="trained with ppdb"):
        load(tmp_path / "model")
    pairs.unlink()
    with pytest.raises(ModelError, match=r"pairs\.tsv does not exist"):
        load(tmp_path / "model")


def test_the_model_has_the_best_thresholds_and_the_table_has_the_papers(finished, folder):
    table = rows(finished, "ChooseThresholds/*/thresholds")
    (chosen,), (paper,) = ([row for row in table if row[flag]] for flag in ("chosen", "paper"))
    assert (paper["low"], paper["high"]) == (0.3, 0.7)
    assert chosen["ali_f1"] == max(row["ali_f1"] for row in table if row["low"] < row["high"])
    stored = json.loads((folder / "model.json").read_text())["settings"]["thresholds"]
    assert stored == {name: chosen[name] for name in ("pair", "low", "high")}


def test_the_token_table_has_every_step_with_evidence(finished):
    table = rows(finished, "AlignTokens/*/token_links")
    steps = {row["step"] for row in table if row["evidence"]}
    assert steps == {"identical", "named_entity", "content", "stop_word"}


def test_the_chunk_table_compares_three_chunkers_and_the_rules_help(finished):
    table = rows(finished, "EvaluateChunks/*/chunk_scores")
    f1 = {(r["chunker"], r["postprocessed"]): r["f1"] for r in table if r["domain"] == "images"}
    assert {chunker for chunker, _ in f1} == {"shallow", "rules", "task"}
    assert f1["shallow", True] > f1["shallow", False]
