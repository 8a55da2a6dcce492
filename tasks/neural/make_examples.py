"""MakeExamples: all that the networks learn from besides the gold links, judged or synthetic."""

import csv
import random
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ists.alignment import Sentence
from ists.columns import FLAG, INTEGERS, REAL, TEXT, TEXTS, described
from ists.corpus import sentence_key
from ists.digest import file_digest
from ists.paths import resources_folder
from ists.text.annotators import annotator_identity, load_annotator
from ists.training.examples.example import Example
from ists.training.examples.text import keys_of
from tasks.cache.checked_parameters import OneOf
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.neural.read_scored import ReadScored
from tasks.neural.recipe import Drawing
from tasks.neural.settings import DRAWS
from tasks.neural.split_gold import SplitGold
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.read_judged import ReadJudged, read_answers, read_pairs

EXAMPLES = described(
    "A row for each time that a training example is seen. An empty target is not known.",
    source=(TEXT, "The set or the rule that it comes from."),
    a=(TEXTS, "The tokens of the first text."),
    b=(TEXTS, "The tokens of the second text."),
    context=(TEXT, "The question or heading that both stand under."),
    forward=(TEXT, "What `a` may be to `b`: `c` contradiction, `e` entailment, `n` neither."),
    backward=(TEXT, "The same for `b` to `a`."),
    similarity=(REAL, "From 0 to 5, by people or by rule."),
    mark_a=(REAL, "The mark of `a` as an answer whose reference is `b`, from 0 to 1."),
    mark_b=(REAL, "The same for `b`."),
    changed=(FLAG, "Whether the two conflict."),
    kind=(TEXT, "The kind of the difference."),
    places_a=(TEXT, "For each token of `a`: `x` the change is here, `.` it is not, `?` it may be."),
    places_b=(TEXT, "The same for `b`."),
    origins_a=(INTEGERS, "Each token's position in the sentence that a rule edited."),
    origins_b=(INTEGERS, "The same for `b`."),
    edited=(INTEGERS, "The origins whose link is not EQUI."),
    relations=(TEXTS, "The relation at each of those."),
)
_WRITTEN = resources_folder() / "paraphrases.tsv"


class MakeExamples(Drawing, Stage):
    """No example has a held-out or test sentence, though sets overlap and edits can make one."""

    tables = {"examples": EXAMPLES}
    draw = OneOf(DRAWS, description="for the large network, or the small one's start or finish")

    def requires(self) -> dict[str, Any]:
        parts = ("held-out", "test")
        return {
            "gold": self.clone(SplitGold, part="fit"),
            "judged": self.clone(ReadJudged, part="fit"),
            "scored": self.clone(ReadScored, part="fit"),
            "judged apart": [self.clone(ReadJudged, part=part) for part in parts],
            "apart": [self.clone(x, part=part) for x in (SplitGold, ReadScored) for part in parts],
        }

    def outside_inputs(self) -> Mapping[str, str]:
        return {
            "annotator": annotator_identity(self.annotator),
            "written": file_digest(_WRITTEN),
            "amount": str(self.scale),
        }

    def build(self, out: StageFolder) -> Mapping[str, Any]:
        from ists.fetch.language import wordnet_reader
        from ists.training.mixture import Material, Mixer

        inputs = self.input()
        with _WRITTEN.open(encoding="utf-8", newline="") as stream:
            written = [(row["a"], row["b"]) for row in csv.DictReader(stream, delimiter="\t")]
        judged = inputs["judged"]
        gold, scored = (read_alignments(inputs[name]) for name in ("gold", "scored"))
        material = Material(gold, read_pairs(judged), read_answers(judged), scored, written)
        annotator, draw = load_annotator(self.annotator), DRAWS.index(self.draw)
        rng = random.Random(len(DRAWS) * self.seed + draw)
        mixer = Mixer(annotator, wordnet_reader(), self.scale, draw, rng)
        banned = self._banned_keys()
        kept = [
            x
            for x in mixer.examples(material)
            if banned.isdisjoint(sentence_key(side.text) for side in (x.a, x.b))
        ]
        rows = [{name: getattr(x, name) for name in EXAMPLES.names} for x in kept]
        out.write(
            "examples", EXAMPLES, (r | {"a": r["a"].tokens, "b": r["b"].tokens} for r in rows)
        )
        return dict(sorted(Counter(x.source for x in kept).items()))

    def _banned_keys(self) -> set[str]:
        inputs = self.input()
        banned = keys_of(pair for folder in inputs["apart"] for pair in read_alignments(folder))
        for folder in inputs["judged apart"]:
            banned |= {sentence_key(text) for x in read_pairs(folder) for text in (x.a, x.b)}
            banned |= {sentence_key(x.answer) for x in read_answers(folder)}
        return banned


def read_examples(folder: StageFolder) -> list[Example]:
    examples = []
    for row in folder.rows("examples"):
        row |= {name: tuple(value) for name, value in row.items() if isinstance(value, list)}
        examples.append(Example(Sentence(row.pop("a")), Sentence(row.pop("b")), **row))
    return examples
