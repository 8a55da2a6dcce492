"""A stage's folder on disk: Parquet tables, and the `stage.json` that vouches for them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import luigi

from ists.digest import file_digest

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

FORMAT_VERSION = 1
RECORD_FILE = "stage.json"


class StageFolder(luigi.Target):
    """Exists only when every file that its record lists is there, unchanged."""

    def __init__(self, path: Path) -> None:
        self.path = path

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

    def seal(self, record: Mapping[str, Any]) -> None:
        """Write `stage.json`: `record`, with row counts and each file's checksum."""
        import pyarrow.parquet as pq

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

    def write(
        self,
        name: str,
        schema: "pa.Schema",
        rows: "Iterable[Mapping[str, Any] | Sequence[Any]] | pd.DataFrame | pa.Table",
    ) -> None:
        """Write `<name>.parquet`. A row is a mapping, or a sequence in the schema's order."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        content: Any = rows
        if isinstance(content, pa.Table):
            table = content.select(schema.names).cast(schema)
        elif hasattr(content, "iloc"):
            table = pa.Table.from_pandas(content, schema=schema, preserve_index=False)
        else:
            names = schema.names
            named = [
                r if isinstance(r, dict) else dict(zip(names, r, strict=True)) for r in content
            ]
            table = pa.Table.from_pylist(named, schema=schema)
        metadata = {**(schema.metadata or {}), b"ists_format_version": str(FORMAT_VERSION)}
        table = pa.Table.from_arrays(table.columns, schema=schema.with_metadata(metadata))
        pq.write_table(table, self.path / f"{name}.parquet", compression="zstd")

    def table(self, name: str) -> "pa.Table":
        import pyarrow.parquet as pq

        # No threads: Luigi forks its workers, and a thread pool does not survive that.
        with pq.ParquetFile(self.path / f"{name}.parquet") as file:
            return file.read(use_threads=False)

    def schema(self, name: str) -> "pa.Schema":
        import pyarrow.parquet as pq

        return pq.read_schema(self.path / f"{name}.parquet")

    def rows(self, name: str) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = self.table(name).to_pylist()
        return rows

    def frame(self, name: str) -> "pd.DataFrame":
        frame: pd.DataFrame = self.table(name).to_pandas(use_threads=False)
        return frame


@lru_cache(maxsize=4096)
def _read_record(path: Path, size: int, changed: int) -> dict[str, Any]:
    record: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    return record
