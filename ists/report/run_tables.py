"""The tables of runs: results beside published figures, paired tests, variants and seeds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from ists.evaluation.metric import METRICS
from ists.report.contrasts import (
    SENTENCE_DATA,
    SENTENCE_DATA_ACROSS,
    SYSTEMS,
    VARIANTS,
    Contrast,
    select,
)
from ists.report.figures import MAIN_METRIC, Result, Results, by_track
from ists.report.layout import (
    METRIC_NAMES,
    NONE,
    Cell,
    Column,
    Group,
    Table,
    bounds,
    figure,
    p_value,
    signed,
    signed_bounds,
)

T = TypeVar("T")

_INTERVALS = "F1, with 95% bootstrap intervals; T+S is Type+Score."
_TESTS = (
    "95% paired bootstrap intervals. p is from a two-sided paired permutation test, and the "
    "verdict follows Holm's correction of it."
)
_TEST_COLUMNS = (
    Column("Difference", is_lead=True),
    Column("p"),
    Column("Holm's p"),
    Column("Verdict", is_text=True),
)


def main_table(results: Results, chunks: str) -> Table:
    """The first paper's Table 2: every system that was trained on the domain it is tested on."""
    tracks = by_track(r for r in results.side_by_side if r.setup.chunks == chunks).values()
    published = {s: figures for s, figures in results.published.runs.items() if s.chunks == chunks}
    shown = {track[0].setup.test_domain for track in tracks}
    beside = METRICS if any(setup.test_domain in shown for setup in published) else ()
    groups = []
    for track in tracks:
        domain = track[0].setup.test_domain
        best = {metric: max(r.figures.figure(metric) for r in track) for metric in METRICS}
        rows = [
            [
                Cell(r.name),
                *_ours(r, METRICS, best),
                *_theirs(results.published.of(r.setup), beside),
            ]
            for r in track
        ]
        rows += [
            [Cell(setup.system), *[Cell(NONE)] * len(METRICS), *_theirs(figures, beside)]
            for setup, figures in published.items()
            if setup.test_domain == domain and setup.system.startswith("task winner")
        ]
        groups.append(Group(domain, rows))
    columns = [Column("System", is_text=True), *_metric_columns(METRICS, beside)]
    title = f"Results on {chunks} chunks"
    if beside:
        title += " (Table 2 of Li and Srikumar, 2016)"
    return Table(f"{chunks}-chunks", title, columns, groups, _INTERVALS)


def across_domains_table(results: Results) -> Table:
    """The paper's Table 3: the runs that cross domains, and the plain ones they start from."""
    crossing = {
        (r.setup.system, r.setup.chunks, r.setup.train_domain)
        for r in results.rows
        if not r.setup.in_domain
    }
    order = {domain: place for place, domain in enumerate(results.study.gold)}
    runs = sorted(
        (
            r
            for r in results.rows
            if (r.setup.system, r.setup.chunks, r.setup.train_domain) in crossing
            and not (r.setup.in_domain and r.setup.sentence_domain)
        ),
        key=lambda r: (
            order.get(r.setup.train_domain, len(order)),
            r.setup.test_domain != r.setup.train_domain,
            order[r.setup.test_domain],
            r.setup.sentence_domain,
        ),
    )
    metrics = ("type_f1", MAIN_METRIC)
    beside = metrics if any(results.published.of(r.setup) for r in runs) else ()

    def row(r: Result) -> list[Cell]:
        domains = (r.setup.train_domain, r.setup.sentence_domain or "none", r.setup.test_domain)
        theirs = _theirs(results.published.of(r.setup), beside)
        return [*map(Cell, domains), *_ours(r, metrics), *theirs]

    columns = [Column(title, is_text=True) for title in ("D_A", "D_S", "Test")]
    groups = grouped(runs, lambda r: f"{r.setup.system}, {r.setup.chunks} chunks", row)
    title = "Across domains" + (" (Table 3 of Li and Srikumar, 2016)" if beside else "")
    return Table(
        "across-domains", title, [*columns, *_metric_columns(metrics, beside)], groups, _INTERVALS
    )


def sentence_data_table(contrasts: Sequence[Contrast]) -> Table:
    """D_A + D_S against D_A on all four metrics."""
    tests = [c for c in contrasts if c.question == SENTENCE_DATA]
    columns = [Column("Metric", is_text=True), Column("D_A"), Column("D_A + D_S"), *_TEST_COLUMNS]
    groups = grouped(
        tests,
        lambda c: f"{c.run.setup.system}, {c.run.track}",
        lambda c: [
            Cell(METRIC_NAMES[c.metric]),
            *(Cell(figure(r.figures.figure(c.metric))) for r in (c.other, c.run)),
            *_test(c),
        ],
    )
    return Table("sentence-data", "D_A + D_S against D_A", columns, groups, _TESTS)


def sentence_data_across_table(contrasts: Sequence[Contrast]) -> Table:
    columns = [Column(title, is_text=True) for title in ("D_A", "D_S", "Test")]
    groups = grouped(
        select(contrasts, SENTENCE_DATA_ACROSS),
        lambda c: f"{c.run.setup.system}, {c.run.setup.chunks} chunks",
        lambda c: [
            *map(Cell, (c.run.setup.train_domain, c.run.setup.sentence_domain)),
            Cell(c.run.setup.test_domain),
            *_test(c),
        ],
    )
    title = "What D_S adds to Type+Score across domains"
    return Table("sentence-data-across", title, [*columns, *_TEST_COLUMNS], groups, _TESTS)


def systems_table(contrasts: Sequence[Contrast]) -> Table:
    columns = [Column("System", is_text=True), Column("Against", is_text=True), *_TEST_COLUMNS]
    groups = grouped(
        select(contrasts, SYSTEMS),
        lambda c: c.run.track,
        lambda c: [Cell(c.run.name), Cell(c.other.name), *_test(c)],
    )
    return Table(
        "systems", "Every paired test between systems, on Type+Score", columns, groups, _TESTS
    )


def variants_table(results: Results, contrasts: Sequence[Contrast]) -> Table:
    tests = {contrast.run: contrast for contrast in select(contrasts, VARIANTS)}
    repeated = {result for spread in results.seeds for result in spread.results}

    def row(r: Result) -> list[Cell]:
        change = [r.setup.variant, f"seed {r.setup.seed}" if r in repeated else ""]
        test = [Cell(NONE)] * 2
        if r in tests:
            difference, _, corrected_p, _ = _test(tests[r])
            test = [difference, corrected_p]
        return [Cell(r.name), Cell(", ".join(filter(None, change))), *_ours(r, METRICS), *test]

    columns = [
        Column("System", is_text=True),
        Column("Variant", is_text=True),
        *(Column(METRIC_NAMES[metric]) for metric in METRICS),
        Column("T+S less default", is_lead=True),
        Column("Holm's p"),
    ]
    groups = grouped(results.variants, lambda r: r.track, row)
    return Table("variants", "Variants", columns, groups, f"{_INTERVALS} Paired permutation tests.")


def seeds_table(results: Results) -> Table:
    columns = [Column("System", is_text=True), Column("Seeds")]
    columns += [Column(METRIC_NAMES[metric], is_lead=True) for metric in METRICS]
    groups = grouped(
        results.seeds,
        lambda spread: spread.results[0].track,
        lambda spread: [
            Cell(f"{spread.results[0].name} {spread.results[0].setup.variant}".strip()),
            Cell(str(len(spread.results))),
            *(
                Cell(figure(spread.mean(m)), f"({spread.deviation(m):.4f})".replace("0.", "."))
                for m in METRICS
            ),
        ],
    )
    return Table(
        "seeds",
        "Over seeds",
        columns,
        groups,
        "Mean F1, with the sample standard deviation in brackets.",
    )


def pearson_table(results: Results) -> Table:
    runs = [r for r in results.in_domain if r.outcome.pearson is not None]
    domains = list(dict.fromkeys(r.setup.test_domain for r in runs))
    cells = {
        (r.setup.chunks, r.name, r.setup.test_domain): Cell(
            figure(r.outcome.pearson),
            bounds(results.pearson_intervals[r]) if r in results.pearson_intervals else "",
        )
        for r in runs
    }
    groups = grouped(
        dict.fromkeys((r.setup.chunks, r.name) for r in runs),
        lambda run: f"{run[0]} chunks",
        lambda run: [Cell(run[1]), *(cells.get((*run, d), Cell(NONE)) for d in domains)],
    )
    columns = [Column("System", is_text=True), *map(Column, domains)]
    note = "Pearson's r with the gold similarity, on the test pairs that have one; 95% intervals."
    return Table("sentence-score", "The sentence score", columns, groups, note)


def grouped(
    items: Iterable[T], title: Callable[[T], str], row: Callable[[T], Sequence[Cell]]
) -> list[Group]:
    """A row for each item, under its title. Titles come in the order in which they first occur."""
    rows: dict[str, list[Sequence[Cell]]] = {}
    for item in items:
        rows.setdefault(title(item), []).append(row(item))
    return [Group(*group) for group in rows.items()]


def _metric_columns(ours: Sequence[str], published: Sequence[str]) -> list[Column]:
    over = "Ours" if published else ""
    return [
        *(Column(METRIC_NAMES[m], over, is_lead=m == MAIN_METRIC) for m in ours),
        *(Column(METRIC_NAMES[m], "Published") for m in published),
    ]


def _ours(
    result: Result, metrics: Sequence[str], best: Mapping[str, float] | None = None
) -> list[Cell]:
    figures = result.figures
    return [
        Cell(
            figure(figures.figure(metric)),
            bounds(figures.interval(metric)),
            strong=best is not None and figures.figure(metric) == best[metric],
        )
        for metric in metrics
    ]


def _theirs(figures: Mapping[str, float], metrics: Sequence[str]) -> list[Cell]:
    return [Cell(figure(figures.get(metric))) for metric in metrics]


def _test(contrast: Contrast) -> list[Cell]:
    difference = contrast.difference
    return [
        Cell(signed(difference.value), signed_bounds(difference.interval), bool(contrast.sign)),
        Cell(p_value(difference.p)),
        Cell(p_value(contrast.adjusted_p)),
        Cell(contrast.verdict),
    ]
