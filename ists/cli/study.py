"""`ists predict` and `ists evaluate`: aligning the task's files, and scoring the result."""

import argparse
import json

from ists.atomic import destination
from ists.cli import console
from ists.cli.files import check_destination
from ists.progress import track
from ists.study.evaluation.metric import mismatches, score
from ists.study.formats.sentence_files import read_pairs
from ists.study.formats.wa import read_wa, write_wa

_LABELS = ("Ali", "Type", "Score", "Type+Score")


def predict(arguments: argparse.Namespace) -> None:
    from ists.comparing.judge import judged
    from ists.systems.loading import load_aligner

    check_destination(arguments.out, [arguments.first, arguments.second], arguments.overwrite)
    pairs = read_pairs(arguments.first, arguments.second, chunked=arguments.chunked)
    bracketed = all(pair.a.tokens[0][0] == "[" for pair in pairs)
    if bracketed and not arguments.chunked:
        console.warn([f"Every line of {arguments.first} starts with [. For chunks give --chunked."])
    aligner = load_aligner(arguments.model)
    alignments = judged(aligner.align(pairs))
    with destination(arguments.out, arguments.overwrite) as scratch:
        write_wa(scratch, track(alignments, "Aligning", len(pairs), unit=" pairs"))
    console.tell(f"Wrote {console.counted(len(pairs), 'pair')} to {arguments.out}.")


def evaluate(arguments: argparse.Namespace) -> None:
    gold, system = read_wa(arguments.gold), read_wa(arguments.system)
    console.warn(mismatches(gold, system))
    figures = score(gold, system).to_dict()
    if arguments.json:
        print(json.dumps(figures))
        return
    for label, figure in zip(_LABELS, figures.values(), strict=True):
        print(f"F1 {label:<11}{figure:.4f}")
