"""A study's figures and tests, as the rows that `schemas` describes.

Tables, findings and plots all read these rows, so they can't disagree. Beside the stored columns,
a run has its `setup` and `name`, and a test the figures `before` and `after`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import combinations
from statistics import fmean, stdev
from typing import TypeVar

import ists
from ists.alignment import NOALI, RELATIONS
from ists.report.study import MAIN_METRIC, FinishedRun, RowDict, Study, read_published, result_rows
from ists.study.evaluation import bootstrap
from ists.study.evaluation.bootstrap import PairedGain, Resampled, gain_over_seeds, resample
from ists.study.evaluation.error_analysis import analyse_errors
from ists.study.evaluation.metric import METRICS, pool
from ists.study.runs import PAPER_FEATURES, POOLED, Run
from ists.systems.joint.features import ADDED_FEATURES
from ists.systems.joint.learning import EXTRA_STEPS, PSEUDO_LABELS, SENTENCE_LOSS

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

BETTER, WORSE, UNCLEAR = "better", "worse", "no clear difference"
CONTROLS = {
    SENTENCE_LOSS: "sentence_loss_alone",
    PSEUDO_LABELS: "pseudo-labels_alone",
    EXTRA_STEPS: "extra_steps_alone",
}
_STRONGEST = 8


class Results:
    """Runs are ordered by chunks, then test domain, then as the study gives them."""

    def __init__(self, study: Study) -> None:
        self.study, domains = study, list(study.gold)
        self.published = read_published(study.official_domains)
        outcomes = sorted(
            study.outcomes, key=lambda o: (o.setup.chunks, domains.index(o.setup.test_domain))
        )
        self._figures: dict[Run, Resampled] = {}
        for runs in grouped(outcomes, lambda o: o.setup.test_domain).values():
            self._figures.update(
                zip([o.setup for o in runs], resample([o.counts for o in runs]), strict=True)
            )
        self.runs = {row["setup"]: row for row in self._runs(outcomes)}
        self.rows = result_rows(self.runs)
        self.in_domain = [setup for setup in self.rows if setup.in_domain]
        by_seed = sorted(self.runs, key=lambda setup: setup.seed)
        self._seeds = grouped(by_seed, lambda setup: replace(setup, seed=0))
        self.errors = {
            o.setup: analyse_errors(study.gold[o.setup.test_domain], o.predictions, o.counts)
            for o in outcomes
            if o.setup in self.rows
        }
        self._tests = list(self._paired_tests())
        self.tidy = {name: list(rows) for name, rows in self._tidy().items()}

    def tests(self, question: str, metric: str = MAIN_METRIC) -> list[RowDict]:
        return [t for t in self._tests if (t["question"], t["metric"]) == (question, metric)]

    def side_by_side(self, chunks: str) -> list[RowDict]:
        """The in-domain rows, and after ours the first paper's own model with its lowest seed."""
        papers = [s[0] for s in self._seeds.values() if s[0].variant == PAPER_FEATURES]
        features = {
            "": f" ({len(ADDED_FEATURES)} added features)",
            PAPER_FEATURES: " (paper's features)",
        }
        shown = [s for s in (*self.in_domain, *papers) if s.in_domain and s.chunks == chunks]
        order = list(dict.fromkeys((setup.track, setup.system) for setup in self.runs))
        runs = (self.runs[s] for s in sorted(shown, key=lambda s: order.index((s.track, s.system))))
        return [
            run | {"name": run["name"] + features[run["variant"]]}
            if run["system"] == "joint"
            else run
            for run in runs
        ]

    def _runs(self, outcomes: Sequence[FinishedRun]) -> Iterator[RowDict]:
        correlations: dict[Run, bootstrap.Interval] = {}
        scored = (o for o in outcomes if o.pearson is not None and o.similarities)
        for runs in grouped(scored, lambda o: len(o.similarities)).values():
            intervals = bootstrap.pearson_intervals([o.similarities for o in runs])
            correlations.update(zip([o.setup for o in runs], intervals, strict=True))
        taken: set[str] = set()
        for outcome in outcomes:
            setup, figures = outcome.setup, self._figures[outcome.setup]
            row = {
                **asdict(setup),
                **figures.scores.to_dict(),
                **_ends("pearson", correlations.get(setup)),
            }
            for metric in METRICS:
                row |= _ends(metric, figures.interval(metric))
                row[f"published_{metric}"] = self.published.get(setup.row, {}).get(metric)
            yield row | {
                "setup": setup,
                "track": setup.track,
                "name": _name(setup, self._figures),
                "predictions": _unused_file(setup, taken),
                "pearson": outcome.pearson,
                "pairs": len(outcome.counts),
                "signature": _signature(outcome, self.study),
            }

    def _paired_tests(self) -> Iterator[RowDict]:
        """Each question, with one metric, is a family for Holm's correction."""
        rows = {setup.row: setup for setup in self.rows}
        with_data = [
            (run, without)
            for run in self.rows
            if run.sentence_domain and (without := rows.get(replace(run.row, sentence_domain="")))
        ]
        best_first = sorted(self.in_domain, key=lambda setup: -self.runs[setup][MAIN_METRIC])
        questions: dict[str, list[tuple[Run, Run]]] = {
            "sentence_data": [pair for pair in with_data if pair[0].in_domain],
            "sentence_data_across_domains": [pair for pair in with_data if not pair[0].in_domain],
            "sentence_data_paper_features": [
                (run, alone)
                for run in self.runs
                if (run.variant, run.chunks, run.sentence_domain)
                == (PAPER_FEATURES, "gold", run.test_domain)
                and run.in_domain
                and (alone := replace(run, sentence_domain="")) in self.runs
            ],
            "systems": [
                (higher, lower)
                for track in dict.fromkeys(setup.track for setup in self.in_domain)
                for higher, lower in combinations([s for s in best_first if s.track == track], 2)
                if higher.system != lower.system
            ],
            "variants": list(self._variants_and_defaults(rows)),
        }
        for question, pairs in questions.items():
            for metric in METRICS:
                tests = (self._compared(run, other, metric) for run, other in pairs)
                yield from _corrected(test | {"question": question} for test in tests)

    def _compared(self, run: Run, other: Run, metric: str) -> RowDict:
        gain = self._figures[run].minus(self._figures[other], metric)
        names = {f"other_{name}": value for name, value in asdict(other).items()}
        names |= {"other": other, "against": self.runs[other]["name"], "metric": metric}
        after, before = (self.runs[setup][f"published_{metric}"] for setup in (run, other))
        names["published_difference"] = after - before if before and after else None
        return self.runs[run] | names | _test(gain, self.runs[run][metric])

    def _variants_and_defaults(self, rows: dict[Run, Run]) -> Iterator[tuple[Run, Run]]:
        """Each variant with the default of the same seed or, failing that, once with its row."""
        for variant, runs in self._seeds.items():
            if variant.variant and variant.row in rows:
                pairs = [
                    (s, default) for s in runs if (default := replace(s, variant="")) in self.runs
                ]
                yield from pairs or [(runs[0], rows[variant.row])]

    def _paper_model(self) -> Iterator[RowDict]:
        """What D_S does for the first paper's own model, over its seeds."""
        tests = self.tests("sentence_data_paper_features")
        for domain, seeds in grouped(tests, lambda test: test["test_domain"]).items():
            runs, others = ([self._figures[t[side]] for t in seeds] for side in ("setup", "other"))
            gain = gain_over_seeds(runs, others, MAIN_METRIC) if seeds[1:] else seeds[0]["gain"]
            test = _test(gain, fmean(test["after"] for test in seeds))
            yield test | {
                "test_domain": domain,
                "seeds": len(seeds),
                "without_sentences": test["before"],
                "with_sentences": test["after"],
                "published_difference": seeds[0]["published_difference"],
                "by_seed": seeds,
            }

    def _tidy(self) -> dict[str, Iterable[RowDict]]:
        study, errors = self.study, [(self.runs[setup], x) for setup, x in self.errors.items()]
        repeated = [runs for runs in self._seeds.values() if runs[1:]]
        return {
            "results": map(self.runs.__getitem__, self.rows),
            "variants": (r for s, r in self.runs.items() if s.variant or self._seeds[s.row][1:]),
            "seeds": (_over_seeds([self.runs[setup] for setup in runs]) for runs in repeated),
            "paired_tests": self._tests,
            "paper_model": _corrected(self._paper_model()),
            "confusion": (
                {**run, "gold_type": gold, "predicted_type": predicted, "links": links}
                for run, analysis in errors
                for (gold, predicted), links in sorted(analysis.confusion.items())
            ),
            "link_errors": (run | asdict(analysis.links) for run, analysis in errors),
            "score_errors": (run | asdict(s) for run, analysis in errors for s in analysis.scores),
            "error_kinds": (run | asdict(analysis.kinds) for run, analysis in errors),
            "worst_pairs": (
                {**run, "pair_id": bad.gold.id, "a": bad.gold.a.text, "b": bad.gold.b.text}
                | {MAIN_METRIC: bad.type_score_f1}
                for run, analysis in errors
                for bad in analysis.worst
            ),
            "strongest_features": (
                row | {"model": model}
                for model, rows in study.weights.items()
                for row in _strongest(rows)
            ),
            "learning_curve": (
                {**asdict(arm), "seed": seed, **pool(counts).to_dict()}
                for (arm, seed), counts in study.curve.items()
            ),
            "curve_gains": _curve_gains(study),
            "ablations": _ablations(study),
            "lambda_trials": study.lambda_trials,
        }


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """Keys come in the order in which they first occur."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def _test(gain: PairedGain, after: float) -> RowDict:
    figures = {"before": after - gain.value, "after": after, "difference": gain.value}
    return {**figures, **asdict(gain.interval), "p": gain.p, "gain": gain}


def _corrected(tests: Iterable[RowDict]) -> list[RowDict]:
    """Adds Holm's p and the verdict to each test of one family."""
    family = list(tests)
    for test, p in zip(family, bootstrap.holm([test["p"] for test in family]), strict=True):
        clear = BETTER if test["difference"] > 0 else WORSE
        test.update(adjusted_p=p, verdict=clear if p < bootstrap.SIGNIFICANCE else UNCLEAR)
    return family


def _curve_gains(study: Study) -> list[RowDict]:
    """Each model's tests of D_S are a family. The controls explain, and so get no verdict."""
    rows = []
    for alone, runs in grouped(study.curve, lambda run: run[0].alone).items():
        runs.sort(key=lambda run: run[1])
        figures = dict(zip(runs, resample([study.curve[run] for run in runs]), strict=True))
        arms = {
            arm: [figures[x] for x in keys] for arm, keys in grouped(runs, lambda x: x[0]).items()
        }
        for arm, seeds in arms.items():
            mean, interval = bootstrap.mean_over_seeds(seeds, MAIN_METRIC)
            row = {**asdict(arm), "arm": arm, "seeds": len(seeds), MAIN_METRIC: mean}
            if arm != alone:
                row |= _test(gain_over_seeds(seeds, arms[alone], MAIN_METRIC), mean)
            rows.append(row | _ends(MAIN_METRIC, interval))
    for model in ("", PAPER_FEATURES):
        _corrected(row for row in rows if row["sentence_domain"] and row["control"] == model)
    by_arm = {row["arm"]: row for row in rows}
    for arm in (arm for arm in by_arm if arm.sentence_domain and not arm.control):
        by_arm[arm]["controls"] = {
            name: by_arm[replace(arm.alone if control == EXTRA_STEPS else arm, control=control)]
            for control, name in CONTROLS.items()
        }
    return rows


def _ablations(study: Study) -> list[RowDict]:
    """Each test set has one run that drops nothing. All tests are one family."""
    rows = []
    for domain, runs in grouped(study.ablations, lambda run: run[0]).items():
        figures = dict(zip(runs, resample([study.ablations[run] for run in runs]), strict=True))
        for (_, dropped), run in figures.items():
            figure = run.figure(MAIN_METRIC)
            test = _test(run.minus(figures[domain, ""], MAIN_METRIC), figure) if dropped else {}
            rows.append({"test_domain": domain, "dropped": dropped, MAIN_METRIC: figure, **test})
    _corrected(row for row in rows if row["dropped"])
    return rows


def _ends(figure: str, interval: bootstrap.Interval | None) -> RowDict:
    return {f"{figure}_low": interval.low, f"{figure}_high": interval.high} if interval else {}


def _over_seeds(runs: Sequence[RowDict]) -> RowDict:
    row = runs[0] | {"seeds": len(runs)}
    for metric in METRICS:
        figures = [run[metric] for run in runs]
        row |= {f"{metric}_mean": fmean(figures), f"{metric}_sd": stdev(figures)}
    return row


def _strongest(weights: Sequence[RowDict]) -> Iterator[RowDict]:
    """The bias says how common a label is, and nothing of what marks it."""
    telling = (row for row in weights if row["weight"] and row["feature"] != "bias")
    ranked = sorted(telling, key=lambda row: (-abs(row["weight"]), row["feature"]))
    by_label = grouped(ranked, lambda row: row["label"])
    for label in dict.fromkeys((*RELATIONS, NOALI, *sorted(by_label))):
        yield from by_label.get(label, [])[:_STRONGEST]


def _name(setup: Run, setups: Iterable[Run]) -> str:
    """A run's name, which gives its training data only where a system's runs differ in it."""
    if not setup.in_domain:
        return setup.model
    siblings = [other for other in setups if other.system == setup.system and other.in_domain]
    name = setup.system
    if any(other.sentence_domain for other in siblings):
        name += " D_A + D_S" if setup.sentence_domain else " D_A"
    if setup.train_domain == POOLED and any(o.train_domain != POOLED for o in siblings):
        name += ", pooled"
    return name


def _unused_file(s: Run, taken: set[str]) -> str:
    """Names that differ only in case or punctuation must not share a file."""
    parts = [s.system, s.chunks, s.train_domain or "none", s.sentence_domain or "none"]
    parts += [s.test_domain, s.variant, f"seed{s.seed}" if s.seed else ""]
    stem = "_".join(re.sub(r"[^\w.-]+", "-", part)[:40] for part in parts if part)
    while stem.casefold() in taken:
        stem += "_"
    taken.add(stem.casefold())
    return f"predictions/{stem}.wa"


def _signature(outcome: FinishedRun, study: Study) -> str:
    names = ("system", "chunks", "train", "sentences", "test", "variant", "seed")
    fields = dict(zip(names, map(str, asdict(outcome.setup).values()), strict=True))
    fields["corpus"] = f"{study.corpus} (not a benchmark)" if study.caveat else study.corpus
    fields |= {"bootstrap": f"{bootstrap.RESAMPLES}@{bootstrap.SEED}", "version": ists.__version__}
    return "|".join([*(f"{key}:{value}" for key, value in fields.items() if value), outcome.origin])
