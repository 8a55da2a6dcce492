"""`deep` beside two entailment models in sentence-transformers' CrossEncoder.

One is the encoder that `deep` starts from, and the other is its teacher before any tuning.
"""

import random
from pathlib import Path

import numpy as np

from benchmarks.contenders import CROSS, LARGE_CROSS, OURS
from benchmarks.markdown import table
from benchmarks.peers import Entry, footprint, race, speed, versions
from benchmarks.workload import Workload, texts
from ists.study.evaluation.judged_figures import roc_area
from ists.study.evaluation.judged_sets import KEPT, judged_pairs
from ists.study.fetch.corpora import SEMEVAL

_SETS = {"summedits": "SummEdits", "arxivedits": "arXivEdits"}


def run(work: Workload, scratch: Path) -> str:
    tools, pairs = (OURS, CROSS, LARGE_CROSS), min(work.sizes.subset, len(work.test))
    judged = judged_pairs("test") if work.corpus.spec == SEMEVAL else []
    random.Random(0).shuffle(judged)
    edits = [x for name in _SETS for x in [x for x in judged if x.corpus == name][:pairs]]
    entries = [Entry(tool, pairs) for tool in tools]
    results = race(work, texts(work.test), entries, scratch, [(x.a, x.b) for x in edits])
    by_tool = {entry.contender: result for entry, result in results.items()}
    parts = [speed(results), footprint(work, by_tool)]
    if edits:
        rows = []
        for tool, result in by_tool.items():
            same = [x["same_probability"] if tool is OURS else x for x in result.scored]
            sets = np.array([[x.label == KEPT for x in edits], same]).T.reshape(len(_SETS), -1, 2)
            rows.append([tool.name, *(f"{roc_area(one):.3f}" for one in sets)])
        parts.append(table(["", *(f"area, {x} ({pairs})" for x in _SETS.values())], rows))
    return "\n\n".join([*parts, versions(tools)])
