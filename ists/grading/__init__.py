"""Suggested grades for short answers, with the points covered, missing and contradicted."""

from ists.grading.grader import grade_many
from ists.grading.records import Answer, Grade, PointSummary
from ists.grading.summary import missed_points

__all__ = ["Answer", "Grade", "PointSummary", "grade_many", "missed_points"]
