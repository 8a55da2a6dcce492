"""What a shard of `ExplainCorpus` costs."""

import random
import shutil
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from joblib import cpu_count

from benchmarks.markdown import figure, table
from benchmarks.process import MB, measure, script
from benchmarks.workload import Workload, write_table
from ists.study.formats.sentence_files import read_sts
from ists.tables.bulk.run import explain_corpus
from tasks.bulk.explain_corpus import ExplainCorpus


def run(work: Workload, scratch: Path) -> str:
    cores, size = cpu_count(), work.sizes.shard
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
    return table([f"measured on {shards} shards, {words:.0f} words a text", ""], measured)


def _distinct_pairs(work: Workload) -> list[tuple[str, str]]:
    """More than a shard holds, since repeats inside a file would compress to nothing."""
    corpus = work.corpus
    names = [name for domain in corpus.domains() for name in corpus.sts_files(domain)]
    pairs = sorted({(pair.a, pair.b) for name in names for pair in read_sts(corpus.path(name))})
    random.Random(0).shuffle(pairs)
    return pairs


def _bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*.parquet"))
