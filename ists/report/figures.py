"""Each run's figures with their intervals, sorted into rows, variants and seeds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean, stdev

import ists
from ists.evaluation.bootstrap import (
    RESAMPLES,
    SEED,
    Interval,
    Resampled,
    pearson_intervals,
    resample,
)
from ists.evaluation.error_analysis import ErrorAnalysis, analyse_errors
from ists.report.published import read_published
from ists.report.study import PAPER_FEATURES, POOLED, Outcome, Setup, Study, model_name, result_rows

MAIN_METRIC = "type_score_f1"


@dataclass(frozen=True, eq=False)
class Result:
    outcome: Outcome
    figures: Resampled
    name: str  # tells it from the other runs on the same test set and chunks
    predictions: str  # the `.wa` file, relative to the report's folder
    signature: str

    @property
    def setup(self) -> Setup:
        return self.outcome.setup

    @property
    def main_figure(self) -> float:
        return self.figures.figure(MAIN_METRIC)

    @property
    def track(self) -> str:
        return f"{self.setup.test_domain}, {self.setup.chunks} chunks"


@dataclass(frozen=True)
class SeedSpread:
    """One configuration, trained with two or more seeds."""

    results: Sequence[Result]

    def mean(self, metric: str) -> float:
        return fmean(result.figures.figure(metric) for result in self.results)

    def deviation(self, metric: str) -> float:
        """The sample standard deviation."""
        return stdev(result.figures.figure(metric) for result in self.results)


class Results:
    """A study's runs, ordered by chunks, then test domain, then as the study gives them."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.published = read_published(study.official_domains)
        self.all = _results(study)
        by_setup = {result.setup: result for result in self.all}
        self.rows = [by_setup[setup] for setup in result_rows(by_setup)]
        self._by_row = {result.setup.row: result for result in self.rows}

    def row_for(self, setup: Setup) -> Result | None:
        """The row of the results that `setup` is, or is a variant of."""
        return self._by_row.get(setup.row)

    @cached_property
    def in_domain(self) -> list[Result]:
        return [result for result in self.rows if result.setup.in_domain]

    @cached_property
    def side_by_side(self) -> list[Result]:
        """The in-domain rows, and after ours the first paper's own model with its lowest seed."""
        papers: dict[Setup, Result] = {}
        for result in sorted(self.all, key=lambda result: result.setup.seed):
            if result.setup.variant == PAPER_FEATURES and result.setup.in_domain:
                renamed = replace(result, name=f"{result.name}, paper's features")
                papers.setdefault(result.setup.row, renamed)
        shown = [*self.in_domain, *papers.values()]
        groups = list(dict.fromkeys((result.track, result.setup.system) for result in self.all))
        return sorted(shown, key=lambda result: groups.index((result.track, result.setup.system)))

    @cached_property
    def seeds(self) -> list[SeedSpread]:
        repeats = defaultdict(list)
        for result in sorted(self.all, key=lambda result: result.setup.seed):
            repeats[result.setup.row, result.setup.variant].append(result)
        return [SeedSpread(results) for results in repeats.values() if len(results) > 1]

    @cached_property
    def variants(self) -> list[Result]:
        """The other configurations, and every seed of a repeated run, its first too."""
        repeated = {result for spread in self.seeds for result in spread.results}
        return [result for result in self.all if result.setup.variant or result in repeated]

    @cached_property
    def pearson_intervals(self) -> Mapping[Result, Interval]:
        by_size = defaultdict(list)
        for result in self.all:
            if result.outcome.pearson is not None and result.outcome.similarities:
                by_size[len(result.outcome.similarities)].append(result)
        intervals: dict[Result, Interval] = {}
        for runs in by_size.values():
            found = pearson_intervals([run.outcome.similarities for run in runs])
            intervals.update(zip(runs, found, strict=True))
        return intervals

    def seeds_of(self, result: Result) -> SeedSpread | None:
        return next((spread for spread in self.seeds if result in spread.results), None)

    @cached_property
    def errors(self) -> Mapping[Result, ErrorAnalysis]:
        return {
            result: analyse_errors(
                self.study.gold[result.setup.test_domain],
                result.outcome.predictions,
                result.outcome.counts,
            )
            for result in self.rows
        }


def by_track(results: Iterable[Result]) -> dict[str, list[Result]]:
    """Runs that can be compared: those on the same test set, with the same kind of chunks."""
    tracks = defaultdict(list)
    for result in results:
        tracks[result.track].append(result)
    return dict(tracks)


def _results(study: Study) -> list[Result]:
    domains = list(study.gold)
    outcomes = sorted(
        study.outcomes, key=lambda o: (o.setup.chunks, domains.index(o.setup.test_domain))
    )
    figures: dict[Setup, Resampled] = {}
    for domain in domains:
        if runs := {o.setup: o.counts for o in outcomes if o.setup.test_domain == domain}:
            figures.update(zip(runs, resample(list(runs.values())), strict=True))
    setups = [outcome.setup for outcome in outcomes]
    files = _file_names(setups)
    return [
        Result(o, figures[o.setup], _name(o.setup, setups), files[o.setup], _signature(o, study))
        for o in outcomes
    ]


def _name(setup: Setup, setups: Sequence[Setup]) -> str:
    """As short as it can be: the training data shows only where a system's runs differ in it."""
    if not setup.in_domain:
        return model_name(setup)
    siblings = [other for other in setups if other.system == setup.system and other.in_domain]
    name = setup.system
    if any(other.sentence_domain for other in siblings):
        name += " D_A + D_S" if setup.sentence_domain else " D_A"
    if setup.train_domain == POOLED and any(o.train_domain != POOLED for o in siblings):
        name += ", pooled"
    return name


def _file_names(setups: Sequence[Setup]) -> dict[Setup, str]:
    names: dict[Setup, str] = {}
    taken = set()
    for s in setups:
        parts = [s.system, s.chunks, s.train_domain or "none", s.sentence_domain or "none"]
        parts += [s.test_domain, s.variant, f"seed{s.seed}" if s.seed else ""]
        stem = "_".join(re.sub(r"[^\w.-]+", "-", part)[:40] for part in parts if part)
        # Names that differ only in case or punctuation must not share a file.
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        names[s] = f"predictions/{stem}.wa"
    return names


def _signature(outcome: Outcome, study: Study) -> str:
    setup = outcome.setup
    fields = {
        "system": setup.system,
        "chunks": setup.chunks,
        "train": setup.train_domain,
        "sentences": setup.sentence_domain,
        "test": setup.test_domain,
        "variant": setup.variant,
        "seed": str(setup.seed),
        "corpus": f"{study.corpus} (not a benchmark)" if study.is_sample else study.corpus,
        "bootstrap": f"{RESAMPLES}@{SEED}",
        "version": ists.__version__,
    }
    return "|".join([*(f"{key}:{value}" for key, value in fields.items() if value), outcome.origin])
