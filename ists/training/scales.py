"""Fitting a network's scales on held-out pairs: its probabilities, threshold and similarity."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ists.evaluation.edit_sets import KEPT
from ists.evaluation.judged_sets import SOUND
from ists.systems.neural.opinion import Opinion
from ists.systems.neural.verdicts import Scales, measures, signs
from ists.training.examples.example import Example

# The share of harmless pairs in which a network may see a change: free translations, and small
# edits. The threshold is the lowest that keeps within both. The exact rules add a few more.
_FALSE_ALARMS = {f"demetr/{SOUND}": 0.07, f"/{KEPT}": 0.15}
# `deep` is the model to trust with "the same", so a missed change weighs more than a false alarm.
_CHANGE_WEIGHT = 2.5
# The large network's own logit of a change finds more of them than any fit with its other signs.
# The small network's needs their help.
_SMALL_CHANGED = (0.06, -0.3, 0.23, 0.15, 0.0)
_ENOUGH = 30


def fitted_scales(examples: Sequence[Example], opinions: Sequence[Opinion], system: str) -> Scales:
    """What has too few pairs to be fitted keeps its default."""
    from sklearn.linear_model import Ridge

    default, table = Scales(), np.array([signs(opinion) for opinion in opinions])
    same = [_is_same(x) for x in examples]
    corpora = [x.source.partition("/")[0] for x in examples]
    if system == "deep":
        scales = Scales(_odds(table, same, corpora, _CHANGE_WEIGHT) or default.same)
    else:  # its similarity adds nothing to its own logits, and it has no second reader
        scales = Scales(_odds(table[:, :4], same, corpora, 1) or default.same, _SMALL_CHANGED)
    read = list(zip(examples, opinions, strict=True))
    thresholds = []
    for source, share in _FALSE_ALARMS.items():
        harmless = [scales.odds(opinion)[1] for x, opinion in read if x.source.endswith(source)]
        if len(harmless) >= _ENOUGH:
            thresholds.append(round(float(np.quantile(harmless, 1 - share)), 3))
    scales = replace(scales, threshold=max(thresholds, default=default.threshold))
    scored = [(x, opinion) for x, opinion in read if x.similarity is not None]
    if len(scored) < _ENOUGH:
        return scales
    fitted = Ridge().fit(
        [measures(opinion, *scales.odds(opinion)) for _, opinion in scored],
        [x.similarity for x, _ in scored],
        # Only in STS did people give the score. The rest have one by rule.
        sample_weight=[1.0 if x.source == "sts" else 0.1 for x, _ in scored],
    )
    return replace(scales, similarity=_weights(fitted))


def _is_same(example: Example) -> bool | None:
    stances = example.forward, example.backward
    if any(stance and "e" not in stance for stance in stances):
        return False
    return all(stances) or None


def _odds(
    table: Any, labels: Sequence[bool | None], corpora: Sequence[str], false_weight: float
) -> tuple[float, ...]:
    """Logistic regression, with a like weight for each answer of each corpus that has both."""
    from sklearn.linear_model import LogisticRegression

    groups = list(zip(corpora, labels, strict=True))
    sizes = Counter(groups)
    rows = [
        n
        for n, (corpus, label) in enumerate(groups)
        if label is not None and min(sizes[corpus, True], sizes[corpus, False]) >= _ENOUGH
    ]
    if not rows:
        return ()
    weights = np.array([(1 if labels[n] else false_weight) / sizes[groups[n]] for n in rows])
    model = LogisticRegression().fit(
        table[rows], [labels[n] for n in rows], weights / weights.mean()
    )
    return _weights(model)


def _weights(model: Any) -> tuple[float, ...]:
    return tuple(np.append(model.coef_, model.intercept_).round(4).tolist())
