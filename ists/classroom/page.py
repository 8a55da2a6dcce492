"""A graded class as one page."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePath

from ists.batch.schema import result_object
from ists.classroom.gradebook import gradebook, summarise
from ists.classroom.records import GradedClass, Marked
from ists.classroom.totals import results
from ists.drawing.html import Card, pair_card, templates, write_page
from ists.tables import cell_text

_FLAG_WORDS = {
    "review": "To review",
    "next": "Best to mark next",
    "teacher": "Marked by you",
    "contradicts": "Contradicts the reference",
    "blank": "Blank",
}


def write_class_page(path: Path, graded: GradedClass) -> None:
    page, card = map(templates("ists.classroom").get_template, ("class.html", "answer.html"))
    book, source = gradebook(graded), graded.quiz.table.name
    write_page(
        path,
        page,
        card,
        _cards(graded),
        _FLAG_WORDS,
        title=PurePath(source).name,
        quiz=PurePath(source).stem,
        model=graded.model,
        title_of=graded.quiz.title,
        results=results(graded),
        summaries=summarise(graded),
        gradebook=replace(book, rows=[list(map(cell_text, row)) for row in book.rows]),
    )


def _cards(graded: GradedClass) -> Iterator[Card]:
    quiz = graded.quiz
    others = [i for i in quiz.kept_columns if i not in quiz.student_columns]
    for item in graded.marked:
        answer, question = item.submission, item.submission.question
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
        yield replace(_answer_card(item, graded.model), cells=cells, more=more)


def _answer_card(item: Marked, model: str) -> Card:
    answer, grade = item.submission, item.grade
    result = result_object(grade.reference, answer.text, grade.error or grade.comparison, model)
    card = pair_card(answer.student.name, result, ("reference", "answer"))
    states = {
        "review": item.to_review,
        "next": item.mark_next,
        "teacher": item.teacher.marks is not None,
        "contradicts": grade.contradicted,
        "blank": grade.blank,
    }
    flags = (*(name for name, holds in states.items() if holds), *card.flags)
    return replace(card, score=grade.grade, flags=flags)
