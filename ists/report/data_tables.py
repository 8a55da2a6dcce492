"""The report's tidy tables, for programs to read. Each row carries the caveat, if there is one."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pyarrow as pa

from ists.evaluation.bootstrap import Difference
from ists.evaluation.metric import METRICS, pool
from ists.report.contents import Contents
from ists.report.contrasts import Contrast
from ists.report.features import strongest_features
from ists.report.figures import MAIN_METRIC, Result, Results
from ists.report.schemas import EXTENDED_TABLES, TABLES

Row = dict[str, Any]


def data_tables(
    results: Results, contrasts: Sequence[Contrast], contents: Contents
) -> dict[str, pa.Table]:
    errors = [(asdict(result.setup), analysis) for result, analysis in results.errors.items()]
    rows: dict[str, Iterable[Row]] = {
        "results": (_figures(result, results) for result in results.rows),
        "variants": (_figures(result, results) for result in results.variants),
        "seeds": _seeds(results),
        "paired_tests": map(_contrast, contrasts),
        "paper_model": (
            {"test_domain": x.domain, "seeds": len(x.by_seed), **_test(x.gain, x.adjusted_p)}
            | {"without_sentences": x.means[0], "with_sentences": x.means[1]}
            | {"published_difference": x.published_gain}
            for x in contents.replications
        ),
        "confusion": (
            {**run, "gold_type": gold, "predicted_type": predicted, "links": links}
            for run, analysis in errors
            for (gold, predicted), links in sorted(analysis.confusion.items())
        ),
        "link_errors": ({**run, **asdict(analysis.links)} for run, analysis in errors),
        "score_errors": ({**run, **asdict(s)} for run, analysis in errors for s in analysis.scores),
        "error_kinds": ({**run, **asdict(analysis.kinds)} for run, analysis in errors),
        "worst_pairs": (
            {**run, "pair_id": bad.gold.id, "a": bad.gold.a.text, "b": bad.gold.b.text}
            | {"type_score_f1": bad.type_score_f1}
            for run, analysis in errors
            for bad in analysis.worst
        ),
        "strongest_features": (
            {"model": weights.model, "label": label, "feature": feature, "weight": weight}
            for weights in results.study.weights
            for label, features in strongest_features(weights).items()
            for feature, weight in features
        ),
        "learning_curve": (
            {**asdict(run.arm), "seed": run.seed, **pool(run.counts).to_dict()}
            for run in results.study.curve
        ),
        "curve_gains": (
            {**asdict(p.arm), "seeds": p.seeds, MAIN_METRIC: p.mean, **_test(p.gain, p.adjusted_p)}
            for p in contents.points
        ),
        "ablations": (
            {"test_domain": x.ablation.test_domain, "dropped": x.ablation.dropped}
            | {MAIN_METRIC: x.figure, **_test(x.change, x.adjusted_p)}
            for x in contents.effects
        ),
        "lambda_trials": map(asdict, results.study.lambda_trials),
    }
    is_extended = results.study.curve or results.study.ablations
    note = {"note": results.study.caveat}
    return {
        name: pa.Table.from_pylist([{**row, **note} for row in rows[name]], schema=schema)
        for name, schema in (TABLES | EXTENDED_TABLES if is_extended else TABLES).items()
    }


def write_csv(path: Path, table: pa.Table) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(table.column_names)
        writer.writerows(map(_inert, row.values()) for row in table.to_pylist())


def _inert(value: object) -> object:
    """Keep a spreadsheet from taking a user's domain name for a formula."""
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value


def _figures(result: Result, results: Results) -> Row:
    row = {**asdict(result.setup), **result.figures.scores.to_dict()}
    for metric in METRICS:
        interval = result.figures.interval(metric)
        row[f"{metric}_low"], row[f"{metric}_high"] = interval.low, interval.high
        row[f"published_{metric}"] = results.published.of(result.setup).get(metric)
    if correlation := results.pearson_intervals.get(result):
        row["pearson_low"], row["pearson_high"] = correlation.low, correlation.high
    return row | {
        "predictions": result.predictions,
        "pearson": result.outcome.pearson,
        "pairs": len(result.outcome.counts),
        "signature": result.signature,
    }


def _seeds(results: Results) -> Iterator[Row]:
    for spread in results.seeds:
        yield {
            **asdict(spread.results[0].setup),
            "seeds": len(spread.results),
            **{f"{metric}_mean": spread.mean(metric) for metric in METRICS},
            **{f"{metric}_sd": spread.deviation(metric) for metric in METRICS},
        }


def _contrast(contrast: Contrast) -> Row:
    return {
        "question": contrast.question,
        "metric": contrast.metric,
        **asdict(contrast.run.setup),
        **{f"other_{name}": value for name, value in asdict(contrast.other.setup).items()},
        **_test(contrast.difference, contrast.adjusted_p),
        "verdict": contrast.verdict,
    }


def _test(difference: Difference | None, adjusted_p: float | None) -> Row:
    if difference is None:
        return {}
    p_values = {"p": difference.p, "adjusted_p": adjusted_p}
    return {"difference": difference.value, **asdict(difference.interval), **p_values}
