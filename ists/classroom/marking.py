"""Grades for a class's answers, given the teacher's marks."""

from collections.abc import Iterable, Iterator, Mapping

from ists.alignment import MAX_SCORE
from ists.classroom.exports import is_unanswered, words_of
from ists.classroom.records import GradedClass, Marked, Quiz, Submission, TeacherMark
from ists.classroom.totals import counted_attempts, scaled, share_of
from ists.comparing.model import Model
from ists.errors import IstsError
from ists.grading import Answer, Grade, grade_many
from ists.grading.teaching import Learner


def grade_submissions(model: Model, quiz: Quiz) -> Iterator[Grade]:
    """The model's grade for each answer, in order. This is the slow step."""
    return grade_many(model, map(answer_of, quiz.submissions))


def answer_of(submission: Submission) -> Answer:
    """All that the model's grade depends on."""
    question = submission.question
    wording = question.wording or words_of(question.name)
    return Answer(_text(submission), question.references, wording, question.rubric)


class Suggestions:
    """A class as the model graded it. Marks are applied without running the model again."""

    def __init__(self, quiz: Quiz, grades: Iterable[Grade], model: str) -> None:
        self.quiz, self.model = quiz, model
        questions = [answer.question.name for answer in quiz.submissions]
        self._learner = Learner(questions, [*map(_text, quiz.submissions)], [*grades])

    def given(
        self, marks: Mapping[str, TeacherMark] | None = None, attempts: str | None = None
    ) -> GradedClass:
        """The class with the teacher's `marks`, by answer id, laid over those in the table."""
        quiz, answers = self.quiz, self.quiz.submissions
        known = {**quiz.marks, **(marks or {})}
        given = [known.get(answer.id, TeacherMark()) for answer in answers]
        shares = {
            n: _share(answer, mark)
            for n, (answer, mark) in enumerate(zip(answers, given, strict=True))
            if mark.marks is not None
        }
        lesson = self._learner.taught(shares)
        earned = list(map(_earned, answers, lesson.grades, given))
        policy = attempts or quiz.counting
        counting = counted_attempts(quiz, earned, [n in shares for n in range(len(given))], policy)
        marked = [
            Marked(answer, lesson.grades[n], earned[n], given[n], *counting[n], lesson.ranks.get(n))
            for n, answer in enumerate(answers)
        ]
        return GradedClass(quiz, marked, self.model, lesson.agreement, policy)


def _text(submission: Submission) -> str:
    return "" if is_unanswered(submission.text) else submission.text


def _share(submission: Submission, given: TeacherMark) -> float:
    name, marks = submission.question.name, given.marks or 0.0
    most = given.out_of or submission.question.marks
    if not 0 <= marks <= most:
        raise IstsError(f"Give {name!r} from 0 to {most:g} marks, not {marks}.")
    return marks / most if most else 0.0


def _earned(submission: Submission, grade: Grade, given: TeacherMark) -> float | None:
    most = submission.question.marks
    if given.marks is not None:
        return scaled(given.marks, given.out_of or most, most)
    return None if grade.grade is None else share_of(grade.grade / MAX_SCORE, most)
