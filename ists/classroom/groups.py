"""Answers to one question that say the same, and the order in which to mark them."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from ists.classroom.records import Marked
from ists.comparing.model import Model
from ists.errors import PairError
from ists.grading import Grade
from ists.grading.records import COVERED
from ists.grading.teaching import NEXT

_WORTH_COMPARING = 70  # percent of their letters in common, with the words sorted


@dataclass(frozen=True, slots=True)
class Group:
    """Answers that say the same, and get the same marks, feedback and comment."""

    members: tuple[Marked, ...]

    @property
    def first(self) -> Marked:
        return self.members[0]

    @property
    def marked(self) -> bool:
        return self.first.teacher.marks is not None

    @property
    def reasons(self) -> list[str]:
        """Why the teacher should look."""
        return [*dict.fromkeys(r for item in self.members for r in item.grade.review_reasons)]

    @property
    def to_review(self) -> bool:
        return any(item.to_review for item in self.members)

    @property
    def rank(self) -> float:
        return min(item.mark_next or math.inf for item in self.members)


def first_alike(model: Model, texts: Sequence[str], grades: Sequence[Grade]) -> Iterator[int]:
    """For each answer, lazily, the place of the first that says the same.

    Blanks say the same, and so do answers that a rule found right. Others must do the same with
    each point, and be the same in meaning by the model, which is asked of the nearest only.
    """
    places: dict[Hashable, int] = {}
    firsts: dict[Hashable, dict[int, str]] = defaultdict(dict)
    for n, (text, grade) in enumerate(zip(texts, grades, strict=True)):
        said = " ".join(text.split()).rstrip(".")
        outcome = (grade.reference, *(point.state for point in grade.points))
        key: Hashable
        if grade.blank:
            key = None
        elif grade.doubt is None and grade.share >= 1 and not grade.needs_review:
            key = frozenset(point.name for point in grade.points if point.state == COVERED)
        elif grade.doubt is None:
            key = (outcome, said)  # Capitals matter to some of the rules.
        elif (key := (outcome, said.casefold())) not in places:
            near = process.extractOne(
                said.casefold(),
                firsts[outcome],
                scorer=fuzz.token_sort_ratio,
                score_cutoff=_WORTH_COMPARING,
            )
            if near and _mean_the_same(model, texts[near[2]], text):
                places[key] = near[2]
            else:
                firsts[outcome][n] = said.casefold()
        yield places.setdefault(key, n)


def in_order(marked: Iterable[Marked], together: Mapping[str, Hashable]) -> list[Group]:
    """The groups of one question, of which `together` has a label for each answer's id.

    First come those that would teach the most, and after a few marks the doubtful ones. Attempts
    that don't count follow the others, and what is marked comes last, in the table's order.
    """
    members: dict[Hashable, list[Marked]] = defaultdict(list)
    for item in marked:
        # One card speaks for them all, so nothing that it shows may differ between them.
        points = tuple((point.point, point.state, point.marks) for point in item.grade.points)
        outcome = (item.marks, item.teacher, item.grade.feedback, points)
        members[together[item.submission.id], outcome].append(item)
    groups = [Group(tuple(own)) for own in members.values()]
    done = [group for group in groups if group.marked]

    def urgency(group: Group) -> tuple[float, ...]:
        wanted = group.reasons or (len(done) < NEXT and group.rank <= NEXT)
        counts = any(item.counted for item in group.members)
        doubt = group.first.grade.doubt or 0
        return not counts, not wanted, group.rank, -doubt, -len(group.members)

    return sorted((group for group in groups if not group.marked), key=urgency) + done


def _mean_the_same(model: Model, a: str, b: str) -> bool:
    try:
        return model.compare(a, b).verdict == "same"
    except PairError:
        return False
