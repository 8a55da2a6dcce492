import re
import shutil

import pandas as pd
import pytest

from ists.errors import IstsError
from ists.study.corpus import sentence_key
from ists.systems.joint.features import GROUPS
from pipeline.graph import compute_missing, task_class
from tasks.cache.stage import Stage
from tasks.prepare.alignment_tables import read_alignments
from tests.experiment import QUICK, ROOT, SMALL, Workspace, stages_run


@pytest.fixture(scope="module")
def extended(finished, tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("extended"))
    shutil.copytree(finished.outputs, workspace.outputs)
    workspace.luigi("ExtendedExperiment", *SMALL, "--curve-pairs", "20")
    return workspace


def table(workspace, name):
    return pd.read_csv(workspace.outputs / f"sample/report/{name}.csv", keep_default_na=False)


def task(name, **flags):
    Stage.clear_instance_cache()
    return task_class(name).from_str_params({"corpus": "sample", "annotator": "spacy"} | flags)


@pytest.mark.slow
def test_the_curve_has_every_arm_for_each_amount_and_three_seeds(extended):
    curve = table(extended, "learning_curve")
    arms = curve.groupby(["sentence_domain", "control"]).size()
    assert arms.to_dict() == {
        ("", ""): 6,
        ("", "extra-steps"): 6,
        ("", "paper-features"): 6,
        ("headlines", ""): 6,
        ("headlines", "paper-features"): 6,
        ("headlines", "pseudo-labels"): 6,
        ("headlines", "sentence-loss"): 6,
    }
    assert set(curve.gold_pairs) == {20, 60} and set(curve.seed) == {0, 1, 2}
    assert curve.type_score_f1.between(0.2, 0.9).all()


@pytest.mark.slow
def test_the_paper_s_own_curve_ends_with_the_runs_of_the_study(extended):
    names = ["sentence_domain", "seed", "type_score_f1"]
    curve = table(extended, "learning_curve").query("control == 'paper-features'")
    runs = table(extended, "variants").query("variant == 'paper-features'")
    whole, little = (curve[curve.gold_pairs == n][names].to_numpy().tolist() for n in (60, 20))
    assert sorted(whole) == sorted(runs[names].to_numpy().tolist()) != sorted(little)
    assert list(pd.read_parquet(extended.outputs / "sample/report/paper_model.parquet").seeds) == [
        3
    ]
    assert (extended.outputs / "sample/report/learning_curve_paper.svg").is_file()


@pytest.mark.slow
def test_evaluate_gives_a_point_of_the_curve_again_and_prints_it_even_when_cached(extended):
    chosen = table(extended, "lambda_trials").query("chosen and gold_pairs == 20")
    gold, scored = chosen.itertuples()
    flags = ["--gold-pairs", 20, "--seed", 1, "--sentence-domain", "headlines"]
    flags += ["--lambda-a", gold.lambda_a, "--lambda-c", gold.lambda_c]
    flags += ["--sentence-lambda-a", scored.lambda_a, "--sentence-lambda-c", scored.lambda_c]
    first, again = (
        extended.luigi("Evaluate", *QUICK, *flags, "--lambda-s", scored.lambda_s) for _ in range(2)
    )
    curve = table(extended, "learning_curve").set_index(
        ["gold_pairs", "seed", "sentence_domain", "control"]
    )
    assert f"T+S {curve.type_score_f1[20, 1, 'headlines', '']:.4f}" in first.stdout
    assert again.stdout == first.stdout and not stages_run(again)
    folder = extended.folder / first.stdout.splitlines()[-1].removeprefix("Tables: ")
    assert "gold_pairs=20" in folder.name and (folder / "scores.parquet").is_file()


@pytest.mark.slow
def test_each_group_is_dropped_from_the_model_of_the_results(extended):
    figures = table(extended, "ablations").set_index("dropped").type_score_f1
    assert list(figures.index) == ["", *GROUPS] and figures.nunique() > 4
    own = table(extended, "results").query(
        "chunks == 'gold' and train_domain == 'headlines' and sentence_domain == ''"
    )
    assert figures[""] == own.type_score_f1.item()


@pytest.mark.slow
def test_the_report_has_every_file_that_the_manual_takes_from_it(extended):
    names = re.findall(r"<!-- extended: (\S+) -->", (ROOT / "docs/results.md").read_text("utf-8"))
    assert names and all((extended.outputs / "sample/report" / name).is_file() for name in names)


@pytest.mark.slow
def test_the_plain_study_has_none_of_these_runs(finished):
    assert not list(finished.outputs.glob("sample/CurvePoint"))
    assert not (finished.outputs / "sample/report/learning_curve.csv").exists()
    assert "ExtendedExperiment" in (finished.outputs / "sample/report/summary.txt").read_text()


@pytest.mark.slow
def test_the_real_curve_has_four_amounts_on_both_domains_and_new_text_for_images():
    points = task("ExtendedExperiment", corpus="semeval", systems="joint").requires().points
    assert {(p.domain, p.sentence_domains) for p in points} == {
        ("headlines", ("headlines",)),
        ("images", ("images", "images-new")),
    }
    assert len({p.gold_pairs for p in points}) == 4 and len(points) == 2 * 4 * 3


@pytest.mark.parametrize("name", ["TrainJointModel", "Predict", "Evaluate"])
def test_ablations_show_in_the_folders_name(name):
    flags = {"gold_pairs": "9", "drop_features": "lexicon", "literal": "unscaled"}
    folder = task(name, **flags).output().path.name
    assert all(f"{flag}={value}" in folder for flag, value in flags.items())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"gold_pairs": "0"}, "--gold-pairs can't be '0'"),
        ({"drop_features": "wordnet"}, "Give some of overlap, coverage"),
        ({"curve_pairs": "ten"}, "--curve-pairs can't be 'ten'"),
        ({"curve_pairs": "60"}, "Give amounts below 60"),
        ({"systems": "baseline"}, "Add joint to --systems"),
    ],
)
def test_bad_values_are_refused_before_any_work(flags, message):
    with pytest.raises(IstsError, match=message):
        task("ExtendedExperiment", **flags).requires()


def test_a_new_d_s_repeats_no_aligned_sentence(tmp_path, monkeypatch):
    monkeypatch.setenv("ISTS_OUTPUTS", str(tmp_path))
    stage = task("ReadNewSentences", domain="headlines")
    compute_missing(stage)

    def sentences(*folders):
        pairs = (pair for folder in folders for pair in read_alignments(folder))
        return {sentence_key(side.text) for pair in pairs for side in (pair.a, pair.b)}

    facts = stage.output().record()["facts"]
    assert facts["kept"] and facts["dropped_for_training_sentence"]
    aligned = sentences(*stage.input()["train"].values(), *stage.input()["test"].values())
    assert aligned.isdisjoint(sentences(stage.output()))
