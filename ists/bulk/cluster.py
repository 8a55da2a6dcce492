"""Shards on a Dask cluster. Texts and results travel over its connections, not a shared disk."""

import logging
from collections.abc import Generator, Iterable
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from ists.bulk.worker import ModelSpec, Texts, explain_shard
from ists.errors import IstsError

logger = logging.getLogger("ists")

T = TypeVar("T")

_LOOK_AGAIN_SECONDS = 10
_KEPT = "Finished shards are kept."


def explain_on_cluster(
    spec: ModelSpec, jobs: Iterable[tuple[T, Texts]], address: str
) -> Generator[tuple[T, bytes], None, None]:
    """Each job's tag with its results, as they finish. Dask reruns what a dead worker held."""
    with _connect(address) as client:
        flying: dict[Any, T] = {}
        for tag, texts in jobs:
            flying[client.submit(_Job(spec, texts), pure=False)] = tag
            # Two shards a worker keep it busy, and memory here independent of the corpus.
            while len(flying) >= 2 * max(1, _workers(client, address)):
                yield from _finished(client, address, flying)
        while flying:
            yield from _finished(client, address, flying)


class _Job:
    """One opaque callable: Dask would search a list of arguments, string by string, for keys."""

    __name__ = "explain_shard"

    def __init__(self, spec: ModelSpec, texts: Texts) -> None:
        self._spec, self._texts = spec, texts

    def __call__(self) -> bytes:
        return explain_shard(self._spec, self._texts)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise IstsError("--cluster needs Dask. Install it: pip install 'ists[dask]'") from error
    try:
        return Client(address)
    except (OSError, ValueError) as error:
        raise IstsError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler` "
            "and give its address, as in tcp://127.0.0.1:8786, or leave out --cluster."
        ) from error


def _workers(client: Any, address: str) -> int:
    if client.status == "running":
        try:
            return len(client.nthreads())
        except OSError:
            pass
    raise _lost(address)


def _finished(client: Any, address: str, flying: dict[Any, T]) -> Iterable[tuple[T, bytes]]:
    """Wait a while, and take what has finished out of `flying`."""
    from distributed import KilledWorker, wait

    try:
        done = wait(list(flying), _LOOK_AGAIN_SECONDS, return_when="FIRST_COMPLETED").done
    except TimeoutError:
        done = ()
        if not _workers(client, address):
            logger.warning("Waiting for a worker. Start one with `dask worker %s`.", address)
    except CancelledError as error:
        raise _lost(address) from error
    for future in done:
        try:
            content = future.result()
        except CancelledError as error:
            raise _lost(address) from error
        except KilledWorker as error:
            raise IstsError(
                "Several workers died on the same shard, perhaps for lack of memory. Give them "
                f"more, or lower --shard-size, and run again. {_KEPT}"
            ) from error
        yield flying.pop(future), content


def _lost(address: str) -> IstsError:
    return IstsError(f"The Dask scheduler at {address} was lost. Start it and run again. {_KEPT}")
