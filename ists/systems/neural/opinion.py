"""What a network that judges meaning says of one pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ists.alignment import Sentence
from ists.systems.neural.reading import Reading

CONTRADICTION, ENTAILMENT, NEUTRAL = range(3)
STANCES = ("contradiction", "entailment", "neutral")
# In the order of the graphs' outputs, which stored models keep whatever kinds are added.
KINDS = ("number", "negation", "opposite", "role", "name", "time", "certainty", "scope", "term")
_ANOTHER_TERM = [10, *(10 * (kind == "term") for kind in KINDS)]

Floats = NDArray[np.float32]


class Opinion(NamedTuple):
    """Where there are two rows, the first is A's and the second B's."""

    a: Sentence  # with chunks
    b: Sentence
    classes: Floats  # a row of probabilities for each chunk pair
    stances: Floats  # logits of `STANCES`, to the other sentence
    marks: Floats  # logits
    changes: Floats  # for each word of A and then B, logits: that it changes, and of `KINDS`
    similarity: float
    second_similarity: float  # its second reader's, or its own again
    vectors: Floats
    unread: bool = False  # the two differ in words that the network can't read
    second_same: float = 0.0  # its second reader's log-odds of the weaker entailment


def wary_of(opinion: Opinion, words: Sequence[Reading], hidden: Sequence[int]) -> Opinion:
    """To a network any two emoji are the same unknown piece.

    If each side has a `hidden` word that the other lacks, then those have changed.
    """
    middle = len(opinion.a.tokens)
    a, b = ({word.spelling for word in side} for side in (words[:middle], words[middle:]))
    own = [n for n in hidden if words[n].spelling not in (b if n < middle else a)]
    if not own or own[0] >= middle or own[-1] < middle:
        return opinion
    changes = opinion.changes.copy()
    changes[own] = _ANOTHER_TERM
    return opinion._replace(changes=changes, unread=True)
