"""MakeExamples: the labelled examples that the teacher learns from, besides the gold links."""

import random
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

from ists.alignment import Sentence
from ists.columns import FLAG, REAL, TEXT, TEXTS, described
from ists.study.chunking.annotators import annotator_identity, load_annotator
from ists.study.corpus import sentence_key
from ists.study.evaluation.written import written_digest
from ists.study.fetch.language import wordnet_reader
from ists.training.examples import Example
from ists.training.mixture import Corpora, teacher_examples
from tasks.cache import Facts, StageFolder
from tasks.neural.read_scored import ReadScored
from tasks.neural.recipe import RecipeStage
from tasks.neural.split_gold import SplitGold
from tasks.prepare.alignment_tables import read_alignments, read_pooled
from tasks.prepare.read_judged import ReadJudged, read_answers, read_pairs

EXAMPLES = described(
    "A row for each time that a training example is seen. An empty target is not known.",
    source=(TEXT, "The set that it comes from."),
    a=(TEXTS, "The tokens of the first text."),
    b=(TEXTS, "The tokens of the second text."),
    context=(TEXT, "The question or heading that both stand under."),
    forward=(TEXT, "What `a` may be to `b`: `c` contradiction, `e` entailment, `n` neither."),
    similarity=(REAL, "From 0 to 5, by people or by rule."),
    mark=(REAL, "The mark of `a` as an answer whose reference is `b`, from 0 to 1."),
    changed=(FLAG, "Whether the two conflict."),
    kind=(TEXT, "The kind of the difference."),
    places=(TEXTS, "For each token of `a` and of `b`: `x` it changes, `.` it doesn't, `?` it may."),
)
_APART = ("held-out", "test")


class OnCorpora(RecipeStage):
    """A stage that draws on the labelled data, and keeps clear of all that is measured on."""

    def requires(self) -> dict[str, Any]:
        kinds = {"gold": SplitGold, "scored": ReadScored, "judged": ReadJudged}
        stages = {name: self.clone(kind, part="fit") for name, kind in kinds.items()}
        return stages | {
            "apart": [self.clone(x, part=part) for x in (SplitGold, ReadScored) for part in _APART],
            "judged apart": [self.clone(ReadJudged, part=part) for part in _APART],
        }

    def outside_inputs(self) -> dict[str, str]:
        return written_digest()

    def corpora(self) -> Corpora:
        gold, judged, scored = (self.input()[name] for name in ("gold", "judged", "scored"))
        return Corpora(
            read_alignments(gold), read_pairs(judged), read_answers(judged), read_alignments(scored)
        )

    def training_filter(self) -> Callable[[str], bool]:
        """Whether a text is none of the held-out or test ones, which sets and edits can repeat."""
        inputs = self.input()
        texts = [side.text for pair in read_pooled(inputs["apart"]) for side in (pair.a, pair.b)]
        for folder in inputs["judged apart"]:
            texts += [text for pair in read_pairs(folder) for text in (pair.a, pair.b)]
            # An answer of a word or two, such as "yes", belongs to no set.
            texts += [x.answer for x in read_answers(folder) if x.answer.count(" ") > 2]
        banned = set(map(sentence_key, texts))
        return cache(lambda text: sentence_key(text) not in banned)


class MakeExamples(OnCorpora):
    tables = {"examples": EXAMPLES}
    uses = ("annotator", "effort", "seed")

    def outside_inputs(self) -> dict[str, str]:
        return {"annotator": annotator_identity(self.annotator), **written_digest()}

    def build(self, out: StageFolder) -> Facts:
        tools = load_annotator(self.annotator), wordnet_reader()
        is_allowed = self.training_filter()
        drawn = teacher_examples(self.corpora(), *tools, self.effort, random.Random(self.seed))
        examples = [x for x in drawn if is_allowed(x.a.text) and is_allowed(x.b.text)]
        rows = (
            {name: getattr(x, name) for name in EXAMPLES.names} | {"a": x.a.tokens, "b": x.b.tokens}
            for x in examples
        )
        out.write("examples", rows)
        return dict(sorted(Counter(x.source.partition("/")[0] for x in examples).items()))


def read_examples(folder: StageFolder) -> list[Example]:
    return folder.records("examples", lambda a, b, **x: Example(Sentence(a), Sentence(b), **x))
