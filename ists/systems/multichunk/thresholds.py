"""Choosing the cosine thresholds by cross-validation on the training pairs."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from ists.alignment import MAX_SCORE, Alignment, Link
from ists.evaluation.metric import PairCounts, count_pairs, pool
from ists.systems.multichunk.chunk_aligner import (
    PAPER_THRESHOLDS,
    ChunkedPair,
    Span,
    Thresholds,
    passing,
    within,
)
from ists.systems.multichunk.classifier import fit_classifier
from ists.systems.multichunk.examples import Example

FOLDS = 4

_NO_LIMIT = 1.01  # above every cosine
_PAIR_GRID = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
_JOIN_GRID = [
    (low, high)
    for low in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
    for high in (0.7, 0.9, _NO_LIMIT)
    if low < high
]


def search_thresholds(
    pairs: Sequence[ChunkedPair],
    gold: Sequence[Alignment],
    examples: Sequence[Sequence[Example]],
    seed: int,
) -> dict[Thresholds, float]:
    """The cross-validated Ali F1 of the paper's thresholds and of a grid, searched in two steps."""
    accepted = _accepted_out_of_fold(examples, seed)
    proposals = [
        [link for link in pair.propose() if pair.span(link) in spans]
        for pair, spans in zip(pairs, accepted, strict=True)
    ]

    @cache
    def counts(n: int, spans: tuple[Span, ...]) -> PairCounts:
        links = tuple(Link(a, b, "EQUI", MAX_SCORE) for a, b in spans)
        return count_pairs([gold[n]], [replace(gold[n], links=links)])[0]

    joins_of = cache(lambda n, links: pairs[n].joins(links))

    def ali_f1(thresholds: Thresholds) -> float:
        found = []
        for n, pair in enumerate(pairs):
            links = tuple(passing(proposals[n], thresholds))
            joins = within(joins_of(n, links), thresholds)
            found.append(counts(n, tuple(pair.span(link, joins) for link in links)))
        return round(pool(found).ali_f1, 6)

    unjoined = (Thresholds(least, _NO_LIMIT, _NO_LIMIT) for least in _PAIR_GRID)
    scores = {thresholds: ali_f1(thresholds) for thresholds in unjoined}
    least = max(scores, key=lambda t: (scores[t], t.pair)).pair
    joined = [*(Thresholds(least, *window) for window in _JOIN_GRID), PAPER_THRESHOLDS]
    return scores | {thresholds: ali_f1(thresholds) for thresholds in joined}


def best_thresholds(scores: Mapping[Thresholds, float]) -> Thresholds:
    """Of those under which chunks can join links; of equals, the strictest."""
    return max((t for t in scores if t.low < t.high), key=lambda t: (scores[t], t.pair, t.low))


def _accepted_out_of_fold(examples: Sequence[Sequence[Example]], seed: int) -> list[set[Span]]:
    folds = [n % FOLDS for n in range(len(examples))]
    random.Random(seed).shuffle(folds)
    accepted: list[set[Span]] = [set() for _ in examples]
    for held_out in set(folds):
        train = [x for n, fold in enumerate(folds) if fold != held_out for x in examples[n]]
        classifier = fit_classifier([x.features for x in train], [x.label for x in train])
        for n in (n for n, fold in enumerate(folds) if fold == held_out):
            accepted[n] = {x.span for x in examples[n] if classifier.accepts(x.features)}
    return accepted
