"""How much of a test set its training set has already shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from ists.alignment import Alignment
from ists.corpus import sentence_key


@dataclass(frozen=True, slots=True)
class SplitOverlap:
    test_pairs: int
    sharing_a_sentence: int
    also_training_pairs: int


def split_overlap(train: Sequence[Alignment], test: Sequence[Alignment]) -> SplitOverlap:
    """Sentences count as the same if they differ only in case, spaces and punctuation."""
    seen_pairs = set(map(_sentences, train))
    seen = {sentence for pair in seen_pairs for sentence in pair}
    tested = list(map(_sentences, test))
    return SplitOverlap(
        len(tested),
        sharing_a_sentence=sum(bool(pair & seen) for pair in tested),
        also_training_pairs=sum(pair in seen_pairs for pair in tested),
    )


def _sentences(pair: Alignment) -> frozenset[str]:
    return frozenset(sentence_key(side.text) for side in (pair.a, pair.b))
