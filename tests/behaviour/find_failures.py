"""Write `known_failures.txt` for new weights: `python -m tests.behaviour.find_failures`.

Read the list's diff before committing it: each new line is a pair that has got worse.
"""

import os
from collections import Counter
from functools import cache

import ists
from ists.systems.network.graph import OnnxNetwork
from tests.behaviour.judge import SUITES, judge
from tests.behaviour.test_suites import KNOWN_FAILURES, named
from tests.jitter import jittered, unjittered_read

TRIES = 24


def main():
    os.environ["OMP_NUM_THREADS"] = "1"
    once = cache(lambda network, texts: next(unjittered_read(network, [texts])))
    lines, seed = [], 0
    OnnxNetwork.read = lambda network, pairs: (
        jittered(once(network, x), seed) if seed else once(network, x) for x in pairs
    )
    for system in ("deep", "neural"):
        model, failures = ists.load(system), Counter()
        for seed in range(TRIES + 1):  # noqa: B007
            failures.update(
                {
                    named(system, kind, result)
                    for kind, verdicts in judge(model, SUITES).items()
                    for result, right in verdicts
                    if not right
                }
            )
        lines += [
            f"{'wrong' if count > TRIES / 2 else 'borderline'}\t{name}\n"
            for name, count in sorted(failures.items())
        ]
    KNOWN_FAILURES.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
