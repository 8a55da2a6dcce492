"""The tables for people. Each names its rows and columns, and a column reads the same in all."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from operator import attrgetter, itemgetter
from typing import Any

import pandas as pd

from ists.report.results import BETTER, CONTROLS, UNCLEAR, WORSE, Results, grouped
from ists.report.study import MAIN_METRIC, RowDict
from ists.report.typeset import (
    METRIC_NAMES,
    ReportTable,
    TableCell,
    bounds,
    figure,
    p_value,
    share,
    signed,
)
from ists.study.evaluation.bootstrap import SIGNIFICANCE, Resampled
from ists.study.evaluation.metric import METRICS
from ists.study.runs import PAPER_FEATURES
from ists.systems.joint.features import DESCRIPTIONS

# Any other column is titled by its name.
_TITLES = METRIC_NAMES | {
    "name": "System",
    "train_domain": "D_A",
    "sentence_domain": "D_S",
    "test_domain": "Test",
    "before": "D_A",
    "after": "D_A + D_S",
    "p": "p",
    "adjusted_p": "Holm's p",
    "published_type_f1": "Published Type",
    "published_type_score_f1": "Published T+S",
    "gold": "Gold links",
    "oppo": "OPPO",
    "wrong": "Missed or mistyped",
    "equi_as_spe": "EQUI taken for SPE",
    "too_low": "Scored too low",
    "equi_too_low": "EQUI too low",
    "kept": "D_S pairs",
    "in_training": "Already in D_A",
}
# These counts are also shown as a share of another.
_WHOLES = {
    **dict.fromkeys(("missed", "other_tokens", "other_type"), "gold"),
    **dict.fromkeys(("equi_as_spe", "preposition_only", "no_common_word"), "wrong"),
    **{"spurious": "predicted", "equi_too_low": "too_low", "sharing_a_sentence": "test_pairs"},
}
_F1, _TEST = " ".join(METRICS), "difference p adjusted_p verdict"
_DOMAINS = "train_domain sentence_domain test_domain"
_INTERVALS = "F1, with 95% bootstrap intervals; T+S is Type+Score."
_TESTS = (
    "95% paired bootstrap intervals. p is from a two-sided paired permutation test, and the "
    "verdict follows Holm's correction of it."
)
_OVER_SEEDS = "The interval and p of a mean resample both the seeds and the test pairs."

Tables = Iterator[ReportTable]


def all_tables(results: Results) -> dict[str, ReportTable]:
    """The tables that have rows, by the name of their files."""
    kinds = (_of_runs, _of_tests, _of_errors, _of_chunkers, _of_parts, _of_curve)
    return {table.name: table for kind in kinds for table in kind(results) if len(table.frame)}


def two_runs_table(first: Resampled, second: Resampled, domain: str) -> ReportTable:
    """Each metric's paired test between any two runs on one test set."""
    rows = []
    for metric, name in METRIC_NAMES.items():
        gain = second.minus(first, metric)
        better = f"the {'second' if gain.value > 0 else 'first'} is better"
        figures = {"f1": name, "first": first.figure(metric), "second": second.figure(metric)}
        test = {"difference": gain.value, **asdict(gain.interval), "p": gain.p}
        rows.append(figures | test | {"verdict": better if gain.p < SIGNIFICANCE else UNCLEAR})
    note = (
        "The second run less the first, with its 95% paired bootstrap interval. p is from a "
        "two-sided paired permutation test. It reflects the choice of test pairs and not the seed "
        "of training, and is not corrected for any other comparisons that you make."
    )
    frame = _frame(rows, "f1 first second difference p verdict")
    return ReportTable("compare", f"The {len(first.pair_ids)} test pairs of {domain}", frame, note)


def _frame(
    rows: Iterable[RowDict], columns: str, group: str = "", across: str = ""
) -> pd.DataFrame:
    """Indexed by `group`, which is a format for a row's heading.

    With `across`, the last of the `columns` is spread over the values of that one.
    """
    cells = []
    for row in rows:
        titles = {x: _TITLES.get(x) or x.replace("_", " ").capitalize() for x in columns.split()}
        if across:
            titles[columns.split()[-1]] = row[across]
        by_title = {title: _cell(row, name) for name, title in titles.items()}
        cells.append({"": group.format_map(row), **by_title})
    frame = pd.DataFrame(cells, dtype=object)
    if cells and across:
        frame = frame.groupby(list(frame)[:2], sort=False, as_index=False).first()
    return frame.set_index("") if cells else frame


def _cell(row: RowDict, name: str) -> Any:
    value = row.get(name)
    if value is None:
        return None
    if name == "difference":
        interval = bounds(row["low"], row["high"], "+") if "low" in row else ""
        return TableCell(signed(value), interval, row.get("verdict") in (BETTER, WORSE))
    if name in _WHOLES:
        return TableCell(str(value), f"({share(value, row[_WHOLES[name]])})")
    if not isinstance(value, float):
        return value
    if name in ("p", "adjusted_p"):
        return TableCell(p_value(value))
    interval = bounds(row[f"{name}_low"], row[f"{name}_high"]) if f"{name}_low" in row else ""
    return TableCell(figure(value), interval, name in row.get("best", ()))


def _published(results: Results, sentence: str) -> str:
    return sentence.format_map(results.published[None]) if None in results.published else ""


def _of_runs(results: Results) -> Tables:
    source = _published(results, " Published figures are those of Li and Srikumar (2016).")
    for chunks, note in (("gold", _INTERVALS + source), ("system", _INTERVALS)):
        frame = _frame(_table_2(results, chunks), f"name {_F1}", "{test_domain}")
        yield ReportTable(f"{chunks}-chunks", f"Results on {chunks} chunks", frame, note, "T+S")

    brief = list(_table_2(results, "gold"))
    for row in brief:
        row["name"] = re.sub(r"(winner) .*", r"\1", row["name"])
        row["cell"] = TableCell(f"{row[MAIN_METRIC]:.3f}")
    frame = _frame(brief, "name cell", across="test_domain")
    yield ReportTable("overview", "Type+Score F1 on gold chunks", frame, f"One seed.{source}")

    columns = f"{_DOMAINS} type_f1 {MAIN_METRIC} published_type_f1 published_{MAIN_METRIC}"
    frame = _frame(_table_3(results), columns, "{system}, {chunks}")
    yield ReportTable("across-domains", "Across domains", frame, _INTERVALS + source, "T+S")

    spreads = (
        run | {m: TableCell(figure(run[f"{m}_mean"]), f"({run[f'{m}_sd']:.4f})") for m in METRICS}
        for run in results.tidy["seeds"]
    )
    frame = _frame(spreads, f"name variant seeds {_F1}", "{track}")
    yield ReportTable("seeds", "Over seeds", frame, "Mean F1, with the sample standard deviation.")

    scored = (run for s in results.in_domain if (run := results.runs[s])["pearson"] is not None)
    frame = _frame(scored, "name pearson", "{chunks} chunks", across="test_domain")
    note = "Pearson's r with the gold similarity, on the test pairs that have one; 95% intervals."
    yield ReportTable("sentence-score", "The sentence score", frame, note)


def _table_2(results: Results, chunks: str) -> Iterator[RowDict]:
    """The first paper's Table 2: each system on the domain that it was trained on."""
    for domain, runs in grouped(results.side_by_side(chunks), lambda r: r["test_domain"]).items():
        for run in runs:
            yield run | {"best": [m for m in METRICS if run[m] == max(x[m] for x in runs)]}
        for s, figures in results.published.items():
            if s and s.in_domain and (s.chunks, s.test_domain) == (chunks, domain):
                data = " D_A + D_S" if s.sentence_domain else " D_A" if s.system == "joint" else ""
                yield {"test_domain": domain, "name": f"published: {s.system}{data}", **figures}


def _table_3(results: Results) -> Iterator[RowDict]:
    """The runs that cross domains, and the plain ones that they start from."""
    crossing = {(s.system, s.chunks, s.train_domain) for s in results.rows if not s.in_domain}
    setups = [s for s in results.rows if (s.system, s.chunks, s.train_domain) in crossing]
    setups.sort(key=attrgetter("test_domain", "sentence_domain"))
    for s in sorted(setups, key=lambda s: (s.train_domain, s.test_domain != s.train_domain)):
        if not (s.in_domain and s.sentence_domain):
            yield results.runs[s] | {"sentence_domain": s.sentence_domain or "none"}


def _of_tests(results: Results) -> Tables:
    rows = [
        x | {"metric": METRIC_NAMES[m]} for m in METRICS for x in results.tests("sentence_data", m)
    ]
    frame = _frame(rows, f"metric before after {_TEST}", "{system}, {track}")
    yield ReportTable("sentence-data", "D_A + D_S against D_A", frame, _TESTS, "Difference")

    rows = results.tests("sentence_data_across_domains")
    frame = _frame(rows, f"{_DOMAINS} {_TEST}", "{system}, {chunks} chunks")
    title = "What D_S adds to Type+Score across domains"
    yield ReportTable("sentence-data-across", title, frame, _TESTS, "Difference")

    frame = _frame(results.tests("systems"), f"name against {_TEST}", "{track}")
    title = "Every test between systems, on Type+Score"
    yield ReportTable("systems", title, frame, _TESTS, "Difference")

    tests = {test["setup"]: test for test in results.tests("variants")}
    rows = [run | tests.get(run["setup"], {}) for run in results.tidy["variants"]]
    frame = _frame(rows, f"name variant seed {_F1} difference adjusted_p", "{track}")
    note = f"{_INTERVALS} The difference is in T+S, from the default with the same seed."
    yield ReportTable("variants", "Variants", frame, note, "Difference")

    rows = []
    for mean in results.tidy["paper_model"]:
        rows += [test | {"run": f"seed {test['seed']}"} for test in mean["by_seed"]]
        rows += [mean | {"run": "mean"}] if mean["seeds"] > 1 else []
        if gain := mean["published_difference"]:
            after = mean["by_seed"][0][f"published_{MAIN_METRIC}"]
            paper = {"before": after - gain, "after": after, "difference": gain}
            rows.append(paper | {"test_domain": mean["test_domain"], "run": "published"})
    frame = _frame(rows, "run before after difference p adjusted_p", "{test_domain}")
    note = (
        "Type+Score F1 on gold chunks, with the paper's features and lambdas. A seed's p is from a "
        f"paired permutation test. {_OVER_SEEDS} Seeds and means are corrected apart."
    )
    yield ReportTable("paper-model", "D_S for the paper's own model", frame, note, "Difference")


def _of_errors(results: Results) -> Tables:
    rows = []
    for setup in results.in_domain:
        links, kinds = results.errors[setup].links, results.errors[setup].kinds
        wrong = links.missed + links.other_type
        rows.append(results.runs[setup] | asdict(links) | asdict(kinds) | {"wrong": wrong})
    frame = _frame(rows, "name gold predicted missed spurious other_tokens other_type", "{track}")
    note = (
        "A gold link is missed, and a predicted one spurious, if it shares no token pair with any "
        "link of the other side. Spurious links are a share of the predicted, the rest of gold."
    )
    yield ReportTable("link-errors", "Missed and spurious links of every system", frame, note)

    columns = "name wrong equi_as_spe preposition_only no_common_word too_low equi_too_low"
    frame = _frame((row for row in rows if row["chunks"] == "gold"), columns, "{test_domain}")
    note = (
        "Gold links, on gold chunks; a link can be of several kinds. Words are compared without "
        "case, articles and punctuation, and a shared preposition is no word in common. Scores "
        "are rounded, so an EQUI is too low only when it is given another type."
    ) + _published(
        results,
        " Li and Srikumar read {errors_pairs:.0f} headlines pairs by hand: {errors_wrong:.0f} "
        "links were missed or mistyped, {errors_equi_as_spe:.0f} were EQUI taken for SPE, "
        "{errors_preposition:.0f} of those for a preposition, and {errors_equi_too_low:.0f} of "
        "the {errors_too_low:.0f} scores that were too low were EQUI's.",
    )
    yield ReportTable("error-kinds", "Kinds of error", frame, note)

    causes = Counter(row["cause"] for row in results.study.ali_errors).most_common()
    frame = _frame(({"cause": cause, "links": count} for cause, count in causes), "cause links")
    note = "In cross-validation on the training pairs, under the thresholds that it chose."
    yield ReportTable("ali-errors", "The multi-chunk aligner's wrong links", frame, note)


def _of_chunkers(results: Results) -> Tables:
    scores = sorted(results.study.chunk_scores, key=lambda row: row["split"] != "test")
    mended, rows = {row["chunker"] for row in scores if row["postprocessed"]}, []
    for x in scores:
        when = f", {'after' if x['postprocessed'] else 'before'} the seven rules"
        name = x["chunker"] + (when if x["chunker"] in mended else "")
        cell = TableCell(figure(x["f1"]), f"({x['pairs_both_right']} of {x['pairs']})")
        rows.append(x | {"chunker": name, "f1": cell})
    note = (
        "F1, where a chunk is right if both of its ends are; in brackets, the pairs with both "
        "sentences right. The shallow parser is trained on CoNLL-2000, and the task chunker on "
        "the gold chunks; the latter's figures on the train pairs are out-of-fold."
    ) + _published(
        results,
        " Published: F1 {chunk_f1_before_rules:.4f} before and {chunk_f1_after_rules:.4f} after "
        "the seven rules; both sentences right in {rule_chunker_pairs_right:.0f} of "
        "{rule_chunker_pairs:.0f} headlines train pairs for the rule chunker.",
    )
    frame = _frame(rows, "chunker f1", "{split} pairs", across="domain")
    yield ReportTable("chunkers", "Chunkers against the gold chunks", frame, note)

    frame = _frame(results.study.chunk_errors, "cause boundaries pairs example", "{domain}")
    note = (
        "Boundaries that gold lacks or that the rules lack, on the training pairs, sorted by the "
        "kinds of phrase beside them. A pair can count under several causes."
    )
    yield ReportTable("chunk-errors", "The rule chunker's errors by cause", frame, note)


def _of_parts(results: Results) -> Tables:
    study = results.study
    alphas, pilots = [search | search["alphas"] for search in study.alphas], list(study.pilots)
    if pilots and (paper := results.published.get(None)):
        theirs = {name.removeprefix("alpha_"): value for name, value in paper.items()}
        alphas.append(theirs | {"domain": "published (headlines)", "pairs": int(theirs["pairs"])})
        pilots.append({"domain": "published", "type_f1": paper["pilot_type_f1"]})
    rows = [x | {name: TableCell(f"{x[name]:g}") for name in ("oppo", "other")} for x in alphas]
    note = "The weights of the gold chunk scores that best predict the sentence score; EQUI's is 1."
    frame = _frame(rows, "domain oppo other pearson pairs")
    yield ReportTable("alpha", "The search for alpha", frame, note)

    note = "F1 of inference alone on the training pairs, with gold chunk scores for the model's."
    frame = _frame(pilots, "domain type_f1")
    yield ReportTable("pilot", "The pilot: decoding gold scores", frame, note)

    rows = [
        {"thresholds": origin} | {name: TableCell(f"{x:.2f}") for name, x in cosines.items()}
        for origin, cosines in study.thresholds.items()
    ]
    note = (
        "Cosines: two leftover chunks become a link from pair upwards, and a leftover chunk joins "
        "a link between low and high. Tuned ones are chosen on the training pairs."
    )
    frame = _frame(rows, "thresholds pair low high")
    yield ReportTable("thresholds", "The multi-chunk aligner's thresholds", frame, note)

    sizes = ({"domain": d, "test_pairs": len(x)} for d, x in study.gold.items())
    overlaps = ({"domain": d, **asdict(x)} for d, x in study.overlap.items())
    data: dict[str, RowDict] = {}
    for row in (*sizes, *overlaps, *study.sentence_data):
        data.setdefault(row["domain"], {}).update(row)
    columns = (
        "domain test_pairs sharing_a_sentence also_training_pairs kept dropped in_training file"
    )
    note = (
        "Test pairs are set against the training pairs. A pair is dropped from D_S if it shares a "
        "sentence with any test set, and from a D_S named -new if with any training set too. "
        "Sentences count as the same if they differ only in case, spaces and punctuation."
    )
    yield ReportTable("data", "The data", _frame(data.values(), columns), note)


def _of_curve(results: Results) -> Tables:
    """The tables that only `ExtendedExperiment` has."""
    models = {"": "", PAPER_FEATURES: ", the paper's own model"}
    points: list[RowDict] = [
        x | {"gold_pairs": str(x["gold_pairs"]), "model": models[x["control"]]}
        for x in results.tidy["curve_gains"]
        if "verdict" in x
    ]
    group = "{test_domain}, D_S {sentence_domain}{model}"
    frame = _frame(points, "gold_pairs seeds before after difference adjusted_p", group)
    note = f"Mean Type+Score F1 on gold chunks. Each seed draws its own gold pairs. {_OVER_SEEDS}"
    yield ReportTable("learning-curve", "D_S by the amount of gold", frame, note, "Difference")

    rows = [
        x | {name: _cell(gain, "difference") for name, gain in x["controls"].items()}
        for x in points
        if not x["control"]
    ]
    frame = _frame(rows, f"gold_pairs difference {' '.join(CONTROLS.values())}", group)
    note = (
        "The gain in Type+Score over the D_A model. A control sets some of the lambdas of D_S to "
        "zero; with all three at zero, the same steps are taken and nothing of D_S is learnt."
    )
    yield ReportTable("controls", "Where the gain comes from", frame, note, "Difference")

    rows = []
    search = itemgetter("domain", "gold_pairs", "sentence_domain")
    for (*_, sentences), trials in grouped(results.study.lambda_trials, search).items():
        data = f"D_S {sentences}" if sentences else "D_A"
        for name, trial in (("given", trials[0]), *(("chosen", x) for x in trials if x["chosen"])):
            lambdas = ", ".join(f"{trial[f'lambda_{k}']:g}" for k in ("acs" if sentences else "ac"))
            rows.append(trial | {"data": data, "lambdas": f"{name}: {lambdas}"})
    note = (
        "The lambdas a, c and s in three-fold cross-validation, with a quarter of the epochs. The "
        "given ones are the paper's, unless flags changed them; for D_S they are scaled with "
        "D_A's. The best of a grid flatters itself, so only the curve tells what D_S adds."
    )
    floor = " The gold links of {domain} themselves have a sentence loss of {sentence_loss:.2f}."
    note += "".join(map(floor.format_map, results.study.alphas))
    frame = _frame(
        rows, f"data lambdas {MAIN_METRIC} sentence_loss", "{domain}, {gold_pairs} pairs"
    )
    yield ReportTable("lambdas", "The lambdas that cross-validation chose", frame, note)

    rows = [x | {"dropped": x["dropped"] or "nothing"} for x in results.tidy["ablations"]]
    frame = _frame(rows, f"dropped {MAIN_METRIC} {_TEST}", "{test_domain}")
    about = "; ".join(f"{group}: {text}" for group, text in DESCRIPTIONS.items())
    note = f"The D_A model on gold chunks, with one seed. {_TESTS} The groups are {about}."
    yield ReportTable("ablations", "Without each group of features", frame, note, "Difference")
