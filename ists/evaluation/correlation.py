"""Pearson's correlation, the measure of sentence scores."""

import statistics
from collections.abc import Iterable


def pearson(found: Iterable[float | None], gold: Iterable[float | None]) -> float | None:
    """Over the pairs that have both scores. None when they are too few, or one side is constant."""
    both = [(x, y) for x, y in zip(found, gold, strict=True) if x is not None and y is not None]
    xs, ys = [x for x, _ in both], [y for _, y in both]
    if len(both) < 3 or len(set(xs)) == 1 or len(set(ys)) == 1:
        return None
    return statistics.correlation(xs, ys)
