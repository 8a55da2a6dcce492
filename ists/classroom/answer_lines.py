"""The line per answer that `ists grade` writes."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ists.batch.columns import COMPARISON_SHAPES, Style, added_cells, added_columns
from ists.batch.schema import result_object
from ists.classroom.exports import FINISHED, NO_ATTEMPT, UNFINISHED
from ists.classroom.handed_back import ANSWERS_SHEET, ASKED, COMMENT, COUNTING, MARK, PLACE, listed
from ists.classroom.records import GradedClass, Marked
from ists.tables.table import Column, Row, Shape, Sheet, columns_of, unique_names
from ists.tables.writing import row_object

_MARK_SHAPES: dict[str, Shape] = {"grade": float, "marks": float, "max_marks": float}
_GRADE_SHAPES: dict[str, Shape] = {
    "mark_next": int,
    "needs_review": bool,
    "review_reasons": [str],
    "feedback": str,
    "point_marks": [str],
    "covered": [str],
    "unsure": [str],
    "missing": [str],
    "contradicted": [str],
    "marked_by": str,
    "blank": bool,
    "student": str,
    "attempt": int,
    "status": str,
    "counted": bool,
    "wording": str,
    "reference": str,
    PLACE: int,
    ASKED: str,
    COUNTING: str,
}


def answer_object(graded: GradedClass, item: Marked) -> dict[str, Any]:
    """The comparison of the reference (A) with the answer (B), and the grade."""
    submission, grade, model = item.submission, item.grade, graded.model
    return {
        **result_object(grade.reference, submission.text, grade.error or grade.comparison, model),
        "row": row_object(graded.quiz.table.columns, submission.row),
        "student": submission.student.name,
        "question": submission.question.name,
        PLACE: graded.quiz.places[submission.question.name],
        "attempt": item.attempt,
        "status": FINISHED if submission.finished else UNFINISHED,
        "counted": item.counted,
        "grade": grade.grade,
        "marks": item.marks,
        "max_marks": submission.question.marks,
        "marked_by": "ists" if item.teacher.marks is None else "teacher",
        "mark_next": item.mark_next,
        "comment": item.teacher.comment,
        "blank": grade.blank,
        "points": [{**asdict(p), "spans": list(map(list, p.spans))} for p in grade.points],
        "covered": list(grade.covered),
        "unsure": list(grade.unsure),
        "missing": list(grade.missing),
        "contradicted": list(grade.contradicted),
        "feedback": grade.feedback,
        "needs_review": grade.needs_review,
        "review_reasons": list(grade.review_reasons),
    }


def answer_sheet(graded: GradedClass, style: Style) -> Sheet:
    """With columns for the teacher. A student without an attempt has a line that says so."""
    quiz = graded.quiz
    first = ({"question": str, "answer": str} if quiz.wide else {}) | _MARK_SHAPES
    shapes = first | _GRADE_SHAPES | COMPARISON_SHAPES
    kept = [column for i, column in enumerate(columns_of(quiz.table)) if i in quiz.kept_columns]
    taken = [column.name for column in kept]
    mark, comment = unique_names([*taken, MARK, COMMENT])[-2:]
    # A teacher who has a column of their own goes on with that.
    skip = int(quiz.marks_column in quiz.kept_columns)

    def line(row: Row, result: dict[str, Any], teacher: Row) -> Row:
        added = added_cells(result, shapes, style)
        own = [row[i] for i in quiz.kept_columns]
        return own + added[: len(first)] + teacher[skip:] + added[len(first) :]

    def lines() -> Iterator[Row]:
        for item in graded.marked:
            answer, points = item.submission, item.grade.points
            marks = [f"{p.name}: {p.marks:g} of {p.max_marks:g}" for p in points if p.name]
            result = answer_object(graded, item) | {
                "answer": answer.text,
                "reference": item.grade.reference,
                "wording": answer.question.wording,
                "point_marks": marks,
                ASKED: listed(quiz.places[name] for name in answer.asked) if quiz.wide else "",
                COUNTING: graded.counting,
            }
            given = None if item.teacher.marks is None else item.marks
            yield line(answer.row, result, [given, item.teacher.comment])
        present = {answer.student.name for answer in quiz.submissions}
        empty: dict[str, Any] = {k: [] if isinstance(v, list) else None for k, v in shapes.items()}
        empty |= result_object("", "", None, graded.model)
        for student in quiz.students:
            if student.name not in present:
                absent = {**empty, "student": student.name, "status": NO_ATTEMPT}
                yield line(student.row, absent, [None, ""])

    added = added_columns(taken, shapes, style)
    added[len(first) : len(first)] = [Column(mark, float), Column(comment)][skip:]
    return Sheet(ANSWERS_SHEET, kept + added, lines())
