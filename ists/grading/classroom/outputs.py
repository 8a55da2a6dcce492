"""The files of a graded class, and its line per answer: as JSON, in a table or on a page."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from itertools import compress
from pathlib import Path, PurePath
from typing import Any, get_origin

from ists.atomic import atomic_file
from ists.comparison import to_plain
from ists.grading.classroom import gradebook, handed_back
from ists.grading.classroom.exports import FINISHED, NO_ATTEMPT, UNFINISHED
from ists.grading.classroom.marking import results
from ists.grading.classroom.records import GradedClass, MarkedAnswer
from ists.rendering.html import Card, pair_card, templates, write_page
from ists.tables.batch.schema import result_object
from ists.tables.batch.writing import COMPARISON_SHAPES, ListStyle, added_cells, added_columns
from ists.tables.cells import cell_text
from ists.tables.table import Row, Shape, Sheet, SheetColumn
from ists.tables.writing import row_object, write_json_lines, write_table

# The files to write: answers, gradebook, summary, moodle or canvas. The extension gives the format.
OutputFiles = Mapping[str, Path]
# Gives a scratch file, and puts it in the place of the path if the block ends well.
Placing = Callable[[Path], AbstractContextManager[Path]]
_MARK_SHAPES: dict[str, Shape] = {"grade": float, "marks": float, "max_marks": float}
_GRADE_SHAPES: dict[str, Shape] = {
    "mark_next": int,
    "needs_review": bool,
    "review_reasons": list[str],
    "feedback": str,
    "point_marks": list[str],
    "covered": list[str],
    "unsure": list[str],
    "missing": list[str],
    "contradicted": list[str],
    "marked_by": str,
    "apart": bool,
    "blank": bool,
    "student": str,
    "attempt": int,
    "status": str,
    "counted": bool,
    "wording": str,
    "reference": str,
    handed_back.PLACE: int,
    handed_back.ASKED: str,
    handed_back.COUNTING: str,
}
_FLAG_WORDS = {
    "review": "To review",
    "next": "Best to mark next",
    "teacher": "Marked by you",
    "contradicts": "Contradicts the reference",
    "blank": "Blank",
}


def write_outputs(
    files: OutputFiles, graded: GradedClass, place: Placing = atomic_file
) -> list[str]:
    """No file is put in place until all are written. Returns what the teacher should be told."""
    notes: list[str] = []
    sheets = {
        "gradebook": lambda: gradebook.totals_sheet(graded),
        "summary": lambda: gradebook.summary_sheet(gradebook.summarise(graded)),
        "moodle": lambda: gradebook.moodle_sheet(graded, notes),
        "canvas": lambda: gradebook.canvas_sheet(graded, notes),
    }
    with ExitStack() as stack:
        for what, path in files.items():
            scratch, suffix = stack.enter_context(place(path)), path.suffix.lower()
            if what in sheets:
                notes.extend(write_table(scratch, suffix, sheets[what]()))
            elif suffix == ".html":
                _write_class_page(scratch, graded)
            elif suffix == ".jsonl":
                write_json_lines(scratch, (answer_object(graded, m) for m in graded.marked))
            else:
                answers = answer_sheet(graded, "nested" if suffix == ".parquet" else "words")
                more = [sheets[name]() for name in ("gradebook", "summary")]
                notes.extend(write_table(scratch, suffix, answers, *more))
    return list(dict.fromkeys(notes))


def answer_object(graded: GradedClass, item: MarkedAnswer) -> dict[str, Any]:
    """The comparison of the reference (A) with the answer (B), and the grade."""
    submission, grade, model = item.submission, item.grade, graded.model
    return {
        **result_object(grade.reference, submission.text, grade.error or grade.comparison, model),
        "row": row_object(graded.quiz.table.columns, submission.row),
        "student": submission.student.name,
        "question": submission.question.name,
        handed_back.PLACE: graded.quiz.places[submission.question.name],
        "attempt": item.attempt,
        "status": FINISHED if submission.finished else UNFINISHED,
        "counted": item.counted,
        "grade": grade.grade,
        "marks": item.marks,
        "max_marks": submission.question.marks,
        "marked_by": "ists" if item.teacher.marks is None else "teacher",
        "apart": bool(item.teacher.apart),
        "mark_next": item.mark_next,
        "comment": item.teacher.comment,
        "blank": grade.blank,
        "points": to_plain(grade.points),
        "covered": list(grade.covered),
        "unsure": list(grade.unsure),
        "missing": list(grade.missing),
        "contradicted": list(grade.contradicted),
        "feedback": item.feedback,
        "needs_review": grade.needs_review,
        "review_reasons": list(grade.review_reasons),
    }


def answer_sheet(graded: GradedClass, style: ListStyle) -> Sheet:
    """A line per answer, with columns for the teacher, and a line for each absent student."""
    quiz = graded.quiz
    first = ({"question": str, "answer": str} if quiz.wide else {}) | _MARK_SHAPES
    shapes = first | _GRADE_SHAPES | COMPARISON_SHAPES
    kept = [column for i, column in enumerate(quiz.table.typed_columns) if i in quiz.kept_columns]
    taken = [column.name for column in kept]

    def line(row: Row, result: dict[str, Any], teacher: Row) -> Row:
        added = added_cells(result, shapes, style)
        original = [row[i] for i in quiz.kept_columns]
        return original + added[: len(first)] + teacher + added[len(first) :]

    def lines() -> Iterator[Row]:
        for item in graded.marked:
            answer, points = item.submission, item.grade.points
            marks = [f"{p.name}: {p.marks:g} of {p.max_marks:g}" for p in points if p.name]
            asked = answer.asked if quiz.wide or len(answer.asked) < len(quiz.places) else ()
            result = answer_object(graded, item) | {
                "answer": answer.text,
                "reference": item.grade.reference,
                "wording": answer.question.wording,
                "point_marks": marks,
                handed_back.ASKED: handed_back.joined_places(quiz.places[name] for name in asked),
                handed_back.COUNTING: graded.counting,
            }
            given = None if item.teacher.marks is None else item.marks
            feedback = (
                handed_back.NO_FEEDBACK
                if item.teacher.feedback == ""
                else item.teacher.feedback or ""
            )
            yield line(answer.row, result, [given, item.teacher.comment, feedback])
        present = {answer.student.name for answer in quiz.submissions}
        empty: dict[str, Any] = {k: [] if get_origin(v) else None for k, v in shapes.items()}
        empty |= result_object("", "", None, graded.model)
        for student in quiz.students:
            if student.name not in present:
                absent = {**empty, "student": student.name, "status": NO_ATTEMPT}
                yield line(student.row, absent, [None, "", ""])

    added = added_columns(taken, shapes, style)
    # A teacher who has a column of marks goes on with that.
    teacher = [
        SheetColumn(quiz.marks_header or handed_back.MARK, float),
        SheetColumn(handed_back.COMMENT),
        SheetColumn(handed_back.FEEDBACK),
    ]
    added[len(first) : len(first)] = teacher
    return Sheet(handed_back.ANSWERS_SHEET, kept + added, lines())


def _write_class_page(path: Path, graded: GradedClass) -> None:
    page, card = map(
        templates("ists.grading.classroom").get_template, ("class.html", "answer.html")
    )
    book, source = gradebook.totals_sheet(graded), graded.quiz.table.name
    write_page(
        path,
        page,
        card,
        _cards(graded),
        _FLAG_WORDS,
        title=PurePath(source).name,
        quiz=PurePath(source).stem,
        model=graded.model,
        paper=graded.quiz,
        results=results(graded),
        summaries=gradebook.summarise(graded),
        in_words=gradebook.misses_in_words,
        gradebook=replace(book, rows=[list(map(cell_text, row)) for row in book.rows]),
    )


def _cards(graded: GradedClass) -> Iterator[Card]:
    quiz = graded.quiz
    others = [i for i in quiz.kept_columns if i not in quiz.student_columns]
    for item in graded.marked:
        answer, question, grade = item.submission, item.submission.question, item.grade
        remarks = [] if item.marks is None else [f"{item.marks:.10g} of {question.marks:g} marks"]
        if question.name not in quiz.worth:
            remarks.append("in no total, for want of a reference")
        elif item.attempt > 1 or not item.counted:
            remarks.append(f"attempt {item.attempt}{'' if item.counted else ', not counted'}")
        remarks += [] if answer.finished else ["unfinished"]
        shown = (answer.text, item.grade.reference, question.name)
        texts = ((quiz.table.columns[i], cell_text(answer.row[i])) for i in others)
        cells = [(column, text) for column, text in texts if text.strip() and text not in shown]
        more = {"item": item, "question": quiz.title(question.name), "remark": " · ".join(remarks)}
        result = result_object(
            grade.reference, answer.text, grade.error or grade.comparison, graded.model
        )
        card = pair_card(answer.student.name, result, ("reference", "answer"))
        holds = item.to_review, item.mark_next, item.teacher.marks is not None, grade.contradicted
        flags = (*compress(_FLAG_WORDS, (*holds, grade.blank)), *card.flags)
        # Only what counts has a score, since the class's mean is made of the scores.
        score = grade.grade if item.counted else None
        yield replace(card, score=score, flags=flags, cells=cells, more=more)
