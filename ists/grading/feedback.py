"""What to tell the student, and the teacher. Only what is sure is asserted.

Feedback quotes the reference and the student's own answer, and nothing else.
"""

from collections.abc import Sequence

from ists.alignment import MAX_SCORE
from ists.comparing.wording import listed, quote
from ists.grading.records import CONTRADICTED, COVERED, MISSING, UNSURE, Basis, PointGrade

BLANK = "No answer was given."
RIGHT_FROM = 3.0  # the grade from which an answer counts as right
_LONGEST = 400  # characters of a quotation


def feedback(
    grade: float, points: Sequence[PointGrade], basis: Basis, reference: str, flagged: bool
) -> str:
    """The student is never told to mend a point that is unsure."""
    covered = [point for point in points if point.state == COVERED]
    if len(covered) == len(points) and not flagged:
        if len(points) > 1:
            return "Your answer covers every point."
        return "That is right." if grade == MAX_SCORE else "Your answer makes the point."
    if grade == MAX_SCORE:
        return by_marks(grade, reference)
    remarks = [caution.remark for caution in basis.cautions if caution.remark]
    remarks += [basis.ruling.remark] if basis.ruling and basis.ruling.remark else []
    if remarks and grade < RIGHT_FROM:
        return remarks[0]
    if basis.ruling and points[0].state in (MISSING, CONTRADICTED):
        return f"The expected answer is {_whole(reference)}."
    corrections, to_check = [], []
    for point, support in zip(points, basis.supports, strict=True):
        if point.state == CONTRADICTED and support.correction:
            corrections.append(support.correction)
        elif point.state in (MISSING, CONTRADICTED):
            to_check.append(point)
    sentences = [f"You cover {_points(covered)}."] if covered else []
    sentences += [f"Your answer {listed([*dict.fromkeys(corrections)], 2)}."] if corrections else []
    sentences += [f"Check your answer against {_points(to_check)}."] if to_check else []
    return " ".join(sentences) or "It is not certain whether your answer makes the point."


def by_marks(grade: float, reference: str) -> str:
    """For a mark that the points don't account for, such as the teacher's own."""
    if grade == MAX_SCORE:
        return "Your answer earns full marks."
    return f"Check your answer against {_whole(reference)}."


def doubt_reason(points: Sequence[PointGrade]) -> str:
    """Names the point that is most in doubt."""
    point = min(points, key=lambda point: (point.state != UNSURE, abs(point.share - 0.5)))
    named = quote(point.point)
    if point.state == COVERED:
        return f"The answer seems to say {named}; check that it does."
    if point.state == CONTRADICTED:
        return f"The answer seems to contradict {named}."
    if point.spans:
        return f"The answer has part of {named}; check whether that is enough."
    return f"The answer may say {named} in other words."


def _points(points: Sequence[PointGrade]) -> str:
    return listed([_whole(point.point) for point in points], 4)


def _whole(statement: str) -> str:
    """A statement with its middle cut out may say something else."""
    statement = " ".join(statement.split()).rstrip(".")
    return f"“{statement}”" if len(statement) <= _LONGEST else "the model answer"
