"""Bootstrap intervals and paired tests for the official figures, as sums over sentence pairs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from ists.study.evaluation.metric import METRICS, PairCounts, Scores, pool

RESAMPLES = 10_000
SIGNIFICANCE = 0.05
SEED = 2016

_BLOCK_CELLS = 1_000_000  # of the resamples-by-pairs matrix, which would outgrow memory if whole
# Rounding hides the order in which a BLAS library happens to add, so that tables are repeatable.
_DIGITS = 6
_TIE = 1e-9
_SIDE = 1 + len(METRICS)  # columns of counts for the system, then as many for gold

_Array = NDArray[np.float64]
_Weigh = Callable[[np.random.Generator, int, int], _Array]


@dataclass(frozen=True, slots=True)
class Interval:
    """The middle 95% of the resamples."""

    low: float
    high: float


@dataclass(frozen=True, slots=True)
class PairedGain:
    """One run's figure less another's, with the two-sided p-value for their being equal."""

    value: float
    interval: Interval
    p: float


@dataclass(frozen=True, eq=False)
class Resampled:
    """A run's figures on the test set itself, and on each resample of it."""

    scores: Scores
    pair_ids: tuple[str, ...]
    samples: _Array  # resamples by METRICS
    totals: _Array  # the counts of all pairs, summed
    swapped: _Array  # for each permutation, the counts of the pairs that it swaps, summed

    def figure(self, metric: str) -> float:
        return self.scores.to_dict()[metric]

    def interval(self, metric: str) -> Interval:
        return _middle(self.samples[:, METRICS.index(metric)])

    def minus(self, other: "Resampled", metric: str) -> PairedGain:
        """The interval is from the same resamples for both runs, and p from a permutation test.

        That test swaps the two runs' predictions for a random half of the pairs. Unlike a p from
        the bootstrap, it stays honest when the runs differ in only a few pairs.
        """
        if self.pair_ids != other.pair_ids:
            raise ValueError("A paired test needs two runs on the same pairs.")
        k = METRICS.index(metric)
        value = self.figure(metric) - other.figure(metric)
        used = [0, 1 + k, _SIDE, _SIDE + 1 + k]
        moved = other.swapped[:, used] - self.swapped[:, used]
        by_chance = _f1(self.totals[used] + moved) - _f1(other.totals[used] - moved)
        as_large = int((np.abs(by_chance) >= abs(value) - _TIE).sum())
        interval = _middle(self.samples[:, k] - other.samples[:, k])
        return PairedGain(value, interval, p=(as_large + 1) / (len(moved) + 1))


def resample(runs: Sequence[Sequence[PairCounts]], resamples: int = RESAMPLES) -> list[Resampled]:
    """Resample runs on one test set. The draws depend only on the number of pairs."""
    pair_ids = tuple(pair.id for pair in runs[0])
    if any(tuple(pair.id for pair in run) != pair_ids for run in runs):
        raise ValueError("Runs that are resampled together need the same pairs in the same order.")
    counts = np.hstack([[x.system + x.gold for x in run] for run in runs], dtype=np.float64)
    totals, drawn, swapped = (
        np.hsplit(sums, len(runs))
        for sums in (
            counts.sum(axis=0),
            _random_sums(counts, _times_drawn, resamples),
            _random_sums(counts, _coin_tosses, resamples),
        )
    )
    return [
        Resampled(pool(run), pair_ids, _f1(drawn[n]), totals[n], swapped[n])
        for n, run in enumerate(runs)
    ]


def mean_over_seeds(runs: Sequence[Resampled], metric: str) -> tuple[float, Interval]:
    """The mean figure. Each resample draws the seeds with replacement, as well as the pairs."""
    return fmean(run.figure(metric) for run in runs), _middle(_seed_means(runs, metric))


def gain_over_seeds(
    runs: Sequence[Resampled], others: Sequence[Resampled], metric: str
) -> PairedGain:
    """The mean difference of runs that are paired by seed, resampling seeds and pairs.

    Seeds can't be swapped as pairs can, so p is twice the share of resamples on the far side of 0.
    """
    gains = _seed_means(runs, metric) - _seed_means(others, metric)
    against = min(int((gains <= _TIE).sum()), int((gains >= -_TIE).sum()))
    value = fmean(a.figure(metric) - b.figure(metric) for a, b in zip(runs, others, strict=True))
    return PairedGain(value, _middle(gains), p=min(1.0, 2 * (against + 1) / (len(gains) + 1)))


def pearson_intervals(runs: Sequence[Sequence[tuple[float, float]]]) -> list[Interval]:
    """The interval of Pearson's r for each run's (gold, predicted) scores. All have as many."""
    moments = []
    for run in runs:
        x, y = (np.array(run) - np.mean(run, axis=0)).T
        moments.append(np.column_stack([x, y, x * x, y * y, x * y]))
    means = _random_sums(np.hstack(moments), _times_drawn, RESAMPLES) / len(runs[0])
    intervals = []
    for x, y, xx, yy, xy in (block.T for block in np.hsplit(means, len(runs))):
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


def _seed_means(runs: Sequence[Resampled], metric: str) -> _Array:
    samples = np.column_stack([run.samples[:, METRICS.index(metric)] for run in runs])
    drawn = _times_drawn(np.random.default_rng(SEED + 1), *samples.shape)
    means: _Array = (drawn * samples).mean(axis=1)
    return means


def _random_sums(by_pair: _Array, weigh: _Weigh, times: int) -> _Array:
    """Each column's sum under each of many random weightings of the pairs."""
    generator = np.random.default_rng(SEED)
    block = max(1, _BLOCK_CELLS // len(by_pair))
    blocks = (min(block, times - start) for start in range(0, times, block))
    return np.vstack([weigh(generator, rows, len(by_pair)) @ by_pair for rows in blocks])


def _times_drawn(generator: np.random.Generator, rows: int, size: int) -> _Array:
    drawn = generator.integers(size, size=(rows, size)) + size * np.arange(rows)[:, None]
    return np.bincount(drawn.ravel(), minlength=rows * size).reshape(rows, size).astype(np.float64)


def _coin_tosses(generator: np.random.Generator, rows: int, size: int) -> _Array:
    return generator.integers(2, size=(rows, size), dtype=np.bool_).astype(np.float64)


def _f1(sums: _Array) -> _Array:
    precision, recall = (_divide(side[:, 1:], side[:, :1]) for side in np.hsplit(sums, 2))
    return _divide(2 * precision * recall, precision + recall)


def _divide(top: _Array, bottom: _Array) -> _Array:
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)


def _middle(samples: _Array) -> Interval:
    low, high = np.quantile(samples, (SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2))
    # Adding zero turns -0.0 into 0.0.
    return Interval(round(float(low), _DIGITS) + 0.0, round(float(high), _DIGITS) + 0.0)
