"""Which examples the teacher learns from besides the gold links, and how many of each source."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from ists.alignment import Alignment
from ists.study.chunking.annotators import Annotator
from ists.study.evaluation.judged_sets import CHANGED, KEPT, UNDAMAGED, GradedAnswer, JudgedPair
from ists.training.examples import Example, sample, sentence_of
from ists.training.judged import (
    graded_example,
    judged_example,
    scored_example,
    substitution_example,
    summary_examples,
    written_examples,
)

# The examples of each source at an effort of 1.
COUNTS = {
    "summedits": 3000,
    f"swords/{KEPT}": 2500,
    f"swords/{CHANGED}": 2500,
    f"demetr/{UNDAMAGED}": 700,
    "demetr": 2200,
    "paws": 6000,
    "entailment": 2500,
    "sts": 6000,
    "scientsbank": 9000,
    "saf": 500,
    "nq301": 1200,
    "written": 40_000,
}
_LONGEST, _LONGEST_INFERENCE = 200, 50  # tokens in a pair
# Many answer keys come without their question.
_WITHOUT_QUESTION = 0.25


@dataclass(frozen=True)
class Corpora:
    """The parts of the labelled data that are for training."""

    gold: Sequence[Alignment]
    judged: Sequence[JudgedPair]
    graded: Sequence[GradedAnswer]
    scored: Sequence[Alignment]

    def pairs_of(self, *corpora: str) -> list[JudgedPair]:
        return [pair for pair in self.judged if pair.corpus in corpora]


def teacher_examples(
    corpora: Corpora, annotator: Annotator, wordnet: Any, effort: float, rng: random.Random
) -> Iterator[Example]:
    """An example that is to be seen twice is there twice."""
    inferences = sample(corpora.pairs_of("entailment"), 8 * COUNTS["entailment"] * effort, rng)
    substitutions = sample(corpora.pairs_of("swords"), 6 * COUNTS[f"swords/{KEPT}"] * effort, rng)
    graded = filter(None, map(graded_example, corpora.graded))
    examples = [
        *map(judged_example, corpora.pairs_of("demetr", "paws")),
        *(x for x in map(judged_example, inferences) if x.words <= _LONGEST_INFERENCE),
        *(x for _ in range(3) for x in summary_examples(corpora.pairs_of("summedits"), rng)),
        *_substitution_examples(substitutions, annotator, wordnet),
        *(replace(x, context=None) if rng.random() < _WITHOUT_QUESTION else x for x in graded),
        *(scored_example(pair) for pair in corpora.scored if pair.similarity is not None),
        *written_examples(effort, rng),
    ]
    pools = defaultdict(list)
    for x in examples:
        if x.a.tokens and x.b.tokens and x.words <= _LONGEST:
            pools[x.source if x.source in COUNTS else x.source.partition("/")[0]].append(x)
    for source, pool in pools.items():
        passes, rest = divmod(ceil(COUNTS[source] * effort), len(pool))
        for x in pool * passes + rng.sample(pool, rest):
            yield x.mirrored() if x.reversible and rng.random() < 0.5 else x


def _substitution_examples(
    pairs: Sequence[JudgedPair], annotator: Annotator, wordnet: Any
) -> Iterator[Example]:
    texts = list(dict.fromkeys(pair.a for pair in pairs))
    parsed = dict(zip(texts, annotator.annotate(map(sentence_of, texts)), strict=True))
    return filter(None, (substitution_example(x, parsed[x.a].words or (), wordnet) for x in pairs))
