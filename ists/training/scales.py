"""Setting an exported model's scales and decoder on held-out pairs."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from ists.alignment import Alignment
from ists.evaluation.judged_sets import SOUND
from ists.progress import track
from ists.systems.deep.network import GRAPH_VERSION, Network
from ists.systems.model_file import write_model_file
from ists.systems.neural.decoding import Decoder
from ists.systems.neural.opinion import Opinion
from ists.systems.neural.runtime import in_threads
from ists.systems.neural.verdicts import Scales, measures, signs
from ists.training.decoders import calibrated
from ists.training.examples.example import Example
from ists.training.examples.judged import Lesson

# The share of sound translations in which the network may see a change. Rules add a few more.
_FALSE_ALARMS = 0.05
_ENOUGH = 30


def finish_model(
    folder: Path, gold: Sequence[Alignment], lessons: Sequence[Lesson]
) -> dict[str, Any]:
    """Write `model.json`, and return its settings. No training has seen the pairs."""
    network = Network(folder)

    def opinions(pairs: Sequence[Example | Lesson]) -> list[Opinion]:
        read = in_threads(lambda pair: network.read(pair.a, pair.b), pairs)
        return list(track(read, "Reading", len(pairs), "pair"))

    def linked(examples: Sequence[Example]) -> list[Example]:
        return [Example(x.a, x.b, x.classes) for x in opinions(examples)]

    settings = {
        "graph_version": GRAPH_VERSION,
        "decoder": asdict(calibrated(linked, gold, Decoder())),
        "scales": asdict(fitted_scales(lessons, opinions(lessons))),
    }
    write_model_file(folder, "deep", {}, settings)
    return settings


def fitted_scales(
    lessons: Sequence[Lesson], opinions: Sequence[Opinion], teacher: Scales | None = None
) -> Scales:
    """What has too few pairs to be fitted keeps its default.

    A student weighs the signs of a change as its `teacher` does. Its own signs move too closely
    together for a fit to tell them apart, and fitted weights gave more false alarms.
    """
    from sklearn.linear_model import Ridge

    default, found = Scales(), np.array([signs(opinion) for opinion in opinions])
    same = [x.forward == x.backward == "e" if x.backward else None for x in lessons]
    # An inference that is contradicted has seldom changed in one place, as a rewrite has.
    changed = [None if x.source.startswith("entailment") else x.changed for x in lessons]
    scales = Scales(
        _odds(found, same) or default.same,
        teacher.changed if teacher else _odds(found, changed) or default.changed,
    )
    read = list(zip(lessons, opinions, strict=True))
    sound = [scales.odds(opinion)[1] for x, opinion in read if x.source == f"demetr/{SOUND}"]
    if len(sound) >= _ENOUGH:
        scales = replace(scales, threshold=round(float(np.quantile(sound, 1 - _FALSE_ALARMS)), 3))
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


def _odds(found: Any, labels: Sequence[bool | None]) -> tuple[float, ...]:
    """Logistic regression, for a world in which either answer is as likely."""
    from sklearn.linear_model import LogisticRegression

    if min(labels.count(True), labels.count(False)) < _ENOUGH:
        return ()
    known = [n for n, label in enumerate(labels) if label is not None]
    model = LogisticRegression(class_weight="balanced")
    return _weights(model.fit(found[known], [labels[n] for n in known]))


def _weights(model: Any) -> tuple[float, ...]:
    return tuple(np.append(model.coef_, model.intercept_).round(4).tolist())
