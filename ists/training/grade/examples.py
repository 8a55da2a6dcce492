"""Answers that teachers marked, with the model's evidence: all that fitting and measuring need."""

import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ists.comparing.model import Model
from ists.grading.forms import is_blank_answer
from ists.grading.grader import grade_many
from ists.grading.records import Answer, Evidence
from ists.study.evaluation.judged_sets import GradedAnswer


class MarkedExample(NamedTuple):
    answer: GradedAnswer
    evidence: Evidence

    @property
    def question(self) -> tuple[str, str]:
        return self.answer.corpus, self.answer.question_id


def sample_of(answers: Iterable[GradedAnswer], most: int) -> list[GradedAnswer]:
    """Up to `most` answers to each question, or all for 0, less the blank ones.

    They are drawn by a checksum, so a smaller sample lies within a larger one.
    """
    by_question = defaultdict(list)
    for n, row in enumerate(row for row in answers if not is_blank_answer(row.answer)):
        lot = zlib.crc32(f"{row.answer} {n}".encode())
        by_question[row.corpus, row.question_id].append((lot, n, row))
    return [row for lots in by_question.values() for *_, row in sorted(lots)[: most or None]]


def examples_from(model: Model, answers: Sequence[GradedAnswer]) -> Iterator[MarkedExample]:
    """The evidence for each answer that can be compared."""
    items = (Answer(row.answer, (row.reference,), row.question) for row in answers)
    for answer, grade in zip(answers, grade_many(model, items), strict=True):
        if grade.evidence:
            yield MarkedExample(answer, grade.evidence)


def misspelt(text: str) -> str:
    """The text with a typo in a third of its words of five letters or more."""
    draw = random.Random(text)

    def typo(match: re.Match[str]) -> str:
        word, n = match[0], draw.randrange(1, len(match[0]) - 1)
        middle = draw.choice([word[n + 1], 2 * word[n] + word[n + 1], word[n + 1] + word[n]])
        return word[:n] + middle + word[n + 2 :] if draw.random() < 1 / 3 else word

    return re.sub(r"[A-Za-z]{5,}", typo, text)
