"""Intervals and paired tests for the official figures, by resampling sentence pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ists.evaluation.metric import METRICS, PairCounts, Scores, pool

RESAMPLES = 10_000
SIGNIFICANCE = 0.05
SEED = 2016

_BLOCK_CELLS = 1_000_000  # of the resamples-by-pairs matrix, which would outgrow memory if whole
# Rounding hides the order in which a BLAS library happens to add, so that tables are repeatable.
_DIGITS = 6
_TIE = 1e-9


@dataclass(frozen=True, slots=True)
class Interval:
    """The middle 95% of the resamples."""

    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Difference:
    """One run's figure less another's, with the two-sided p-value for their being equal."""

    value: float
    interval: Interval
    p: float


@dataclass(frozen=True, eq=False)
class Resampled:
    """A run's figures on the test set itself, and on each resample of it."""

    scores: Scores
    pair_ids: tuple[str, ...]
    samples: NDArray[np.float64]  # resamples by METRICS

    def figure(self, metric: str) -> float:
        return self.scores.to_dict()[metric]

    def interval(self, metric: str) -> Interval:
        return _middle(self.samples[:, METRICS.index(metric)])

    def minus(self, other: "Resampled", metric: str) -> Difference:
        """The paired bootstrap test: both runs are scored on the same resamples."""
        if self.pair_ids != other.pair_ids:
            raise ValueError("A paired test needs two runs on the same pairs.")
        column = METRICS.index(metric)
        gaps = self.samples[:, column] - other.samples[:, column]
        tail = min(int((gaps <= _TIE).sum()), int((gaps >= -_TIE).sum()))
        p = min(1.0, 2 * (tail + 1) / (len(gaps) + 1))
        return Difference(self.figure(metric) - other.figure(metric), _middle(gaps), p)


def resample(runs: Sequence[Sequence[PairCounts]], resamples: int = RESAMPLES) -> list[Resampled]:
    """Resample runs on one test set. The draws depend only on the number of pairs."""
    pair_ids = tuple(pair.id for pair in runs[0])
    if any(tuple(pair.id for pair in run) != pair_ids for run in runs):
        raise ValueError("Runs that are resampled together need the same pairs in the same order.")
    sums = _resampled_sums(np.hstack([_matrix(run) for run in runs]), resamples)
    by_run = zip(runs, np.hsplit(sums, len(runs)), strict=True)
    return [Resampled(pool(run), pair_ids, _f1(own)) for run, own in by_run]


def pearson_intervals(runs: Sequence[Sequence[tuple[float, float]]]) -> list[Interval]:
    """The interval of Pearson's r for each run's (gold, predicted) scores. All have as many."""
    moments = []
    for run in runs:
        x, y = (np.array(run) - np.mean(run, axis=0)).T
        moments.append(np.column_stack([x, y, x * x, y * y, x * y]))
    means = _resampled_sums(np.hstack(moments), RESAMPLES) / len(runs[0])
    intervals = []
    for x, y, xx, yy, xy in (own.T for own in np.hsplit(means, len(runs))):
        spread_x, spread_y = xx - x * x, yy - y * y
        varies = (spread_x > _TIE) & (spread_y > _TIE)  # a draw of equal scores has no r
        r = (xy - x * y)[varies] / np.sqrt((spread_x * spread_y)[varies])
        intervals.append(_middle(r) if r.size else Interval(-1.0, 1.0))
    return intervals


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction, so that a family of tests has a 5% chance of any false claim."""
    adjusted = [1.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        adjusted[index] = min(1.0, highest)
    return adjusted


def _resampled_sums(by_pair: NDArray[np.float64], resamples: int) -> NDArray[np.float64]:
    """Each column's sum over each draw of the rows, as a product with how often each was drawn."""
    size = len(by_pair)
    generator = np.random.default_rng(SEED)
    block = max(1, _BLOCK_CELLS // size)
    sums = []
    for start in range(0, resamples, block):
        rows = min(block, resamples - start)
        drawn = generator.integers(size, size=(rows, size)) + size * np.arange(rows)[:, None]
        times_drawn = np.bincount(drawn.ravel(), minlength=rows * size).reshape(rows, size)
        sums.append(times_drawn.astype(np.float64) @ by_pair)
    return np.vstack(sums)


def _matrix(counts: Sequence[PairCounts]) -> NDArray[np.float64]:
    return np.array(
        [(c.system.total, *c.system.matched, c.gold.total, *c.gold.matched) for c in counts],
        dtype=np.float64,
    )


def _f1(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    precision, recall = (_divide(side[:, 1:], side[:, :1]) for side in np.hsplit(sums, 2))
    return _divide(2 * precision * recall, precision + recall)


def _divide(top: NDArray[np.float64], bottom: NDArray[np.float64]) -> NDArray[np.float64]:
    quotient = np.zeros_like(top)
    np.divide(top, bottom, out=quotient, where=bottom > 0)
    return quotient


def _middle(samples: NDArray[np.float64]) -> Interval:
    low, high = np.quantile(samples, (SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2))
    # Adding zero turns -0.0 into 0.0.
    return Interval(round(float(low), _DIGITS) + 0.0, round(float(high), _DIGITS) + 0.0)
