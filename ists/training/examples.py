"""A training example: two texts, their context, and whichever targets are known for them."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ists.alignment import MAX_SCORE, RELATIONS, Alignment, Sentence
from ists.systems.network.labels import LABELS, MIRRORED, label_of
from ists.text.edits import edits_between
from ists.text.tokens import split_tokens

T = TypeVar("T")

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
# People also type without capitals, and the gold nearly always has them.
LOWERED_SHARE = 0.15

Places = tuple[str, str]  # HERE, NOT_HERE or MAYBE for each word of A, and of B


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
    mark: float | None = None  # of A, as an answer whose reference is B
    changed: bool | None = None
    kind: str = ""
    places: Places = ("", "")
    classes: NDArray[np.float32] | None = None  # chunks of A × chunks of B × labels

    def mirrored(self) -> "Example":
        classes = None if self.classes is None else self.classes.transpose(1, 0, 2)[..., MIRRORED]
        return replace(
            self,
            a=self.b,
            b=self.a,
            forward=self.backward,
            backward=self.forward,
            mark=None,
            places=self.places[::-1],
            classes=classes,
        )

    def lowered(self) -> "Example":
        a, b = (replace(x, tokens=tuple(map(str.lower, x.tokens))) for x in (self.a, self.b))
        return replace(self, a=a, b=b)

    @property
    def reversible(self) -> bool:
        """Whether a network that reads one way learns as much with the texts exchanged."""
        return self.mark is None and bool(self.backward or not self.forward)

    @property
    def texts(self) -> tuple[tuple[str, ...], tuple[str, ...], str | None]:
        return self.a.tokens, self.b.tokens, self.context

    @property
    def words(self) -> int:
        return len(self.a.tokens) + len(self.b.tokens)


def sample(items: Sequence[T], count: float, rng: random.Random) -> list[T]:
    """A sample of `count` items, rounded up, or of all if there are fewer."""
    return rng.sample(items, min(len(items), ceil(count)))


def sentence_of(text: str) -> Sentence:
    return Sentence(split_tokens(text))


def example_of(
    source: str, kind: str, a: Sentence, b: Sentence, places: Places = ("", "")
) -> Example:
    """An example with the targets that its `kind` implies: a kind of difference, SAME or MORE."""
    # One change takes less from a long sentence.
    loss = (1 - _KEEPS[kind]) * min(1.0, 16 / (len(a.tokens) + len(b.tokens))) ** 0.3
    example = Example(a, b, source, similarity=MAX_SCORE * (1 - loss))
    if kind in (SAME, MORE):
        return replace(example, forward="e", backward="e" if kind == SAME else "n", changed=False)
    stance = "c" if kind in _CONTRADICTING else "cn"
    return replace(example, forward=stance, backward=stance, changed=True, kind=kind, places=places)


def gold_example(gold: Alignment) -> Example:
    """A chunk pair takes a link's class to the degree that the link covers both chunks.

    Nothing changes inside a link that annotators called the same, and something does in an OPPO.
    """
    classes = np.zeros(
        (len(gold.a.chunks or ()), len(gold.b.chunks or ()), len(LABELS)), np.float32
    )
    for link in gold.links:
        if link.aligned and link.relation in RELATIONS:
            shares = np.outer(_shares(gold.a, link.a), _shares(gold.b, link.b))
            classes[..., label_of(link.relation, link.score)] += shares
    classes /= np.maximum(classes.sum(axis=2, keepdims=True), 1)
    classes[..., 0] = 1 - classes.sum(axis=2)
    changed = any(link.relation == "OPPO" for link in gold.links) or None
    places = _unchanged_places(gold), _unchanged_places(gold.mirrored())
    return Example(gold.a, gold.b, "gold", changed=changed, places=places, classes=classes)


def differing_places(a: Sentence, b: Sentence, mark: str = MAYBE) -> Places:
    """The change lies among the words that are new, gone or out of their old order."""
    edits = edits_between(*([token.lower() for token in side.tokens] for side in (a, b)))

    def marked(sentence: Sentence, stretches: Sequence[range]) -> str:
        edited = {n for stretch in stretches for n in stretch}
        return "".join(mark if n in edited else NOT_HERE for n in range(len(sentence.tokens)))

    return marked(a, [edit.a for edit in edits]), marked(b, [edit.b for edit in edits])


def places_through(other: Sentence, original: Sentence, edited: Sentence) -> Places:
    """Where `other`, which means what `original` does, differs from `edited`."""
    gone, come = differing_places(original, edited, HERE)
    removed = {x.lower() for x, place in zip(original.tokens, gone, strict=True) if place == HERE}
    counts, kept = Counter(map(str.lower, other.tokens)), set(map(str.lower, edited.tokens))

    def place_of(word: str) -> str:
        if word in removed:
            return HERE if counts[word] == 1 else MAYBE
        return NOT_HERE if word in kept else MAYBE

    return "".join(place_of(token.lower()) for token in other.tokens), come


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
