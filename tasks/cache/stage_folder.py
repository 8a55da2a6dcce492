"""A stage's folder on disk: Parquet tables, and the `stage.json` that vouches for them."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import is_dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import luigi
import pyarrow as pa
import pyarrow.parquet as pq

from ists.digest import file_digest

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
RECORD_FILE = "stage.json"

T = TypeVar("T")
Facts = dict[str, Any]  # what a stage says of its result, in `stage.json`


class StageFolder(luigi.Target):
    """Exists only when every file that its record lists is there, unchanged."""

    def __init__(self, path: Path, tables: Mapping[str, pa.Schema] | None = None) -> None:
        """`tables` are the schemas of those that may be written."""
        self.path, self.tables = path, tables or {}

    def exists(self) -> bool:
        try:
            files = self.record()["files"]
            return all(file_digest(self.path / name) == digest for name, digest in files.items())
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return False

    def record(self) -> dict[str, Any]:
        """The content of `stage.json`."""
        path = self.path / RECORD_FILE
        status = path.stat()
        return _read_record(path, status.st_size, status.st_ctime_ns)

    @property
    def facts(self) -> Facts:
        return dict(self.record()["facts"])

    def has(self, table: str) -> bool:
        return table in self.record()["rows"]

    def seal(self, record: Mapping[str, Any]) -> None:
        """Write `stage.json`: `record`, with row counts and each file's checksum."""
        paths = sorted(path for path in self.path.rglob("*") if path.is_file())
        content = {
            "format_version": FORMAT_VERSION,
            **record,
            "rows": {
                p.stem: pq.read_metadata(p).num_rows for p in sorted(self.path.glob("*.parquet"))
            },
            "files": {p.relative_to(self.path).as_posix(): file_digest(p) for p in paths},
        }
        (self.path / RECORD_FILE).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")

    def write(self, name: str, rows: Iterable[Any] | pa.Table) -> None:
        """Write `<name>.parquet`. A row is a dict, a dataclass, or a tuple in column order."""
        schema = self.tables[name]
        if not isinstance(rows, pa.Table):
            rows = pa.Table.from_pylist([_named(row, schema.names) for row in rows], schema)
        metadata = {**schema.metadata, b"ists_format_version": str(FORMAT_VERSION)}
        table = pa.Table.from_arrays(
            rows.select(schema.names).columns, schema=schema.with_metadata(metadata)
        )
        pq.write_table(table, self.path / f"{name}.parquet", compression="zstd")

    def table(self, name: str) -> pa.Table:
        # No threads: Luigi forks its workers, and a thread pool does not survive that.
        with pq.ParquetFile(self.path / f"{name}.parquet") as file:
            return file.read(use_threads=False)

    def rows(self, name: str) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = self.table(name).to_pylist()
        return rows

    def records(self, name: str, record: Callable[..., T]) -> list[T]:
        """A `record` of each row, with tuples for its lists."""
        return [
            record(**{k: tuple(x) if isinstance(x, list) else x for k, x in row.items()})
            for row in self.rows(name)
        ]

    def frame(self, name: str) -> "pd.DataFrame":
        frame: pd.DataFrame = self.table(name).to_pandas(use_threads=False)
        return frame


@lru_cache(maxsize=4096)
def _read_record(path: Path, size: int, changed: int) -> dict[str, Any]:
    record: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    return record


def _named(row: Any, names: list[str]) -> dict[str, Any]:
    if is_dataclass(row):
        return {name: getattr(row, name) for name in names}
    return row if isinstance(row, dict) else dict(zip(names, row, strict=True))
