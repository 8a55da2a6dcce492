"""A labelled pair made new for nothing: words that both sentences have become other words.

What differs between the two stays as it was, and so do the targets. A network that sees a pair
many times can then not answer from its subject.
"""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ists.training.examples.example import Example

_SHARE = 0.35
_STEM = 4


class Renamer:
    def __init__(self, examples: Iterable[Example], rng: random.Random) -> None:
        self._rng = rng
        self._alike: dict[str, list[str]] = defaultdict(list)
        for example in examples:
            for word in _shared(example):
                self._alike[_form(word)].append(word)

    def renamed(self, example: Example) -> Example:
        chosen = [word for word in _shared(example) if self._rng.random() < _SHARE]
        new = {word: self._rng.choice(self._alike[_form(word)]) for word in chosen}
        taken = {token.lower() for token in example.a.tokens + example.b.tokens}
        new = {word: other for word, other in new.items() if other.lower() not in taken}
        if not new:
            return example
        a, b = (
            replace(side, tokens=tuple([new.get(token, token) for token in side.tokens]))
            for side in (example.a, example.b)
        )
        return replace(example, a=a, b=b, vectors=None)


def _shared(example: Example) -> list[str]:
    """Content words of both sentences that have no other form or case in either."""
    a, b = set(example.a.tokens), set(example.b.tokens)
    stems = {token[:_STEM].lower() for token in a ^ b}
    return [
        word
        for word in sorted(a & b)
        if word.isalpha()
        and len(word) >= _STEM
        and word.lower() not in ENGLISH_STOP_WORDS
        and word[:_STEM].lower() not in stems
    ]


def _form(word: str) -> str:
    """Words with one ending mostly play one part in a sentence."""
    return "name" if word[0].isupper() else word[-2:]
