"""The export as the present key reads it, that key, and which answers earlier marks belong to."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from itertools import combinations
from pathlib import Path

from ists.errors import FormatError, IstsError
from ists.grading.classroom.answer_key import DEFAULT_MARKS, Question, key_sheet, read_key
from ists.grading.classroom.exports import question_code
from ists.grading.classroom.handed_back import GradeColumns
from ists.grading.classroom.layout import ClassLayout
from ists.grading.classroom.reading import NoReferences, read_class, read_questions
from ists.grading.classroom.records import Quiz, Submission, answer_id
from ists.grading.review.store import Conflict, Store
from ists.tables.cells import plain_text
from ists.tables.table import ReadOptions
from ists.tables.writing import write_table

_BASIS = "key made from"
_FILLED_IN = 3  # the most cells about a student that an earlier export is thought to have lacked


def question_id(question: Question) -> str:
    return fingerprint(question_code(question.name))


def fingerprint(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:12]


class Paper:
    """The quiz and its key. An edited key is saved beside the output, never over the teacher's.

    The saved key holds from then on, until the command gives references other than those that
    it was made from.
    """

    def __init__(self, table: str, layout: ClassLayout, options: ReadOptions, store: Store) -> None:
        self.table, self._options, self._store = table, options, store
        self.key_path = store.out.with_name(f"{store.out.stem}-key.xlsx")
        self.editable = not layout.reference_columns  # which may differ from row to row
        self.quiz: Quiz | None = None  # None until some question has a reference
        self.questions: dict[str, Question] = {}  # by id, also those without a reference
        self.drafts: dict[str, Question] = {}  # what the export itself says of the latter
        self.notes: list[str] = []
        given = layout.key.questions if layout.key else layout.references
        self._basis = fingerprint(given)
        # The marks in the table were typed for these references, whatever the page makes of them.
        totals = {q.name: q.marks for q in layout.keyed if q.references}
        usual = DEFAULT_MARKS if layout.references else None
        layout = replace(layout, marks_out_of=lambda name: totals.get(name, usual))
        notes = []
        is_given = layout.key and Path(layout.key.name).resolve() == self.key_path.resolve()
        if self.editable and self.key_path.exists() and not is_given:
            if not given or store.settings.get(_BASIS) == self._basis:
                layout = replace(layout, key=read_key(self.key_path), references=())
                notes = [f"The key is {self.key_path}, as you saved it on the page."] * bool(given)
            else:
                notes = [f"{self.key_path} is not used, since the command gives other references."]
        try:
            self._adopt(layout, read_class(table, layout, options))
        except NoReferences:
            self._adopt(layout, None)
        self.notes += notes

    def change(self, changed: Question, seen: str) -> None:
        """Save the key with one question changed, of which `seen` was the fingerprint."""
        if not self.editable:
            raise IstsError(f"The references are in {self.table}. Change them there.")
        present = self.questions[question_id(changed)]
        if fingerprint(present) != seen:
            state = f"“{' / '.join(present.references)}”, for {present.marks:g} marks"
            raise Conflict(
                "Not saved: another tab has changed this key. It is now "
                f"{state if present.references else 'empty'}. Save again to replace that."
            )
        known = {question_id(q): q for q in self.layout.keyed}
        questions = self.questions | known | {question_id(changed): changed}
        notes: list[str] = []
        with self._store.placing(notes, self.key_path) as scratch:
            write_table(scratch, self.key_path.suffix, key_sheet(questions.values()))
            try:  # Read back, so that the page grades by just what `ists grade` would find.
                key = replace(read_key(scratch), name=str(self.key_path))
            except FormatError as error:
                raise IstsError(str(error).replace(str(scratch), "Not saved")) from None
            layout = replace(self.layout, key=key, references=())
            quiz = read_class(self.table, layout, self._options)
        self._adopt(layout, quiz)
        self.notes += notes
        self._store.set(_BASIS, self._basis)

    def _adopt(self, layout: ClassLayout, quiz: Quiz | None) -> None:
        listed: list[Question] = []
        if quiz is None:
            listed, notes = read_questions(self.table, layout.question_column, self._options)
        else:
            notes = [*quiz.table.notes]
            # Of an export with a column per question, only those in the key were read.
            if quiz.wide and not GradeColumns(quiz.table):
                with suppress(FormatError):
                    listed, _ = read_questions(self.table, None, self._options)
        listed = [q for q in listed if q.name not in (*layout.marks, *layout.students)]
        listed = [q for q in listed if q.name == layout.answer] or listed
        questions, self.drafts = {}, {}
        for question in listed:
            key = layout.key
            match = key and (
                key.find(question.wording or "", by_number=False) or key.find(question.name)
            )
            keyed = match or replace(question, references=())
            questions[question_id(keyed)] = keyed
            self.drafts[question_id(keyed)] = replace(keyed, references=question.references)
        graded = dict.fromkeys(answer.question for answer in quiz.submissions) if quiz else {}
        questions |= {question_id(question): question for question in graded}
        # The page says for itself which questions lack a reference.
        lacking = tuple(f" {q.name!r}." for q in questions.values() if not q.references)
        notes = [note for note in notes if not note.endswith(lacking)]
        self.layout, self.quiz, self.questions, self.notes = layout, quiz, questions, notes


def signs_setting(answer: Submission) -> tuple[str, str]:
    """What the store keeps beside a mark, to find its answer again: digests of text and student."""
    return f"answer {answer.id}", json.dumps([fingerprint(answer.content), _signs(answer)])


def relinked(quiz: Quiz, store: Store) -> Quiz:
    """The quiz, with each answer under the id of its latest mark.

    An id comes from every cell about the student, so it changes when one is filled in or corrected.
    A mark moves only to the same text for the same question, and only if one student fits.
    """
    present = {answer.id for answer in quiz.submissions}
    stray = [id for id in store.marks if id not in present]
    if not stray:
        return quiz
    by_content: dict[str, list[Submission]] = defaultdict(list)
    by_earlier_id: dict[str, set[str]] = defaultdict(set)
    for answer in quiz.submissions:
        by_content[fingerprint(answer.content)].append(answer)
        for id in _earlier_ids(answer):
            by_earlier_id[id].add(answer.id)
    ids: dict[str, str] = {}
    for id in sorted(stray, key=lambda id: store.marks[id].step):
        content, signs = json.loads(store.settings.get(f"answer {id}", '["", {}]'))
        alike = {a.id for a in by_content[content] if _likeness(signs, _signs(a)) > 0}
        fitting = by_earlier_id[id] or alike
        if len(fitting) == 1:
            (now,) = fitting
            if now not in store.marks or store.marks[now].step < store.marks[id].step:
                ids[now] = id
    answers = [replace(answer, id=ids.get(answer.id, answer.id)) for answer in quiz.submissions]
    marks = {ids.get(id, id): mark for id, mark in quiz.marks.items()}
    return replace(quiz, submissions=answers, marks=marks)


def _earlier_ids(answer: Submission) -> Iterator[str]:
    """The ids that an answer had before its question kept tags, or its student had all cells."""
    bare = question_code(plain_text(answer.question.name))
    yield answer_id(answer.student.key, (bare, *answer.content[1:]))
    cells = answer.student.key.split("|")
    for size in range(max(1, len(cells) - _FILLED_IN), len(cells)):
        for some in combinations(cells, size):
            yield answer_id("|".join(some), answer.content)


def _signs(answer: Submission) -> dict[str, str]:
    return {kind: fingerprint(value) for kind, value in answer.student.signs}


def _likeness(before: Mapping[str, str], now: Mapping[str, str]) -> int:
    """Above 0 if these are one student. An id outweighs a name; a class only counts against."""
    weights = {"id": (2, -2), "name": (1, -1), "class": (0, -1)}
    shared = before.keys() & now.keys()
    return sum(weights[kind.split()[0]][before[kind] != now[kind]] for kind in shared)
