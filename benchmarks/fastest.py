"""`neural` beside the fastest way to a sentence score: all-MiniLM-L6-v2 in 8-bit ONNX."""

from dataclasses import replace
from pathlib import Path

from benchmarks.contenders import ONNX, ONNX_APART, OURS
from benchmarks.peers import Entry, footprint, race, speed, versions
from benchmarks.workload import Workload, texts
from ists.study.formats.sentence_files import read_sts


def run(work: Workload, scratch: Path) -> str:
    files = [name for name in work.corpus.sts_files() if name.startswith("sts/2014/")]
    found = [(x.a, x.b) for name in files for x in read_sts(work.corpus.path(name))]
    pairs = (found or texts(work.test))[: work.sizes.pairs]
    entries = [Entry(tool, len(pairs)) for tool in (OURS, ONNX, ONNX_APART)]
    alone = Entry(OURS, len(pairs), encoder_alone=True)
    # The race is close and each turn is short, so it has twice the rounds.
    longer = replace(work, sizes=replace(work.sizes, rounds=2 * work.sizes.rounds))
    results = race(longer, pairs, [*entries, alone], scratch)
    by_tool = {entry.contender: results[entry] for entry in entries[:2]}
    return "\n\n".join([speed(results), footprint(work, by_tool), versions([OURS])])
