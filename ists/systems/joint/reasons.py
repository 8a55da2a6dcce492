"""Why the model made a link: the features behind its score, and behind that of its best rival."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ists.alignment import NOALI, RELATIONS
from ists.systems.joint.features import PairFeatures
from ists.systems.joint.inference import Variables, solve_assignment
from ists.systems.joint.model import JointModel


@dataclass(frozen=True)
class ChunkChoice:
    """Chunk `a` of A linked to chunk `b` of B, or one of them left alone as NOALI."""

    a: int | None
    b: int | None
    label: str
    score: float
    contributions: dict[str, float]  # each feature's weight times its value; A(sum) is the score

    def minus(self, other: "ChunkChoice") -> dict[str, float]:
        """What each feature adds to this decision's w·Φ, less what it adds to the other's."""
        ours, theirs = self.contributions, other.contributions
        return {name: ours.get(name, 0) - theirs.get(name, 0) for name in ours | theirs}


class JointReasoning:
    def __init__(self, model: JointModel, features: PairFeatures) -> None:
        self._model, self._inputs = model, model.space.encode([features])
        self._scores = model.scores(self._inputs)
        self._m, self._n = len(features.tags_a), len(features.tags_b)

    def candidates(self) -> Iterator[tuple[ChunkChoice, float]]:
        """Each pair of chunks with its best label, and its gain over leaving both unaligned."""
        scores, (a, b) = self._scores, self._inputs.layout.ends
        for n, label in enumerate(scores.links.argmax(axis=1).tolist()):
            link = self._decision(n, label)
            yield link, link.score - scores.alone[a[n]] - scores.alone[b[n]]

    def reasons(self) -> Iterator[tuple[ChunkChoice, list[ChunkChoice], float]]:
        """Each link of the best alignment, its rivals, and by how much they lower the total score.

        The rivals are what becomes of a link's chunks in the best alignment without that link.
        """
        layout, scores = self._inputs.layout, self._scores
        chosen = solve_assignment(layout, scores)
        for candidate, label in np.argwhere(chosen.links).tolist():
            barred = scores.links.copy()
            barred[candidate, label] = -1.0  # below every score
            other = solve_assignment(layout, Variables(barred, scores.alone))
            made = [*np.argwhere(other.links).tolist(), *np.argwhere(other.alone).tolist()]
            link, others = self._decision(candidate, label), (self._decision(*x) for x in made)
            best, second = (layout.total(solution.times(scores))[0] for solution in (chosen, other))
            yield link, [x for x in others if x.a == link.a or x.b == link.b], float(best - second)

    def _decision(self, *place: int) -> ChunkChoice:
        """`place` is a candidate and a label, or a chunk that is left alone."""
        scores, space, n = self._scores, self._model.space, place[0]
        variable = Variables(np.zeros_like(scores.links), np.zeros_like(scores.alone))
        (variable.links if place[1:] else variable.alone)[place] = 1.0
        # The gradient of one variable's raw score is its Φ.
        products = (self._model.weights * space.gradient(self._inputs, variable)).tolist()
        parts = {name: x for (_, name), x in zip(space.names, products, strict=True) if x}
        if place[1:]:
            return ChunkChoice(*divmod(n, self._n), RELATIONS[place[1]], scores.links[place], parts)
        a, b = (n, None) if n < self._m else (None, n - self._m)
        return ChunkChoice(a, b, NOALI, scores.alone[n], parts)
