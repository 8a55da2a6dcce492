"""What a worker does, here or on another machine: texts in, a Parquet file's bytes out."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pyarrow as pa

from ists.comparing.glossary import Glossary
from ists.comparing.model import Model
from ists.errors import ModelError, PairError
from ists.systems.loading import load_aligner
from ists.tables.batch.rows import ComparedRow, compare_rows
from ists.tables.batch.schema import difference_kinds
from ists.tables.bulk.schema import RESULTS, encode
from ists.tables.columns import RowTexts

ShardTexts = Sequence[tuple[str, str, str | None]]  # a, b and their context

# A Dask worker may run several shards in threads, and WordNet's reader is not safe across them.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class ModelSpec:
    """How a worker finds the model, and makes sure that its copy gives the same results."""

    location: str  # a system's name, or an absolute folder
    identity: str
    identify: Callable[[str], str]
    glossary: Glossary | None = None  # travels with each shard, so workers need no file

    @property
    def key(self) -> str:
        """All that a pair's result depends on, besides its texts."""
        return self.identity + (self.glossary.suffix if self.glossary else "")


def explain_shard(spec: ModelSpec, texts: ShardTexts) -> bytes:
    """A row of `RESULTS` for each pair, in order."""
    with _ONE_AT_A_TIME:
        model = _load(spec)
        rows = list(compare_rows(model, (RowTexts([], (a,), b, under) for a, b, under in texts)))
        # Results are cached, so a row must not take the blame for the machine or a broken model.
        errors = (row.result for row in rows if isinstance(row.result, PairError))
        faults = [error.__cause__ for error in errors if error.code == "internal"]
        for fault in faults:
            if isinstance(fault, MemoryError | OSError):
                raise fault
        if faults:
            model.with_glossary(Glossary()).compare("A dog runs.", "A cat runs.")
    return encode(pa.Table.from_pylist(list(map(_row, rows)), schema=RESULTS))


@lru_cache(maxsize=1)
def _load(spec: ModelSpec) -> Model:
    identity = spec.identify(spec.location)
    if identity != spec.identity:
        raise ModelError(
            f"The run needs the model and code {spec.identity}, but a worker has {identity}. "
            "Give every machine the same release of ists and the same model, with the same "
            "versions of its libraries, and run again."
        )
    return Model(load_aligner(spec.location), spec.glossary)


def _row(row: ComparedRow) -> dict[str, Any]:
    result = row.to_dict()
    if error := result["error"]:
        return {"error_code": error["code"], "error_message": error["message"], "model": row.model}
    return result | {"difference_kinds": sorted(difference_kinds(result))}
