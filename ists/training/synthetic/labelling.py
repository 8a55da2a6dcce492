"""Links for a made pair: the teacher's chunks and scores, under what the rules know."""

from dataclasses import replace

import numpy as np

from ists.alignment import Sentence
from ists.systems.neural.labels import LABELS, label_of
from ists.systems.neural.opinion import Floats
from ists.training.examples.example import Example
from ists.training.synthetic.edits import OTHER
from ists.training.synthetic.pairs import UNRELATED, Made

_RELATIONS = np.array([relation for relation, _ in LABELS])
_EQUI = label_of("EQUI", 5)


def ruled(made: Made, taught: Example) -> Example | None:
    """None where the edit can't be placed on a link."""
    assert taught.classes is not None
    classes = taught.classes.copy()
    if made.kind == UNRELATED:  # teachers have seen few such pairs, and link too freely
        classes[..., 2:] *= 0.3
        classes[..., 0] = 1 - classes[..., 1:].sum(axis=2)
    if not made.origins_b:
        return replace(taught, classes=classes)
    of_a, of_b = _origins(taught.a, made.origins_a), _origins(taught.b, made.origins_b)
    if made.origins_a[0] >= 0:
        linked = np.array([[bool(a & b) for b in of_b] for a in of_a])
        for _ in range(2):  # chunks that share a partner are in one link
            linked = linked @ linked.T @ linked
        if not linked.any():
            return None
        classes = np.eye(len(LABELS), dtype=np.float32)[np.where(linked, _EQUI, 0)]
        if made.similarity is None:  # something was dropped, which may make any link less than EQUI
            classes[linked] = _within(taught.classes[linked], _RELATIONS != "NOALI")
    else:
        linked = classes[..., 0] < 0.4
    for origin, relation in zip(made.at, made.relations, strict=True):
        holds_a, holds_b = (np.array([origin in chunk for chunk in side]) for side in (of_a, of_b))
        cells = linked & (holds_a[:, None] | holds_b)
        if not cells.any():
            return None
        other = ~np.isin(_RELATIONS, ("NOALI", "EQUI", "OPPO"))
        allowed = other if relation == OTHER else np.isin(_RELATIONS, relation)
        classes[cells] = _within(taught.classes[cells].mean(axis=0), allowed)
    return replace(taught, classes=classes)


def _within(probabilities: Floats, allowed: np.typing.NDArray[np.bool_]) -> Floats:
    kept = (probabilities + 1e-9) * allowed
    shares: Floats = kept / kept.sum(axis=-1, keepdims=True)
    return shares


def _origins(sentence: Sentence, origins: tuple[int, ...]) -> list[set[int]]:
    return [
        {origins[n] for n in chunk.positions if any(map(str.isalnum, sentence.tokens[n]))}
        for chunk in sentence.chunks or ()
    ]
