"""A class as it was read, and as it was graded."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from ists.grading import Grade, with_mark
from ists.grading.classroom.answer_key import Question
from ists.grading.classroom.exports import question_number, wording_of
from ists.grading.classroom.students import Student
from ists.grading.teaching import Agreement
from ists.tables.table import Row, Table

# What tells one of a student's answers from the others: its question, its text, and which repeat.
Content = tuple[str, str, int]


def answer_id(student_key: str, content: Content) -> str:
    """A stable id for an answer. Marks files store these, so the formula must not change."""
    question, text, repeat = content
    return sha256(ascii(((student_key, question, text), repeat)).encode()).hexdigest()[:20]


@dataclass(frozen=True, slots=True)
class Submission:
    """One student's answer to one question."""

    row_number: int  # among the table's rows, from 1
    row: Row
    student: Student
    question: Question
    column: int
    text: str
    sitting: int  # shared by the answers of one attempt
    stated: int  # the attempt's number in the export, or 0
    finished: bool
    asked: frozenset[str]  # the questions that the student was put with this one, graded or not
    content: Content
    id: str  # the same in a later export


@dataclass(frozen=True, slots=True)
class TeacherMark:
    """All that the teacher has said of one answer. The marks file has these fields as columns."""

    marks: float | None = None  # as they were typed
    out_of: float = 0.0  # the question's marks at the time
    comment: str = ""
    feedback: str | None = None  # in the place of the suggested feedback; "" removes that
    apart: str = ""  # shared by answers that left their group together; their marks move no other
    suggested: float | None = None  # when it was first marked on the page
    step: int = 0  # of the review


@dataclass(frozen=True, slots=True)
class Quiz:
    table: Table  # its `notes` tell what was left out, or is in doubt
    submissions: list[Submission]
    students: list[Student]  # also those who made no attempt
    student_columns: list[int]
    kept_columns: list[int]  # those that a line per answer repeats: all, but for wide answers
    wide: bool
    places: dict[str, int]  # every question of the paper, in order, with its number from 1
    worth: dict[str, float]  # the marks of those that are graded, in order
    marks: dict[str, TeacherMark] = field(default_factory=dict)  # the table's own, by answer id
    marks_header: str | None = None  # of the column in which a long table has them
    counting: str = "best"  # the attempt that counts, unless the user says otherwise

    def label(self, name: str) -> str:
        """A short name for a question, such as Q2 for one that goes by its words."""
        numbered = wording_of(name) and name in self.places
        return f"Q{question_number(name) or self.places[name]}" if numbered else name

    def title(self, name: str) -> str:
        """A question's name, after its label unless it starts with its number."""
        label = self.label(name)
        return name if label == name or question_number(name) else f"{label}: {name}"

    def heading(self, question: Question) -> str:
        """Its title, with its words if the title lacks them."""
        title = self.title(question.name)
        return title if (question.wording or "") in title else f"{title}: {question.wording}"


@dataclass(frozen=True, slots=True)
class MarkedAnswer:
    """An answer with its grade."""

    submission: Submission
    grade: Grade
    marks: float | None  # on the question's present scale
    teacher: TeacherMark
    attempt: int  # from 1
    counted: bool  # whether it is in the student's total
    mark_next: int | None  # from 1, among the question's answers that would teach the most

    @property
    def to_review(self) -> bool:
        return self.counted and self.grade.needs_review

    @property
    def rescaled(self) -> bool:
        """Whether the teacher's marks were typed for another total."""
        most = self.submission.question.marks
        return self.teacher.marks is not None and self.teacher.out_of != most

    @property
    def feedback(self) -> str:
        """What the student reads, wherever it is shown."""
        edited = self.teacher.feedback
        return self.suggested_feedback(self.marks) if edited is None else edited

    def suggested_feedback(self, marks: float | None) -> str:
        """The feedback for these marks, whether the teacher or the model gave them."""
        most = self.submission.question.marks
        if marks is None or not most:
            return self.grade.feedback
        return with_mark(self.grade, min(1, marks / most)).feedback


@dataclass(frozen=True, slots=True)
class GradedClass:
    """All that the outputs are made from."""

    quiz: Quiz
    marked: Sequence[MarkedAnswer]
    model: str
    agreement: Agreement | None  # None with fewer than two marks
    counting: str  # the best, first or last attempt
