import shutil

import luigi
import pytest

from ists.errors import IstsError
from ists.paths import resources_folder
from ists.study.corpus import wa_name
from ists.study.runs import Run
from tasks.study.report import Report

JOINT = Run("joint", "gold", "images", "", "images")


def report(**parameters):
    """A new instance: Luigi's own would remember its key."""
    Report.clear_instance_cache()
    return Report(**{"corpus": "sample", "annotator": "spacy"} | parameters)


def test_runs_survive_the_command_line_and_stay_out_of_the_folders_name():
    task = report(runs=(JOINT, Run("baseline", "system", "", "", "images", seed=3)))
    assert Report.from_str_params(task.to_str_params()).runs == task.runs
    assert report(runs='[["joint", "gold", "images", "", "images"]]').runs == (JOINT,)
    assert task.label == "default"
    assert task.key != report(runs=(JOINT,)).key


@pytest.mark.parametrize("runs", ["joint", "3", '["joint"]', '[["joint"]]', "[[1, 2, 3, 4, 5]]"])
def test_malformed_runs_are_refused_with_an_example(runs):
    with pytest.raises(IstsError, match=r"--runs can't be .* as in"):
        report(runs=runs)


def test_side_studies_are_required_only_with_the_systems_that_they_are_about():
    def families(task):
        return {stage.task_family for stage in task.upstream}

    assert families(report()) == {"Evaluate", "ReadCorpus"}
    assert families(report(runs=(JOINT,))) - families(report()) == {
        "EvaluateChunks",
        "SearchAlpha",
        "DecodeGoldScores",
    }


def test_external_files_are_keyed_by_content_and_not_by_place(tmp_path):
    first, second = tmp_path / "a" / "theirs", tmp_path / "b" / "theirs"
    for folder in (first, second):
        folder.mkdir(parents=True)
        shutil.copyfile(resources_folder() / "sample" / wa_name("images", "test"), folder / "x.wa")
    key = report(external=first).key
    assert report(external=second).key == key != report().key
    edited = (second / "x.wa").read_text(encoding="utf-8").replace("EQUI", "SIMI", 1)
    (second / "x.wa").write_text(edited, encoding="utf-8")
    assert report(external=second).key != key


def test_only_the_tasks_own_files_are_compared_with_published_figures():
    assert report(corpus="semeval").official_domains == {"headlines", "images", "answers-students"}
    assert report().official_domains == set()


@pytest.mark.slow
def test_the_stage_runs_alone_and_scores_an_external_file_beside_the_baseline(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("ISTS_OUTPUTS", str(tmp_path / "outputs"))
    (tmp_path / "oracle").mkdir()
    gold = resources_folder() / "sample" / wa_name("headlines", "test")
    shutil.copyfile(gold, tmp_path / "oracle" / "run.wa")
    task = report(runs=(Run("baseline", "gold", "", "", "images"),), external=tmp_path / "oracle")
    assert luigi.build([task], local_scheduler=True)

    external, baseline = task.output().rows("results")
    assert (external["test_domain"], external["type_score_f1"]) == ("headlines", 1)
    (evaluate,) = task.evaluations.values()
    (scores,) = evaluate.output().rows("scores")
    assert (scores.pop("variant"), scores.pop("settings")) == ("", "")
    assert {name: baseline[name] for name in scores} == scores
    assert baseline["signature"].endswith(f"key:{evaluate.key}")
    page = (task.output().path / "report.html").read_text(encoding="utf-8")
    assert "<dd>run</dd>" in page and "<dt>baseline</dt>" in page and "shipped model" not in page
    for path in task.output().path.rglob("*"):
        if path.suffix in (".csv", ".txt", ".html", ".md"):
            text = path.read_text(encoding="utf-8")
            assert str(tmp_path) not in text
            assert "answers-students" not in text
