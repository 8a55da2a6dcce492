"""From evidence and a mark to a whole grade, whose points and feedback agree with the mark.

Only what is sure is asserted. Feedback quotes the reference and the student's own answer.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import ceil
from typing import Any

from ists.alignment import MAX_SCORE
from ists.comparing.wording import listed, quote
from ists.grading.evidence import MARK_STEP
from ists.grading.records import (
    CONTRADICTED,
    COVERED,
    MISSING,
    UNSURE,
    UNUSED,
    Evidence,
    Grade,
    PointGrade,
    PointSummary,
)
from ists.grading.weights import Weights

_MOST_REASONS = 3
BLANK = "No answer was given."
_LONGEST = 400  # characters of a quotation
_COUNTS = {1: "One more is", 2: "Two more are", 3: "Three more are"}


def suggested(evidence: Evidence, weights: Weights, share: float | None = None) -> Grade:
    """The grade for the model's own share, or for one that a teacher's marks point to."""
    share = evidence.share if share is None else share
    grade = Grade(0.0, False, evidence.reference, vector=evidence.vector, evidence=evidence)
    grade = with_mark(grade, rounded(evidence, share))
    share = share if evidence.out_of is None else grade.share
    reasons = [caution.reason for caution in evidence.cautions if caution.always or share >= 0.5]
    doubt = None if evidence.is_settled else _doubt(grade, share, weights)
    enough = len(grade.points) if evidence.out_of is None else 1  # unsure points, for a flag
    is_undecided = len(grade.unsure) >= enough and grade.share < 1
    if not reasons and (is_undecided or (doubt or 0) >= weights.flag_from):
        reasons = [doubt_reason(grade.points)]
    kept = tuple(dict.fromkeys(reasons))[:_MOST_REASONS]
    return replace(grade, share=share, doubt=doubt, needs_review=bool(kept), review_reasons=kept)


def with_mark(grade: Grade, share: float) -> Grade:
    """The grade with this share of the marks, and the points and feedback that go with it.

    They follow from the evidence and the mark alone, so accepting a suggestion changes neither.
    A mark withdraws what it belies, and never adds a claim. The flags stay as they are.
    """
    grade = replace(grade, grade=round(MAX_SCORE * share, 4), share=share)
    share = round(share, 3)
    if not (evidence := grade.evidence):
        sentence = grade.feedback if grade.blank else _by_mark_alone(share, grade.reference)
        return replace(grade, feedback=sentence)
    points = _points_under_mark(evidence, share)
    more_needed = _more_needed(evidence, share) if evidence.offers_choice else 0
    if evidence.out_of is not None:
        points = _allotted(points, round(grade.share * evidence.out_of, 2), evidence.out_of)
    by_state: dict[str, Any] = {
        state: tuple(point.point for point in points if point.state == state)
        for state in (COVERED, UNSURE, MISSING, CONTRADICTED)
    }
    grade = replace(grade, points=tuple(points), more_needed=more_needed, **by_state)
    return replace(grade, feedback=" ".join([feedback(grade, evidence), *evidence.glossary]))


def rounded(evidence: Evidence, share: float) -> float:
    """Round a share to half a mark, since the model is no more precise than that."""
    if not evidence.out_of:
        return round(2 * MAX_SCORE * share) / (2 * MAX_SCORE)
    step = min(MARK_STEP, *(point.max_marks or MARK_STEP for point in evidence.points))
    step /= evidence.out_of
    return min(max(evidence.share + round((share - evidence.share) / step) * step, 0.0), 1.0)


def _points_under_mark(evidence: Evidence, share: float) -> list[PointGrade]:
    """The points, made unsure where the mark disagrees with them by over half their weight.

    A mark doesn't say which of them the teacher saw otherwise, so it is all or none.
    """
    total = evidence.out_of or len(evidence.points)

    def weight(*states: str) -> float:
        marks = (x.max_marks for x in evidence.points if x.state in states)
        return min(1.0, sum(1 if most is None else most for most in marks) / total)

    restated = {}
    if share < weight(COVERED) / 2:
        restated[COVERED] = UNSURE
    if evidence.offers_choice:
        restated |= dict.fromkeys([MISSING, CONTRADICTED], UNUSED)
        restated |= {UNSURE: UNUSED} if weight(COVERED) == share == 1 else {}
    elif share > 1 - weight(MISSING, CONTRADICTED) / 2 or share == 1:
        restated |= dict.fromkeys([MISSING, CONTRADICTED], UNSURE)
    points = [replace(x, state=restated.get(x.state, x.state)) for x in evidence.points]
    return [replace(x, spans=()) if x.state in (MISSING, UNUSED) else x for x in points]


def _more_needed(evidence: Evidence, share: float) -> int:
    """The fewest options that both the mark and the evidence say are lacking."""
    given = sum(x.max_marks or 0 for x in evidence.points if x.state in (COVERED, UNSURE))
    lacking = (evidence.out_of or 0) - max(given, share * (evidence.out_of or 0))
    most = max(point.max_marks or 0 for point in evidence.points)
    return max(0, ceil(round(lacking / most, 2)))


def _allotted(points: Sequence[PointGrade], total: float, out_of: float) -> list[PointGrade]:
    """Marks are added to the likeliest points, or taken from the least likely, up to the total."""
    allotted, earned = list(points), sum(point.marks or 0 for point in points)
    change = 0.0 if min(total, earned) >= out_of else round(total - earned, 2)
    for n in sorted(range(len(points)), key=lambda n: points[n].share, reverse=change > 0):
        before, most = points[n].marks or 0, points[n].max_marks or 0
        marks = min(max(before + change, 0), most)
        if abs(marks - before) > 1e-6:
            change -= marks - before
            allotted[n] = replace(points[n], state=UNSURE, marks=round(marks, 4))
    return allotted


def _doubt(grade: Grade, share: float, weights: Weights) -> float:
    """The chance that a teacher disagrees. A rubric's is that of its most doubtful point."""
    if grade.points[0].marks is None:
        return weights.doubt_of(share, grade.reference)
    points = [x for x in grade.points if x.marks or share < 1] or grade.points
    return max(weights.doubt_of(point.share, point.point) for point in points)


def feedback(grade: Grade, evidence: Evidence) -> str:
    """What to tell the student. Below full marks it always gives something to act on."""
    share, points, more_needed = round(grade.share, 3), grade.points, grade.more_needed
    is_complete = len(grade.covered) == len(points)
    if share == 1 and is_complete and not evidence.cautions:
        return "Your answer covers every point." if len(points) > 1 else "That is right."
    if share == 1:
        return _by_mark_alone(share, evidence.reference)
    if evidence.remark and share <= 0.5:
        return evidence.remark
    if evidence.is_settled and evidence.out_of is None and evidence.share == share == 0:
        return f"The expected answer is {_whole(evidence.reference)}."
    sentences = [f"You cover {_list(grade.covered)}."] if grade.covered and not is_complete else []
    if more_needed:
        sentences.append(f"{_COUNTS.get(more_needed, f'{more_needed} more are')} needed.")
    if grade.contradicted:
        sentences.append(f"Your answer does not agree with {_list(grade.contradicted)}.")
    if grade.missing:
        sentences.append(f"Check your answer against {_list(grade.missing)}.")
    if 0 < len(grade.unsure) < len(points):
        sentences.append(f"Make sure that your answer says {_list(grade.unsure)}.")
    if evidence.offers_choice and not (grade.covered and (more_needed or grade.unsure)):
        options = listed([_whole(point.point) for point in points], 8, "or")
        sentences.append(f"Marks are given for {options}.")
    elif not sentences:
        sentences.append(_by_mark_alone(share, evidence.reference))
    return " ".join(sentences)


def _by_mark_alone(share: float, reference: str) -> str:
    """The feedback for a mark that the points don't account for."""
    if share == 1:
        return "Your answer earns full marks."
    return f"Compare your answer with {_whole(reference)}."


def doubt_reason(points: Sequence[PointGrade]) -> str:
    """A reason for review that names the point that is most in doubt."""
    point = min(points, key=lambda point: (point.state != UNSURE, abs(point.share - 0.5)))
    named = quote(point.point)
    if point.state == COVERED:
        return f"The answer seems to say {named}; check that it does."
    return f"The model is unsure whether the answer says {named}."


def missed_points(grades: Iterable[Grade]) -> list[PointSummary]:
    """Every point of every reference used, the most often missed or contradicted first.

    Blank answers, and those that could not be graded, are not counted.
    """
    states: dict[tuple[str, str, int], Counter[str]] = defaultdict(Counter)
    for grade in grades:
        if grade.evidence and grade.evidence.offers_choice:
            is_short = grade.share < 1 and bool(grade.unsure)
            state = MISSING if grade.more_needed else UNSURE if is_short else COVERED
            states[grade.reference, *_choice(grade.evidence)][state] += 1
        else:
            for point, state in {point.point: point.state for point in grade.points}.items():
                states[grade.reference, point, 0][state] += 1
    summaries = [
        PointSummary(reference, point, n[MISSING], n[CONTRADICTED], n.total(), n[UNSURE], needed)
        for (reference, point, needed), n in states.items()
    ]
    return sorted(summaries, key=lambda point: -(point.missing + point.contradicted))


def _choice(evidence: Evidence) -> tuple[str, int]:
    """A name for a rubric's options, and the fewest that earn full marks."""
    marks = {point.max_marks or 0 for point in evidence.points}
    needed = ceil(round((evidence.out_of or 0) / max(marks), 6))
    options = listed([quote(point.point) for point in evidence.points], 8)
    return f"any {needed} of {options}" if len(marks) == 1 else f"enough of {options}", needed


def _list(statements: Sequence[str]) -> str:
    return listed([*map(_whole, statements)], 4)


def _whole(statement: str) -> str:
    """Quote a statement whole or not at all, since a shortened one may say something else."""
    statement = " ".join(statement.split()).rstrip(".")
    return f"“{statement}”" if len(statement) <= _LONGEST else "the model answer"
