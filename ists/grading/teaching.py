"""Grading again from the class's answers and a teacher's marks, without running the model again."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from ists.alignment import MAX_SCORE
from ists.grading.evidence import LOWEST_SCORE
from ists.grading.records import Grade
from ists.grading.scoring import rounded, suggested, with_mark
from ists.grading.weights import Kernel, Weights, shipped

Floats = NDArray[np.float64]

NEXT = 5  # answers to each question that are named as worth marking
_MOST_LEARNT = 500  # marks of one question that are learnt from; any more are only kept
_MOST_CANDIDATES = 400
_CLASSMATES = 0.03  # of the marks, for each standard deviation of likeness to the good answers
_CLOSE = 0.2
_FAR = 0.3  # of the marks; fewer than `_ENOUGH` marks don't move a grade this far unflagged
_ENOUGH = 3
_PIVOT = 0.6  # the share about which the slope turns
_FEWEST_CLASSMATES = 8  # answers, below which the class says nothing of any one
# Marks are learnt on the scale of the network's scores, where a generous teacher lifts a 0 further.
_SHARES, _SCORES = (0.0, 0.5, 1.0), (LOWEST_SCORE, 0.5, 1.0)


@dataclass(frozen=True, slots=True)
class Agreement:
    """How well each mark is predicted from the other marks. Errors are shares of the marks."""

    marks: int
    close: int  # within a fifth of the marks
    error: float  # mean absolute
    error_without_marks: float  # of the model's own grades


@dataclass(frozen=True, slots=True)
class Regraded:
    grades: list[Grade]
    ranks: dict[int, int]  # the answers most useful to mark next, from 1 in each question
    agreement: Agreement | None


class Regression:
    """Kernel ridge regression, for one question, of how far the teacher differs from the model.

    The kernel has a level, a slope and the likeness of two answers. Answers go by their places.
    """

    def __init__(self, kernel: Kernel, shares: Sequence[float], vectors: Floats) -> None:
        self._kernel, self._vectors = kernel, vectors
        self._scores = np.interp(shares, _SHARES, _SCORES)

    def predicted(self, marked: Sequence[int], given: Sequence[float]) -> list[float]:
        """Predict each answer's share. A marked answer's comes from all the other marks."""
        across = self._covariance(range(len(self._scores)), marked)
        inverse, scores = self._inverse(marked), np.interp(given, _SHARES, _SCORES)
        weights = inverse @ (scores - self._scores[list(marked)])
        predicted = self._scores + across @ weights
        predicted[list(marked)] = scores - weights / inverse.diagonal()
        return list(map(float, np.interp(predicted, _SCORES, _SHARES)))

    def most_useful(self, marked: Sequence[int], candidates: Sequence[int]) -> list[int]:
        """The `NEXT` whose marks would tell most of the other candidates, each given the last."""
        across = self._covariance(candidates, marked)
        left = self._covariance(candidates, candidates) - across @ self._inverse(marked) @ across.T
        chosen: list[int] = []
        for _ in range(min(NEXT, len(candidates))):
            spread = left.diagonal() + self._kernel.noise
            gains = (left**2).sum(axis=0) / spread
            gains[chosen] = -1
            chosen.append(best := int(gains.argmax()))
            left = left - np.outer(left[best], left[best]) / spread[best]
        return [candidates[n] for n in chosen]

    def _covariance(self, rows: Sequence[int], columns: Sequence[int]) -> Floats:
        kernel, x, y = self._kernel, list(rows), list(columns)
        slopes = kernel.slope * np.outer(self._scores[x] - _PIVOT, self._scores[y] - _PIVOT)
        cosines = self._vectors[x] @ self._vectors[y].T
        likeness: Floats = kernel.likeness * np.exp(kernel.sharpness * (cosines - 1))
        return kernel.level + slopes + likeness

    def _inverse(self, marked: Sequence[int]) -> Floats:
        covariance = self._covariance(marked, marked) + self._kernel.noise * np.eye(len(marked))
        return np.linalg.inv(covariance).astype(float)


def likeness_to_good(shares: Sequence[float], vectors: Floats) -> list[float]:
    """Each answer's mean cosine with the others, weighted by their squared shares.

    It is given in standard deviations from the class's mean, so the class's level stays.
    """
    if len(shares) < _FEWEST_CLASSMATES:
        return [0.0] * len(shares)
    weights = np.square(shares)
    cosines = vectors @ (weights @ vectors) - weights * (vectors**2).sum(axis=1)
    likeness = cosines / np.maximum(weights.sum() - weights, 1e-6)
    scaled = (likeness - likeness.mean()) / np.hypot(likeness.std(), 0.05)
    return list(map(float, scaled.clip(-2, 2)))


def spelling(text: str, grade: Grade) -> str:
    """What answers that read the same have in common. Capitals matter to some of the rules."""
    text = " ".join(text.split()).rstrip(".")
    return text if grade.doubt is None else text.casefold()


class Learner:
    """A class's grades, ready to follow any marks.

    An answer that reads the same as a marked one, its twin, gets that mark. Others follow the
    regression, except blanks and those that a rule settled, which strictness doesn't change.
    Nothing carries over from one question to another.
    """

    def __init__(
        self,
        questions: Sequence[Hashable],
        texts: Sequence[str],
        grades: Sequence[Grade],
        weights: Weights | None = None,
    ) -> None:
        self._grades, self._weights = list(grades), weights or shipped()
        alike: dict[Hashable, list[int]] = defaultdict(list)
        weighed: dict[Hashable, list[int]] = defaultdict(list)
        for n, (question, text, grade) in enumerate(zip(questions, texts, grades, strict=True)):
            key = question, grade.reference, spelling(text, grade)
            twins = alike[key if grade.evidence else n]
            twins.append(n)
            if grade.doubt is not None and len(twins) == 1:
                weighed[question].append(n)
        self._twins = {twins[0]: twins for twins in alike.values()}
        self._questions = [(firsts, self._regression(firsts)) for firsts in weighed.values()]

    def _regression(self, firsts: list[int]) -> Regression:
        """Build a question's regression, after moving its grades by likeness to good answers."""
        grades = [self._grades[n] for n in firsts]
        vectors = np.zeros((len(grades), max(len(grade.vector) for grade in grades)))
        for row, grade in zip(vectors, grades, strict=True):
            row[: len(grade.vector)] = grade.vector
        likeness = likeness_to_good([grade.share for grade in grades], vectors)
        for first, grade, shift in zip(firsts, grades, likeness, strict=True):
            evidence = grade.evidence
            is_free = evidence and evidence.out_of is None and not evidence.cautions
            if shift and is_free and 0 < grade.share < 1:
                share = min(max(grade.share + _CLASSMATES * shift, 0.0), 1.0)
                for n in self._twins[first]:
                    self._grades[n] = self._moved(n, share)
        return Regression(self._weights.kernel, [self._grades[n].share for n in firsts], vectors)

    def regrade(self, shares: Mapping[int, float], apart: Collection[int] = ()) -> Regraded:
        """Grade again from the teacher's `shares`, which run from 0 to 1, by answer position.

        The marks of those that the teacher set `apart` from their like say nothing of any other.
        """
        grades = list(self._grades)
        given = {
            first: marks
            for first, twins in self._twins.items()
            if (marks := {n: shares[n] for n in twins if n in shares and n not in apart})
        }
        ranks: dict[int, int] = {}
        left_out = {first: grades[first].share for first in given if grades[first].evidence}
        for firsts, regression in self._questions:
            marked = [k for k, first in enumerate(firsts) if first in given]
            marked = marked[:: -(-len(marked) // _MOST_LEARNT) or 1]
            means = [fmean(given[firsts[k]].values()) for k in marked]
            predicted = regression.predicted(marked, means) if marked else []
            for first, share in zip(firsts, predicted, strict=False):
                left_out |= {first: share} if first in given else {}
                for n in self._twins[first]:
                    grades[n] = self._moved(n, share, is_tentative=len(marked) < _ENOUGH)
            unmarked = [k for k, n in enumerate(firsts) if n not in given and n not in shares]
            unmarked.sort(key=lambda k: -(grades[firsts[k]].doubt or 0))
            best = regression.most_useful(marked, unmarked[:_MOST_CANDIDATES])
            ranks |= {firsts[k]: rank for rank, k in enumerate(best, start=1)}
        for first, marks in given.items():
            for n in self._twins[first]:
                grades[n] = _copied(self._grades[n], marks.values())
        for n, share in shares.items():
            grades[n] = _flagged(replace(with_mark(self._grades[n], share), doubt=0.0))
        return Regraded(grades, ranks, self._agreement(given, left_out))

    def _moved(self, n: int, share: float, is_tentative: bool = False) -> Grade:
        before = self._grades[n]
        assert before.evidence
        after = suggested(before.evidence, self._weights, share)
        if is_tentative and abs(share - before.share) >= _FAR:
            after = _flagged(after, "Your first marks have moved this far.", *after.review_reasons)
        return replace(after, comparison=before.comparison)

    def _agreement(
        self, given: Mapping[int, Mapping[int, float]], left_out: Mapping[int, float]
    ) -> Agreement | None:
        errors, without_marks = [], []
        for first, share in left_out.items():
            grade, marks = self._grades[first], given[first].values()
            assert grade.evidence
            errors += [abs(rounded(grade.evidence, share) - mark) for mark in marks]
            without_marks += [abs((grade.grade or 0) / MAX_SCORE - mark) for mark in marks]
        if len(errors) < 2:
            return None
        close = sum(error <= _CLOSE + 1e-9 for error in errors)
        return Agreement(len(errors), close, fmean(errors), fmean(without_marks))


def _copied(before: Grade, marks: Collection[float]) -> Grade:
    """The grade with the marks that the teacher gave to identical answers."""
    after = replace(with_mark(before, fmean(marks)), doubt=0.0)
    if max(marks) - min(marks) > _CLOSE:
        return _flagged(after, "You gave different marks to this same answer.")
    if len(marks) == 1 and abs(after.share - before.share) >= 0.5:
        return _flagged(after, "This follows one mark of yours, which is far from the suggestion.")
    return _flagged(after)


def _flagged(grade: Grade, *reasons: str) -> Grade:
    return replace(grade, needs_review=bool(reasons), review_reasons=reasons)
