import json
import shutil
import sys

import pandas as pd
import pytest

import ists
from ists.study.corpus import wa_name
from ists.study.fetch.corpora import CorpusSource
from ists.study.formats.sentence_files import read_pairs
from ists.study.formats.wa import read_wa
from ists.systems.joint.features import FEATURES, PAPER_FEATURES
from ists.systems.loading import load_aligner
from pipeline.grid import SYSTEMS
from tests.experiment import QUICK, ROOT, SMALL, stages_run

pytestmark = pytest.mark.slow

SAMPLE = CorpusSource("sample").folder
IDENTITY = ["system", "chunks", "train_domain", "sentence_domain", "test_domain"]
AFTER_TRAINING = {"TrainJointModel", "Predict", "Evaluate", "Report"}


@pytest.fixture(scope="module")
def results(finished):
    return pd.read_csv(finished.outputs / "sample/report/results.csv", keep_default_na=False)


def copy_of_source(folder):
    for package in ("ists", "tasks", "pipeline", "resources"):
        shutil.copytree(ROOT / package, folder / package)


def test_each_row_of_the_results_is_what_its_predictions_score(finished, results):
    assert list(results.columns[:5]) == IDENTITY
    assert not results.duplicated(IDENTITY).any()
    assert set(results.system) == set(SYSTEMS) >= {"baseline", "joint", "multichunk", "neural"}
    for row in results.itertuples():
        system = finished.outputs / "sample/report" / row.predictions
        figures = ists.evaluate(SAMPLE / wa_name(row.test_domain, "test"), system)
        assert figures.type_score_f1 == pytest.approx(row.type_score_f1, abs=1e-4)


def test_all_eight_rows_of_table_3_are_run(results):
    joint = results[(results.system == "joint") & (results.chunks == "gold")]
    assert len(joint[joint.test_domain != "answers-students"]) == 8 + 2  # and Table 2's D_A + D_S


def test_the_paper_s_own_model_is_tested_and_lacks_the_added_features(finished):
    tests = pd.read_parquet(finished.outputs / "sample/report/paper_model.parquet")
    assert tests.set_index("test_domain").seeds.to_dict() == {"headlines": 1, "images": 1}
    trained = list(finished.outputs.glob("sample/TrainJointModel/*paper-features*/weights.parquet"))
    features = {name for path in trained for name in pd.read_parquet(path).feature}
    assert len(trained) == 2 and features & set(FEATURES) == set(PAPER_FEATURES)


def test_the_pairs_dropped_from_d_s_are_counted(finished):
    (record,) = finished.outputs.glob("sample/ReadCorpus/headlines-sentences-*/stage.json")
    facts = json.loads(record.read_text())["facts"]
    assert (facts["kept"], facts["dropped_for_test_sentence"]) == (58, 2)


def test_a_second_run_recomputes_nothing_and_publishes_again(warm):
    shutil.rmtree(warm.outputs / "sample/report")
    result = warm.luigi("FullExperiment", *QUICK)
    assert stages_run(result) == ["FullExperiment"]
    assert "not a benchmark" in result.stdout.lower()
    assert result.stdout.splitlines()[-1] == f"Report: {warm.outputs / 'sample/report/report.html'}"
    assert (warm.outputs / "sample/report/results.parquet").is_file()


def test_the_published_model_aligns_bare_tokens_as_the_pipeline_did(finished, results):
    stem = str(SAMPLE / wa_name("headlines", "test")).removesuffix(".wa")
    files = [SAMPLE / f"{stem}.sent{side}.txt" for side in (1, 2)]
    aligner = load_aligner(finished.outputs / "sample/models/joint")
    found = [x.with_unaligned().links for x in aligner.align(read_pairs(*files, chunked=False))]
    row = results.set_index(IDENTITY).loc["joint", "system", "headlines", "headlines", "headlines"]
    assert found == [x.links for x in read_wa(finished.outputs / "sample/report" / row.predictions)]


def test_every_stage_runs_alone_by_name(warm):
    listed = warm.pipeline("stages", *QUICK).stdout.splitlines()[1:]
    names = sorted({line.split()[0] for line in listed} | {"CrossValidate"})
    script = (
        "import luigi, pipeline, sys; from pipeline.graph import task_class;"
        "flags = {'corpus': 'sample', 'epochs': '8'};"
        "tasks = [task_class(name).from_str_params(flags) for name in sys.argv[1:]];"
        "luigi.build(tasks); sys.exit(not all(task.complete() for task in tasks))"
    )
    assert len(names) > 15
    warm.run(sys.executable, "-c", script, *names)


def test_the_ilp_trains_and_predicts_too(warm):
    warm.luigi("Evaluate", "--corpus", "sample", "--epochs", "2", "--solver", "ilp")
    (losses,) = warm.outputs.glob("sample/TrainAlignmentModel/*ilp*/losses.parquet")
    assert pd.read_parquet(losses).total.is_monotonic_decreasing


def test_a_lambda_reruns_training_and_what_follows_and_no_more(finished):
    assert finished.to_do(*QUICK) == []
    changed = finished.to_do(*QUICK, "--lambda-a", "50")
    assert {stage for stage, _ in changed} == AFTER_TRAINING | {
        "TrainAlignmentModel",
        "PseudoLabel",
    }
    assert all(name.startswith("joint") for stage, name in changed if stage == "Predict")
    assert {stage for stage, _ in finished.to_do(*QUICK, "--lambda-s", "5")} == AFTER_TRAINING


def test_seeds_repeat_only_the_trained_runs(finished):
    added = [name for stage, name in finished.to_do(*QUICK, "--seeds", "2") if stage == "Predict"]
    assert {name.split("-")[0] for name in added} == {"joint", "multichunk"}
    assert all("seed=1" in name for name in added)


def test_an_edited_input_reruns_what_depends_on_it_wherever_the_corpus_lies(warm):
    corpus = shutil.copytree(SAMPLE, warm.folder / "mine")
    shutil.copytree(warm.outputs / "sample", warm.outputs / "mine")
    own = ("--corpus", corpus, "--epochs", "8", "--ppdb", "sample")
    assert {stage for stage, _ in warm.to_do(*own)} <= {"Report"}
    with (corpus / "sts/2013/images.test.tsv").open("a") as scored:
        scored.write("2.0\tA kite over a field.\tA kite on the ground.\n")
    changed = warm.to_do(*own)
    features = [name for stage, name in changed if stage == "ExtractFeatures"]
    assert len(features) == 1 and "images-sentences" in features[0]
    assert {"TrainAlignmentModel", "TrainMultichunk"}.isdisjoint(stage for stage, _ in changed)


def test_the_documented_way_to_add_a_system_works(warm):
    copy_of_source(warm.folder)
    guide = (ROOT / "docs/extending.md").read_text("utf-8")
    package, line = (block.split("```")[0] for block in guide.split("```python\n")[1:3])
    (warm.folder / "ists/systems/heads").mkdir()
    (warm.folder / "ists/systems/heads/__init__.py").write_text(package, "utf-8")
    grid = warm.folder / "pipeline/grid.py"
    known = '    "neural": pooled,\n'
    grid.write_text(grid.read_text("utf-8").replace(known, known + line), "utf-8")
    warm.luigi("FullExperiment", *QUICK[:2], "--systems", "baseline,heads")
    results = pd.read_parquet(warm.outputs / "sample/report/results.parquet")
    assert (results[results.system == "heads"].ali_f1 > 0.4).sum() == 6


def test_show_prints_schema_descriptions_and_rows(finished):
    shown = finished.pipeline("show", "PseudoLabel", *QUICK, "--domain", "images").stdout
    assert "PseudoLabel/images-sentences=images-epochs=8-" in shown.replace("\\", "/")
    assert "paper-features" not in shown.splitlines()[0]
    assert "gold_similarity: double  The similarity that people gave" in shown
    assert "links.parquet" in shown and "score: double" in shown and "A white swan" in shown


def test_rerun_computes_a_stage_and_all_after_it(warm):
    before = warm.tables()
    result = warm.pipeline("rerun", "TrainJointModel", *SMALL, "--domain", "images")
    assert set(stages_run(result)) == AFTER_TRAINING
    assert before.items() <= warm.tables().items()


def test_prune_needs_yes_and_spares_models(warm):
    warm.luigi("Evaluate", *QUICK, "--lambda-a", "7")
    listed = warm.pipeline("prune", *QUICK).stdout.splitlines()
    folders = [warm.folder / line for line in listed[:-1]]
    assert sorted(folder.parent.name for folder in folders) == ["Evaluate", "Predict"]
    assert "--yes" in listed[-1] and all(folder.exists() for folder in folders)
    warm.pipeline("prune", *QUICK, "--yes")
    assert not any(folder.exists() for folder in folders)
    assert list(warm.outputs.glob("sample/TrainAlignmentModel/*lambda_a=7*/model/model.json"))
    assert warm.to_do(*QUICK) == []
