"""Choosing the cosine thresholds by cross-validation, and sorting the errors that remain."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from ists.alignment import MAX_SCORE, Alignment, Link
from ists.study.evaluation.error_analysis import LinkMatch, match_links
from ists.study.evaluation.metric import PairCounts, count_pairs, pool
from ists.systems.multichunk.chunk_aligner import (
    PAPER_THRESHOLDS,
    ChunkedPair,
    LinkSpan,
    Thresholds,
)
from ists.systems.multichunk.classifier import fit_classifier
from ists.systems.multichunk.features import LinkExample

FOLDS = 4


class HeldOut:
    """Pairs go by their number in `gold`. The seed draws the folds."""

    def __init__(
        self,
        pairs: Sequence[ChunkedPair],
        gold: Sequence[Alignment],
        examples: Sequence[Sequence[LinkExample]],
        seed: int,
    ) -> None:
        self.pairs, self.gold = pairs, gold
        self._accepted = [
            [link for link in pair.propose() if pair.span(link) in spans]
            for pair, spans in zip(pairs, _accepted_out_of_fold(examples, seed), strict=True)
        ]
        self._joins = cache(lambda n, links: pairs[n].joins(links))

    def spans(self, n: int, thresholds: Thresholds) -> tuple[LinkSpan, ...]:
        links = tuple(thresholds.passing(self._accepted[n]))
        joins = thresholds.joining(self._joins(n, links))
        return tuple(self.pairs[n].span(link, joins) for link in links)


def untyped(gold: Alignment, spans: Sequence[LinkSpan]) -> Alignment:
    """The pair with these links in place of its own, all as EQUI: enough for Ali."""
    return replace(gold, links=tuple(Link(a, b, "EQUI", MAX_SCORE) for a, b in spans))


def _accepted_out_of_fold(
    examples: Sequence[Sequence[LinkExample]], seed: int
) -> list[set[LinkSpan]]:
    folds = [n % FOLDS for n in range(len(examples))]
    random.Random(seed).shuffle(folds)
    accepted: list[set[LinkSpan]] = [set() for _ in examples]
    for held_out in set(folds):
        train = [x for n, fold in enumerate(folds) if fold != held_out for x in examples[n]]
        classifier = fit_classifier([x.features for x in train], [x.label for x in train])
        for n in (n for n, fold in enumerate(folds) if fold == held_out):
            accepted[n] = {x.span for x in examples[n] if classifier.accepts(x.features)}
    return accepted


_NO_LIMIT = 1.01  # above every cosine
_PAIR_GRID = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
_JOIN_GRID = [
    (low, high)
    for low in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
    for high in (0.7, 0.9, _NO_LIMIT)
    if low < high
]


def search_thresholds(held_out: HeldOut) -> dict[Thresholds, float]:
    """The cross-validated Ali F1 of the paper's thresholds and of a grid, searched in two steps."""
    gold = held_out.gold

    @cache
    def counts(n: int, spans: tuple[LinkSpan, ...]) -> PairCounts:
        return count_pairs([gold[n]], [untyped(gold[n], spans)])[0]

    def ali_f1(thresholds: Thresholds) -> float:
        by_pair = [counts(n, held_out.spans(n, thresholds)) for n in range(len(gold))]
        return round(pool(by_pair).ali_f1, 6)

    unjoined = (Thresholds(least, _NO_LIMIT, _NO_LIMIT) for least in _PAIR_GRID)
    scores = {thresholds: ali_f1(thresholds) for thresholds in unjoined}
    least = max(scores, key=lambda t: (scores[t], t.pair)).pair
    joined = [*(Thresholds(least, *window) for window in _JOIN_GRID), PAPER_THRESHOLDS]
    return scores | {thresholds: ali_f1(thresholds) for thresholds in joined}


def best_thresholds(scores: Mapping[Thresholds, float]) -> Thresholds:
    """The best thresholds under which chunks can join links. The strictest wins a tie."""
    return max((t for t in scores if t.low < t.high), key=lambda t: (scores[t], t.pair, t.low))


def ali_errors(
    pair: ChunkedPair, gold: Alignment, predicted: Sequence[LinkSpan]
) -> Iterator[tuple[str, Link]]:
    """Each gold link that is not found exactly, and each spurious link, after its cause."""
    of_gold, of_system = match_links(gold, untyped(gold, predicted))
    proposed = {pair.span(proposal): proposal.by_tokens for proposal in pair.propose()}
    for match in of_gold:
        if not match.same_tokens:
            yield _cause(match, list(proposed), predicted), match.link
    for link in (match.link for match in of_system if not match.partner):
        by_tokens = any(
            from_tokens for span, from_tokens in proposed.items() if _overlap(span, link)
        )
        yield f"spurious, by {'token links' if by_tokens else 'cosine'}", link


def _cause(match: LinkMatch, proposed: Sequence[LinkSpan], predicted: Sequence[LinkSpan]) -> str:
    wanted, partner = match.link, match.partner
    if partner:
        has_more = set(partner.a) - set(wanted.a) or set(partner.b) - set(wanted.b)
        return "a chunk too many" if has_more else "a chunk too few"
    if any(_overlap(span, wanted) for span in proposed):
        return "missed, turned down"
    sides = (zip(span, (wanted.a, wanted.b), strict=True) for span in predicted)
    is_taken = any(set(ours) & set(theirs) for both in sides for ours, theirs in both)
    return "missed, a chunk is linked elsewhere" if is_taken else "missed, never proposed"


def _overlap(span: LinkSpan, link: Link) -> bool:
    return not set(product(*span)).isdisjoint(product(link.a, link.b))
