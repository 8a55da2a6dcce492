"""A review as the plain values that its pages show."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby

from ists.grading.classroom.records import MarkedAnswer
from ists.grading.records import CONTRADICTED, COVERED, MISSING, UNSURE
from ists.grading.review.paper import fingerprint
from ists.grading.review.session import Review
from ists.grading.teaching import NEXT

NAMES = "names"  # the setting: "hidden" or "shown"


class Group:
    """Answers that say the same, and get the same marks, feedback and comment."""

    def __init__(self, members: Sequence[MarkedAnswer]) -> None:
        self.members, self.first = members, members[0]
        self.marked = self.first.teacher.marks is not None
        self.reasons = [*dict.fromkeys(r for item in members for r in item.grade.review_reasons)]
        self.to_review = any(item.to_review for item in members)
        self.rank = min(item.mark_next or math.inf for item in members)


class Progress:
    """How far the marking of one question has come. The counts are of answers."""

    def __init__(self, review: Review, id: str, groups: list[Group], marked: int) -> None:
        quiz, question = review.paper.quiz, review.paper.questions[id]
        self.id, self.question, self.groups, self.marked = id, question, groups, marked
        self.label = quiz.label(question.name) if quiz else question.name
        self.heading = quiz.heading(question) if quiz else question.name
        self.job = review.grader.jobs.get(question.name)  # None without answers to grade
        self.answers = len(self.job.answers) if self.job else 0
        self.waiting = bool(self.job and not groups)
        items = [item for group in groups for item in group.members]
        self.to_check = sum(item.to_review for item in items)
        # How many of the teacher's marks were typed for each other total.
        self.scaled = Counter(m.teacher.out_of for m in items if m.rescaled and question.references)


def progress_by_question(review: Review) -> list[Progress]:
    groups = _groups(review)
    # Marks are counted also while their answers are being read.
    given = (id for id in review.answers if review.teacher_mark(id).marks is not None)
    marked = Counter(review.answers[id].question.name for id in given)
    return [
        Progress(review, id, _in_order(groups.get(question.name, [])), marked[question.name])
        for id, question in review.paper.questions.items()
    ]


def _groups(review: Review) -> dict[str, list[Group]]:
    """The groups of each question, by its name. A question still being graded has none."""
    asked: dict[str, dict[Hashable, list[MarkedAnswer]]] = defaultdict(lambda: defaultdict(list))
    for item in review.graded().marked if review.paper.quiz else ():
        answer, given = item.submission, item.teacher
        # One card speaks for them all, so nothing that it shows may differ between them.
        points = tuple((point.point, point.state, point.marks) for point in item.grade.points)
        words = (given.comment, given.feedback, item.grade.feedback)
        label = given.apart or review.firsts[answer.id]
        asked[answer.question.name][label, item.marks, given.marks, words, points].append(item)
    return {name: list(map(Group, alike.values())) for name, alike in asked.items()}


def _in_order(groups: list[Group]) -> list[Group]:
    """First those that would teach the most, and after a few marks the doubtful ones.

    Attempts that don't count follow the others, and what is marked comes last.
    """
    done = [group for group in groups if group.marked]

    def urgency(group: Group) -> tuple[float, ...]:
        wanted = group.reasons or (len(done) < NEXT and group.rank <= NEXT)
        counts = any(item.counted for item in group.members)
        doubt = group.first.grade.doubt or 0
        return not counts, not wanted, group.rank, -doubt, -len(group.members)

    return sorted((group for group in groups if not group.marked), key=urgency) + done


def state(review: Review) -> str:
    """A fingerprint that changes whenever a page would be drawn differently."""
    jobs = [(len(r.grades), r.finished) for r in review.grader.jobs.values()]
    names = review.store.settings.get(NAMES)
    return fingerprint((review.revision, review.written, review.store.alerts, jobs, names))


def misses(questions: Sequence[Progress]) -> list[float]:
    """For each marked group, the share of the marks by which its suggestion was off at the time."""
    firsts = (g.first.teacher for question in questions for g in question.groups if g.marked)
    return [
        round(abs(given.marks - given.suggested) / (given.out_of or 1), 6)
        for given in firsts
        if given.marks is not None and given.suggested is not None
    ]


def answer_segments(item: MarkedAnswer) -> Iterator[tuple[str, list[int], str]]:
    """The whole answer in runs, each with the points that it speaks to, from 1, and their state."""
    text, points = item.submission.text, item.grade.points
    owners: dict[int, list[int]] = defaultdict(list)
    for number, point in enumerate(points, start=1):
        for place in {place for start, end in point.spans for place in range(start, end)}:
            owners[place].append(number)
    for numbers, places in groupby(range(len(text)), lambda place: owners.get(place, [])):
        states = {points[number - 1].state for number in numbers}
        state = next((s for s in (CONTRADICTED, COVERED, UNSURE) if s in states), MISSING)
        yield "".join(text[place] for place in places), numbers, state


def wordings(group: Group) -> list[list[MarkedAnswer]]:
    """A group's members, by their very words."""
    alike: dict[str, list[MarkedAnswer]] = defaultdict(list)
    for item in group.members:
        alike[" ".join(item.submission.text.split())].append(item)
    return list(alike.values())


def quick_marks(most: float) -> list[float]:
    """The marks that get a button: halves, wholes or tenths of the question, as room allows."""
    step = 0.5 if most <= 5 else 1.0 if most <= 12 else most / 10
    return sorted({*(round(n * step, 2) for n in range(int(most / step))), most})
