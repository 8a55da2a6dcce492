"""`ists evaluate`: the official figures for a `.wa` file."""

import argparse
import json
from collections.abc import Iterator, Sequence

from ists.alignment import Alignment
from ists.cli import console
from ists.evaluation.metric import score
from ists.formats.wa import read_wa

_LABELS = ("Ali", "Type", "Score", "Type+Score")
_IDS_SHOWN = 5


def run(arguments: argparse.Namespace) -> None:
    gold, system = read_wa(arguments.gold), read_wa(arguments.system)
    console.warn(_mismatches(gold, system))
    figures = score(gold, system).to_dict()
    if arguments.json:
        print(json.dumps(figures))
        return
    for label, figure in zip(_LABELS, figures.values(), strict=True):
        print(f"F1 {label:<11}{figure:.4f}")


def _mismatches(gold: Sequence[Alignment], system: Sequence[Alignment]) -> Iterator[str]:
    wanted, found = (
        {pair.id: (pair.a.tokens, pair.b.tokens) for pair in side} for side in (gold, system)
    )
    kinds = {
        "missing from the system's file, which lowers recall": [
            i for i in wanted if i not in found
        ],
        "not in the gold file, which lowers precision": [i for i in found if i not in wanted],
        "with tokens that differ from gold's; links are scored by position": [
            i for i in wanted if i in found and any(found[i]) and found[i] != wanted[i]
        ],
    }
    for what, ids in kinds.items():
        if ids:
            listed = ", ".join(ids[:_IDS_SHOWN]) + (", ..." if len(ids) > _IDS_SHOWN else "")
            yield f"{console.counted(len(ids), 'pair')} {what} (id {listed})."
