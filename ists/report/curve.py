"""The learning curve over the amount of gold, and the ablations, with their intervals and tests."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ists.evaluation.bootstrap import (
    SIGNIFICANCE,
    Difference,
    Interval,
    Resampled,
    gain_over_seeds,
    holm,
    mean_over_seeds,
    resample,
)
from ists.report.figures import MAIN_METRIC
from ists.report.study import Ablation, Arm, CurveRun


@dataclass(frozen=True)
class Point:
    """One arm's mean Type+Score over the seeds. Only the D_A model has no `gain` over itself."""

    arm: Arm
    seeds: int
    mean: float
    interval: Interval
    gain: Difference | None
    adjusted_p: float | None = None  # only for Algorithm 1 itself: the controls explain, not claim

    @property
    def sign(self) -> int:
        """1 if D_S is shown to help, -1 if to hurt, and otherwise 0."""
        if self.gain is None or self.adjusted_p is None or self.adjusted_p >= SIGNIFICANCE:
            return 0
        return 1 if self.gain.value > 0 else -1


@dataclass(frozen=True)
class Effect:
    """A model without one group of features, against the model with all."""

    ablation: Ablation
    figure: float
    change: Difference | None
    adjusted_p: float | None = None

    @property
    def is_clear(self) -> bool:
        return self.adjusted_p is not None and self.adjusted_p < SIGNIFICANCE


def curve_points(runs: Sequence[CurveRun]) -> list[Point]:
    """In the order of the runs. Each model's tests of D_S are a family for Holm's correction."""
    cells = defaultdict(list)
    for run in runs:
        cells[run.arm.alone].append(run)
    points = [point for cell in cells.values() for point in _points(cell)]
    adjusted: dict[Arm, float] = {}
    for model in by_model(points):
        tested = {p.arm: p.gain.p for p in model if p.gain and not p.arm.is_control}
        adjusted.update(zip(tested, holm(list(tested.values())), strict=True))
    return [replace(point, adjusted_p=adjusted.get(point.arm)) for point in points]


def by_model(points: Sequence[Point]) -> tuple[list[Point], list[Point]]:
    """Those of our model, and those of the paper's own."""
    return [p for p in points if not p.arm.is_papers], [p for p in points if p.arm.is_papers]


def by_arm(points: Sequence[Point]) -> Mapping[Arm, Point]:
    return {point.arm: point for point in points}


def effects(ablations: Sequence[Ablation]) -> list[Effect]:
    """Each test set has one run that drops nothing. All tests are one family."""
    found = []
    for whole in (run for run in ablations if not run.dropped):
        own = [run for run in ablations if run.test_domain == whole.test_domain]
        figures = resample([run.counts for run in own])
        for run, resampled in zip(own, figures, strict=True):
            change = resampled.minus(figures[own.index(whole)], MAIN_METRIC)
            found.append(
                Effect(run, resampled.figure(MAIN_METRIC), change if run.dropped else None)
            )
    adjusted = iter(holm([effect.change.p for effect in found if effect.change]))
    return [replace(x, adjusted_p=next(adjusted)) if x.change else x for x in found]


def _points(cell: Sequence[CurveRun]) -> list[Point]:
    runs = sorted(cell, key=lambda run: run.seed)
    arms: dict[Arm, list[Resampled]] = defaultdict(list)
    for run, figures in zip(runs, resample([run.counts for run in runs]), strict=True):
        arms[run.arm].append(figures)
    return [
        Point(
            arm,
            len(own),
            *mean_over_seeds(own, MAIN_METRIC),
            gain=None if arm == arm.alone else gain_over_seeds(own, arms[arm.alone], MAIN_METRIC),
        )
        for arm, own in arms.items()
    ]
