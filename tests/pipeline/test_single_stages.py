"""A stage that is run alone finds the study's folder, however its run is spelt."""

import re
import shlex

import pytest

from ists.errors import IstsError
from pipeline.graph import make_task, require_known, stages_under, task_class
from tests.experiment import QUICK, ROOT, stages_run


def task(line):
    """The task of `luigi --module pipeline LINE`, with the flags of the finished run."""
    name, *given = shlex.split(line)
    takes_epochs = "epochs" in task_class(name).get_param_names()
    words = [*(QUICK if takes_epochs else QUICK[:2]), *given]
    flags = {k[2:].replace("-", "_"): v for k, v in zip(words[::2], words[1::2], strict=True)}
    require_known(flags, task_class(name))
    return make_task(name, flags)


def test_the_manual_s_single_stages_compute_nothing_after_the_study(studied):
    manual = (ROOT / "docs/stages.md").read_text("utf-8")
    examples = manual.partition("## Running one stage")[2].split("```")[1]
    lines = re.findall(r"^luigi --module pipeline (.+)", examples, re.MULTILINE)
    assert len(lines) >= 4 and [line for line in lines if not task(line).complete()] == []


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
        ("SearchLambdas", "SearchLambdas --sentence-domains headlines"),
        ("ProposeLinks --domain images", "ProposeLinks --train-domain images"),
    ],
)
def test_two_spellings_of_a_run_have_one_folder(one, other):
    assert task(one).output().path == task(other).output().path


def test_runs_that_differ_have_names_that_say_how():
    flags = ["", "--seed 1", "--lambda-a 7", "--variant unrounded", "--chunker rules"]
    flags += ["--sentence-domain images", "--sentence-domain images --sentence-lambda-a 0.5"]
    labels = [task(f"Evaluate --train-domain images {flag}").label for flag in flags]
    assert len(set(labels)) == len(flags)
    assert labels[5] == "joint-chunks=gold-train=images-sentences=images-test=headlines-epochs=8"


def test_domain_may_not_contradict_the_flag_that_it_stands_for():
    with pytest.raises(IstsError, match="--domain and --test-domain disagree"):
        make_task("Evaluate", {"domain": "images", "test_domain": "headlines"})


def test_a_cached_stage_ends_with_its_tables_and_its_folder(studied):
    result = studied.luigi("TrainJointModel", *QUICK, "--domain", "images")
    *contents, last = result.stdout.splitlines()
    assert not stages_run(result)
    assert last == f"Tables: {task('TrainJointModel --domain images').output().path}"
    assert [line.split()[0] for line in contents] == ["losses.parquet", "weights.parquet", "model/"]
    assert " 8 rows  A row for each epoch" in contents[0]
