"""Links for a synthetic pair: the large network's chunks and scores, under what the rules know."""

from dataclasses import replace

import numpy as np

from ists.alignment import Sentence
from ists.systems.neural.labels import LABELS, label_of
from ists.systems.neural.opinion import Floats
from ists.training.examples.example import Example
from ists.training.synthetic.edits import OTHER

_RELATIONS = np.array([relation for relation, _ in LABELS])
_EQUI = label_of("EQUI", 5)


def with_known_links(example: Example) -> Example:
    """Chunks with words of one origin are linked. Unchanged if an edit lies on no such link."""
    if not example.origins_a or example.classes is None:
        return example
    of_a, of_b = _origins(example.a, example.origins_a), _origins(example.b, example.origins_b)
    linked = np.array([[bool(a & b) for b in of_b] for a in of_a])
    for _ in range(2):  # chunks that share a partner are in one link
        linked = linked @ linked.T @ linked
    classes = np.eye(len(LABELS), dtype=np.float32)[np.where(linked, _EQUI, 0)]
    if example.backward == "n":  # something was dropped, which may make any link less than EQUI
        classes[linked] = _within(example.classes[linked], _RELATIONS != "NOALI")
    for origin, relation in zip(example.edited, example.relations, strict=True):
        holds_a, holds_b = (np.array([origin in chunk for chunk in side]) for side in (of_a, of_b))
        cells = linked & (holds_a[:, None] | holds_b)
        if not cells.any():
            return example
        other = ~np.isin(_RELATIONS, ("NOALI", "EQUI", "OPPO"))
        allowed = other if relation == OTHER else np.isin(_RELATIONS, relation)
        classes[cells] = _within(example.classes[cells].mean(axis=0), allowed)
    return replace(example, classes=classes) if linked.any() else example


def _within(probabilities: Floats, allowed: np.typing.NDArray[np.bool_]) -> Floats:
    kept = (probabilities + 1e-9) * allowed
    shares: Floats = kept / kept.sum(axis=-1, keepdims=True)
    return shares


def _origins(sentence: Sentence, origins: tuple[int, ...]) -> list[set[int]]:
    return [
        {origins[n] for n in chunk.positions if any(map(str.isalnum, sentence.tokens[n]))}
        for chunk in sentence.chunks or ()
    ]
