"""Grading again from the class's answers and a teacher's marks, without running the model again."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from ists.alignment import MAX_SCORE
from ists.grading import regression, scoring
from ists.grading.combination import (
    Combination,
    chance,
    combination_for,
    log_odds,
    probability,
    shipped,
    taught_features,
)
from ists.grading.feedback import by_marks
from ists.grading.records import Grade

NEXT = 5  # answers to each question that are named as worth marking
_MOST_LEARNT = 500  # marks of one question that are learnt from; any more are only kept
_MOST_CANDIDATES = 400
_CLOSE = 0.2


@dataclass(frozen=True, slots=True)
class Agreement:
    """Each marked answer graded from all the other marks. Errors are shares of the marks."""

    marks: int
    close: int  # within a fifth of the marks
    error: float  # mean absolute
    untaught_error: float  # of the model's own grades


@dataclass(frozen=True, slots=True)
class Lesson:
    grades: list[Grade]
    ranks: dict[int, int]  # the answers most useful to mark next, from 1 in each question
    agreement: Agreement | None


class Learner:
    """A class's grades, ready to follow any marks.

    An answer that reads the same as a marked one gets that mark. Others follow the regression,
    except blanks and those that a rule settled, which strictness doesn't change. Nothing carries
    over from one question to another.
    """

    def __init__(
        self,
        questions: Sequence[Hashable],
        texts: Sequence[str],
        grades: Sequence[Grade],
        combination: Combination | None = None,
    ) -> None:
        self._grades = list(grades)
        judged = any(grade.vector for grade in grades)
        self._combination = combination or combination_for(shipped(), judged)
        alike: dict[Hashable, list[int]] = defaultdict(list)
        weighed: dict[Hashable, list[int]] = defaultdict(list)
        for n, (question, text, grade) in enumerate(zip(questions, texts, grades, strict=True)):
            wording = " ".join(text.split()).rstrip(".")
            # Capitals matter to some of the rules.
            key = (
                question,
                grade.reference,
                wording if grade.doubt is None else wording.casefold(),
            )
            alike[n if grade.blank or grade.error else key].append(n)
            if grade.doubt is not None:
                weighed[question].append(n)
        self._twins = {n: twins for twins in alike.values() for n in twins}
        self._members = list(weighed.values())
        self._blocks = [self._among_classmates(members, texts) for members in self._members]

    def _among_classmates(self, members: list[int], texts: Sequence[str]) -> regression.Block:
        """Moves one question's grades by each answer's likeness to the good ones."""
        grades = self._grades
        shares, vectors = [grades[n].share for n in members], [grades[n].vector for n in members]
        block = regression.block_of(shares, [texts[n] for n in members], vectors)
        shifts = self._combination.classmates * block.likeness_to_good()
        for n, share, shift in zip(members, shares, shifts.tolist(), strict=True):
            if shift and 0 < share < 1 and (basis := grades[n].basis) and basis.is_free:
                moved = probability(log_odds(share) + shift)
                grades[n] = scoring.suggested(grades[n], moved, self._combination)
        return block._replace(shares=np.array([grades[n].share for n in members]))

    def taught(self, shares: Mapping[int, float]) -> Lesson:
        """`shares` has the teacher's marks from 0 to 1, by the answers' places."""
        grades = list(self._grades)
        copied: dict[int, list[float]] = defaultdict(list)
        for n, share in shares.items():
            copied[self._twins[n][0]].append(share)
        ranks: dict[int, int] = {}
        left_out = {n: self._grades[n].share for n in shares if self._grades[n].points}
        for members, block in zip(self._members, self._blocks, strict=True):
            marked = [k for k, n in enumerate(members) if n in shares]
            marked = marked[:: -(-len(marked) // _MOST_LEARNT) or 1]
            given = np.array([shares[members[k]] for k in marked])
            fit = regression.fit(self._combination.kernel, block, np.array(marked, np.intp), given)
            left_out |= {members[k]: x for k, x in zip(marked, fit.left_out.tolist(), strict=True)}
            for k, n in enumerate(members if marked else ()):
                grades[n] = self._learnt(n, fit.shares[k], fit.variances[k], float(given.std()))
            unmarked = [k for k, n in enumerate(members) if n == self._twins[n][0] not in copied]
            unmarked.sort(key=lambda k: -(grades[members[k]].doubt or 0))
            best = fit.most_useful(np.array(unmarked[:_MOST_CANDIDATES], dtype=np.intp), NEXT)
            ranks |= {members[k]: rank for rank, k in enumerate(best, start=1)}
        for first, known in copied.items():
            total, differ = sum(known), max(known) - min(known) > _CLOSE
            for n in self._twins[first]:
                grades[n] = _marked(self._grades[n], shares.get(n, total / len(known)))
                if differ and n not in shares:
                    reasons = ("You gave different marks to this same answer.",)
                    grades[n] = replace(grades[n], needs_review=True, review_reasons=reasons)
                if n in left_out and len(known) > 1:
                    left_out[n] = (total - grades[n].share) / (len(known) - 1)
        return Lesson(grades, ranks, self._agreement(shares, left_out))

    def _learnt(self, n: int, share: float, variance: float, spread: float) -> Grade:
        before = self._grades[n]
        features = taught_features(share, before.share, before.doubt or 0.0, spread, variance)
        doubt = chance(self._combination.taught_doubt, features)
        return scoring.taught(before, float(share), doubt, doubt >= self._combination.flag_from)

    def _agreement(
        self, shares: Mapping[int, float], left_out: dict[int, float]
    ) -> Agreement | None:
        if len(left_out) < 2:
            return None
        errors = [abs(scoring.to_grade(x) / MAX_SCORE - shares[n]) for n, x in left_out.items()]
        untaught = [abs((self._grades[n].grade or 0) / MAX_SCORE - shares[n]) for n in left_out]
        close = sum(error <= _CLOSE + 1e-9 for error in errors)
        return Agreement(len(errors), close, fmean(errors), fmean(untaught))


def _marked(before: Grade, share: float) -> Grade:
    """With the teacher's own mark."""
    if before.basis:
        return scoring.taught(before, share, 0.0, doubtful=False, exact=True)
    grade = round(MAX_SCORE * share, 4)
    after = replace(before, grade=grade, share=share, doubt=0.0)
    after = replace(after, needs_review=False, review_reasons=())
    return after if before.blank else replace(after, feedback=by_marks(grade, before.reference))
