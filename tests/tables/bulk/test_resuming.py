import os
import signal
import sys

import psutil
import pytest

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits"),
]


def running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def resumes(bulk, expected):
    """The next run keeps the finished shards, and ends with the tables of an undisturbed run."""
    assert not bulk.manifest()["finished"]
    finished = {path: path.stat().st_mtime_ns for path in bulk.parts()}
    outcome = bulk.run()
    assert 0 < outcome.computed <= len(outcome.parts) - len(finished)
    assert finished == {path: path.stat().st_mtime_ns for path in finished}
    assert bulk.tables() == expected
    assert not list(bulk.outputs.rglob("*.partial"))
    return True


@pytest.mark.parametrize("how", ["ctrl-c", "kill -9", "kill -9 a worker"])
def test_an_interrupted_run_leaves_no_process_and_goes_on_from_its_shards(bulk, long_run, how):
    rows, expected = long_run
    bulk.write("x.csv", rows)
    # A shell starts background jobs, and so perhaps these tests, with Ctrl-C ignored.
    run = bulk.luigi(
        "--processes", 2, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    bulk.wait_until(lambda: len(bulk.parts()) >= 3, run)
    children = psutil.Process(run.pid).children(recursive=True)
    workers = [child for child in children if "spawn_main" in " ".join(child.cmdline())]
    assert len(workers) == 2
    if how == "ctrl-c":
        os.killpg(run.pid, signal.SIGINT)
    elif how == "kill -9":
        run.kill()
    else:
        workers[0].kill()
    assert run.wait() != 0
    assert "Traceback" not in bulk.log()
    assert ("A worker process died" in bulk.log()) == (how == "kill -9 a worker")
    bulk.wait_until(lambda: not any(map(running, children)))
    assert resumes(bulk, expected)


def test_a_run_that_fills_the_disk_says_so_and_goes_on_from_its_shards(bulk):
    import resource

    # The third shard is the first that is too large for the room that the system allows.
    wide = [(str(i), os.urandom(4000).hex(), "a dog") for i in range(10)]
    bulk.write("x.csv", [*bulk.made_rows(20), *wide, *bulk.made_rows(20, seed=1)])
    run = bulk.luigi(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)))
    assert run.wait() != 0
    assert "Free some space and run again" in bulk.log()
    assert "Traceback" not in bulk.log()
    assert len(bulk.tables()[0]) == 20

    outcome = bulk.run()
    assert outcome.computed <= 3
    assert [pair["row_number"] for pair in bulk.tables()[0]] == list(range(1, 51))


def test_two_runs_at_once_give_the_tables_of_one(bulk, long_run):
    rows, expected = long_run
    bulk.write("x.csv", rows)
    other = bulk.luigi("--workers", 2, "--processes", 2)
    bulk.wait_until(bulk.parts, other)
    assert bulk.run().computed == 0
    assert other.wait() == 0, bulk.log()
    assert bulk.tables() == expected
