"""Opens the networks that earlier releases stored: graph versions 1 to 3. Nothing writes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from operator import mul
from pathlib import Path

from ists.alignment import MAX_SCORE, Judgement
from ists.systems.earlier.graphs import LargeNetwork, SmallNetwork
from ists.systems.model_file import ModelFile
from ists.systems.network.aligner import Judge, Read
from ists.systems.network.labels import CONTRADICTION, ENTAILMENT
from ists.systems.network.outputs import Outputs
from ists.systems.network.runtime import in_threads
from ists.systems.network.verdicts import KEPT_IF_UNREAD, change_odds, judged, odds_of, probability


def open_network(folder: Path, model: ModelFile) -> tuple[Read, Judge]:
    network = LargeNetwork(folder) if model.system == "deep" else SmallNetwork(folder)
    read = partial(in_threads, lambda texts: network.read(*texts))
    return read, Scales(**model.settings.get("scales", {})).judge


@dataclass(frozen=True)
class Scales:
    """The regressions by which these models get their similarity and verdict.

    Each has its constant last. A value past the last weight counts for nothing.
    """

    same: Sequence[float] = (0.5, 0, -0.5, 0, 0)
    changed: Sequence[float] = (0, 0, 1, 0, 0)
    similarity: Sequence[float] = (1, 0, 0, 0)
    threshold: float = 0.0

    def judge(self, outputs: Outputs) -> tuple[float, Judgement | None]:
        if not outputs.stances:
            return round(min(max(outputs.similarity, 0.0), MAX_SCORE), 4), None
        second, entails = outputs.second or outputs, odds_of(ENTAILMENT, outputs)
        similarity = 0.6 * outputs.similarity + 0.4 * second.similarity
        signs = [min(entails), max(entails), change_odds(outputs)]
        signs += [sum(odds_of(CONTRADICTION, outputs)) / 2, min(similarity, 4.25)]
        signs += [min(odds_of(ENTAILMENT, second), default=0.0)] if outputs.second else []
        same, changed = _weighed(self.same, signs), _weighed(self.changed, signs)
        if outputs.unread:
            same, changed = min(same, -2.0), max(changed, self.threshold + 2)
            similarity *= KEPT_IF_UNREAD
        of_same, of_change = (round(probability(odds), 4) for odds in (same, changed))
        similarity = _weighed(self.similarity, [similarity, of_same, of_change * second.similarity])
        return judged(outputs, similarity, same, changed > self.threshold)


def _weighed(weights: Sequence[float], values: Sequence[float]) -> float:
    return float(sum(map(mul, weights[:-1], values)) + weights[-1])
