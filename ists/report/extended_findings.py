"""What the learning curve and the ablations show, in sentences that follow from their tests."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from ists.report.curve import Effect, Point
from ists.report.extended_tables import CONTROLS, control_of, with_sentences
from ists.report.findings import Finding
from ists.report.layout import listed, signed, signed_bounds


def curve_finding(points: Sequence[Point]) -> Finding | None:
    """When D_S helps one model and by how much, in two sentences."""
    tested = with_sentences(points)
    if not tested:
        return None
    helped, unclear, hurt = ([p for p in tested if p.sign == sign] for sign in (1, 0, -1))
    best = max(tested, key=_gain)
    assert best.gain is not None
    first = (
        f"D_S raises Type+Score {_places(helped)}"
        if helped
        else "D_S does not clearly raise Type+Score with any amount of gold: its largest gain is "
        f"{signed(best.gain.value, 3)} {signed_bounds(best.gain.interval)}, {_place(best)} with "
        f"{best.arm.gold_pairs} gold pairs"
    )
    if hurt:
        first += f", and it lowers it {_places(hurt)}"
    most = {p.arm.test_domain: p.arm.gold_pairs for p in sorted(tested, key=_amount)}
    whole = [p for p in tested if _amount(p) == most[p.arm.test_domain]]
    second = f"With all the gold it changes Type+Score by {_span(whole)}"
    if all(point in unclear for point in whole):
        second += ", which does not stand out from chance"
    if best.arm.is_papers:
        # With all the gold these runs are also tested apart, in a smaller family.
        family = f"These verdicts are corrected for all {len(tested)} tests of its curve."
        return Finding(f"For the paper's own model, {first}. {second}. {family}", ())
    return Finding(f"{first}. {second}.", _sources(tested, points))


def ablation_finding(found: Sequence[Effect]) -> Finding | None:
    """The group whose loss costs most on each test set, and all that make a clear difference."""
    changes = defaultdict(list)
    for effect in found:
        if effect.change:
            changes[effect.ablation.test_domain].append((effect.change.value, effect))
    if not changes:
        return None
    worst = {domain: min(own, key=lambda x: x[0]) for domain, own in changes.items()}
    details = [
        f"On {domain}, Type+Score is lowest without {effect.ablation.dropped} ({signed(by, 3)})."
        for domain, (by, effect) in worst.items()
    ]
    clear = [
        f"{effect.ablation.dropped} on {domain} ({signed(by, 3)})"
        for domain, own in changes.items()
        for by, effect in own
        if effect.is_clear
    ]
    if not clear:
        return Finding("Dropping any one group of features makes no clear difference.", details)
    headline = f"Dropping one group of features clearly changes Type+Score for {listed(clear)}."
    return Finding(headline, details)


def _sources(tested: Sequence[Point], points: Sequence[Point]) -> list[str]:
    """For each amount of gold, the controls' mean gains over the test sets and each D_S."""
    ladders = defaultdict(list)
    for point in sorted(tested, key=_amount):
        ladders[_place(point)].append(point)
    details = []
    for place, own in ladders.items():
        best = max(own, key=_gain)
        parts = [
            f"{name} {signed(_gain(control_of(best, control, points)), 3)}"
            for control, name in CONTROLS.items()
        ]
        details.append(
            f"O{place[1:]}, D_S does best with {_amount(best)} gold pairs "
            f"({signed(_gain(best), 3)}). The controls there give: {listed(parts)}. Over all "
            f"amounts, its mean gain is {signed(fmean(map(_gain, own)), 3)}."
        )
    return details


def _places(points: Sequence[Point]) -> str:
    amounts = defaultdict(list)
    for point in points:
        amounts[_place(point)].append(f"{_amount(point)} gold pairs ({signed(_gain(point), 3)})")
    return listed([f"{place} with {listed(own)}" for place, own in amounts.items()])


def _place(point: Point) -> str:
    arm = point.arm
    which = "" if arm.sentence_domain == arm.test_domain else f" (D_S {arm.sentence_domain})"
    return f"on {arm.test_domain}{which}"


def _span(points: Sequence[Point]) -> str:
    ends = (signed(pick(map(_gain, points)), 3) for pick in (min, max))
    return " to ".join(dict.fromkeys(ends))


def _amount(point: Point) -> int:
    return point.arm.gold_pairs


def _gain(point: Point) -> float:
    return point.gain.value if point.gain else 0.0
