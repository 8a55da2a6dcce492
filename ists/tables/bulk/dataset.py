"""The destination: the folders `pairs` and `links`, and a manifest that says if they are whole."""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, product
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from ists.atomic import folder_lock, write_whole
from ists.digest import digest_of
from ists.errors import IstsError
from ists.tables.bulk.schema import FORMAT_VERSION, LINKS, PAIRS, VERSION_KEY, decode, encode

logger = logging.getLogger("ists")

MANIFEST = "ists-dataset.json"
TABLES = {"pairs": PAIRS, "links": LINKS}

EARLIER = "ists-earlier"  # starts the name of a folder that keeps an earlier format's data sets

_PART = re.compile(r"(ists-[\w.-]*-\d{6,}-[0-9a-f]{16})-([0-9a-f]{4})\.parquet", re.ASCII)


def part_name(source: str, number: int, key: str) -> str:
    """A name that sorts by file and row, with check digits that mark it as one of ours."""
    readable = re.sub(r"[^\w.-]+", "_", source, flags=re.ASCII)[-60:]
    stem = f"ists-{readable}-{digest_of(source)[:6]}-{number:06d}-{key[:16]}"
    return f"{stem}-{digest_of(stem)[:4]}.parquet"


def _is_ours(name: str) -> bool:
    match = _PART.fullmatch(name)
    return match is not None and digest_of(match[1])[:4] == match[2]


class StoredShard(NamedTuple):
    """One shard in the destination: a file of the same name in each data set."""

    pairs: int
    links: int
    errors: dict[str, int]  # pairs without a result, by code
    stamp: list[int]  # the files' sizes and times; while they hold, the files aren't read again


class Dataset:
    """The destination, which only ever holds whole parts of the current input and model."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest: dict[str, Any] = {}
        self.parts: dict[str, StoredShard] = {}
        self.computed = 0  # the shards that the model has seen in this run
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format_version"] > FORMAT_VERSION:
                raise IstsError(
                    f"{folder} was written by a newer release of ists. Upgrade, or choose another "
                    "--destination."
                )
            self.parts = {name: StoredShard(*fields) for name, fields in manifest["parts"].items()}
            self.manifest = manifest

    @classmethod
    @contextmanager
    def open(cls, folder: Path) -> Iterator["Dataset"]:
        """Open the folder as its only writer, waiting for any other run to finish."""
        with ExitStack() as stack:
            try:
                stack.enter_context(folder_lock(folder / "ists", timeout=0))
            except TimeoutError:
                logger.warning("Another run is writing to %s. Waiting for it.", folder)
                stack.enter_context(folder_lock(folder / "ists"))
            dataset = cls(folder)
            dataset._check_strangers()
            yield dataset

    @property
    def pairs(self) -> int:
        return sum(part.pairs for part in self.parts.values())

    @property
    def links(self) -> int:
        return sum(part.links for part in self.parts.values())

    @property
    def errors(self) -> Counter[str]:
        return sum((Counter(part.errors) for part in self.parts.values()), Counter())

    def is_finished(self, key: str) -> bool:
        """Whether the run with this key has finished here, and nothing has changed since."""
        return (
            self.manifest.get("key") == key
            and self.manifest.get("finished") is True
            and all(self._stamp(name) == part.stamp for name, part in self.parts.items())
            and all(path.name in self.parts for path in self._our_files())
        )

    def set_earlier_format_aside(self) -> Path | None:
        """Move what an earlier format wrote to a folder of its own, where it opens as before."""
        version = self.manifest.get("format_version")
        if version == FORMAT_VERSION:
            return None
        earlier = list(filter(_has_other_format, self._our_files()))
        if not earlier and version is None:
            return None
        # The manifest goes last, so an interrupted move goes on into the same folder.
        folders = (self.folder / f"{EARLIER}-{number}" for number in count(1))
        kept = next(folder for folder in folders if not (folder / MANIFEST).exists())
        for table in TABLES:
            (kept / table).mkdir(parents=True, exist_ok=True)
        for path in earlier:
            path.rename(kept / path.parent.name / path.name)
        if version is not None:
            (self.folder / MANIFEST).rename(kept / MANIFEST)
        self.manifest, self.parts = {}, {}
        return kept

    def keep_only(self, names: Iterable[str]) -> int:
        """Delete our parts that are damaged or not among `names`, and count the latter."""
        wanted = set(names)
        stale = [path for path in self._our_files() if path.name not in wanted]
        for path in stale:
            path.unlink()
        checked = ((name, self._check(name)) for name in sorted(wanted))
        self.parts = {name: part for name, part in checked if part}
        for table, name in product(TABLES, wanted - self.parts.keys()):
            (self.folder / table / name).unlink(missing_ok=True)
        return len({path.name for path in stale})

    def add(self, name: str, pairs: pa.Table, links: pa.Table) -> None:
        counts = {b"ists_rows": f"{len(pairs)} {len(links)}".encode()}
        pairs = pairs.replace_schema_metadata(PAIRS.metadata | counts)
        # Links go first, so that every pair that can be seen has its links.
        for table, content in (("links", links), ("pairs", pairs)):
            write_whole(self.folder / table / name, encode(content))
        self.parts[name] = self._describe(name, pairs, links)

    def save(self, facts: Mapping[str, Any], *, finished: bool) -> None:
        parts = dict(sorted(self.parts.items()))
        manifest = {"format_version": FORMAT_VERSION, "finished": finished, **facts, "parts": parts}
        write_whole(self.folder / MANIFEST, json.dumps(manifest).encode())
        self.manifest = manifest

    def _files(self) -> Iterator[Path]:
        return (path for table in TABLES for path in (self.folder / table).glob("*"))

    def _our_files(self) -> list[Path]:
        return [path for path in self._files() if _is_ours(path.name)]

    def _check_strangers(self) -> None:
        visible = [path for path in self._files() if not path.name.startswith((".", "_"))]
        strangers = sorted(path for path in visible if not _is_ours(path.name))
        if strangers and len(strangers) == len(visible) and not self.manifest:
            raise IstsError(
                f"{strangers[0].parent} already holds files that ists did not write, such as "
                f"{strangers[0].name}. Choose another --destination."
            )
        if strangers:
            logger.warning(
                "ists did not write %s, and leaves it alone. Move it out of there: pandas and "
                "DuckDB would take it for part of the data set.",
                strangers[0],
                extra={"repeat_at_end": True},
            )

    def _check(self, name: str) -> StoredShard | None:
        stamp = self._stamp(name)
        if not stamp:
            return None
        known = self.parts.get(name)
        if known and known.stamp == stamp:
            return known
        pairs, links = (read_whole(self.folder / t / name, schema) for t, schema in TABLES.items())
        if pairs is None or links is None:
            return None
        # A part that a person has filtered and saved again is sound Parquet, but lacks rows.
        counts = (pairs.schema.metadata or {}).get(b"ists_rows")
        whole = counts == f"{len(pairs)} {len(links)}".encode()
        return self._describe(name, pairs, links) if whole else None

    def _describe(self, name: str, pairs: pa.Table, links: pa.Table) -> StoredShard:
        errors = Counter(pairs["error_code"].drop_null().to_pylist())
        return StoredShard(len(pairs), len(links), errors, self._stamp(name))

    def _stamp(self, name: str) -> list[int]:
        try:
            statuses = [(self.folder / table / name).stat() for table in TABLES]
        except OSError:
            return []
        return [number for status in statuses for number in (status.st_size, status.st_mtime_ns)]


def _has_other_format(path: Path) -> bool:
    """False for a damaged file, which is written again."""
    with suppress(ValueError, KeyError, TypeError, pa.ArrowException):
        return int(pq.read_schema(path).metadata[VERSION_KEY]) != FORMAT_VERSION
    return False


def read_whole(path: Path, schema: pa.Schema) -> pa.Table | None:
    """The file's table, or None if the file is missing, damaged or has other columns."""
    try:
        table = decode(path.read_bytes())
    except (OSError, ValueError, pa.ArrowException):
        return None
    return table if table.schema.equals(schema) else None
