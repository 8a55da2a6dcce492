"""The table `pair_counts`, from which the official figures and their intervals are sums."""

from ists.columns import REAL, Column, described
from ists.study.evaluation.metric import METRICS, PairCounts
from tasks.cache import Stage
from tasks.prepare.alignment_tables import PAIR_ID


def _weight_columns(side: str, links: str, ratio: str) -> dict[str, Column]:
    total = f"{side}_total"
    meaning = "The part of it that is matched for `{}`. Its sum over that of `{}` is the {}."
    return {total: (REAL, f"The summed weight of the token pairs in the {links} links.")} | {
        f"{side}_{metric.removesuffix('_f1')}": (REAL, meaning.format(metric, total, ratio))
        for metric in METRICS
    }


COUNT_COLUMNS = {
    "pair_id": PAIR_ID,
    **_weight_columns("system", "predicted", "precision"),
    **_weight_columns("gold", "gold", "recall"),
}
PAIR_COUNTS = described(
    "A row for each test pair, with what it adds to the official figures.", **COUNT_COLUMNS
)


def as_row(counts: PairCounts) -> tuple[str | float, ...]:
    return (counts.id, *counts.system, *counts.gold)


def read_counts(stage: Stage, **wanted: str) -> list[PairCounts]:
    """From the rows that have the `wanted` values."""
    rows = (row for row in stage.output().rows("pair_counts") if wanted.items() <= row.items())
    values = (tuple(row[name] for name in COUNT_COLUMNS) for row in rows)
    return [PairCounts(x[0], x[1 : 2 + len(METRICS)], x[2 + len(METRICS) :]) for x in values]
