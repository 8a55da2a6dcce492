"""Grading in the background, a question at a time, while the page is already in use."""

import threading
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process

from ists.comparing.model import Model
from ists.comparison import Comparison
from ists.grading import Answer, Grade, grade_many
from ists.grading.classroom.marking import answer_of
from ists.grading.classroom.records import Quiz
from ists.grading.records import COVERED
from ists.grading.teaching import spelling

_WORTH_COMPARING = 70  # percent of their letters in common, with the words sorted


@dataclass(eq=False, slots=True)
class GradingJob:
    """One question's answers. The lists grow until they are as long as `answers`."""

    answers: list[Answer]
    grades: list[Grade] = field(default_factory=list)
    firsts: list[int] = field(default_factory=list)  # the first answer that says the same
    work: Iterator[None] | None = None

    @property
    def finished(self) -> bool:
        return len(self.firsts) == len(self.answers)

    def steps(self, model: Model) -> Iterator[None]:
        for grade in grade_many(model, self.answers):
            self.grades.append(grade)
            yield
        for first in first_alike(model, [answer.text for answer in self.answers], self.grades):
            self.firsts.append(first)
            yield


class BackgroundGrader:
    """Works through the jobs. One thread calls `run`, and only that thread uses the model."""

    def __init__(self) -> None:
        self.jobs: dict[str, GradingJob] = {}  # by the question's name
        self.awaited = ""  # the question to read first
        self.model = ""
        self._changed = threading.Event()

    @property
    def finished(self) -> bool:
        return all(job.finished for job in self.jobs.values())

    def follow(self, quiz: Quiz | None) -> None:
        """Queue the quiz's questions, but for those whose answers and key are unchanged."""
        asked: dict[str, list[Answer]] = defaultdict(list)
        for submission in quiz.submissions if quiz else ():
            asked[submission.question.name].append(answer_of(submission))
        same = {name: job for name, job in self.jobs.items() if job.answers == asked.get(name)}
        self.jobs = {name: same.get(name) or GradingJob(answers) for name, answers in asked.items()}
        self._changed.set()

    def run(self, model: Model) -> None:
        """Grade whatever is queued, until interrupted."""
        while True:
            if not self.step(model):
                self._changed.wait(0.5)  # On Windows, Ctrl-C doesn't end an endless wait.
                self._changed.clear()

    def step(self, model: Model) -> bool:
        """Do one small step of work, and return whether there was any."""
        self.model = model.name
        left = {name: job for name, job in self.jobs.items() if not job.finished}
        if left:
            job = left.get(self.awaited) or next(iter(left.values()))
            job.work = job.work or job.steps(model)
            next(job.work)
        return bool(left)


def first_alike(model: Model, texts: Sequence[str], grades: Sequence[Grade]) -> Iterator[int]:
    """For each answer, lazily, the place of the first that says the same.

    Blanks say the same, and so do answers that a rule found right. Others must do the same with
    each point, and be the same in meaning by the model, which is asked of the nearest only.
    """
    places: dict[Hashable, int] = {}
    firsts: dict[Hashable, dict[int, str]] = defaultdict(dict)
    for n, (text, grade) in enumerate(zip(texts, grades, strict=True)):
        words, outcome = spelling(text, grade), (grade.reference, *(x.state for x in grade.points))
        key: Hashable = outcome, words
        if grade.blank:
            key = None
        elif grade.doubt is None and grade.share >= 1 and not grade.needs_review:
            key = frozenset(point.name for point in grade.points if point.state == COVERED)
        elif grade.doubt is not None and key not in places:
            near = process.extractOne(
                words, firsts[outcome], scorer=fuzz.token_sort_ratio, score_cutoff=_WORTH_COMPARING
            )
            results = model.compare_many([(texts[near[2]], text)] if near else [], errors="return")
            if near and any(isinstance(r, Comparison) and r.verdict == "same" for r in results):
                places[key] = near[2]
            else:
                firsts[outcome][n] = words
        yield places.setdefault(key, n)
