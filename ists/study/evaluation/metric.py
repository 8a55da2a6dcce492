"""The official metric of SemEval-2016 Task 2, as per-pair counts that add up, and Pearson's r."""

import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from ists.alignment import MAX_SCORE, Alignment, Link

METRICS = ("ali_f1", "type_f1", "score_f1", "type_score_f1")
PUNCTUATION = frozenset(".,:'`?;\"-")
_IDS_SHOWN = 5

TokenPairs = dict[tuple[int, int], Link]  # with the link that joins them


@dataclass(frozen=True, slots=True)
class Scores:
    """The four official F1 figures."""

    ali_f1: float
    type_f1: float
    score_f1: float
    type_score_f1: float

    def to_dict(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in METRICS}


class PairCounts(NamedTuple):
    """What one sentence pair adds to precision (`system`) and to recall (`gold`).

    Each is the weight of that side's token pairs, and then the part matched for each of METRICS.
    """

    id: str
    system: tuple[float, ...]
    gold: tuple[float, ...]


def score(gold: Sequence[Alignment], system: Sequence[Alignment]) -> Scores:
    """The official figures. Pairs are matched by id."""
    return pool(count_pairs(gold, system))


def count_pairs(gold: Sequence[Alignment], system: Sequence[Alignment]) -> list[PairCounts]:
    """Counts for each gold pair in order, then for each pair that only the system has."""
    gold_by_id = {alignment.id: alignment for alignment in gold}
    system_by_id = {alignment.id: alignment for alignment in system}
    counts = []
    for pair_id in {**gold_by_id, **system_by_id}:
        reference = gold_by_id.get(pair_id)
        wanted = token_pairs(reference, reference)
        predicted = token_pairs(system_by_id.get(pair_id), reference)
        counts.append(PairCounts(pair_id, _overlap(predicted, wanted), _overlap(wanted, predicted)))
    return counts


def pool(counts: Sequence[PairCounts]) -> Scores:
    precisions = _ratios([pair.system for pair in counts])
    recalls = _ratios([pair.gold for pair in counts])
    return Scores(
        *(2 * p * r / (p + r) if p + r else 0.0 for p, r in zip(precisions, recalls, strict=True))
    )


def token_pairs(alignment: Alignment | None, gold: Alignment | None) -> TokenPairs:
    """Each linked pair of tokens, less punctuation as gold spells it. The later link holds."""
    skip_a, skip_b = (
        {i for i, token in enumerate(tokens) if token in PUNCTUATION}
        for tokens in ((gold.a.tokens, gold.b.tokens) if gold else ((), ()))
    )
    return {
        (i, j): link
        for link in (alignment.links if alignment else ())
        for i, j in product(link.a, link.b)
        if i not in skip_a and j not in skip_b
    }


def _overlap(links: TokenPairs, other: TokenPairs) -> tuple[float, ...]:
    partners_a = Counter(i for i, _ in links)
    partners_b = Counter(j for _, j in links)
    total = ali = typed = scored = both = 0.0
    for (i, j), link in links.items():
        weight = 1 / max(partners_a[i], partners_b[j])
        total += weight
        if (match := other.get((i, j))) is None:
            continue
        ours, theirs = {link.relation, *link.tags}, {match.relation, *match.tags}
        same_type = len(ours & theirs) / len(ours | theirs)
        same_score = 1 - abs(link.score - match.score) / MAX_SCORE
        ali += weight
        typed += weight * same_type
        scored += weight * same_score
        both += weight * same_type * same_score
    return total, ali, typed, scored, both


def _ratios(overlaps: Sequence[tuple[float, ...]]) -> list[float]:
    total, *sums = (sum(x[k] for x in overlaps) for k in range(1 + len(METRICS)))
    return [matched / total if total else 0.0 for matched in sums]


def pearson(predicted: Iterable[float | None], gold: Iterable[float | None]) -> float | None:
    """Pearson's r over the pairs with both scores. It is None for too few, or a constant side."""
    both = [(x, y) for x, y in zip(predicted, gold, strict=True) if x is not None and y is not None]
    xs, ys = [x for x, _ in both], [y for _, y in both]
    if len(both) < 3 or len(set(xs)) == 1 or len(set(ys)) == 1:
        return None
    return statistics.correlation(xs, ys)


def mismatches(gold: Sequence[Alignment], system: Sequence[Alignment]) -> Iterator[str]:
    """A warning for each kind of mismatch that would silently skew the figures."""
    wanted, given = (
        {pair.id: (pair.a.tokens, pair.b.tokens) for pair in side} for side in (gold, system)
    )
    kinds = {
        "missing from the system's file, which lowers recall": [
            i for i in wanted if i not in given
        ],
        "not in the gold file, which lowers precision": [i for i in given if i not in wanted],
        "with tokens that differ from gold's; links are scored by position": [
            i for i in wanted if i in given and any(given[i]) and given[i] != wanted[i]
        ],
    }
    for what, ids in kinds.items():
        if ids:
            listed = ", ".join(ids[:_IDS_SHOWN]) + (", ..." if len(ids) > _IDS_SHOWN else "")
            yield f"{len(ids):,} pair{'s' * (len(ids) > 1)} {what} (id {listed})."
