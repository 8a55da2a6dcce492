"""Whether `ists batch` streams: time and peak memory on a table, and on one ten times as long."""

from itertools import cycle
from pathlib import Path

from benchmarks.markdown import figure, table
from benchmarks.process import MB, measure, script
from benchmarks.workload import Workload, texts, write_table
from ists.errors import IstsError


def run(work: Workload, scratch: Path) -> str:
    # Short pairs keep the run to minutes, and show growth as well as long ones would.
    by_length = sorted(texts(work.test), key=lambda pair: sum(map(len, pair)))
    short = by_length[: len(by_length) // 4]
    costs = {}
    for count in work.sizes.batch:
        # A new word in every row would show up a cache that grows without limit.
        pairs = ((f"{a} {n}", b) for n, (a, b) in zip(range(count), cycle(short)))
        source, out = write_table(scratch / "pairs.csv", pairs), scratch / f"{count}.jsonl"
        costs[count] = measure(script("ists"), "batch", source, "--out", out, "--model", work.model)
        with out.open("rb") as lines:
            if (written := sum(1 for _ in lines)) != count:
                raise IstsError(f"`ists batch` wrote {written:,} lines for {count:,} pairs.")
    rows = [
        [f"{n:,}", figure(c.seconds, " s"), figure(n / c.seconds), figure(c.peak_bytes / MB, " MB")]
        for n, c in costs.items()
    ]
    (few, small), (many, large) = costs.items()
    longer = large.seconds / small.seconds
    ratios = (longer, many / few / longer, large.peak_bytes / small.peak_bytes)
    rows.append(["ratio", *(figure(ratio, "×") for ratio in ratios)])
    return table(["pairs", "time", "pairs a second", "peak memory"], rows)
