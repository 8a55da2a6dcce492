"""From one share of the marks to a whole grade, whose points, flags and feedback agree with it.

The points' probabilities are moved together until their mean is the answer's share. Each state is
read from its probability, and the grade from their mean. The model's share, the class's and a
teacher's all go this way.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from statistics import fmean

from ists.alignment import MAX_SCORE
from ists.grading.combination import Combination, log_odds, probability
from ists.grading.feedback import RIGHT_FROM, by_marks, doubt_reason, feedback
from ists.grading.records import (
    CONTRADICTED,
    COVERED,
    MISSING,
    UNSURE,
    Grade,
    PointGrade,
    Support,
)

COVERED_FROM, MISSING_TO = 0.65, 0.25
_MOST_REASONS = 3
_STEP = 0.5  # marks; a rubric's points earn no finer parts


def to_grade(share: float) -> float:
    """To the nearest half, since finer would claim a precision that it has not."""
    return round(2 * MAX_SCORE * share) / 2


def state_of(share: float, against: bool = False) -> str:
    if share > MISSING_TO:
        return COVERED if share >= COVERED_FROM else UNSURE
    return CONTRADICTED if against else MISSING


def suggested(grade: Grade, share: float, combination: Combination) -> Grade:
    """The grade of this share, within the limits that the rules and cautions have set."""
    assert grade.basis
    basis, supports = grade.basis, grade.basis.supports
    alone = [support.point.share for support in supports]
    # Whether it would pass but for the cautions: one that has cost marks is worth a look too.
    passes = max(share, *alone) >= 0.5
    ceiling = min([caution.ceiling for caution in basis.cautions], default=1.0)
    moved = zip(supports, _moved(alone, share) if basis.out_of is None else alone, strict=True)
    shares = [min(max(x, support.floor), support.ceiling, ceiling) for support, x in moved]
    if basis.out_of is None:
        points, share = _stated(supports, shares), fmean(shares)
        doubt, mark = combination.doubt_of(share, grade.reference), to_grade(share)
    else:
        points = list(map(_earning, supports, shares))
        share = _share_of(points, basis.out_of)
        doubt, mark = _rubric_doubt(points, basis.out_of, combination), round(MAX_SCORE * share, 4)
    settled = all(support.floor == support.ceiling for support in supports)
    cautions = [c.reason for c in basis.cautions if passes or c.always]
    cautions = [basis.ruling.doubt] if basis.ruling and basis.ruling.doubt else cautions
    doubtful = not settled and doubt >= combination.flag_from
    return _finished(grade, points, share, mark, None if settled else doubt, cautions, doubtful)


def taught(grade: Grade, share: float, doubt: float, doubtful: bool, exact: bool = False) -> Grade:
    """The grade of a share that a teacher's marks point to, or that is `exact`ly their own."""
    assert grade.basis
    basis, shares = grade.basis, [point.share for point in grade.points]
    if basis.out_of is None:
        points = _stated(basis.supports, _moved(shares, share))
        mark = round(MAX_SCORE * share, 4) if exact else to_grade(share)
    else:
        step = min(_STEP, *(point.max_marks or _STEP for point in grade.points))
        total = share * basis.out_of
        change = total - grade.share * basis.out_of
        total = total if exact else grade.share * basis.out_of + round(change / step) * step
        points = _allotted(basis.supports, grade.points, min(max(total, 0.0), basis.out_of))
        share = share if exact else _share_of(points, basis.out_of)
        mark = round(MAX_SCORE * share, 4)
    flagged = set(grade.review_reasons)
    cautions = [c.reason for c in basis.cautions if c.reason in flagged or mark >= RIGHT_FROM]
    after = _finished(grade, points, share, mark, doubt, [] if exact else cautions, doubtful)
    unexplained = exact and mark < MAX_SCORE and not (after.missing or after.contradicted)
    return replace(after, feedback=by_marks(mark, grade.reference)) if unexplained else after


def _finished(
    grade: Grade,
    points: list[PointGrade],
    share: float,
    mark: float,
    doubt: float | None,
    cautions: list[str],
    doubtful: bool,
) -> Grade:
    assert grade.basis
    reasons = tuple(dict.fromkeys(cautions or [doubt_reason(points)] * doubtful))[:_MOST_REASONS]
    covered, unsure, missing, contradicted = (
        tuple(point.point for point in points if point.state == state)
        for state in (COVERED, UNSURE, MISSING, CONTRADICTED)
    )
    sentences = feedback(mark, points, grade.basis, grade.reference, bool(reasons))
    if mark == MAX_SCORE:  # a rubric may offer more points than full marks take
        missing = ()
    return replace(
        grade,
        grade=mark,
        covered=covered,
        unsure=unsure,
        missing=missing,
        contradicted=contradicted,
        feedback=" ".join([sentences, *grade.basis.glossary]),
        needs_review=bool(reasons),
        review_reasons=reasons,
        points=tuple(points),
        share=share,
        doubt=doubt,
    )


def _moved(shares: Sequence[float], mean: float) -> list[float]:
    """All by the same log-odds, until this is their mean."""
    if len(shares) == 1 or mean in (0, 1):
        return [mean] * len(shares)
    odds, low, high = list(map(log_odds, shares)), -20.0, 20.0
    for _ in range(24):
        shift = (low + high) / 2
        moved = [probability(x + shift) for x in odds]
        low, high = (shift, high) if fmean(moved) < mean else (low, shift)
    return moved


def _stated(supports: Sequence[Support], shares: Sequence[float]) -> list[PointGrade]:
    """A point that only the rest of the answer has lifted, or pulled down, is unsure."""
    points = []
    for support, share in zip(supports, shares, strict=True):
        alone = support.point
        state = state_of(share, alone.state == CONTRADICTED)
        lifted = state == COVERED and alone.share < 0.5 and share < max(shares)
        pulled = state == MISSING and alone.share >= COVERED_FROM and share > min(shares)
        points.append(_restated(support, UNSURE if lifted or pulled else state, share))
    return points


def _restated(support: Support, state: str, share: float) -> PointGrade:
    spans = () if state == MISSING else support.point.spans
    return replace(support.point, state=state, share=round(share, 3), spans=spans)


def _earning(support: Support, share: float) -> PointGrade:
    """A rubric's point earns its marks if it is covered, and half if likelier made than not."""
    state, most = state_of(share, support.point.state == CONTRADICTED), support.point.max_marks or 0
    half = min(most, ceil(most / 2 / _STEP) * _STEP)
    marks = most if state == COVERED else half * (share >= 0.5)
    return replace(_restated(support, state, share), marks=marks)


def _allotted(
    supports: Sequence[Support], points: Sequence[PointGrade], total: float
) -> list[PointGrade]:
    """Marks are added to the likeliest points, or taken from the least likely, up to the total."""
    allotted = list(points)
    change = total - sum(point.marks or 0 for point in points)
    for n in sorted(range(len(points)), key=lambda n: points[n].share, reverse=change > 0):
        before, most = points[n].marks or 0, points[n].max_marks or 0
        marks = round(min(max(before + change, 0), most), 4)
        change -= marks - before
        if marks != before:
            state = state_of(marks / most, supports[n].point.state == CONTRADICTED)
            state = UNSURE if 0 < marks < most else state
            allotted[n] = replace(_restated(supports[n], state, marks / most), marks=marks)
    return allotted


def _share_of(points: Sequence[PointGrade], out_of: float) -> float:
    return min(1.0, sum(point.marks or 0 for point in points) / out_of) if out_of else 0.0


def _rubric_doubt(points: Sequence[PointGrade], out_of: float, combination: Combination) -> float:
    """That of the most doubtful point, unless the others have earned full marks."""
    doubts = [
        max(combination.doubt_of(p.share, p.point), combination.flag_from * (p.state == UNSURE))
        for p in points
    ]
    sure = [p for p, doubt in zip(points, doubts, strict=True) if doubt < combination.flag_from]
    return min(doubts) if _share_of(sure, out_of) >= 1 else max(doubts)
