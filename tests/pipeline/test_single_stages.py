"""A stage that is run alone finds the study's folder, however its run is spelt."""

import re
import shlex

import pytest

from ists.errors import IstsError
from ists.systems.model_file import read_model_file
from pipeline.graph import compute_missing, require_known, stages_under, task_class
from tasks.study.evaluate import Evaluate
from tests.experiment import QUICK, ROOT, Workspace, stages_run


def task(line):
    """The task of `luigi --module pipeline LINE`, with the flags of the finished run."""
    name, *given = shlex.split(line)
    takes_epochs = "epochs" in task_class(name).get_param_names()
    words = [*(QUICK if takes_epochs else QUICK[:2]), *given]
    flags = {k[2:].replace("-", "_"): v for k, v in zip(words[::2], words[1::2], strict=True)}
    require_known(flags, task_class(name))
    return task_class(name).from_str_params(flags)


@pytest.mark.slow
def test_the_manual_s_single_stages_compute_nothing_after_the_study(studied):
    manual = (ROOT / "docs/stages.md").read_text("utf-8")
    examples = manual.partition("## Running one stage")[2].split("```")[1]
    lines = re.findall(r"^luigi --module pipeline (.+)", examples, re.MULTILINE)
    assert len(lines) >= 4 and [line for line in lines if not task(line).complete()] == []


@pytest.mark.slow
def test_every_stage_of_the_study_is_cached_by_default_and_takes_domain(studied):
    names = {stage.task_family for stage in stages_under(task("FullExperiment"))} - {"Report"}
    # On a training split, the study has nothing to post-process but the shallow parser's chunks.
    lines = {name: name for name in names}
    lines["PostprocessChunks"] += " --chunker shallow"
    assert [line for line in lines.values() if not task(line).complete()] == []
    # These learn from, or report on, all domains unless they are told otherwise.
    pooled = {"AlignTokens", "ProposeLinks", "ChooseThresholds", "TrainMultichunk"}
    pooled |= {"EvaluateChunks", "DecodeGoldScores"}
    for name in names - {"SearchAlpha", "TrainChunker"}:
        # It needs the training pairs' sentence scores for the first domain only.
        split = "--split test" if name == "SentenceScores" else ""
        stage = task(f"{lines[name]} --domain images {split}")
        assert "images" in stage.label and stage.complete() == (name not in pooled), name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Evaluate --domain images", "Evaluate --test-domain images --train-domain images"),
        ("Evaluate --system multichunk", "Evaluate --system multichunk --train-domain all"),
        ("Predict --system neural", "Predict --system neural --train-domain all --seed 3"),
        ("Predict --system baseline", "Predict --system baseline --variant unrounded --l2 1"),
        ("Evaluate --variant paper-features", "Evaluate --literal paper-features"),
        (
            "Evaluate --system multichunk --chunks system --variant rules-chunker",
            "Evaluate --system multichunk --chunks system --chunker rules",
        ),
        ("Evaluate --drop-features tags,length", "Evaluate --drop-features length,tags"),
        (
            "Evaluate --sentence-domain images",
            "Evaluate --sentence-domain images --sentence-lambda-a 5 --lambda-s 50 --lambda-a 100",
        ),
        ("TrainJointModel", "TrainJointModel --sentence-domain headlines --sentence-lambda-c 1"),
        (
            "ExtractFeatures --split sentences",
            "ExtractFeatures --split sentences --chunker shallow",
        ),
        (
            "Evaluate --system multichunk --variant paper-thresholds",
            "Evaluate --system multichunk --thresholds 0.3,0.3,0.7",
        ),
        ("SearchLambdas", "SearchLambdas --sentence-domains headlines"),
        ("ProposeLinks --domain images", "ProposeLinks --train-domain images"),
    ],
)
def test_two_spellings_of_a_run_have_one_folder(one, other):
    assert task(one).output().path == task(other).output().path


@pytest.mark.parametrize(
    ("flags", "ignored"),
    [
        ({"system": "multichunk", "l2": "0.1"}, ["l2"]),
        ({"system": "multichunk", "l2": "0.001", "seed": "1"}, []),
        ({"system": "multichunk", "thresholds": "0.2,0.5,1", "seed": "1"}, ["seed"]),
        ({"system": "baseline", "gold_pairs": "9", "vectors": "x.txt"}, ["gold_pairs", "vectors"]),
        ({"system": "neural", "variant": "paper-features"}, ["variant"]),
        ({"system": "neural", "train_domain": "images"}, ["train_domain"]),
        ({"thresholds": "paper"}, ["thresholds"]),
        ({"chunker": "rules"}, ["chunker"]),
        ({"chunker": "rules", "chunks": "system"}, []),
        ({"alpha_oppo": "-1", "lambda_s": "5"}, ["alpha_oppo", "lambda_s"]),
        ({"alpha_oppo": "-1", "lambda_s": "50", "sentence_domain": "images"}, []),
        ({"domain": "images", "train_domain": "images"}, []),
    ],
)
def test_a_parameter_that_changes_nothing_is_named(flags, ignored):
    assert Evaluate.from_str_params({"corpus": "sample"} | flags).ignored(flags) == ignored


@pytest.mark.parametrize("command", ["Evaluate --system", "FullExperiment --systems"])
@pytest.mark.slow
def test_a_command_refuses_such_a_parameter(tmp_path, command):
    flags = (*command.split(), "multichunk", "--corpus", "sample", "--l2", "0.1")
    result = Workspace(tmp_path).luigi(*flags, ok=False)
    assert "error: --l2 would have no effect on multichunk" in result.stderr
    assert not result.stdout and "Traceback" not in result.stderr


@pytest.mark.slow
def test_given_alphas_and_thresholds_reach_the_model(warm, monkeypatch):
    monkeypatch.setenv("ISTS_OUTPUTS", str(warm.outputs))
    joint = task("TrainJointModel --alpha-oppo -0.25 --alpha-other 0.65")
    multichunk = task("Predict --system multichunk --thresholds 0.2,0.5,1").procedure.model()
    compute_missing(joint, multichunk)
    assert read_model_file(joint.output().path / "model").settings["alphas"] == {
        "oppo": -0.25,
        "other": 0.65,
    }
    settings = read_model_file(multichunk.output().path / "model").settings
    assert settings["thresholds"] == {"pair": 0.2, "low": 0.5, "high": 1}


@pytest.mark.parametrize("value", ["0.3", "0.3,0.8,0.7", "a,b,c", "nan,0,1"])
def test_bad_thresholds_are_refused(value):
    with pytest.raises(IstsError, match="--thresholds can't be"):
        Evaluate.from_str_params({"system": "multichunk", "thresholds": value})


def test_runs_that_differ_have_names_that_say_how():
    flags = ["", "--seed 1", "--lambda-a 7", "--variant unrounded", "--chunker rules"]
    flags += ["--sentence-domain images", "--sentence-domain images --sentence-lambda-a 0.5"]
    labels = [task(f"Evaluate --train-domain images {flag}").label for flag in flags]
    assert len(set(labels)) == len(flags)
    assert labels[5] == "joint-chunks=gold-train=images-sentences=images-test=headlines-epochs=8"


def test_domain_may_not_contradict_the_flag_that_it_stands_for():
    with pytest.raises(IstsError, match="--domain and --test-domain disagree"):
        Evaluate.from_str_params({"domain": "images", "test_domain": "headlines"})


@pytest.mark.slow
def test_a_cached_stage_ends_with_its_tables_and_its_folder(studied):
    result = studied.luigi("TrainJointModel", *QUICK, "--domain", "images")
    *contents, last = result.stdout.splitlines()
    assert not stages_run(result)
    assert last == f"Tables: {task('TrainJointModel --domain images').output().path}"
    assert [line.split()[0] for line in contents] == ["losses.parquet", "weights.parquet", "model/"]
    assert " 8 rows  A row for each epoch" in contents[0]
