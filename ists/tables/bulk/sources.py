"""The input: its files, each file as a stream of shards, and a shard's rows in the data sets."""

import json
import logging
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ists.atomic import write_whole
from ists.digest import digest_of, file_digest
from ists.errors import IstsError
from ists.paths import outputs_folder
from ists.tables.bulk.dataset import EARLIER, MANIFEST, TABLES
from ists.tables.bulk.schema import LINKS, PAIRS
from ists.tables.cells import cell_text
from ists.tables.columns import find_column, find_texts, text_rows
from ists.tables.reading import SUFFIXES, open_table
from ists.tables.table import BadRow, ReadOptions

logger = logging.getLogger("ists")

# Long texts end a shard early, so that its memory and time stay bounded.
MAX_SHARD_CHARACTERS = 2_000_000

_SURROGATES = re.compile("[\ud800-\udfff]")
# Luigi would take --a and --b for abbreviations of its own options.
_ASK = "Name them with --a-column NAME --b-column NAME."
_NOT_DATA = ("readme", "license", "licence")


@dataclass(frozen=True, slots=True)
class Sharding:
    """How files become shards. Text columns left as None are found by their names."""

    a: str | None
    b: str | None
    id: str | None
    size: int
    reading: ReadOptions
    keep_markup: bool = False
    context: str | None = None


class ShardDigest(NamedTuple):
    """What identifies a shard, so that a plan needn't hold its rows."""

    rows: int
    texts_digest: str
    rest_digest: str  # of the ids and the problems


@dataclass(frozen=True, slots=True)
class Shard:
    texts: list[tuple[str, str, str | None]] = field(default_factory=list)  # a, b, context
    ids: list[str | None] = field(default_factory=list)
    problems: dict[int, str] = field(default_factory=dict)  # of malformed rows, by position

    def digest(self) -> ShardDigest:
        rest = [self.ids, self.problems]
        return ShardDigest(len(self.ids), digest_of(self.texts)[:32], digest_of(rest)[:32])


def find_sources(path: Path, pattern: str) -> tuple[dict[str, Path], list[Path]]:
    """The file, or the folder's tables whose names fit `pattern`; and its files of other kinds.

    A table goes by its name within the folder, so that the folder can move.
    """
    if path.is_file():
        return {_storable(path.name): path}, []
    if not path.is_dir():
        raise IstsError(f"--input {path} is neither a file nor a folder. Check its spelling.")
    files = sorted(f for f in _walk(path) if fnmatchcase(f.relative_to(path).as_posix(), pattern))
    tables = [file for file in files if _is_table(file)]
    if not tables:
        fitting = "" if pattern == "*" else f" that fits --pattern {pattern}"
        raise IstsError(f"{path} holds no table{fitting}. Tables end in {', '.join(SUFFIXES)}.")
    sources = {_storable(file.relative_to(path).as_posix()): file for file in tables}
    return sources, [file for file in files if not _is_table(file)]


def read_shards(path: Path, sharding: Sharding, *, warn: bool = False) -> Iterator[Shard]:
    """Every row once, in order. A table without rows is one empty shard."""
    with open_table(path, sharding.reading) as table:
        for note in table.notes if warn else ():
            logger.warning("%s", note)
        references = [sharding.a] if sharding.a else []
        columns = find_texts(table, references, sharding.b, sharding.context, _ASK)
        key = None if sharding.id is None else find_column(table, sharding.id)
        shard, characters = Shard(), 0
        for row, (a,), b, context in text_rows(table, columns, sharding.keep_markup):
            if len(shard.ids) == sharding.size or characters >= MAX_SHARD_CHARACTERS:
                yield shard
                shard, characters = Shard(), 0
            if isinstance(row, BadRow):
                # Without the path, since a shard is known by its content wherever the file lies.
                problem = row.problem.removeprefix(table.name).lstrip(",: ")
                shard.problems[len(shard.ids)] = _storable(problem)
            shard.texts.append((_storable(a), _storable(b), context and _storable(context)))
            shard.ids.append(None if key is None else _storable(cell_text(row[key])) or None)
            characters += len(a) + len(b) + len(context or "")
        yield shard


def survey(path: Path, sharding: Sharding, notes: Path, reader: str) -> Iterator[ShardDigest]:
    """The digests of a file's shards, which are cached in `notes` by the file's content.

    `reader` identifies the code that reads tables.
    """
    content = file_digest(path)
    key = digest_of([content, path.suffix.lower(), asdict(sharding), reader])
    note = notes / f"{key[:32]}.json"
    with suppress(OSError, ValueError, TypeError):
        yield from [ShardDigest(*fields) for fields in json.loads(note.read_bytes())]
        return
    digests = []
    for shard in read_shards(path, sharding, warn=True):
        digests.append(shard.digest())
        yield digests[-1]
    if file_digest(path) != content:
        raise changed(path)
    write_whole(note, json.dumps(digests).encode())


def changed(path: Path) -> IstsError:
    return IstsError(
        f"{path} changed during the run. Run again once it is fully written: "
        "finished shards are kept."
    )


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and path.stem.lower() not in _NOT_DATA


def _walk(top: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    seen, outputs = set(), outputs_folder().resolve()
    for root, folders, files in os.walk(top, onerror=refuse, followlinks=True):
        here = Path(root)
        real = here.resolve()
        if real in seen:  # a link back to a folder that was read
            folders.clear()
            continue
        seen.add(real)
        # Our own results are never input, though they may lie inside the input folder.
        ours = {MANIFEST, *TABLES} if MANIFEST in files else set()
        folders[:] = sorted(
            f for f in folders if _visible(f) and f not in ours and real / f != outputs
        )
        yield from (here / name for name in files if _visible(name) and name not in ours)


def _visible(name: str) -> bool:
    return not name.startswith((".", "~$", "__MACOSX", EARLIER))  # `~$` is Excel's lock file


def _storable(text: str) -> str:
    """Replace lone surrogates, which JSON can hold and Parquet can't. Offsets stay the same."""
    return text if text.isascii() else _SURROGATES.sub("\ufffd", text)


def shard_tables(
    source: str, first_row: int, shard: Shard, results: pa.Table
) -> tuple[pa.Table, pa.Table]:
    """A shard's rows of `pairs` and `links`, from its cached results."""
    rows = range(first_row, first_row + len(shard.ids))
    pair_ids = pa.array([f"{source}#{row}" for row in rows], pa.string())
    given = {
        "pair_id": pair_ids,
        "source": [source] * len(rows),
        "row_number": list(rows),
        "id": shard.ids,
        "a": [a for a, _, _ in shard.texts],
        "b": [b for _, b, _ in shard.texts],
    }
    if shard.problems:  # the model saw these as empty pairs
        codes, messages = results["error_code"].to_pylist(), results["error_message"].to_pylist()
        for position, problem in shard.problems.items():
            codes[position], messages[position] = "unreadable", problem
        given |= {"error_code": codes, "error_message": messages}
    pairs = pa.table({n: given[n] if n in given else results[n] for n in PAIRS.names}, PAIRS)

    nested = results["links"].combine_chunks()
    owners = nested.value_parent_indices().to_numpy()
    numbers = np.arange(len(owners)) - np.searchsorted(owners, owners) + 1
    columns = [pair_ids.take(owners), pa.array(numbers, pa.int32()), *nested.flatten().flatten()]
    return pairs, pa.table(columns, schema=LINKS)
