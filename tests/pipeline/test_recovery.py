"""Whatever happened before, the next run gives the tables of a clean one."""

import re
import sys

import pytest

from tests.experiment import LUIGI, QUICK, stages_run

pytestmark = pytest.mark.slow

ONE_RUN = ("Evaluate", *QUICK, "--train-domain", "headlines", "--sentence-domain", "headlines")

# Runs die once in each kind of stage, with its tables written and its folder not yet in place.
# They are forks of one process, which saves loading the resources for each.
KILLER = """
import os, pathlib, signal, sys
import luigi.cmdline
from pipeline.defaults import preload
from tasks.cache.stage_folder import StageFolder
from tasks.study.evaluate import Evaluate

seal = StageFolder.seal

def die_or_seal(self, record):
    mark = pathlib.Path("killed-in-" + record["stage"])
    if not mark.exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    seal(self, record)

StageFolder.seal = die_or_seal
task = Evaluate(corpus="sample", sentence_domain="headlines")
task.key, preload(task.lexicon_spec, with_spacy=True)
for _ in range(20):
    if not os.fork():
        luigi.cmdline.luigi_run(["--module", "pipeline", *sys.argv[1:]])
    if (status := os.waitstatus_to_exitcode(os.wait()[1])) != -signal.SIGKILL:
        break
sys.exit(status)
"""
SPAWNER = """
import multiprocessing, sys
import luigi.cmdline

multiprocessing.set_start_method("spawn")
luigi.cmdline.luigi_run(["--module", "pipeline", *sys.argv[1:]])
"""


def assert_clean(workspace, finished, at_least):
    ours, clean = workspace.tables(), finished.tables()
    compared = [path for path in ours if path in clean]
    assert len(compared) >= at_least
    assert [path for path in compared if ours[path] != clean[path]] == []
    assert list(workspace.outputs.rglob("*.partial")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_kill_9_in_every_stage(cold, finished):
    cold.run(sys.executable, "-c", KILLER, *ONE_RUN)
    assert len(list(cold.folder.glob("killed-in-*"))) >= 13
    assert_clean(cold, finished, at_least=50)


def test_damaged_and_missing_files_are_rebuilt(warm, finished):
    def first(pattern):
        return min(warm.outputs.glob(f"sample/{pattern}"))

    truncated = first("ExtractFeatures/*/candidates.parquet")
    truncated.write_bytes(truncated.read_bytes()[:100])
    first("ReadCorpus/*/links.parquet").unlink()
    first("Evaluate/*/stage.json").write_text("{")
    warm.luigi("FullExperiment", *QUICK)
    assert warm.tables() == finished.tables()


def test_two_runs_at_once_one_of_them_with_two_workers(cold, finished):
    runs = [cold.start(*LUIGI, *ONE_RUN, "--workers", n) for n in ("1", "2")]
    errors = [run.communicate(timeout=800)[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], errors
    assert_clean(cold, finished, at_least=50)


def test_two_runs_publish_at_once(warm):
    runs = [warm.start(*LUIGI, "FullExperiment", *QUICK) for _ in range(2)]
    errors = [run.communicate(timeout=800)[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], errors
    assert (warm.outputs / "sample/report/report.html").is_file()


def test_workers_started_by_spawn(warm, finished):
    """Each stage after a missing one costs a process, so these are the last of one run."""
    for folder in (
        "ExtractFeatures/headlines-test",
        "TrainJointModel/headlines-sentences=headlines-epochs=8",
    ):
        for record in warm.outputs.glob(f"sample/{folder}*/stage.json"):
            if not re.search("task|literal", record.parent.name):
                record.unlink()
    result = warm.run(sys.executable, "-c", SPAWNER, *ONE_RUN, "--workers", "2")
    assert set(stages_run(result)) == {"ExtractFeatures", "TrainJointModel", "Predict", "Evaluate"}
    assert warm.tables() == finished.tables()


def test_a_spawned_worker_s_error_comes_last(cold):
    (cold.outputs / "sample").write_text("a file in the way")
    arguments = ("ReadCorpus", "--corpus", "sample", "--workers", "2")
    result = cold.run(sys.executable, "-c", SPAWNER, *arguments, ok=False)
    assert "Traceback" not in result.stderr
    assert "ISTS_OUTPUTS" in result.stderr.strip().splitlines()[-1]
