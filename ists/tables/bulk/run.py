"""A bulk run. This process alone reads the input and writes files; workers only compute."""

import errno
import logging
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from ists.atomic import write_whole
from ists.digest import digest_of, file_digest
from ists.errors import FormatError, IstsError
from ists.progress import meter
from ists.tables.bulk import sources
from ists.tables.bulk.dataset import TABLES, Dataset, part_name, read_whole
from ists.tables.bulk.pools import explain_locally, explain_on_cluster
from ists.tables.bulk.schema import RESULTS, decode
from ists.tables.bulk.sources import Shard, ShardDigest, Sharding, changed, find_sources
from ists.tables.bulk.worker import ModelSpec, ShardTexts

logger = logging.getLogger("ists")

_PROBLEMS_SHOWN = 5
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# Less work than this is over before more processes would have started.
_PAIRS_WORTH_PROCESSES = 2000


@dataclass(frozen=True)
class Request:
    """Everything that shapes the tables, and where they go."""

    input: Path
    pattern: str
    sharding: Sharding
    model: ModelSpec
    code: str  # identifies the code that reads the input and lays out the tables
    destination: Path
    cache: Path

    def __post_init__(self) -> None:
        if any(self.input.resolve().is_relative_to(self.destination.resolve() / t) for t in TABLES):
            raise IstsError(
                f"The results would be written over the input, {self.input}. "
                "Choose another --destination."
            )

    def key(self) -> str:
        tables, _ = find_sources(self.input, self.pattern)
        files = {name: file_digest(path) for name, path in tables.items()}
        return digest_of([files, asdict(self.sharding), self.model.key, self.code])


class PlannedShard(NamedTuple):
    name: str  # of its file in each data set
    source: str
    first_row: int
    digest: ShardDigest
    cached: Path  # its results, under a name that covers the texts and the model alone


ShardPlan = dict[Path, list[PlannedShard]]


def explain_corpus(request: Request, *, processes: int = 0, cluster: str = "") -> Dataset:
    """Bring the destination up to date, on the Dask scheduler at `cluster` or else here.

    `processes` is the number of local workers; 0 takes one for each core, if the work is worth it.
    """
    try:
        key = request.key()
        facts = {"key": key, "input": str(request.input), "model": request.model.key}
        with Dataset.open(request.destination) as dataset:
            plan = make_plan(request)
            _drop_stale_parts(dataset, plan, facts)
            try:
                _fill(dataset, plan, request, processes, cluster)
                if request.key() != key:
                    raise changed(request.input)
            except BaseException:
                with suppress(OSError):  # only spares the next run from checking the parts
                    dataset.save(facts, finished=False)
                raise
            dataset.save(facts, finished=True)
            return dataset
    except OSError as error:
        raise IstsError(_disk_problem(error, request)) from error


def make_plan(request: Request) -> ShardPlan:
    """List the shards. New files are read through, so that a bad one stops the run at once."""
    tables, others = find_sources(request.input, request.pattern)
    if others:
        shown = ", ".join(path.name for path in others[:_PROBLEMS_SHOWN])
        logger.warning("Passed over files that are not tables (%d): %s", len(others), shown)
    plan: ShardPlan = {}
    problems = []
    with meter("Reading") as progress:
        for name, path in tables.items():
            plan[path] = []
            try:
                for shard in _planned_shards(request, name, path):
                    plan[path].append(shard)
                    progress.update(shard.digest.rows)
            except IstsError as error:
                problems.append(str(error))
    if problems:
        if len(tables) > 1:
            count = f"{len(problems)} of {len(tables)} files can't be read"
            problems[_PROBLEMS_SHOWN:] = [f"{count}. Mend them, or set --pattern."]
        raise FormatError("\n".join(problems))
    return plan


def _planned_shards(request: Request, source: str, path: Path) -> Iterator[PlannedShard]:
    # A folder for each model, so that a person can delete what an old one left.
    folder, row = request.cache / "results" / request.model.key, 1
    digests = sources.survey(path, request.sharding, request.cache / "files", request.code)
    for number, digest in enumerate(digests):
        results = digest_of([digest.texts_digest, request.model.key])[:32]
        key = digest_of([results, digest.rest_digest, row, request.code])
        name = part_name(source, number, key)
        yield PlannedShard(name, source, row, digest, folder / f"{results}.parquet")
        row += digest.rows


def _drop_stale_parts(dataset: Dataset, plan: ShardPlan, facts: dict[str, str]) -> None:
    if kept := dataset.set_earlier_format_aside():
        logger.warning("The data sets of an earlier release were moved, whole, to %s.", kept)
    before = dataset.manifest.get("input", facts["input"])
    dataset.save(facts, finished=False)
    if stale := dataset.keep_only(shard.name for shards in plan.values() for shard in shards):
        if before != facts["input"]:
            logger.warning("These results replace those for %s.", before)
        logger.info("Removed out-of-date shards: %s.", f"{stale:,}")


def _fill(
    dataset: Dataset, plan: ShardPlan, request: Request, processes: int, cluster: str
) -> None:
    """Write the parts that are missing, from the cache or else by the model."""
    from joblib import cpu_count  # which knows a container's quota

    planned = [shard for shards in plan.values() for shard in shards]
    missing = [shard for shard in planned if shard.name not in dataset.parts]
    if not missing:
        return
    total = sum(shard.digest.rows for shard in planned)
    counts = f"{total:,} pairs; shards to write: {len(missing):,} of {len(planned):,}"
    logger.info("%s, to %s", counts, request.destination)
    new = [shard.digest.rows for shard in missing if not shard.cached.exists()]
    processes = processes or (cpu_count() if sum(new) >= _PAIRS_WORTH_PROCESSES else 1)

    def publish(part: PlannedShard, shard: Shard, results: pa.Table) -> None:
        dataset.add(part.name, *sources.shard_tables(part.source, part.first_row, shard, results))
        progress.update(part.digest.rows)

    def jobs() -> Iterator[tuple[tuple[PlannedShard, Shard], ShardTexts]]:
        for part, shard in _missing_shards(dataset, plan, request.sharding):
            results = read_whole(part.cached, RESULTS)
            if results is not None and len(results) == part.digest.rows:
                publish(part, shard, results)
            else:
                yield (part, shard), shard.texts

    if cluster:
        answers = explain_on_cluster(request.model, jobs(), cluster)
    else:
        answers = explain_locally(request.model, jobs(), min(processes, len(new)))
    with meter("Explaining", total, dataset.pairs) as progress, closing(answers):
        for (part, shard), content in answers:
            write_whole(part.cached, content)
            dataset.computed += 1
            publish(part, shard, decode(content))


def _missing_shards(
    dataset: Dataset, plan: ShardPlan, sharding: Sharding
) -> Iterator[tuple[PlannedShard, Shard]]:
    """Read the files that have any, and check that they still are as they were planned."""
    for path, parts in plan.items():
        if any(part.name not in dataset.parts for part in parts):
            for part, shard in zip_longest(parts, sources.read_shards(path, sharding)):
                if part is None or shard is None or shard.digest() != part.digest:
                    raise changed(path)
                if part.name not in dataset.parts:
                    yield part, shard


def _disk_problem(error: OSError, request: Request) -> str:
    if error.errno in _NO_ROOM:
        return (
            f"There is no room to write to {request.destination} or {request.cache} "
            f"({error.strerror}). Free some space and run again: finished shards are kept."
        )
    return (
        f"{error.filename or request.destination} can't be used ({error.strerror or error}). "
        "Check the path and its permissions, and run again: finished shards are kept."
    )
