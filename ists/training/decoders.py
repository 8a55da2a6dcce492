"""Setting a network's decoder on held-out gold: its thresholds and its confidence."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Annotated, NamedTuple

import numpy as np

from ists.alignment import Alignment, Chunk, Link
from ists.study.evaluation.metric import score, token_pairs
from ists.systems.network.decoding import Decoder

# With fewer links than this, a search would only fit noise.
_ENOUGH_LINKS = 300
_STARTS, _JOINS = (0.4, 0.5, 0.6), (0.4, 0.5, 0.6)


class LinkClasses(NamedTuple):
    """What a decoder takes for one pair."""

    probabilities: np.typing.NDArray[np.float32]
    a: Sequence[Chunk]
    b: Sequence[Chunk]


class ConfidenceBin(NamedTuple):
    """Links of like confidence."""

    lowest: Annotated[float, "The band's lower edge."]
    links: Annotated[int, "The number of links in it."]
    confidence: Annotated[float, "Their mean confidence."]
    right: Annotated[float, "The share of them whose relation is the gold one."]


def fitted_decoder(
    gold: Sequence[Alignment],
    gold_track: Sequence[LinkClasses],
    system_track: Sequence[LinkClasses],
    default: Decoder,
) -> Decoder:
    """The thresholds with the best Type+Score on both tracks, and then Platt scaling."""
    from sklearn.linear_model import LogisticRegression

    if sum(link.aligned for pair in gold for link in pair.links) < _ENOUGH_LINKS:
        return default
    best = max(
        (Decoder(*thresholds) for thresholds in product(_STARTS, _JOINS)),
        key=lambda d: sum(
            score(gold, _decoded(d, gold, x)).type_score_f1 for x in (gold_track, system_track)
        ),
    )
    confidences, right = _link_outcomes(gold, _decoded(best, gold, system_track))
    if len(set(right)) < 2:
        return best
    logits = np.log(confidences / (1 - confidences))
    fitted = LogisticRegression().fit(logits[:, None], right)
    slope, intercept = (round(float(x), 3) for x in (fitted.coef_[0, 0], fitted.intercept_[0]))
    return replace(best, slope=slope, intercept=intercept)


def reliability(gold: Sequence[Alignment], system: Sequence[Alignment]) -> list[ConfidenceBin]:
    confidences, right = _link_outcomes(gold, system)
    bands = np.minimum(confidences * 5, 4).astype(int)
    return [
        ConfidenceBin(
            band / 5, int(held.sum()), float(confidences[held].mean()), float(right[held].mean())
        )
        for band in range(5)
        if (held := bands == band).any()
    ]


def _decoded(
    decoder: Decoder, gold: Sequence[Alignment], classes: Sequence[LinkClasses]
) -> list[Alignment]:
    return [
        Alignment(pair.id, pair.a, pair.b, decoder.links(*x))
        for pair, x in zip(gold, classes, strict=True)
    ]


def _link_outcomes(
    gold: Sequence[Alignment], system: Sequence[Alignment]
) -> tuple[np.typing.NDArray[np.float64], np.typing.NDArray[np.bool_]]:
    """A link is right if gold gives its relation to half or more of its token pairs."""
    confidences, right = [], []
    for wanted, predicted in zip(gold, system, strict=True):
        relations = {both: link.relation for both, link in token_pairs(wanted, wanted).items()}
        agreed: dict[Link, list[bool]] = {}
        for both, link in token_pairs(predicted, wanted).items():
            agreed.setdefault(link, []).append(relations.get(both) == link.relation)
        for link, votes in agreed.items():
            if link.confidence is not None:
                confidences.append(link.confidence)
                right.append(2 * sum(votes) >= len(votes))
    return np.array(confidences), np.array(right, bool)
