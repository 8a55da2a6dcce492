"""The paired tests behind every claim that one run beats another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from ists.evaluation.bootstrap import SIGNIFICANCE, Difference, holm
from ists.evaluation.metric import METRICS
from ists.report.figures import MAIN_METRIC, Result, Results, by_track
from ists.report.study import PAPER_FEATURES

# The questions. Each, with one metric, is a family of tests for Holm's correction.
SENTENCE_DATA = "sentence_data"
SENTENCE_DATA_ACROSS = "sentence_data_across_domains"
SENTENCE_DATA_PAPER = "sentence_data_paper_features"
SYSTEMS = "systems"
VARIANTS = "variants"


@dataclass(frozen=True)
class Contrast:
    """`run` against `other` on one metric."""

    question: str
    metric: str
    run: Result
    other: Result
    difference: Difference
    adjusted_p: float

    @property
    def sign(self) -> int:
        """1 if `run` is shown to be better, -1 if worse, and 0 if the test can't tell."""
        if self.adjusted_p >= SIGNIFICANCE:
            return 0
        return 1 if self.difference.value > 0 else -1

    @property
    def verdict(self) -> str:
        return {1: "better", -1: "worse", 0: "no clear difference"}[self.sign]


def run_contrasts(results: Results) -> list[Contrast]:
    """Every test, on all four metrics."""
    with_and_without = [
        (run, without)
        for run in results.rows
        if run.setup.sentence_domain
        and (without := results.row_for(replace(run.setup, sentence_domain="")))
    ]
    questions = {
        SENTENCE_DATA: [pair for pair in with_and_without if pair[0].setup.in_domain],
        SENTENCE_DATA_ACROSS: [pair for pair in with_and_without if not pair[0].setup.in_domain],
        SENTENCE_DATA_PAPER: _papers_with_and_without(results),
        SYSTEMS: [
            (higher, lower)
            for track in by_track(results.in_domain).values()
            for higher, lower in combinations(sorted(track, key=lambda r: -r.main_figure), 2)
            if higher.setup.system != lower.setup.system
        ],
        VARIANTS: _variants_and_defaults(results),
    }
    return [
        contrast
        for question, pairs in questions.items()
        for metric in METRICS
        for contrast in _family(question, metric, pairs)
    ]


def select(
    contrasts: Sequence[Contrast], question: str, metric: str = MAIN_METRIC
) -> list[Contrast]:
    return [c for c in contrasts if c.question == question and c.metric == metric]


def _papers_with_and_without(results: Results) -> list[tuple[Result, Result]]:
    """Each seed of the paper's own model, with D_S and without."""
    runs = {r.setup: r for r in results.all if r.setup.variant == PAPER_FEATURES}
    return [
        (run, without)
        for setup, run in runs.items()
        if setup.sentence_domain
        and (setup.in_domain, setup.chunks) == (True, "gold")
        and (without := runs.get(replace(setup, sentence_domain="")))
    ]


def _variants_and_defaults(results: Results) -> list[tuple[Result, Result]]:
    """Each variant with the default configuration of the same seed, so that one thing differs.

    A variant that shares no seed with it is tested once, against the row of the results.
    """
    by_setup = {result.setup: result for result in results.all}
    variants = [run for run in results.all if run.setup.variant]
    pairs = [(x, same) for x in variants if (same := by_setup.get(replace(x.setup, variant="")))]
    tested = {replace(run.setup, seed=0) for run, _ in pairs}
    for run in variants:
        if replace(run.setup, seed=0) not in tested and (row := results.row_for(run.setup)):
            tested.add(replace(run.setup, seed=0))
            pairs.append((run, row))
    return pairs


def _family(question: str, metric: str, pairs: Sequence[tuple[Result, Result]]) -> list[Contrast]:
    differences = [run.figures.minus(other.figures, metric) for run, other in pairs]
    adjusted = holm([difference.p for difference in differences])
    return [
        Contrast(question, metric, run, other, difference, p)
        for (run, other), difference, p in zip(pairs, differences, adjusted, strict=True)
    ]
