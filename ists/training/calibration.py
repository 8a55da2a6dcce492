"""Calibrating an exported model on held-out pairs: its probability, threshold and similarity."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from ists.alignment import MAX_SCORE, Alignment
from ists.progress import track
from ists.study.evaluation.judged_sets import CHANGED, KEPT, UNDAMAGED, JudgedPair
from ists.study.evaluation.written import Family, written_families
from ists.systems import is_reversed
from ists.systems.model_file import write_model_file
from ists.systems.network.decoding import Decoder
from ists.systems.network.graph import OnnxNetwork
from ists.systems.network.labels import ENTAILMENT
from ists.systems.network.outputs import Outputs, PairInput
from ists.systems.network.verdicts import Calibration, change_odds, cosine, odds_of
from ists.systems.networks import GRAPH_VERSION
from ists.training.examples import sentence_of

# Small edits and free translations. The written families are the fourth set.
_CORPORA = ("summedits", "arxivedits", "demetr")
_HARMLESS = (KEPT, UNDAMAGED, "misspelt")
# `deep` is the model to trust with "the same", so a missed change weighs more than a false alarm.
_CHANGE_WEIGHTS = {"deep": 1.5, "neural": 1.0}
# The share of harmless pairs in which the logit of a change may pass the threshold.
_FALSE_ALARMS = 0.1
_COSINE_SHARES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)
_ENOUGH = 30  # pairs; what has fewer to be fitted on keeps its default


def finish_model(
    folder: Path,
    system: str,
    decoder: Decoder,
    judged: Sequence[JudgedPair],
    scored: Sequence[Alignment],
    build: Mapping[str, Any],
    effort: float = 1.0,
) -> dict[str, Any]:
    """Write `model.json`, with the record of its `build`, and return the calibration."""
    network = OnnxNetwork(folder)

    def read(pairs: Sequence[PairInput]) -> list[Outputs]:
        ordered = [(b, a, x) if is_reversed(a, b) else (a, b, x) for a, b, x in pairs]
        return list(track(network.read(ordered), "Reading", len(pairs), "pair"))

    pairs, families = [x for x in judged if x.corpus in _CORPORA], written_families("held-out")
    pairs += [x for family in families[: round(effort * len(families))] for x in _written(family)]
    scored = [x for x in scored if x.similarity is not None]
    outputs = read([(sentence_of(x.a), sentence_of(x.b), x.context) for x in pairs])
    calibration = Calibration(
        **_verdicts(pairs, outputs, _CHANGE_WEIGHTS[system]),
        **_similarity(scored, read([(x.a, x.b, None) for x in scored])),
    )
    settings = {"decoder": asdict(decoder), "calibration": asdict(calibration), "build": build}
    write_model_file(folder, system, {}, {"graph_version": GRAPH_VERSION, **settings})
    return asdict(calibration)


def _written(family: Family) -> Iterator[JudgedPair]:
    first, *rewordings = family.wordings
    for label, texts in ((KEPT, rewordings), (CHANGED, family.changed_texts)):
        yield from (
            JudgedPair("written", "", first, x, label, context=family.context) for x in texts
        )


def _verdicts(
    pairs: Sequence[JudgedPair], outputs: Sequence[Outputs], change_weight: float
) -> dict[str, Any]:
    """Each set weighs alike, however many of its pairs are harmless."""
    kinds = [(pair.corpus, pair.label in _HARMLESS) for pair in pairs]
    sizes, same = Counter(kinds), np.array([is_same for _, is_same in kinds], bool)
    if min(same.sum(), (~same).sum()) < _ENOUGH:
        return {}
    weights = np.where(same, 1, change_weight) / [sizes[kind] for kind in kinds]
    weaker = [[min(odds_of(ENTAILMENT, x))] for x in outputs]
    fitted = LogisticRegression().fit(weaker, same, weights / weights.mean())
    changes = np.array([change_odds(x) for x in outputs])
    fits = fitted.coef_[0, 0], fitted.intercept_[0], np.quantile(changes[same], 1 - _FALSE_ALARMS)
    return dict(zip(("slope", "intercept", "threshold"), _rounded(fits), strict=True))


def _similarity(scored: Sequence[Alignment], outputs: Sequence[Outputs]) -> dict[str, Any]:
    """The cosine's share is the best within domains.

    Pooled pairs would favour the network's own score, which has learnt each domain's scale.
    """
    domains = np.array([pair.id.rpartition("/")[0] for pair in scored])
    large = [domains == name for name, size in Counter(domains).items() if size >= _ENOUGH]
    if not large:
        return {}
    wanted = np.array([pair.similarity for pair in scored], float)
    signs = np.array([[x.similarity, cosine(x)] for x in outputs])

    def within_domains(mix: NDArray[np.float64]) -> float:
        return sum(np.corrcoef(wanted[rows], signs[rows] @ mix)[0, 1] for rows in large)

    mix = max((np.array([1 - x, MAX_SCORE * x]) for x in _COSINE_SHARES), key=within_domains)
    slope, constant = np.polyfit(signs @ mix, wanted, 1)
    return {"similarity": _rounded([*slope * mix, constant])}


def _rounded(values: Sequence[Any]) -> tuple[float, ...]:
    return tuple(round(float(value), 3) for value in values)
