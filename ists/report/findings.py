"""What the study shows, in sentences. Each comparison is worded from its test, and only from it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

from ists.report.results import BETTER, UNCLEAR, WORSE, Results, grouped
from ists.report.study import MAIN_METRIC, RowDict, Study
from ists.report.typeset import METRIC_NAMES, bounds, figure, listed, p_value, signed
from ists.study.runs import PAPER_FEATURES
from ists.systems.joint.features import ADDED_FEATURES

_OUR_MODEL = f"For our joint model, which has {len(ADDED_FEATURES)} added features,"
_PAPERS_MODEL = "For the paper's own model,"


@dataclass(frozen=True)
class Conclusion:
    headline: str
    details: Sequence[str]


def all_findings(results: Results) -> dict[str, Conclusion]:
    """The findings that the study's runs allow, by name."""
    findings = {
        "systems": _systems(results),
        "sentence_data": _sentence_data(results),
        "paper_model": _paper_model(results),
        "curve": _curve(results, ""),
        "paper_curve": _curve(results, PAPER_FEATURES),
        "ablations": _ablations(results),
        "published": _published(results),
    }
    return {name: finding for name, finding in findings.items() if finding}


def cautions(study: Study) -> list[str]:
    """What a reader has to know before trusting a figure."""
    notes = [
        f"{overlap.sharing_a_sentence} of the {overlap.test_pairs} {domain} test pairs share a "
        f"sentence with its training pairs, and {overlap.also_training_pairs} are training pairs. "
        "The split is kept as it is given, so don't read these figures as performance on new "
        "questions or new text."
        for domain, overlap in study.overlap.items()
        if 2 * overlap.sharing_a_sentence > overlap.test_pairs
    ]
    repeats = (
        "{in_training} of the {kept} {domain} pairs in D_S are already in D_A, so it adds their "
        "sentence scores and hardly any text."
    )
    notes += [
        repeats.format_map(x) for x in study.sentence_data if 2 * x["in_training"] > x["kept"]
    ]
    changed = [name for name in ("gold_pairs", "drop_features") if name in study.settings]
    if flags := [f"--{name.replace('_', '-')} {study.settings[name]}" for name in changed]:
        notes.append(f"The joint model, and no other system, was trained with {listed(flags)}.")
    return notes + [remark for outcome in study.outcomes for remark in outcome.remarks]


def _verdict(subject: str, tests: Mapping[str, RowDict], metric: str = "Type+Score") -> str:
    """The sentence for a family of tests, each under the words that say where it was made."""
    places = grouped(tests, lambda place: tests[place]["verdict"])
    clauses = [
        f"{verb} {metric} "
        + listed([f"{x} ({signed(tests[x]['difference'], 3)})" for x in places[verdict]])
        for verdict, verb in ((BETTER, "raises"), (WORSE, "lowers"))
        if verdict in places
    ]
    if unclear := places.get(UNCLEAR):
        gains = sorted(tests[place]["difference"] for place in unclear)
        span = " to ".join(dict.fromkeys(signed(gain, 3) for gain in (gains[0], gains[-1])))
        rest = "the other" if clauses else "any of the"
        where = listed(unclear) if len(unclear) < 3 else f"in {rest} {len(unclear)} tests"
        clauses.append(f"does not clearly change {metric} {where} ({span})")
    return f"{subject} {'; it '.join(clauses)}."


def _detail(place: str, test: RowDict) -> str:
    """The sentence for one test."""
    text = (
        f"{place[0].upper()}{place[1:]}, Type+Score goes from {figure(test['before'])} to "
        f"{figure(test['after'])} ({signed(test['difference'])} "
        f"{bounds(test['low'], test['high'], '+')}, {_p(test)})."
    )
    if (published_gain := test.get("published_difference")) is None:
        return text
    where = _lies(published_gain, test["low"], test["high"])
    return f"{text} The paper's gain of {signed(published_gain)} lies {where} that interval."


def _systems(results: Results) -> Conclusion | None:
    """Which system leads on each track, and which others it is shown to beat."""
    details, highest, clear = [], Counter[str](), Counter[str]()
    for track, tests in grouped(results.tests("systems"), itemgetter("track")).items():
        best = tests[0]
        rivals = {t["against"]: t for t in tests if t["setup"] == best["setup"]}
        beaten = [name for name, test in rivals.items() if test["verdict"] == BETTER]
        level = [f"{name} ({_p(test)})" for name, test in rivals.items() if name not in beaten]
        claims = [f"beats {listed(beaten)}"] if beaten else []
        claims += [f"can't be told apart from {listed(level)}"] if level else []
        lead = f"On {track}, {best['name']} is highest, at {figure(best[MAIN_METRIC])}."
        details.append(f"{lead} It {', but '.join(claims)}.")
        highest[best["system"]] += 1
        clear[best["system"]] += not level
    leads = [
        f"{system} has the highest Type+Score on {count} of the {len(details)} tracks, and is "
        f"shown to beat every other system on {clear[system] or 'none'} of them."
        for system, count in highest.most_common()
    ]
    return Conclusion(" ".join(leads), details) if details else None


def _sentence_data(results: Results) -> Conclusion | None:
    """The details add each other metric that D_S clearly moves."""

    def tests(metric: str) -> dict[str, RowDict]:
        made = results.tests("sentence_data", metric)
        return {f"on {test['test_domain']} with {test['chunks']} chunks": test for test in made}

    main = tests(MAIN_METRIC)
    details = [_detail(place, test) for place, test in main.items()]
    for metric, name in METRIC_NAMES.items():
        clear = {place: test for place, test in tests(metric).items() if test["verdict"] != UNCLEAR}
        if clear and metric != MAIN_METRIC:
            details.append(_verdict("D_S", clear, f"{name} F1"))
    seeds = {row["setup"]: row for row in results.tidy["seeds"]}
    for place, test in main.items():
        if (before := seeds.get(test["other"])) and (after := seeds.get(test["setup"])):
            means = " to ".join(figure(row[f"{MAIN_METRIC}_mean"]) for row in (before, after))
            details.append(f"Over {after['seeds']} seeds {place}, Type+Score goes from {means}.")
    return Conclusion(_verdict(f"{_OUR_MODEL} D_S", main), details) if main else None


def _paper_model(results: Results) -> Conclusion | None:
    if not (tests := {f"on {x['test_domain']}": x for x in results.tidy["paper_model"]}):
        return None
    helped = [x["verdict"] == BETTER for x in tests.values()]
    seeds = min(x["seeds"] for x in tests.values())
    claim = "holds" if all(helped) else "holds only in part" if any(helped) else "is not confirmed"
    basis = f"over {seeds} seeds" if seeds > 1 else "on one seed"
    headline = f"{_PAPERS_MODEL} its claim that D_S helps {claim} {basis}. {_verdict('D_S', tests)}"
    return Conclusion(headline, [_detail(place, test) for place, test in tests.items()])


def _curve(results: Results, model: str) -> Conclusion | None:
    """When D_S helps one model. The details give its best case on each test set."""
    tests = {
        f"on {x['test_domain']} with {x['gold_pairs']} gold pairs"
        + f" and D_S {x['sentence_domain']}" * (x["sentence_domain"] != x["test_domain"]): x
        for x in results.tidy["curve_gains"]
        if "verdict" in x and x["control"] == model
    }
    details = []
    for best in _extremes(tests, max):
        details.append(_detail(f"at best, {best}", tests[best]))
        if not model:
            controls = tests[best]["controls"].items()
            gains = (f"{name} {signed(x['difference'], 3)}" for name, x in controls)
            details[-1] += f" The controls there give: {', '.join(gains).replace('_', ' ')}."
    subject = f"{_PAPERS_MODEL if model else _OUR_MODEL} on the learning curve, D_S"
    return Conclusion(_verdict(subject, tests), details) if tests else None


def _ablations(results: Results) -> Conclusion | None:
    """The details give the group whose loss costs most on each test set."""
    tests = {
        f"on {x['test_domain']} without {x['dropped']}": x
        for x in results.tidy["ablations"]
        if x["dropped"]
    }
    details = [_detail(f"at worst, {place}", tests[place]) for place in _extremes(tests, min)]
    return Conclusion(_verdict("Dropping a group of features", tests), details) if tests else None


def _extremes(tests: Mapping[str, RowDict], pick: Callable[..., str]) -> list[str]:
    by_domain = grouped(tests, lambda place: tests[place]["test_domain"]).values()
    return [pick(places, key=lambda place: tests[place]["difference"]) for places in by_domain]


def _published(results: Results) -> Conclusion | None:
    """Without the papers' predictions no paired test can be run, so our intervals decide."""

    def lies(run: RowDict, metric: str, paper: float) -> str:
        return _lies(paper, run[f"{metric}_low"], run[f"{metric}_high"])

    runs, details, sentences = results.side_by_side("gold"), [], []
    joint = (run for run in runs if run["system"] == "joint" and run[f"published_{MAIN_METRIC}"])
    for variant, rows in grouped(joint, lambda run: run["variant"]).items():
        places = [lies(run, MAIN_METRIC, run[f"published_{MAIN_METRIC}"]) for run in rows]
        for run, where in zip(rows, places, strict=True):
            paper = results.published[run["setup"].row]
            short = [name for m, name in METRIC_NAMES.items() if lies(run, m, paper[m]) == "above"]
            details.append(
                f"On {run['test_domain']}, {run['name']} has {figure(run[MAIN_METRIC])}, and the "
                f"published {figure(paper[MAIN_METRIC])} lies {where} its interval."
                + (f" It falls short on {listed(short)}." if short else "")
            )
        stands = {"below": "above", "inside": "level with", "above": "below"}
        counts = listed([f"{stands[where]} {n}" for where, n in Counter(places).most_common()])
        model = "The paper's own model" if variant else "Our joint model"
        sentences.append(f"{model} is {counts} of the {len(rows)} published Type+Score figures.")
    claimed = results.published.get(None, {}).get("multichunk_ali_f1")
    if claimed and (rows := [run for run in runs if run["system"] == "multichunk"]):
        ours = listed([f"{figure(run['ali_f1'])} on {run['test_domain']}" for run in rows])
        above = sum(lies(run, "ali_f1", claimed) == "above" for run in rows)
        details.append(
            f"multichunk has an Ali of {ours}, on gold chunks. Its paper gives {claimed}, which "
            f"lies above {above} of these {len(rows)} intervals; that paper's thresholds may have "
            "been chosen with the test data in view."
        )
    return Conclusion(" ".join(sentences) or details.pop(), details) if details else None


def _lies(value: float, low: float, high: float) -> str:
    return "below" if value < low else "above" if value > high else "inside"


def _p(test: RowDict) -> str:
    return f"Holm's p = {p_value(test['adjusted_p'])}".replace("= <", "< ")
