"""Whether `ists batch` streams: time and peak memory on a table, and on one ten times as long."""

from pathlib import Path

from benchmarks.markdown import figure, table
from benchmarks.process import MB, measure, script
from benchmarks.workload import Workload
from ists.errors import IstsError


def run(work: Workload, scratch: Path) -> str:
    costs = {}
    for count in work.sizes.batch:
        source, out = work.write_table(scratch / "pairs.csv", count), scratch / f"{count}.jsonl"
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
