"""A class's marks and totals, given the model's grades and the teacher's own marks."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from math import fsum

from ists.alignment import MAX_SCORE
from ists.comparing.model import Model
from ists.grading import Answer, Grade, grade_many
from ists.grading.classroom.exports import NO_ATTEMPT, UNFINISHED, is_unanswered, words_of
from ists.grading.classroom.records import GradedClass, MarkedAnswer, Quiz, Submission, TeacherMark
from ists.grading.classroom.students import Student
from ists.grading.teaching import Learner

NOT_GRADED = "not graded"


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
            n: mark.marks / (mark.out_of or 1)
            for n, mark in enumerate(given)
            if mark.marks is not None
        }
        regraded = self._learner.regrade(shares, apart=[n for n in shares if given[n].apart])
        earned = list(map(_earned, answers, regraded.grades, given))
        policy = attempts or quiz.counting
        counting = counted_attempts(quiz, earned, shares, policy)
        marked = []
        for n, (answer, grade) in enumerate(zip(answers, regraded.grades, strict=True)):
            rank = regraded.ranks.get(n)
            marked.append(MarkedAnswer(answer, grade, earned[n], given[n], *counting[n], rank))
        return GradedClass(quiz, marked, self.model, regraded.agreement, policy)


def _text(submission: Submission) -> str:
    return "" if is_unanswered(submission.text) else submission.text


def _earned(submission: Submission, grade: Grade, given: TeacherMark) -> float | None:
    most = submission.question.marks
    if given.marks is not None:
        return scaled(given.marks, given.out_of, most)
    return None if grade.grade is None else _marks_for(grade.grade / MAX_SCORE, most)


class StudentResult:
    """How one student did. Without an answer that counts there is no total."""

    def __init__(self, quiz: Quiz, student: Student, items: Sequence[MarkedAnswer]) -> None:
        self.student = student
        self.attempts = max((item.attempt for item in items), default=0)
        self.answers = {item.submission.question.name: item for item in items if item.counted}
        counted = [item.submission for item in self.answers.values()]
        asked = quiz.worth.keys() & counted[0].asked if counted else set()
        self.asked = {name: quiz.worth[name] for name in sorted(asked, key=quiz.places.__getitem__)}
        self.total = _sum(item.marks or 0 for item in self.answers.values()) if counted else None
        self.out_of = _sum(self.asked.values()) if counted else None
        self.percent = round(100 * (self.total or 0) / self.out_of, 1) if self.out_of else None
        finished = "" if all(answer.finished for answer in counted) else UNFINISHED
        self.status = finished if counted else NOT_GRADED if items else NO_ATTEMPT


def _sum(marks: Iterable[float]) -> float:
    """The sum, rounded only so far that 0.1 and 0.2 make 0.3."""
    return round(fsum(marks), 9)


def _marks_for(share: float, most: float) -> float:
    """A share of the marks, rounded to hundredths and never above `most`."""
    return most if share >= 1 else min(most, round(share * most, 2))


def scaled(marks: float, out_of: float, most: float) -> float:
    return marks if out_of == most else _marks_for(marks / (out_of or 1), most)


def results(graded: GradedClass) -> list[StudentResult]:
    quiz = graded.quiz
    by_student: dict[str, list[MarkedAnswer]] = defaultdict(list)
    for item in graded.marked:
        by_student[item.submission.student.name].append(item)
    return [StudentResult(quiz, student, by_student[student.name]) for student in quiz.students]


def counted_attempts(
    quiz: Quiz, marks: Sequence[float | None], by_teacher: Container[int], policy: str
) -> list[tuple[int, bool]]:
    """Each answer's attempt, and whether it counts as the student's `best`, `first` or `last`.

    An attempt is the whole quiz in a wide export, and one question in a long table. An unfinished
    one counts only for a student who has finished none, and a question without a reference never.
    """
    answers = quiz.submissions
    scopes: dict[tuple[str, str], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for n, answer in enumerate(answers):
        scope = answer.student.name, "" if quiz.wide else answer.question.name
        scopes[scope][answer.sitting].append(n)

    def counting(places: list[int]) -> set[int]:
        """The answers that count. Of a copied row, that is the copy with the teacher's mark."""
        once = {answers[n].question.name: n for n in sorted(places, key=by_teacher.__contains__)}
        return {n for name, n in once.items() if name in quiz.worth}

    def share(places: list[int]) -> float:
        asked = answers[places[0]].asked if quiz.wide else ()
        most = _sum(quiz.worth.get(name, 0) for name in asked)
        return _sum(marks[n] or 0 for n in counting(places)) / (most or 1)

    outcome: dict[int, tuple[int, bool]] = {}
    for sittings in scopes.values():
        # Canvas lists the newest first.
        ordered = sorted(sittings.values(), key=lambda places: answers[places[0]].stated)
        rivals = [places for places in ordered if answers[places[0]].finished] or ordered
        choices = {"best": max(reversed(rivals), key=share), "first": rivals[0], "last": rivals[-1]}
        chosen = counting(choices[policy])
        for number, places in enumerate(ordered, start=1):
            outcome |= {n: (answers[n].stated or number, n in chosen) for n in places}
    return [outcome[n] for n in range(len(answers))]
