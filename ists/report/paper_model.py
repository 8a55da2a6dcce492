"""The first paper's model, without our added features: does D_S help it, as the paper says?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from ists.evaluation.bootstrap import SIGNIFICANCE, Difference, gain_over_seeds, holm
from ists.report.contrasts import SENTENCE_DATA_PAPER, Contrast, select
from ists.report.figures import MAIN_METRIC, Results
from ists.report.findings import Finding, holms_p
from ists.report.layout import (
    NONE,
    Cell,
    Column,
    Group,
    Table,
    figure,
    listed,
    p_value,
    signed,
    signed_bounds,
)


@dataclass(frozen=True)
class Replication:
    """D_A + D_S against D_A on one test set. One seed has its permutation test as the `gain`."""

    domain: str
    by_seed: Sequence[Contrast]
    gain: Difference
    published: tuple[float, float] | None  # without D_S, and with it
    adjusted_p: float = 1.0

    @property
    def means(self) -> tuple[float, float]:
        """Type+Score without D_S, and with it."""
        return (
            fmean(test.other.main_figure for test in self.by_seed),
            fmean(test.run.main_figure for test in self.by_seed),
        )

    @property
    def published_gain(self) -> float | None:
        return self.published[1] - self.published[0] if self.published else None

    @property
    def sign(self) -> int:
        """1 if D_S is shown to help, -1 if to hurt, and otherwise 0."""
        if self.adjusted_p >= SIGNIFICANCE:
            return 0
        return 1 if self.gain.value > 0 else -1


def replications(results: Results, contrasts: Sequence[Contrast]) -> list[Replication]:
    """One for each test set. Together they are a family for Holm's correction."""
    tests, by_domain = select(contrasts, SENTENCE_DATA_PAPER), []
    for domain in dict.fromkeys(test.run.setup.test_domain for test in tests):
        by_seed = [test for test in tests if test.run.setup.test_domain == domain]
        gain = gain_over_seeds(
            [test.run.figures for test in by_seed],
            [test.other.figures for test in by_seed],
            MAIN_METRIC,
        )
        gain = gain if len(by_seed) > 1 else by_seed[0].difference
        before, after = (
            results.published.of(run.setup).get(MAIN_METRIC)
            for run in (by_seed[0].other, by_seed[0].run)
        )
        published = (before, after) if before and after else None
        by_domain.append(Replication(domain, by_seed, gain, published))
    adjusted = holm([replication.gain.p for replication in by_domain])
    return [replace(x, adjusted_p=p) for x, p in zip(by_domain, adjusted, strict=True)]


def paper_model_finding(by_domain: Sequence[Replication]) -> Finding | None:
    if not by_domain:
        return None
    helped, unclear, hurt = ([x for x in by_domain if x.sign == sign] for sign in (1, 0, -1))
    if not helped:
        verdict = "is not confirmed"
    else:
        verdict = "holds" if len(helped) == len(by_domain) else "holds only in part"
    clauses = (("raises", helped), ("lowers", hurt), ("doesn't clearly change", unclear))
    effects = "; it ".join(
        f"{verb} Type+Score on {listed([f'{x.domain} ({signed(x.gain.value, 3)})' for x in group])}"
        for verb, group in clauses
        if group
    )
    headline = f"For the paper's own model, its claim that D_S helps {verdict}"
    if all(len(x.by_seed) > 1 for x in by_domain):
        headline += f". D_S {effects}."
    else:
        headline += (
            f" on one seed. D_S {effects}. Three seeds can tell more: docs/results.md has their "
            "finding, and ExtendedExperiment or --seeds 3 runs them."
        )
    return Finding(headline, list(map(_detail, by_domain)))


def paper_model_table(by_domain: Sequence[Replication]) -> Table:
    groups = []
    for x in by_domain:
        rows = [
            _row(
                f"seed {test.run.setup.seed}",
                (test.other.main_figure, test.run.main_figure),
                test.difference,
                test.adjusted_p,
            )
            for test in x.by_seed
        ]
        if len(rows) > 1:
            rows.append(_row("mean", x.means, x.gain, x.adjusted_p))
        if x.published and x.published_gain is not None:
            texts = (*map(figure, x.published), signed(x.published_gain), NONE, NONE)
            rows.append([Cell("published"), *map(Cell, texts)])
        groups.append(Group(x.domain, rows))
    columns = [Column("Run", is_text=True), Column("D_A"), Column("D_A + D_S")]
    columns += [Column("Gain", is_lead=True), Column("p"), Column("Holm's p")]
    note = (
        "Type+Score F1 on gold chunks, with the paper's features and lambdas. A seed's p is from "
        "a paired permutation test. The 95% interval and p of a mean resample both the seeds and "
        "the test pairs."
    )
    return Table("paper-model", "D_S for the paper's own model", columns, groups, note)


def _row(name: str, figures: Sequence[float], gain: Difference, adjusted_p: float) -> list[Cell]:
    return [
        Cell(name),
        *(Cell(figure(value)) for value in figures),
        Cell(signed(gain.value), signed_bounds(gain.interval), adjusted_p < SIGNIFICANCE),
        Cell(p_value(gain.p)),
        Cell(p_value(adjusted_p)),
    ]


def _detail(x: Replication) -> str:
    before, after = map(figure, x.means)
    measure = f"the mean of {len(x.by_seed)} seeds" if len(x.by_seed) > 1 else "Type+Score"
    text = (
        f"On {x.domain}, {measure} goes from {before} to {after} "
        f"({signed(x.gain.value)} {signed_bounds(x.gain.interval)}, {holms_p(x.adjusted_p)})."
    )
    if (claimed := x.published_gain) is None:
        return text
    interval = x.gain.interval
    where = "below" if claimed < interval.low else "above" if claimed > interval.high else "inside"
    return f"{text} The paper's gain of {signed(claimed)} lies {where} that interval."
