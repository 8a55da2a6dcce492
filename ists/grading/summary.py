"""Which points a class missed."""

from collections import Counter
from collections.abc import Iterable

from ists.grading.records import Grade, PointSummary


def missed_points(grades: Iterable[Grade]) -> list[PointSummary]:
    """Every point of every reference used, the most often missed or contradicted first.

    Blank answers, and those that could not be graded, are not counted.
    """
    answers: Counter[tuple[str, str]] = Counter()
    missing: Counter[tuple[str, str]] = Counter()
    contradicted: Counter[tuple[str, str]] = Counter()
    for grade in grades:
        if grade.blank or grade.error:
            continue
        points = dict.fromkeys(point.point for point in grade.points)
        answers.update((grade.reference, point) for point in points)
        missing.update({(grade.reference, point) for point in grade.missing})
        contradicted.update({(grade.reference, point) for point in grade.contradicted})
    summaries = [
        PointSummary(*key, missing[key], contradicted[key], count) for key, count in answers.items()
    ]
    return sorted(summaries, key=lambda point: -(point.missing + point.contradicted))
