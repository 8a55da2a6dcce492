"""From a network's logits to a similarity, calibrated probabilities and a verdict."""

from array import array
from dataclasses import dataclass
from math import exp, log1p, tanh

import numpy as np

from ists.alignment import MAX_SCORE, RELATED, Judgement, Stance
from ists.systems.network.labels import CONTRADICTION, ENTAILMENT
from ists.systems.network.outputs import Outputs

# Of the similarity, where the texts differ in words that the network can't read.
KEPT_IF_UNREAD = 0.75


@dataclass(frozen=True)
class Calibration:
    """Fitted on held-out pairs."""

    # Platt scaling of the weaker entailment, which gives the log-odds of the same meaning.
    slope: float = 1.0
    intercept: float = 0.0
    # The log-odds of a change above which texts that are not the same are in conflict.
    threshold: float = 0.0
    # Of the network's own similarity, of its vectors' cosine, and a constant.
    similarity: tuple[float, float, float] = (1.0, 0.0, 0.0)

    def judge(self, outputs: Outputs) -> tuple[float, Judgement]:
        same = self.slope * min(odds_of(ENTAILMENT, outputs)) + self.intercept
        of_network, of_cosine, constant = self.similarity
        similarity = of_network * outputs.similarity + of_cosine * cosine(outputs) + constant
        if outputs.unread:
            same, similarity = min(same, -2.0), similarity * KEPT_IF_UNREAD
        conflict = same <= 0 and change_odds(outputs) > self.threshold
        return judged(outputs, similarity, same, conflict)


def judged(
    outputs: Outputs, similarity: float, same: float, conflict: bool
) -> tuple[float, Judgement]:
    """The similarity within its range, and the judgement. `same` is in log-odds."""
    entails, contradicts = odds_of(ENTAILMENT, outputs), odds_of(CONTRADICTION, outputs)
    if similarity < RELATED and max(entails) < 0:
        verdict = "different"
    elif conflict:
        verdict = "conflict"
    elif same > 0:
        verdict = "same"
    elif max(entails) > 0:
        verdict = "first_says_more" if entails[0] >= entails[1] else "second_says_more"
    else:
        verdict = "different"
    a, b = (
        Stance(probability(x), probability(y), probability(mark), array("f", vector.tobytes()))
        for x, y, mark, vector in zip(
            entails, contradicts, outputs.marks, outputs.vectors, strict=True
        )
    )
    judgement = Judgement(verdict, round(probability(same), 4), a, b)
    return round(min(max(similarity, 0.0), MAX_SCORE), 4), judgement


def odds_of(stance: int, outputs: Outputs) -> list[float]:
    """For A and for B, the log-odds that it takes this stance to the other."""
    return [row[stance] - _either(row[stance - 1], row[stance - 2]) for row in outputs.stances]


def change_odds(outputs: Outputs) -> float:
    """The log-odds that the meaning changes at any word."""
    return float(np.logaddexp.reduce(outputs.changes[:, 0]))


def cosine(outputs: Outputs) -> float:
    return float(outputs.vectors[0] @ outputs.vectors[1])


def probability(odds: float) -> float:
    return 0.5 + 0.5 * tanh(odds / 2)


def _either(x: float, y: float) -> float:
    return max(x, y) + log1p(exp(-abs(x - y)))
