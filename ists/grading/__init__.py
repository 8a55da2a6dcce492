"""Suggested grades for short answers, with the points covered, unsure, missing and contradicted.

This is policy over what the judge in `ists.comparing` finds. A short exact answer is settled by
`rulings`. For any other, a fitted `combination` weighs the judge's `evidence`, and `cautions` hold
back what may be wrong all the same. `scoring` makes the points and the mark agree, also when
`teaching` moves the marks towards a teacher's own.
"""

from ists.grading.grader import grade_many
from ists.grading.records import Answer, Grade, PointGrade, PointSummary, Rubric, RubricPoint
from ists.grading.summary import missed_points

__all__ = [
    "Answer",
    "Grade",
    "PointGrade",
    "PointSummary",
    "Rubric",
    "RubricPoint",
    "grade_many",
    "missed_points",
]
