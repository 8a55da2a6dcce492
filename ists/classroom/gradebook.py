"""What a teacher reads of a graded class: a row per student, and the points most missed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ists.classroom.answer_key import Question
from ists.classroom.records import GradedClass, Marked
from ists.classroom.totals import results
from ists.grading import PointSummary, missed_points
from ists.tables.cells import cell_text
from ists.tables.table import Column, Sheet, unique_names

MAX_QUESTION_COLUMNS = 500  # past this the gradebook has totals alone


@dataclass(frozen=True, slots=True)
class QuestionSummary:
    """How the class did on one question, in the attempts that count."""

    question: Question
    answers: int
    blank: int
    to_review: int
    mean_grade: float | None  # blanks count as 0
    points: tuple[PointSummary, ...]  # the most missed first

    @property
    def by_reference(self) -> dict[str, list[PointSummary]]:
        """The points, under words that say whose they are, unless they are every answer's."""
        grouped = defaultdict(list)
        for point in self.points:
            whole = point.answers == self.answers - self.blank
            answers = f"{point.answers} {'answer' if point.answers == 1 else 'answers'}"
            heading = f"Of the {answers} graded against “{' '.join(point.reference.split())}”:"
            grouped["" if whole else heading].append(point)
        return dict(grouped)


def gradebook(graded: GradedClass) -> Sheet:
    """Marks by student and question. A cell is empty where there was nothing to mark."""
    quiz = graded.quiz
    questions = list(quiz.worth) if len(quiz.worth) <= MAX_QUESTION_COLUMNS else []
    rows = []
    for result in results(graded):
        student, answers = result.student, result.answers
        who = [cell_text(student.row[i]) for i in quiz.student_columns]
        flagged = [name for name, item in answers.items() if item.to_review]
        rows.append(
            [
                *(who or [student.name.removeprefix("row ")]),
                *(answers[name].marks if name in answers else None for name in questions),
                result.total,
                result.out_of,
                result.percent,
                result.attempts,
                ", ".join(map(quiz.label, sorted(flagged, key=quiz.places.__getitem__))),
                result.status,
            ]
        )
    who = [quiz.table.columns[i] for i in quiz.student_columns] or ["row"]
    last = ["total", "out of", "percent", "attempts", "to review", "status"]
    shapes = [*[str] * len(who), *[float] * (len(questions) + 3), int, str, str]
    names = unique_names([*who, *map(quiz.title, questions), *last])
    return Sheet("Gradebook", [Column(*c) for c in zip(names, shapes, strict=True)], rows)


def summarise(graded: GradedClass) -> list[QuestionSummary]:
    by_question: dict[str, list[Marked]] = {name: [] for name in graded.quiz.worth}
    for item in graded.marked:
        if item.counted:
            by_question[item.submission.question.name].append(item)
    summaries = []
    for items in filter(None, by_question.values()):
        grades = [item.grade for item in items]
        given = [grade.grade for grade in grades if grade.grade is not None]
        summaries.append(
            QuestionSummary(
                items[0].submission.question,
                len(grades),
                sum(grade.blank for grade in grades),
                sum(item.to_review for item in items),
                round(fmean(given), 2) if given else None,
                tuple(p for p in missed_points(grades) if p.missing or p.contradicted),
            )
        )
    return summaries


def summary_sheet(summaries: Sequence[QuestionSummary]) -> Sheet:
    columns = [Column("question"), Column("point")]
    columns += [Column(name, int) for name in ("missing", "contradicted", "of answers")]
    rows = [
        [summary.question.name, p.point, p.missing, p.contradicted, p.answers, p.reference]
        for summary in summaries
        for p in summary.points
    ]
    return Sheet("Most missed", [*columns, Column("reference")], rows)
