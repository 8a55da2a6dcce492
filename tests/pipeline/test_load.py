import json
import re
import shutil

import pandas as pd
import pytest

import pipeline
from ists.errors import IstsError
from pipeline.graph import compute_missing
from tasks.prepare.read_corpus import ReadCorpus
from tasks.study.evaluate import Evaluate
from tests.experiment import ROOT

pytestmark = pytest.mark.slow

RUN = {"chunks": "gold", "train_domain": "images", "domain": "images", "sentence_domain": ""}
OURS = {**RUN, "variant": "", "literal": ""}


def manual_example():
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/stages.md").read_text(), re.S)
    assert len(example.strip().splitlines()) <= 10
    exec(example, names := {})
    return names


def test_the_manual_s_example_runs(studied, capsys):
    assert len(manual_example()["mistakes"]) and "paper-features" in capsys.readouterr().out


def test_scores_of_all_runs_come_with_their_parameters(studied):
    scores = pipeline.load("Evaluate", "scores")
    assert len(scores) == len(list(studied.outputs.glob("sample/Evaluate/[!.]*")))
    assert list(scores.columns[:3]) == ["corpus", "system", "chunks"] and scores.columns.is_unique
    assert set(scores.epochs[scores.system == "joint"]) == {8}
    assert scores.epochs[scores.system == "baseline"].isna().all()
    papers = pipeline.load("Evaluate", "scores", variant="paper-features", domain="images")
    assert sorted(papers.sentence_domain) == ["", "images"]
    assert set(papers.settings) == {"epochs=8 literal=paper-features"}
    alone = pd.read_parquet(f"{papers.folder[0]}/scores.parquet")
    assert alone.equals(papers[alone.columns].head(1).astype(alone.dtypes))


def test_a_parameter_gives_way_to_a_column_of_its_name(studied):
    links = pipeline.load("AlignTokens", "token_links")
    assert set(links.run_domain) == {"all"} and links.domain.nunique() == 3


def test_outdated_and_damaged_runs_are_left_out(finished, tmp_path, monkeypatch):
    copy = shutil.copytree(finished.outputs / "sample/ReadCorpus", tmp_path / "sample/ReadCorpus")
    monkeypatch.setenv("ISTS_OUTPUTS", str(tmp_path))
    (outdated,), (damaged,) = copy.glob("images-test-*"), copy.glob("headlines-test-*")
    record = json.loads((outdated / "stage.json").read_text()) | {"key": "0" * 12}
    (outdated / "stage.json").write_text(json.dumps(record))
    outdated.rename(copy / f"images-test-{record['key']}")
    (damaged / "links.parquet").write_bytes(b"")
    with pytest.warns(UserWarning, match=f"{damaged.name} is damaged") as warned:
        assert set(pipeline.load("ReadCorpus", "pairs", split="test").domain) == {
            "answers-students"
        }
    assert [warning.filename for warning in warned] == [__file__]
    (damaged / "stage.json").write_text("{")
    with pytest.warns(UserWarning, match=f"{damaged.name} is damaged"):
        pipeline.load("ReadCorpus", "pairs", split="test")


def test_corpora_are_mixed_only_on_request(tmp_path, monkeypatch):
    monkeypatch.setenv("ISTS_OUTPUTS", str(tmp_path / "outputs"))
    mine = shutil.copytree(ROOT / "resources/sample", tmp_path / "mine")
    for corpus in ("sample", str(mine)):
        compute_missing(ReadCorpus.from_str_params({"corpus": corpus}))
    with pytest.raises(IstsError, match="runs on the corpora mine, sample"):
        pipeline.load("ReadCorpus", "pairs")
    assert set(pipeline.load("ReadCorpus", "pairs", corpus=str(mine)).corpus) == {"mine"}
    assert pipeline.load("ReadCorpus", "pairs", corpus="all").attrs["varying"] == ["corpus"]


def test_semeval_is_the_corpus_unless_another_is_named(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("ISTS_OUTPUTS", str(tmp_path))
    for corpus in ("sample", "semeval"):
        compute_missing(ReadCorpus.from_str_params({"corpus": corpus, "split": "test"}))
    assert set(pipeline.load("ReadCorpus", "pairs").corpus) == {"semeval"}


def test_the_manual_s_example_keeps_a_rerun_apart_from_the_default(warm, monkeypatch):
    monkeypatch.setenv("ISTS_OUTPUTS", str(warm.outputs))
    compute_missing(Evaluate.from_str_params({"corpus": "sample", "epochs": "8", "l2": "0.1"}))
    scores = manual_example()["scores"]
    assert "l2" in scores.attrs["varying"] and "batch_size" not in scores.attrs["varying"]
    assert set(scores.groupby(scores.attrs["varying"], dropna=False).size()) == {1}


@pytest.mark.parametrize(
    ("arguments", "parameters", "message"),
    [
        (("Evaluat", "scores"), {}, "There is no stage 'Evaluat'"),
        (("Evaluate", "score"), {}, "Choose from scores, pair_counts"),
        (("Evaluate", "scores"), {"sistem": "joint"}, "There is no parameter --sistem"),
        (("Evaluate", "scores"), {"seed": 9}, "no current run of Evaluate .*seed=9"),
    ],
)
def test_what_is_not_there_is_refused_with_the_remedy(studied, arguments, parameters, message):
    with pytest.raises(IstsError, match=message):
        pipeline.load(*arguments, **parameters)


def test_candidates_hold_the_links_that_were_predicted_and_those_of_gold(studied):
    candidates = pipeline.load("Predict", "candidates", **OURS)
    gold = pipeline.load("ReadCorpus", "links", domain="images", split="test")
    predicted = pipeline.load("Predict", "links", **OURS)

    def links(table, prefix=""):
        aligned = table[table[f"{prefix}type"] != "NOALI"]
        names = ["pair_id", "a_text", "b_text", f"{prefix}type", f"{prefix}score"]
        return set(aligned[names].itertuples(index=False, name=None))

    assert links(candidates, "predicted_") == links(predicted)
    between_chunks = gold.merge(candidates[["pair_id", "a_text", "b_text"]])
    assert len(between_chunks) > 40 and links(between_chunks) <= links(candidates, "gold_")
    assert set(candidates.gold_type) - set(gold.type) <= {"NOALI"}
    # A gold link over several chunks is several candidates.
    assert ("1", "of towels", "on a windowsill", "SIMI", 2.0) in links(candidates, "gold_")
    assert candidates.score.equals(candidates.filter(regex="^score_").max(axis="columns"))
    assert (candidates.gain[candidates.predicted_type != "NOALI"] > 0).all()

    run = {"system": "multichunk", "domain": "images", "chunks": "gold", "variant": ""}
    proposals = pipeline.load("Predict", "proposals", **run)
    assert links(proposals, "predicted_") == links(pipeline.load("Predict", "links", **run))
    assert (proposals.predicted_type == proposals.gold_type).mean() > 0.5


def test_a_similarity_s_name_says_whose_it_is(studied):
    labelled = pipeline.load("PseudoLabel", "pairs", domain="images", sentence_domain="images")
    labelled = labelled[labelled.literal == ""].reset_index()
    gold = pipeline.load("ReadCorpus", "pairs", domain="images", split="sentences")
    assert gold.gold_similarity.notna().all()
    assert labelled.gold_similarity.equals(gold.gold_similarity)
    assert labelled.similarity.equals(gold.similarity)
    assert 0.3 < labelled.predicted_similarity.corr(labelled.gold_similarity) < 0.99
    predicted = pipeline.load("Predict", "pairs", **OURS)
    assert predicted.predicted_similarity.equals(predicted.similarity)
    assert "gold_similarity" not in predicted
