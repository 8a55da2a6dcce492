"""New pairs of the gold's sentences. They have no targets until the large network has read them."""

import random
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from ists.alignment import Alignment, Sentence
from ists.training.examples.example import Example

NEIGHBOURS = "neighbours"
_NEAREST = 6


def neighbours(gold: Sequence[Alignment], count: int, rng: random.Random) -> list[Example]:
    """Up to `count` pairs, each of a sentence and one of those with the most words in common."""
    known = {frozenset((pair.a.tokens, pair.b.tokens)) for pair in gold}
    sentences = list(dict.fromkeys(side.tokens for pair in gold for side in (pair.a, pair.b)))
    if not count or len(sentences) < 2:
        return []
    vectors = TfidfVectorizer(analyzer=lambda x: list(map(str.lower, x))).fit_transform(sentences)
    pairs: dict[frozenset[tuple[str, ...]], Example] = {}
    for n in rng.sample(range(len(sentences)), min(count, len(sentences))):
        likeness = (vectors @ vectors[n].T).toarray()[:, 0]
        for m in np.argsort(-likeness, kind="stable")[:_NEAREST]:
            a, b = sentences[n], sentences[m]
            if a != b and frozenset((a, b)) not in known:
                pairs[frozenset((a, b))] = Example(Sentence(a), Sentence(b), NEIGHBOURS)
    return rng.sample(list(pairs.values()), min(count, len(pairs)))
