"""A training example: two texts, their context, and whichever targets are known for them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ists.alignment import MAX_SCORE, RELATIONS, Alignment, Sentence
from ists.systems.neural.labels import LABELS, MIRRORED, label_of
from ists.systems.neural.opinion import Floats

# For each word: the meaning changes here, it doesn't, or it may.
HERE, NOT_HERE, MAYBE = "x", ".", "?"
# Beside the kinds of difference: no change, and A says all that B does and more.
SAME, MORE = "same", "more"

# What each change leaves of the similarity of a short sentence.
_KEEPS = {
    **{"negation": 0.45, "opposite": 0.5, "role": 0.5, "term": 0.58, "name": 0.6, "number": 0.68},
    **{"time": 0.72, "scope": 0.72, "certainty": 0.74, MORE: 0.78, SAME: 0.99},
}
# These make one sentence false if the other is true. The rest only keep it from following.
_CONTRADICTING = ("negation", "opposite", "name", "number", "term")


class Logits(NamedTuple):
    """What the large network says of a pair, as in an `Opinion`."""

    stances: Floats
    marks: Floats
    changes_a: Floats
    changes_b: Floats

    def mirrored(self) -> "Logits":
        return Logits(self.stances[::-1], self.marks[::-1], self.changes_b, self.changes_a)


@dataclass(frozen=True, slots=True)
class Example:
    """None or an empty string is a target that is not known."""

    a: Sentence
    b: Sentence
    source: str = ""
    context: str | None = None
    forward: str = ""  # the initials of the stances that A may take to B
    backward: str = ""
    similarity: float | None = None
    mark_a: float | None = None  # of A, as an answer whose reference is B
    mark_b: float | None = None
    changed: bool | None = None
    kind: str = ""
    places_a: str = ""  # HERE, NOT_HERE or MAYBE for each word
    places_b: str = ""
    # In a synthetic pair: each word's position in the sentence that was edited, the positions
    # whose link is not EQUI, and the relation at each of those.
    origins_a: tuple[int, ...] = ()
    origins_b: tuple[int, ...] = ()
    edited: tuple[int, ...] = ()
    relations: tuple[str, ...] = ()
    classes: Floats | None = None  # chunks of A × chunks of B × labels
    vectors: Floats | None = None  # the sentence encoder's, for A and for B
    logits: Logits | None = None

    def mirrored(self) -> "Example":
        classes = None if self.classes is None else self.classes.transpose(1, 0, 2)[..., MIRRORED]
        return replace(
            self,
            a=self.b,
            b=self.a,
            forward=self.backward,
            backward=self.forward,
            mark_a=self.mark_b,
            mark_b=self.mark_a,
            places_a=self.places_b,
            places_b=self.places_a,
            origins_a=self.origins_b,
            origins_b=self.origins_a,
            classes=classes,
            vectors=None if self.vectors is None else self.vectors[::-1],
            logits=self.logits and self.logits.mirrored(),
        )

    def lowered(self) -> "Example":
        a, b = (replace(s, tokens=tuple(t.lower() for t in s.tokens)) for s in (self.a, self.b))
        return replace(self, a=a, b=b)

    @property
    def reversible(self) -> bool:
        """Whether it teaches as much with the texts exchanged, to a network that reads one way."""
        marked = self.mark_a is None or self.mark_b is not None
        return marked and bool(self.backward or not self.forward)

    @property
    def words(self) -> int:
        return len(self.a.tokens) + len(self.b.tokens)


def example_of(
    source: str, kind: str, a: Sentence, b: Sentence, places: tuple[str, str] = ("", "")
) -> Example:
    """All that follows from its `kind`: a kind of difference, SAME or MORE."""
    # One change takes less from a long sentence.
    loss = (1 - _KEEPS[kind]) * min(1.0, 16 / (len(a.tokens) + len(b.tokens))) ** 0.3
    example = Example(a, b, source, similarity=MAX_SCORE * (1 - loss))
    if kind in (SAME, MORE):
        return replace(example, forward="e", backward="e" if kind == SAME else "n", changed=False)
    stance = "c" if kind in _CONTRADICTING else "cn"
    example = replace(example, forward=stance, backward=stance, changed=True, kind=kind)
    return replace(example, places_a=places[0], places_b=places[1])


def gold_example(gold: Alignment) -> Example:
    """A chunk pair takes a link's class to the degree that the link covers both chunks.

    Nothing changes inside a link that annotators called the same, and something does in an OPPO.
    """
    a, b = gold.a.chunks or (), gold.b.chunks or ()
    classes = np.zeros((len(a), len(b), len(LABELS)), np.float32)
    for link in gold.links:
        if link.aligned and link.relation in RELATIONS:
            shares = np.outer(_shares(gold.a, link.a), _shares(gold.b, link.b))
            classes[..., label_of(link.relation, link.score)] += shares
    classes /= np.maximum(classes.sum(axis=2, keepdims=True), 1)
    classes[..., 0] = 1 - classes.sum(axis=2)
    return Example(
        gold.a,
        gold.b,
        "gold",
        changed=any(link.relation == "OPPO" for link in gold.links) or None,
        places_a=_unchanged_places(gold),
        places_b=_unchanged_places(gold.mirrored()),
        classes=classes,
    )


def _unchanged_places(gold: Alignment) -> str:
    same = {i for link in gold.links if link.relation == "EQUI" and not link.tags for i in link.a}
    return "".join(NOT_HERE if i in same else MAYBE for i in range(len(gold.a.tokens)))


def _shares(sentence: Sentence, linked: tuple[int, ...]) -> list[float]:
    shares = []
    for chunk in sentence.chunks or ():
        words = [i for i in chunk.positions if any(map(str.isalnum, sentence.tokens[i]))]
        counted = words or chunk.positions
        shares.append(sum(i in linked for i in counted) / len(counted))
    return shares
