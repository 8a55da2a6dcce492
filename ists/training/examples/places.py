"""Where in a pair the change of meaning lies, worked out from the words that differ."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from ists.alignment import Sentence
from ists.training.examples.example import HERE, MAYBE, NOT_HERE


def places_of(other: Sentence, original: Sentence, edited: Sentence) -> tuple[str, str]:
    """Where `other`, which means what `original` does, differs from `edited`."""
    gone, come = unmatched(original, edited)
    removed = {token.lower() for token, lost in zip(original.tokens, gone, strict=True) if lost}
    counts, kept = Counter(map(str.lower, other.tokens)), set(map(str.lower, edited.tokens))
    marks = [
        (HERE if counts[word] == 1 else MAYBE)
        if word in removed
        else (NOT_HERE if word in kept else MAYBE)
        for word in map(str.lower, other.tokens)
    ]
    return "".join(marks), "".join(HERE if new else NOT_HERE for new in come)


def differing_places(a: Sentence, b: Sentence, mark: str = MAYBE) -> tuple[str, str]:
    """The change lies among the words that are new, gone or out of their old order."""
    first, second = ("".join(mark if x else NOT_HERE for x in side) for side in unmatched(a, b))
    return first, second


def unmatched(a: Sentence, b: Sentence) -> tuple[Sequence[bool], Sequence[bool]]:
    old, fresh = ([token.lower() for token in side.tokens] for side in (a, b))
    lost, new = [True] * len(a.tokens), [True] * len(b.tokens)
    for i, j, size in SequenceMatcher(None, old, fresh, autojunk=False).get_matching_blocks():
        lost[i : i + size] = new[j : j + size] = [False] * size
    return lost, new
