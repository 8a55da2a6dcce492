"""Answers that teachers marked, with the model's evidence: all that fitting and measuring need."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ists.comparing.model import Model
from ists.errors import PairError
from ists.evaluation.judged_sets import GradedAnswer
from ists.grading.forms import is_blank
from ists.grading.gathering import BATCH, Case, Gatherer
from ists.grading.records import Answer


class Example(NamedTuple):
    answer: GradedAnswer
    case: Case

    @property
    def question(self) -> tuple[str, str]:
        return self.answer.corpus, self.answer.question_id


def item_of(answer: GradedAnswer) -> Answer:
    return Answer(answer.answer, (answer.reference,), answer.question)


def sample_of(answers: Iterable[GradedAnswer], most: int) -> list[GradedAnswer]:
    """Up to `most` answers to each question, or all for 0, less the blank ones.

    They are drawn by a checksum, so a smaller sample lies within a larger one.
    """
    by_question = defaultdict(list)
    for n, each in enumerate(each for each in answers if not is_blank(each.answer)):
        lot = zlib.crc32(f"{each.answer} {n}".encode())
        by_question[each.corpus, each.question_id].append((lot, n, each))
    return [each for own in by_question.values() for *_, each in sorted(own)[: most or None]]


def examples_from(model: Model, answers: Sequence[GradedAnswer]) -> Iterator[Example]:
    """The evidence for each answer that can be compared."""
    gatherer = Gatherer(model)
    for start in range(0, len(answers), BATCH):
        batch = answers[start : start + BATCH]
        for each, cases in zip(batch, gatherer.gather([*map(item_of, batch)]), strict=True):
            if not isinstance(cases, PairError):
                yield Example(each, cases[0])
