"""A class's files in and out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path

from ists.atomic import atomic_file
from ists.classroom.answer_key import Question, key_sheet
from ists.classroom.answer_lines import answer_object, answer_sheet
from ists.classroom.gradebook import gradebook, summarise, summary_sheet
from ists.classroom.handed_back import ANSWERS_SHEET, is_other_sheet, own_columns
from ists.classroom.imports import canvas_sheet, moodle_sheet
from ists.classroom.layout import Layout
from ists.classroom.migration import is_version_1, migrated
from ists.classroom.records import GradedClass, Quiz
from ists.classroom.submissions import read_quiz
from ists.classroom.template import key_template, questions_in
from ists.errors import FormatError
from ists.tables import ReadOptions, Table, open_table
from ists.tables.writing import write_json_lines, write_table

# Gives a scratch file, and puts it in the place of the path if the block ends well.
Placing = Callable[[Path], AbstractContextManager[Path]]


@dataclass(frozen=True, slots=True)
class Outputs:
    """The files to write. The extension gives each one's format."""

    answers: Path | None = None
    gradebook: Path | None = None
    summary: Path | None = None
    moodle: Path | None = None
    canvas: Path | None = None

    def named(self) -> dict[str, Path]:
        return {f.name: path for f in fields(self) if (path := getattr(self, f.name))}


def read_class(path: str | Path, layout: Layout, options: ReadOptions | None = None) -> Quiz:
    """An export, a table of answers, or our own output with marks in it."""
    expected = [layout.answer, layout.question_column, *layout.reference_columns, *layout.students]
    expected += [*layout.marks, *(q.name for q in (layout.key.questions if layout.key else ()))]
    with _opened(path, options, expected) as table:
        if not is_version_1(table):
            return read_quiz(table, layout)
        with ExitStack() as stack:
            book = None
            if Path(path).suffix.lower() == ".xlsx":
                with suppress(FormatError):  # The teacher has deleted the sheet.
                    book = stack.enter_context(open_table(path, ReadOptions(sheet="Gradebook")))
            book = book if book and "total" in book.columns else None
            return read_quiz(migrated(table, layout, book), layout)


def read_questions(
    path: str | Path, question_column: str | None = None, options: ReadOptions | None = None
) -> tuple[list[Question], list[str]]:
    """The questions of a class that has no key yet, and the notes on how it was read."""
    with _opened(path, options, [question_column]) as table:
        return questions_in(table, question_column), table.notes


def write_key(
    path: Path, questions: list[Question], place: Placing = atomic_file, template: bool = False
) -> None:
    """A `template` also says how to fill it in."""
    with place(path) as scratch:
        write_table(
            scratch, path.suffix.lower(), (key_template if template else key_sheet)(questions)
        )


def write_outputs(files: Outputs, graded: GradedClass, place: Placing = atomic_file) -> list[str]:
    """No file is put in place until all are written. Returns what the teacher should be told."""
    notes: list[str] = []
    sheets = {
        "gradebook": lambda: gradebook(graded),
        "summary": lambda: summary_sheet(summarise(graded)),
        "moodle": lambda: moodle_sheet(graded, notes),
        "canvas": lambda: canvas_sheet(graded, notes),
    }
    with ExitStack() as stack:
        for what, path in files.named().items():
            scratch, suffix = stack.enter_context(place(path)), path.suffix.lower()
            if what in sheets:
                notes.extend(write_table(scratch, suffix, sheets[what]()))
            elif suffix == ".html":
                from ists.classroom.page import write_class_page

                write_class_page(scratch, graded)
            elif suffix == ".jsonl":
                write_json_lines(scratch, (answer_object(graded, m) for m in graded.marked))
            else:
                answers = answer_sheet(graded, "nested" if suffix == ".parquet" else "words")
                more = [sheets[name]() for name in ("gradebook", "summary")]
                notes.extend(write_table(scratch, suffix, answers, *more))
    return list(dict.fromkeys(notes))


@contextmanager
def _opened(
    path: str | Path, options: ReadOptions | None, expected: Iterable[str | None]
) -> Iterator[Table]:
    options = replace(options or ReadOptions(), expected=tuple(filter(None, expected)))
    with ExitStack() as stack:
        table = stack.enter_context(open_table(path, options))
        chosen = [note for note in table.notes if "--sheet" in note]
        if is_other_sheet(table) and chosen and path != "-":
            table = stack.enter_context(open_table(path, replace(options, sheet=ANSWERS_SHEET)))
        elif own_columns(table):
            table.notes[:] = [note for note in table.notes if note not in chosen]
        if is_other_sheet(table):
            remedy = f"Give the line per answer: in a workbook, --sheet {ANSWERS_SHEET}."
            raise FormatError.at(table.name, None, "this is a summary, without answers", remedy)
        if not table.row_count:
            remedy = "If its one line is data, give --header-row 0."
            raise FormatError.at(table.name, None, "the table has a header and no rows", remedy)
        yield table
