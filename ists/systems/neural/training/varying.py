"""Variations on real pairs, for the teachers to label.

A student soon knows the few real pairs by heart. Variations keep their look, and set many more
words against each other. Nothing is assumed about what a change does to the meaning.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from ists.alignment import Alignment, Sentence
from ists.lexicon.vectors import Vectors
from ists.systems.neural.training.text import domain_of

Tokens = list[str]

_NEAR, _FAR = 8, 60  # how many of a word's nearest words may replace it
_LONGEST = 40


def varied_pairs(
    pairs: Sequence[Alignment], words: Iterable[str], vectors: Vectors, count: int, seed: int
) -> Iterator[Alignment]:
    """Up to `count` pairs, with ids `varied/<domain>/<n>`. Replacements come from `words`.

    A few, where no change was drawn, are only a real pair in the other order.
    """
    rng = random.Random(seed)
    domains = defaultdict(list)
    for pair in pairs:
        if max(len(pair.a.tokens), len(pair.b.tokens)) <= _LONGEST:
            domains[domain_of(pair)].append(pair)
    if not domains:
        return
    nearest = _nearest_words(words, vectors)
    seen = {(pair.a.tokens, pair.b.tokens) for pair in pairs}
    # By the root of their sizes, so that a small domain is not drowned.
    weights = [len(own) ** 0.5 for own in domains.values()]
    for n, domain in enumerate(rng.choices(list(domains), weights, k=count)):
        pair = rng.choice(domains[domain])
        a, b = (list(side.tokens) for side in rng.sample((pair.a, pair.b), 2))
        if rng.random() < 0.3:
            a = _crossed(a, b, rng.sample(domains[domain], min(40, len(domains[domain]))))
        _replace_words(a, b, nearest, rng)
        for side in (a, b):
            if len(side) > 5 and rng.random() < 0.15:
                start = rng.randrange(len(side) - 1)
                del side[start : start + rng.choice((1, 1, 2, 3))]
        if a != b and (both := (tuple(a), tuple(b))) not in seen:
            seen.add(both)
            yield Alignment(f"varied/{domain}/{n}", Sentence(both[0]), Sentence(both[1]), ())


def _crossed(a: Tokens, b: Tokens, others: Sequence[Alignment]) -> Tokens:
    """`a` up to a word that another sentence has too, and that sentence from there on."""
    for other in (side.tokens for pair in others for side in (pair.a, pair.b)):
        for i in range(len(a) - 2, 1, -1):
            if a[i] in other[1:-1] and list(other) not in (a, b):
                return [*a[:i], *other[other.index(a[i], 1) :]]
    return a


def _replace_words(
    a: Tokens, b: Tokens, nearest: Callable[[str], Sequence[str]], rng: random.Random
) -> None:
    """A word that both have may become a new word in both, or two words close to each other."""
    for word in dict.fromkeys(token.lower() for token in a + b):
        if rng.random() > 0.25 or not (others := nearest(word)):
            continue
        first = rng.choice(others[: rng.choice((_NEAR, _FAR))])
        second = rng.choices((first, word, rng.choice(nearest(first)[:_NEAR])), (6, 1, 3))[0]
        for side, new in zip((a, b), rng.sample((first, second), 2), strict=True):
            side[:] = [_cased(new, token) if token.lower() == word else token for token in side]


def _cased(word: str, like: str) -> str:
    return like if word == like.lower() else word.capitalize() if like[0].isupper() else word


def _nearest_words(words: Iterable[str], vectors: Vectors) -> Callable[[str], Sequence[str]]:
    """For a content word, the others by falling cosine; nothing for any other token."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    plain = {word.lower() for word in words if word.isalpha() and len(word) > 2}
    known = [word for word in sorted(plain - ENGLISH_STOP_WORDS) if vectors.unit(word).any()]
    table = np.array([vectors.unit(word) for word in known])
    rows = {word: row for row, word in enumerate(known)}

    @cache
    def nearest(word: str) -> Sequence[str]:
        if word not in rows:
            return ()
        order = np.argsort(table @ -table[rows[word]], kind="stable")
        return [known[row] for row in order[: _FAR + 1] if row != rows[word]]

    return nearest
