"""An example in surroundings that leave its labels true: a heading, a paragraph, a greeting."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ists.alignment import Sentence
from ists.training.examples.example import MAYBE, NOT_HERE, Example
from ists.training.examples.text import sentence_of

_UNDER_HEADING, _IN_PARAGRAPH, _GREETED = 0.07, 0.03, 0.015
_LONGEST, _LONGEST_NEIGHBOUR = 50, 40
_HEADINGS = ("{}", "{}", "{}:", "About {}", "What about {}?", "Terms, {}", "Note the following:")
_GREETINGS = ("Hi,", "Hello!", "Dear customer,", "Hi there!", "Good morning.", "Sure!")
_SIGN_OFFS = ("Thanks!", "Thank you.", "Best regards", "Hope this helps!", "Have a nice day.")


def in_settings(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """The same examples, a few of them set among other text."""
    neighbours = [
        x
        for x in examples
        if x.forward == x.backward == "e"
        and x.words <= _LONGEST_NEIGHBOUR
        and x.a.tokens[-1] == x.b.tokens[-1] == "."
        and not x.context
    ]
    for example in examples:
        plain = example.backward and not example.context and example.words <= _LONGEST
        if plain and neighbours and rng.random() < _IN_PARAGRAPH and _has_stops(example):
            for other in rng.choices(neighbours, k=rng.randint(1, 3)):
                b = other.b if rng.random() < 0.4 else other.a
                example = _beside(example, other.a, b, first=rng.random() < 0.5)
        elif plain and rng.random() < _GREETED:
            first = rng.random() < 0.5
            words = sentence_of(rng.choice(_GREETINGS if first else _SIGN_OFFS))
            example = _beside(example, *rng.sample((words, Sentence(())), 2), first=first)
        if not example.context and rng.random() < _UNDER_HEADING:
            yield replace(example, context=_heading(example, rng.choice(examples), rng))
        else:
            yield example


def _has_stops(example: Example) -> bool:
    return example.a.tokens[-1] == example.b.tokens[-1] == "."


def _heading(example: Example, other: Example, rng: random.Random) -> str:
    """From words that both texts have, or from those of another pair."""
    shared = [token for token in example.a.tokens if token in example.b.tokens]
    pool = [x for x in rng.choice((shared, other.a.tokens)) if len(x) > 4] or ["overview"]
    words = dict.fromkeys(rng.choices(pool, k=rng.randint(1, 3)))
    return rng.choice(_HEADINGS).format(" ".join(words).capitalize())


def _beside(example: Example, a: Sentence, b: Sentence, *, first: bool) -> Example:
    """With two texts that agree put before or after its own."""

    def extended(text: Sentence, places: str, more: Sentence) -> tuple[Sentence, str]:
        places, quiet = places or MAYBE * len(text.tokens), NOT_HERE * len(more.tokens)
        if first:
            return Sentence(more.tokens + text.tokens), quiet + places
        return Sentence(text.tokens + more.tokens), places + quiet

    a, places_a = extended(example.a, example.places_a, a)
    b, places_b = extended(example.b, example.places_b, b)
    longer = replace(example, a=a, b=b, places_a=places_a, places_b=places_b)
    similarity = None if example.changed else example.similarity
    return replace(longer, similarity=similarity, origins_a=(), origins_b=())
