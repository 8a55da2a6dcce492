"""What a shard of `ExplainCorpus` costs, and what follows for 100 million pairs."""

import random
import shutil
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from benchmarks.markdown import figure, table
from benchmarks.process import MB, measure, script
from benchmarks.workload import Workload, write_table
from ists.bulk.local import usable_cores
from ists.bulk.run import explain_corpus
from ists.formats.sts import read_sts
from tasks.bulk.explain_corpus import ExplainCorpus

_CORPUS = 100_000_000
_CLUSTERS = (2, 16, 64, 256)


def run(work: Workload, scratch: Path) -> str:
    cores, size = usable_cores(), work.sizes.shard
    shards = 2 * cores
    pairs = shards * size
    texts = _distinct_pairs(work)
    source = write_table(scratch / "pairs.csv", islice(cycle(texts), pairs))
    words = sum(len(text.split()) for pair in texts for text in pair) / len(texts) / 2
    cache, destination = scratch / "bulk-cache", scratch / "results"
    cost = measure(
        *(script("luigi"), "--module", "pipeline", "ExplainCorpus", "--input", source),
        *("--model", work.model, "--destination", destination),
        *("--shard-size", size, "--processes", cores),
        environment={"ISTS_OUTPUTS": str(scratch)},
    )
    per_core = pairs / cost.seconds / cores
    results, cached = (_bytes(folder) / pairs for folder in (destination, cache))

    # With every result cached, what is left is the work of the one process that reads and writes.
    request = ExplainCorpus(input=str(source), model=work.model, shard_size=size).request()
    explain_corpus(replace(request, cache=cache, destination=scratch / "warm-up"))
    shutil.rmtree(cache / "files")
    started = time.perf_counter()
    explain_corpus(replace(request, cache=cache, destination=scratch / "again"))
    ceiling = pairs / (time.perf_counter() - started)

    measured = [
        [f"a shard of {size:,} pairs, on one core", figure(size / per_core, " s")],
        ["pairs a second, each core", figure(per_core)],
        ["pairs a second that the main process reads and writes", figure(ceiling)],
        [f"peak memory, main process and {cores} workers", figure(cost.peak_bytes / MB, " MB")],
        ["bytes a pair, in the destination", figure(results)],
        ["bytes a pair, in the cache", figure(cached)],
    ]
    hours = [_CORPUS / min(n * per_core, ceiling) / 3600 for n in _CLUSTERS]
    sizing = [[str(n), figure(h, " h")] for n, h in zip(_CLUSTERS, hours, strict=True)]
    return "\n\n".join(
        [
            table([f"measured on {shards} shards, {words:.0f} words a text", ""], measured),
            f"By extrapolation, 100 million such pairs are {_CORPUS // size:,} shards and "
            f"{figure(_CORPUS / per_core / 3600)} core-hours. They take "
            f"{figure(results * _CORPUS / 1e9, ' GB')} in the destination and "
            f"{figure(cached * _CORPUS / 1e9, ' GB')} in the cache. One run keeps up to about "
            f"{ceiling / per_core:,.0f} cores busy.",
            table(["cores", "time for 100 million pairs"], sizing),
        ]
    )


def _distinct_pairs(work: Workload) -> list[tuple[str, str]]:
    """More than a shard holds, since repeats inside a file would compress to nothing."""
    corpus = work.corpus
    names = [name for domain in corpus.domains() for name in corpus.sts_files(domain)]
    pairs = sorted({(pair.a, pair.b) for name in names for pair in read_sts(corpus.path(name))})
    random.Random(0).shuffle(pairs)
    return pairs


def _bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*.parquet"))
