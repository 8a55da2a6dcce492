"""From the network's logits to a similarity, calibrated probabilities and a verdict."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log1p, tanh
from operator import mul

import numpy as np

from ists.alignment import MAX_SCORE, RELATED, Judgement, Stance
from ists.systems.neural.opinion import CONTRADICTION, ENTAILMENT, NEUTRAL, Opinion

# Of the similarity. Fitted on pooled pairs it would be higher, since the judge has learnt each
# source's own scale, which is of no use on new text.
_OWN_SHARE = 0.6
_KEPT_IF_UNREAD = 0.75
# A low similarity speaks against the same meaning. One above this says only that the edit is small.
_ALIKE = 4.25


@dataclass(frozen=True)
class Scales:
    """Weights over `signs` and `measures`, each with its constant last, fitted on held-out pairs.

    A sign past the last weight counts for nothing. `threshold` is the log-odds of a change
    above which differences are reported.
    """

    same: Sequence[float] = (0.5, 0, -0.5, 0, 0)
    changed: Sequence[float] = (0, 0, 1, 0, 0)
    similarity: Sequence[float] = (1, 0, 0, 0)
    threshold: float = 0.0

    def odds(self, opinion: Opinion, found: Sequence[float] = ()) -> tuple[float, float]:
        """The log-odds that the meaning is the same, and that something in it has changed."""
        found = found or signs(opinion)
        same, changed = _weighed(self.same, found), _weighed(self.changed, found)
        if opinion.unread:
            return min(same, -2.0), max(changed, self.threshold + 2)
        return same, changed

    def weigh(self, opinion: Opinion) -> tuple[float, Judgement]:
        """The similarity and the judgement."""
        entails, contradicts = _stances(opinion)
        same, changed = self.odds(opinion, _signs(opinion, entails, contradicts))
        similarity = _weighed(self.similarity, measures(opinion, same, changed))
        similarity = min(max(similarity, 0.0), MAX_SCORE)
        if similarity < RELATED and max(entails) < 0:
            verdict = "different"
        elif changed > self.threshold:
            verdict = "conflict"
        elif same > 0:
            verdict = "same"
        elif max(entails) > 0:
            verdict = "first_says_more" if entails[0] >= entails[1] else "second_says_more"
        else:
            verdict = "different"
        sides = zip(entails, contradicts, opinion.marks.tolist(), strict=True)
        a, b = (
            Stance(probability(x), probability(y), probability(mark), array("f", vector.tobytes()))
            for (x, y, mark), vector in zip(sides, opinion.vectors, strict=True)
        )
        return round(similarity, 4), Judgement(verdict, probability(same), a, b)


def signs(opinion: Opinion) -> list[float]:
    """The log-odds of the weaker and the stronger entailment, of a change and of a contradiction;
    the similarity; and a second reader's weaker entailment.
    """
    return _signs(opinion, *_stances(opinion))


def measures(opinion: Opinion, same: float, changed: float) -> list[float]:
    """The second reader matches words, so it may count for less where a meaning has changed."""
    similarity = _similarity(opinion) * (_KEPT_IF_UNREAD if opinion.unread else 1)
    return [similarity, probability(same), probability(changed) * opinion.second_similarity]


def probability(odds: float) -> float:
    return round(0.5 + 0.5 * tanh(odds / 2), 4)


def _signs(opinion: Opinion, entails: list[float], contradicts: list[float]) -> list[float]:
    change = float(np.logaddexp.reduce(opinion.changes[:, 0]))
    similarity = min(_similarity(opinion), _ALIKE)
    contradiction = sum(contradicts) / 2
    return [min(entails), max(entails), change, contradiction, similarity, opinion.second_same]


def _similarity(opinion: Opinion) -> float:
    return _OWN_SHARE * opinion.similarity + (1 - _OWN_SHARE) * opinion.second_similarity


def _stances(opinion: Opinion) -> tuple[list[float], list[float]]:
    """For A and for B: the log-odds that it entails the other, and that it contradicts it."""
    rows = opinion.stances.tolist()
    entails = [x[ENTAILMENT] - _either(x[CONTRADICTION], x[NEUTRAL]) for x in rows]
    return entails, [x[CONTRADICTION] - _either(x[ENTAILMENT], x[NEUTRAL]) for x in rows]


def _either(x: float, y: float) -> float:
    return max(x, y) + log1p(exp(-abs(x - y)))


def _weighed(weights: Sequence[float], values: Sequence[float]) -> float:
    return float(sum(map(mul, weights[:-1], values)) + weights[-1])
