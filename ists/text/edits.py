"""The word diff, which says what stands in place of what, and the respelling of a text."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Hamming, Indel

from ists.comparison import Span


class Edit(NamedTuple):
    """A stretch of A that differs, and what B has there. Either may be empty."""

    a: range
    b: range


def edits_between(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[Edit]:
    """The edits that turn A into B, in order, with at least one shared token between any two."""
    # Two words that changed places are two replacements, if that keeps as many words.
    in_place = len(a) == len(b) and 2 * Hamming.distance(a, b) == Indel.distance(a, b)
    steps = Hamming.editops(a, b) if in_place else Indel.editops(a, b)
    edits = []
    i = j = 0
    for start_a, start_b, size in steps.as_matching_blocks():
        if start_a > i or start_b > j:
            edits.append(Edit(range(i, start_a), range(j, start_b)))
        i, j = start_a + size, start_b + size
    return edits


def respelt(raw: str, bounds: Span, spellings: Mapping[Span, str]) -> tuple[str, list[Span]]:
    """Respell spans within a part of a text. Also give the span that each character stands for."""
    characters = [(raw[i], (i, i + 1)) for i in range(*bounds)]
    for span in sorted(spellings, reverse=True):
        start, end = span[0] - bounds[0], span[1] - bounds[0]
        characters[start:end] = [(character, span) for character in spellings[span]]
    return "".join([character for character, _ in characters]), [span for _, span in characters]
