"""What the study shows, in sentences. Each comparison is worded from its test, and only from it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ists.evaluation.metric import METRICS
from ists.report.contrasts import SENTENCE_DATA, SENTENCE_DATA_PAPER, SYSTEMS, Contrast, select
from ists.report.figures import MAIN_METRIC, Result, Results, by_track
from ists.report.layout import (
    METRIC_NAMES,
    bounds,
    figure,
    listed,
    p_value,
    signed,
    signed_bounds,
)
from ists.report.study import Study
from ists.systems.joint.features import ADDED_FEATURES


@dataclass(frozen=True)
class Finding:
    headline: str
    details: Sequence[str]


def sentence_data_finding(results: Results, contrasts: Sequence[Contrast]) -> Finding | None:
    """Whether D_S helped."""
    tests = select(contrasts, SENTENCE_DATA)
    if not tests:
        return None
    several = len({test.run.setup.system for test in tests}) > 1

    def place(test: Contrast) -> str:
        setup = test.run.setup
        system = f"{setup.system}, " if several else ""
        return f"{setup.test_domain} ({system}{setup.chunks} chunks)"

    helped, unclear, hurt = ([place(t) for t in tests if t.sign == sign] for sign in (1, 0, -1))
    if not helped and not hurt:
        headline = "D_S did not measurably help Type+Score: no change in it stands out from chance."
    else:
        clauses = (("helped", helped), ("hurt", hurt), ("made no clear difference", unclear))
        said = "; it ".join(f"{verb} on {listed(places)}" for verb, places in clauses if places)
        headline = f"D_S {said}." if helped else f"D_S did not help. It {said}."
    for sign, verb in ((1, "raised"), (-1, "lowered")):
        for metric in (m for m in METRICS if m != MAIN_METRIC):
            moved = [place(t) for t in select(contrasts, SENTENCE_DATA, metric) if t.sign == sign]
            if moved and not helped and not hurt:
                headline += f" It {verb} {METRIC_NAMES[metric]} F1 on {listed(moved)}."
    if select(contrasts, SENTENCE_DATA_PAPER):
        headline = f"For our model, which has {len(ADDED_FEATURES)} added features, {headline}"
    details = [f"On {place(t)}, {_with_sentence_data(t, results, contrasts)}" for t in tests]
    return Finding(headline, details)


def systems_finding(results: Results, contrasts: Sequence[Contrast]) -> Finding | None:
    """Which system leads on each track, and which others it is shown to beat."""
    tests = select(contrasts, SYSTEMS)
    details, clear_leads = [], defaultdict(list)
    highest: Counter[str] = Counter()
    for name, track in by_track(results.in_domain).items():
        best = max(track, key=lambda result: result.main_figure)
        own = [test for test in tests if test.run is best]
        if not own:
            continue
        highest[best.setup.system] += 1
        beaten = [test.other.name for test in own if test.sign]
        level = [f"{t.other.name} ({_p(t)})" for t in own if not t.sign]
        claims = [f"beats {listed(beaten)}"] if beaten else []
        claims += [f"can't be told apart from {listed(level)}"] if level else []
        details.append(
            f"On {name}, {best.name} is highest, at {figure(best.main_figure)} "
            f"{bounds(best.figures.interval(MAIN_METRIC))}. It {', but '.join(claims)}."
        )
        if not level:
            clear_leads[best.setup.system].append(name)
    if not details:
        return None
    if not clear_leads:
        ((system, count),) = highest.most_common(1)
        lead = f", though {system} is highest on {count} of the {len(details)} tracks"
        lead = lead if 2 * count > len(details) > 1 else ""
        return Finding(f"No system is shown to beat all the others on Type+Score{lead}.", details)
    places = [
        f"{system} beats every other system {_where(tracks, len(details))}"
        for system, tracks in clear_leads.items()
    ]
    undecided = len(details) - sum(map(len, clear_leads.values()))
    rest = f" On the other {undecided}, no system is clearly ahead." if undecided else ""
    return Finding(f"On Type+Score, {'; '.join(places)}.{rest}", details)


def published_finding(results: Results) -> Finding | None:
    """Ours against the papers' figures. Without their predictions no paired test can be run."""
    compared = [
        (result, paper)
        for result in results.in_domain
        if result.setup.train_domain
        and (paper := results.published.of(result.setup).get(MAIN_METRIC)) is not None
    ]
    details = [_against_paper(r, results.published.of(r.setup)) for r, _ in compared]
    claimed = results.published.others.get("multichunk_ali_f1")
    multichunk = [
        r for r in results.in_domain if (r.setup.system, r.setup.chunks) == ("multichunk", "gold")
    ]
    if claimed and multichunk:
        ours = [
            f"{figure(r.figures.figure('ali_f1'))} on {r.setup.test_domain}" for r in multichunk
        ]
        short = sum(r.figures.interval("ali_f1").high < claimed for r in multichunk)
        details.append(
            f"multichunk has an Ali of {listed(ours)}, on gold chunks. Its paper gives {claimed}, "
            f"which lies above {short} of these {len(multichunk)} intervals; that paper's "
            "thresholds may have been chosen with the test data in view."
        )
    if not details:
        return None
    if not compared:
        return Finding(details[0], ())
    above = sum(r.figures.interval(MAIN_METRIC).low > paper for r, paper in compared)
    below = sum(r.figures.interval(MAIN_METRIC).high < paper for r, paper in compared)
    counts = (
        ("above", above),
        ("level with", len(compared) - above - below),
        ("below", below),
    )
    stands = [f"{verb} {count}" for verb, count in counts if count]
    return Finding(
        f"Judged by its 95% intervals, the joint model is {listed(stands)} of the "
        f"{len(compared)} Type+Score figures in its paper's Table 2.",
        details,
    )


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
    notes += [
        f"{data.in_training} of the {data.kept} {data.domain} pairs in D_S are already in D_A, so "
        "it adds their sentence scores and hardly any text."
        for data in study.sentence_data
        if 2 * data.in_training > data.kept
    ]
    changed = [name for name in ("gold_pairs", "drop_features") if name in study.settings]
    if flags := [f"--{name.replace('_', '-')} {study.settings[name]}" for name in changed]:
        notes.append(f"The joint model, and no other system, was trained with {listed(flags)}.")
    return notes + [remark for outcome in study.outcomes for remark in outcome.remarks]


def _with_sentence_data(test: Contrast, results: Results, contrasts: Sequence[Contrast]) -> str:
    difference = test.difference
    text = (
        f"Type+Score goes from {figure(test.other.main_figure)} to {figure(test.run.main_figure)} "
        f"({signed(difference.value)} {signed_bounds(difference.interval)}, {_p(test)})"
    )
    before, after = (results.published.of(r.setup).get(MAIN_METRIC) for r in (test.other, test.run))
    text += f"; the paper has {signed(after - before)}." if before and after else "."
    without, with_them = results.seeds_of(test.other), results.seeds_of(test.run)
    if without and with_them:
        means = (
            f"{figure(seeds.mean(MAIN_METRIC))} +/- {seeds.deviation(MAIN_METRIC):.4f}"
            for seeds in (without, with_them)
        )
        text += f" Over {len(with_them.results)} seeds, it goes from {' to '.join(means)}."
    others = [
        f"{METRIC_NAMES[c.metric]} {'rises' if c.sign > 0 else 'falls'} "
        f"({signed(c.difference.value)}, {_p(c)})"
        for metric in METRICS
        if metric != MAIN_METRIC
        for c in select(contrasts, SENTENCE_DATA, metric)
        if c.run is test.run and c.sign
    ]
    return f"{text} {listed(others)}." if others else text


def _where(tracks: Sequence[str], of: int) -> str:
    if len(tracks) == 1:
        return f"on {tracks[0]}"
    return f"on all {of} tracks" if len(tracks) == of else f"on {len(tracks)} of the {of} tracks"


def _against_paper(result: Result, paper: Mapping[str, float]) -> str:
    theirs = paper[MAIN_METRIC]
    text = (
        f"On {result.setup.test_domain}, {result.name} has {figure(result.main_figure)} against a "
        f"published {figure(theirs)} ({signed(result.main_figure - theirs)}), which "
        f"{_lies(theirs, result, MAIN_METRIC)}."
    )
    short = [
        f"{METRIC_NAMES[metric]} ({figure(result.figures.figure(metric))} against {figure(value)})"
        for metric, value in paper.items()
        if metric != MAIN_METRIC and value > result.figures.interval(metric).high
    ]
    return f"{text} It falls short on {listed(short)}." if short else text


def _lies(value: float, result: Result, metric: str) -> str:
    interval = result.figures.interval(metric)
    where = "below" if value < interval.low else "above" if value > interval.high else "inside"
    return f"lies {where} our interval"


def _p(test: Contrast) -> str:
    return holms_p(test.adjusted_p)


def holms_p(adjusted_p: float) -> str:
    text = p_value(adjusted_p)
    return f"Holm's p < {text[1:]}" if text.startswith("<") else f"Holm's p = {text}"
