"""A real scheduler and real worker processes, all on loopback."""

import pytest

from ists.bulk.run import explain_corpus
from ists.errors import IstsError

distributed = pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
LOADS = "__import__('ists.bulk.worker').bulk.worker._load.cache_info()[:2]"


def test_a_cluster_that_loses_a_worker_gives_the_tables_of_a_local_run(bulk, long_run):
    rows, expected = long_run
    bulk.write("x.csv", rows)
    port = bulk.free_port()
    address = f"tcp://127.0.0.1:{port}"
    scheduler = bulk.start("dask", "scheduler", "--port", port, *LOOPBACK, log="scheduler.log")
    bulk.wait_until(lambda: ("127.0.0.1", port) in bulk.listens_on(scheduler), scheduler)
    options = ("--nthreads", 1, "--no-nanny", "--local-directory", bulk.folder, *LOOPBACK)
    victim, survivor = (
        bulk.start("dask", "worker", address, "--name", name, *options, log=f"{name}.log")
        for name in ("victim", "survivor")
    )
    with distributed.Client(address, set_as_default=False) as client:
        bulk.wait_until(lambda: len(client.nthreads()) == 2, victim, survivor)
        servers = (scheduler, victim, survivor)
        assert {host for s in servers for host, _ in bulk.listens_on(s)} == {"127.0.0.1"}

        run = bulk.luigi("--cluster", address)
        busy = lambda: len(bulk.parts()) >= 4 and all(client.processing().values())  # noqa: E731
        bulk.wait_until(busy, run)
        victim.kill()
        assert not bulk.manifest()["finished"]
        assert run.wait() == 0, bulk.log()
        assert bulk.tables() == expected

        ((reuses, loads),) = client.run(eval, LOADS, {}).values()
        assert loads == 1 and reuses > 5

    bulk.write("y.csv", bulk.made_rows(600, seed=1))
    run = bulk.luigi("--cluster", address)
    bulk.wait_until(lambda: len(bulk.parts()) > 61, run)
    scheduler.kill()
    assert run.wait() != 0
    assert "was lost. Start it and run again" in bulk.log()


def test_an_address_where_no_scheduler_answers_is_named(bulk):
    import dask

    bulk.write("x.csv", bulk.made_rows(3))
    address = f"tcp://127.0.0.1:{bulk.free_port()}"
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}),
        pytest.raises(IstsError, match=f"No Dask scheduler answers at {address}"),
    ):
        explain_corpus(bulk.task().request(), cluster=address)
