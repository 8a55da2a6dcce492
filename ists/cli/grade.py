"""`ists grade` and `ists review`: a class's answers, graded into files or marked in the browser."""

import argparse
import sys
import textwrap
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path

from ists.alignment import MAX_SCORE
from ists.api import load
from ists.atomic import destination
from ists.cli import console
from ists.cli.batch import Tally
from ists.cli.console import counted
from ists.cli.files import OUT_SUFFIXES, check_destination, check_rows_fit, read_options
from ists.errors import IstsError
from ists.grading.classroom.answer_key import HOW_TO, key_template, read_key
from ists.grading.classroom.gradebook import misses_in_words, moodle_column, summarise
from ists.grading.classroom.handed_back import MARK
from ists.grading.classroom.layout import ClassLayout
from ists.grading.classroom.marking import Suggestions, grade_submissions
from ists.grading.classroom.outputs import OutputFiles, write_outputs
from ists.grading.classroom.reading import read_class, read_questions
from ists.grading.classroom.records import GradedClass, Quiz
from ists.grading.review.paper import Paper
from ists.grading.review.session import Review
from ists.grading.review.store import opened_store, store_path
from ists.progress import track
from ists.tables.writing import TABLE_SUFFIXES, write_table

_POINTS_SHOWN = 3
_QUESTIONS_SHOWN = 30
_NEXT_SHOWN = 5


def grade(arguments: argparse.Namespace) -> None:
    place = partial(destination, overwrite=arguments.overwrite)
    if path := arguments.template:
        check_destination(path, [arguments.table], arguments.overwrite, TABLE_SUFFIXES)
        options = read_options(arguments)
        questions, notes = read_questions(arguments.table, arguments.question_column, options)
        with place(path) as scratch:
            write_table(scratch, path.suffix.lower(), key_template(questions))
        console.warn(notes)
        console.tell(
            f"Wrote {path}. Give each question to be graded a reference and its marks, then run\n"
            f'  ists grade "{arguments.table}" --answer-key "{path}" --out grades.xlsx\n'
            + textwrap.fill(HOW_TO, 96)
        )
        return
    files = outputs(arguments, arguments.overwrite)
    quiz = read_class(arguments.table, layout(arguments), read_options(arguments))
    _check_can_write(quiz, files)
    model = load(arguments.model, glossary=arguments.glossary)
    grades = grade_submissions(model, quiz)
    tracked = track(grades, "Grading", len(quiz.submissions), unit=" answers")
    graded = Suggestions(quiz, tracked, model.name).given(attempts=arguments.attempts)
    notes = write_outputs(files, graded, place)
    console.show(_class_summary(graded))
    _tell_outcome(files, graded)
    _tell_marking(graded)
    console.warn([*quiz.table.notes, *notes])  # last, where they are noticed
    _report_errors(graded, arguments.strict)


def review(arguments: argparse.Namespace) -> None:
    from ists.grading.review.server import serving

    if arguments.template:
        grade(arguments)
        return
    table, out = arguments.table, arguments.out
    if table == "-" or Path(table).is_fifo():
        raise IstsError("The review reads the table again when the key changes. Name a file.")
    resumed = bool(out and out.name and store_path(out).exists())
    files = outputs(arguments, arguments.overwrite or resumed)
    with opened_store(out) as store:
        paper = Paper(table, layout(arguments), read_options(arguments), store)
        if paper.key_path.resolve() in {path.resolve() for path in files.values()}:
            raise IstsError(f"{paper.key_path} is where the key is saved. Give another name.")
        if paper.quiz:
            _check_can_write(paper.quiz, files)
        if arguments.overwrite:
            store.claim(files.values())
        session = Review(paper, store, files, arguments.attempts)
        with serving(session, arguments.port) as address, suppress(KeyboardInterrupt):
            console.show(f"Mark the class at {address}")
            sys.stdout.flush()
            console.tell(f"Your marks are kept in {store.path}. To stop, press Ctrl-C.")
            console.warn([*session.alerts(), *paper.notes])
            model = load(arguments.model, glossary=arguments.glossary)
            if not arguments.no_browser:  # A browser in the terminal would not return.
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            session.grader.run(model)
        with session.lock:
            store.reconcile()
            console.warn(store.alerts)
            written = "is up to date" if session.written else "may lack marks: Finish writes it"
            console.tell(f"\nStopped. {out} {written}. The same command takes up your marks again.")
            if arguments.strict and paper.quiz and session.grader.finished:
                _report_errors(session.graded(), strict=True)


def _check_can_write(quiz: Quiz, files: OutputFiles) -> None:
    """Refuse a class that these files can't hold, before the work is done."""
    check_rows_fit(files["answers"], len(quiz.submissions))
    if "moodle" in files:
        moodle_column(quiz)


def _report_errors(graded: GradedClass, strict: bool) -> None:
    tally = Tally()
    for item in graded.marked:
        tally.add(item.submission.row_number, item.grade.error or item.grade.comparison)
    tally.report("answer", strict)


def layout(arguments: argparse.Namespace) -> ClassLayout:
    if not all(text.strip() for text in arguments.reference):
        raise IstsError("--reference is empty. Give the model answer, in quotes.")
    if arguments.answer_key == arguments.table == "-":
        raise IstsError("Only one of the table and the answer key can be on standard input.")
    return ClassLayout(
        tuple(arguments.reference),
        tuple(arguments.reference_column),
        read_key(arguments.answer_key, arguments.key_sheet) if arguments.answer_key else None,
        arguments.answer,
        arguments.question,
        arguments.question_column,
        tuple(arguments.student),
        tuple(arguments.marks),
    )


def outputs(arguments: argparse.Namespace, overwrite: bool) -> OutputFiles:
    """The files to write, once it is sure that they can be written."""
    out: Path | None = arguments.out
    if out is None:
        raise IstsError("Say where the grades go, as in --out grades.xlsx.")
    inputs = [arguments.table, *filter(None, [arguments.answer_key])]
    check_destination(out, inputs, overwrite, OUT_SUFFIXES)
    beside = None if out.suffix.lower() == ".xlsx" else out.with_name(f"{out.stem}-gradebook.csv")
    others = {what: getattr(arguments, what) for what in ("summary", "moodle", "canvas")}
    files = {"answers": out}
    for what, path in {"gradebook": arguments.gradebook or beside, **others}.items():
        if path:
            if path.resolve() in map(Path.resolve, files.values()):
                raise IstsError(f"{path} is named for two outputs. Give each a name of its own.")
            suffixes = (".csv",) if what in ("moodle", "canvas") else TABLE_SUFFIXES
            check_destination(path, inputs, overwrite, suffixes)
            files[what] = path
    return files


def _class_summary(graded: GradedClass) -> str:
    blocks, summaries = [], summarise(graded)
    for summary in summaries[:_QUESTIONS_SHOWN]:
        title = graded.quiz.heading(summary.question)
        most, share = summary.question.marks, (summary.mean_grade or 0) / MAX_SCORE
        mean = "no grades" if summary.mean_grade is None else f"mean {share * most:.1f} of {most:g}"
        counts = f"{counted(summary.answers, 'answer')}, {summary.blank} blank"
        lines = [textwrap.shorten(title, 200), f"  {mean}; {counts}, {summary.to_review} to review"]
        for heading, points in summary.by_reference.items():
            lines += [f"  {textwrap.shorten(heading, 200)}"] if heading else []
            indent = "    " if heading else "  "
            for point in points[:_POINTS_SHOWN]:
                lines.append(indent + misses_in_words(point, quoting=True))
        blocks.append("\n".join(lines))
    if len(summaries) > _QUESTIONS_SHOWN:
        blocks.append(f"--summary FILE lists all {len(summaries):,} questions.")
    return "\n\n".join(blocks)


def _tell_outcome(files: OutputFiles, graded: GradedClass) -> None:
    marked, students, policy = graded.marked, graded.quiz.students, graded.counting
    passed_over = (item.submission for item in marked if not item.counted)
    repeated = {a.student.name for a in passed_over if a.question.name in graded.quiz.worth}
    absent = len(students) - len({item.submission.student.name for item in marked})
    unfinished = {m.submission.student.name for m in marked if m.counted > m.submission.finished}
    flagged = sum(item.to_review for item in marked)
    book = files.get("gradebook", "its sheet 'Gradebook'")
    console.tell(
        f"\nWrote {counted(len(marked), 'answer')} to {files['answers']}, "
        f"and {counted(len(students), 'student')} to {book}."
    )
    for count, what in (
        (len(repeated), f"answered more than once; the {policy} attempt counts (--attempts)"),
        (absent, "made no attempt, and got no marks"),
        (len(unfinished), "finished no attempt; an unfinished one counts"),
    ):
        if count:
            console.tell(f"{counted(count, 'student')} {what}.")
    console.tell(f"Grades are suggestions. Flagged for your review: {counted(flagged, 'answer')}.")


def _tell_marking(graded: GradedClass) -> None:
    given = sum(item.teacher.marks is not None for item in graded.marked)
    if not given:
        console.tell(f"To teach it your marking, use `ists review`, or a workbook's {MARK!r}.")
        return
    console.tell(f"Kept {counted(given, 'mark')} of yours, and graded the rest again from them.")
    if agreement := graded.agreement:
        console.tell(
            f"Leaving out each of {agreement.marks:,} marks in turn, the suggestion agrees with "
            f"{agreement.close:,} to within a fifth of the marks. It is off by "
            f"{agreement.error:.0%} on average, and by {agreement.error_without_marks:.0%} "
            "without your marks."
        )
    label = graded.quiz.label
    best = sorted((m for m in graded.marked if m.mark_next), key=lambda m: m.mark_next or 0)
    listed = (f"{m.submission.student.name} ({label(m.submission.question.name)})" for m in best)
    if shown := ", ".join(list(listed)[:_NEXT_SHOWN]):
        console.tell(f"Most useful to mark next (column ists_mark_next): {shown}.")
