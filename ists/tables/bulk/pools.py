"""Where shards are computed: on this machine's cores, with no server, or on a Dask cluster.

Each function takes jobs, a tag and its texts, and yields each tag with its results as they finish.
"""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar, cast

from ists.errors import IstsError
from ists.tables.batch.rows import collect_garbage_seldom
from ists.tables.bulk.worker import ModelSpec, ShardTexts, explain_shard

logger = logging.getLogger("ists")

T = TypeVar("T")

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
_LOOK_AGAIN_SECONDS = 10
_KEPT = "Finished shards are kept."


def explain_locally(
    spec: ModelSpec, jobs: Iterator[tuple[T, ShardTexts]], processes: int
) -> Generator[tuple[T, bytes], None, None]:
    """Close the generator to stop the workers.

    The standard library's pools either hang when a worker is killed in mid-answer or can't be
    stopped in mid-task. A pipe for each worker has neither fault.
    """
    if processes <= 1:
        yield from ((tag, explain_shard(spec, texts)) for tag, texts in jobs)
        return
    context = multiprocessing.get_context("spawn")  # a fork hangs after onnxruntime has run
    workers: dict[Connection, Any] = {}
    busy: dict[Connection, T] = {}

    def send_next(pipe: Connection) -> None:
        for tag, texts in islice(jobs, 1):
            with _reporting_death(workers[pipe]):
                pipe.send(texts)
            busy[pipe] = tag

    try:
        for _ in range(processes):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(spec, theirs), daemon=True)
            process.start()
            theirs.close()
            workers[ours] = process
        for pipe in workers:
            send_next(pipe)
        while busy:
            pipe = cast(Connection, wait(list(busy))[0])
            with _reporting_death(workers[pipe]):
                tag, answer = busy.pop(pipe), pipe.recv()
            if isinstance(answer, Exception):
                raise answer
            send_next(pipe)  # first, so that it works while these results are written
            yield tag, answer
    finally:
        for process in workers.values():
            process.kill()
            process.join()


@contextmanager
def _reporting_death(process: Any) -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        process.join(5)
        raise IstsError(
            f"A worker process died (exit code {process.exitcode}), perhaps for lack of memory. "
            f"Run again, with fewer --processes if it recurs. {_KEPT}"
        ) from error


def _serve(spec: ModelSpec, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which stops us
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    threading.Thread(target=_die_with_parent, daemon=True).start()
    collect_garbage_seldom()
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            texts = pipe.recv()
            try:
                pipe.send(explain_shard(spec, texts))
            except Exception as error:
                pipe.send(error)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def explain_on_cluster(
    spec: ModelSpec, jobs: Iterator[tuple[T, ShardTexts]], address: str
) -> Generator[tuple[T, bytes], None, None]:
    """Texts and results travel over Dask's connections, and it reruns what a dead worker held."""
    with _client(address) as client:
        from distributed import wait

        connected = partial(_reporting_loss, client, address)
        flying: dict[Any, T] = {}
        while True:
            with connected():
                workers = len(client.nthreads())
            # Two shards a worker keep it busy, and memory here independent of the corpus.
            for tag, texts in islice(jobs, max(0, 2 * max(1, workers) - len(flying))):
                # As one callable, since Dask would search arguments, string by string, for keys.
                with connected():
                    flying[client.submit(partial(explain_shard, spec, texts), pure=False)] = tag
            if not flying:
                return
            done = set()
            with connected(), suppress(TimeoutError):
                done = wait(list(flying), _LOOK_AGAIN_SECONDS, return_when="FIRST_COMPLETED").done
            if not (done or workers):
                logger.warning("Waiting for a worker. Start one with `dask worker %s`.", address)
            for future in done:
                with connected():
                    if future.status == "error":  # raised on the worker, not by the connection
                        raise _worker_failure(future.exception())
                    content = bytes(future.result())
                yield flying.pop(future), content


@contextmanager
def _client(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    except ImportError as error:
        raise IstsError("--cluster needs Dask. In the clone, run: pip install '.[dask]'") from error
    # The client's threads log tracebacks for a lost connection, which we report in one line.
    with silence_logging_cmgr(logging.CRITICAL):
        try:
            client = Client(address)
        except (OSError, ValueError) as error:
            raise IstsError(
                f"No Dask scheduler answers at {address} ({error}). Start one with "
                "`dask scheduler` and give its address, as in tcp://127.0.0.1:8786, or leave "
                "out --cluster."
            ) from error
        try:
            yield client
        finally:
            with suppress(Exception):  # a failed goodbye must not undo the run or hide its error
                client.close()


@contextmanager
def _reporting_loss(client: Any, address: str) -> Iterator[None]:
    """Wraps every use of the client.

    A lost scheduler shows as a broken socket or a cancelled job and, once the client has noticed,
    as whatever its closed parts happen to raise.
    """
    lost = IstsError(f"The Dask scheduler at {address} was lost. Start it and run again. {_KEPT}")
    if client.status != "running":
        raise lost
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError | CancelledError) or client.status != "running":
            raise lost from error
        raise


def _worker_failure(error: BaseException) -> IstsError:
    from distributed import KilledWorker

    if isinstance(error, IstsError):
        return error
    if isinstance(error, KilledWorker):
        return IstsError(
            "Several workers died on the same shard, perhaps for lack of memory. Give them "
            f"more, or lower --shard-size, and run again. {_KEPT}"
        )
    return IstsError(
        f"A Dask worker failed with {type(error).__name__}: {error}. Its log has the details. "
        f"Check that every machine has ists and can read the model, and run again. {_KEPT}"
    )
