"""A review as the plain values that its pages show."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ists.classroom import Marked, Question
from ists.classroom.groups import Group
from ists.grading.records import CONTRADICTED, COVERED, MISSING, UNSURE
from ists.review.paper import fingerprint
from ists.review.reader import Reading
from ists.review.session import Review

NAMES = "names"  # the setting: "hidden" or "shown"


@dataclass(frozen=True, slots=True)
class Standing:
    """How far one question is. The counts are of answers."""

    id: str
    label: str
    title: str
    question: Question
    reading: Reading | None  # None where the export has no answers that the key asks for
    groups: list[Group]  # none until it is read
    marked: int
    to_check: int

    @property
    def scaled(self) -> dict[float, int]:
        """How many of the teacher's marks were typed for each other total."""
        marks = (item.teacher for group in self.groups for item in group.members)
        return Counter(mark.out_of for mark in marks if mark.out_of and self.question.references)

    @property
    def answers(self) -> int:
        return len(self.reading.answers) if self.reading else 0

    @property
    def waiting(self) -> bool:
        return bool(self.reading and not self.groups)

    @property
    def heading(self) -> str:
        wording = self.question.wording
        return f"{self.title}: {wording}" if wording and wording not in self.title else self.title


@dataclass(frozen=True, slots=True)
class Piece:
    """A run of an answer that speaks to the same points, which count from 1."""

    text: str
    points: tuple[int, ...]
    state: str


def standings(review: Review) -> list[Standing]:
    paper, groups = review.paper, review.groups()
    quiz, marked, standing = paper.quiz, review.marks_given(), []
    for id, question in paper.questions.items():
        name = question.name
        names = (
            (quiz.label(name), quiz.title(name)) if quiz and name in quiz.places else (name, name)
        )
        grouped = groups.get(name, [])
        flagged = sum(item.to_review for group in grouped for item in group.members)
        reading = review.reader.readings.get(name)
        standing.append(Standing(id, *names, question, reading, grouped, marked[name], flagged))
    return standing


def state(review: Review) -> str:
    """Changes whenever a page would be drawn differently."""
    readings = [(len(r.grades), r.finished) for r in review.reader.readings.values()]
    names = review.store.settings.get(NAMES)
    return fingerprint((review.revision, review.written, review.store.alerts, readings, names))


def misses(review: Review, questions: Sequence[Standing]) -> list[float]:
    """For each marked group, the share of the marks by which its suggestion was off at the time."""
    firsts = (g.first.submission.id for own in questions for g in own.groups if g.marked)
    return [
        round(abs(entry.marks - entry.suggested) / (entry.out_of or 1), 6)
        for entry in map(review.entry, firsts)
        if entry.marks is not None and entry.suggested is not None
    ]


def pieces(item: Marked) -> list[Piece]:
    """The whole answer, cut where the evidence for a point starts or ends."""
    text, points = item.submission.text, item.grade.points
    owners: dict[int, list[int]] = defaultdict(list)
    for number, point in enumerate(points, start=1):
        for place in {place for start, end in point.spans for place in range(start, end)}:
            owners[place].append(number)
    found = []
    for numbers, places in groupby(range(len(text)), lambda place: owners.get(place, [])):
        states = {points[number - 1].state for number in numbers}
        state = next((s for s in (CONTRADICTED, COVERED, UNSURE) if s in states), MISSING)
        found.append(Piece("".join(text[place] for place in places), tuple(numbers), state))
    return found


def wordings(group: Group) -> list[list[Marked]]:
    """A group's members, by their very words."""
    alike: dict[str, list[Marked]] = defaultdict(list)
    for item in group.members:
        alike[" ".join(item.submission.text.split())].append(item)
    return list(alike.values())


def quick_marks(most: float) -> list[float]:
    """The marks that get a button: halves, wholes or tenths of the question, as room allows."""
    step = 0.5 if most <= 5 else 1.0 if most <= 12 else most / 10
    return sorted({*(round(n * step, 2) for n in range(int(most / step))), most})
