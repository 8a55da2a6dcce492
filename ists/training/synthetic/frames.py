"""Sentences from frames and WordNet's words, for shapes that found text has too few of."""

import random
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ists.training.examples.example import SAME, Example, example_of
from ists.training.examples.text import Passage, sentence_of
from ists.training.synthetic.edits import Parse, inflected, uses

_FRAMES = (
    *["{who} {did} {who}"] * 5,
    *["{who} {does} {who}"] * 2,
    "{thing} {does} {thing}",
    "{thing} {did} {thing}",
    "{stuff} {does} {stuff}",
    "{who} {modal} {do} {who}",
    "{who} has {done} {who}",
    "{who} is {doing} {who}",
    "{who} {gave} {thing} to {who}",
    "{who} {gave} {who} {count}",
    "{who} {modal} {give} {who} {count}",
    "{who} {took} {thing} from {who}",
    "{who} is {bigger} than {who}",
    "{thing} is {bigger} than {thing}",
    "{who} {moved} from {place} to {place}",
    "{stuff} {moved} from {thing} to {thing}",
    "{who} and {who} {did} {thing}",
    "{who} {met} {who}",
    "{who} {did} {count}",
    "{count} {did} {who}",
    "{thing} {changed} {amount}",
    "{who} said that {who} {did} {who}",
)
_ENDINGS = (
    "in {place}",
    "after {thing}",
    "near {thing}",
    "for {time}",
    "within {time}",
    "last week",
)
_CHOICES = {
    "modal": "must,may,shall,will,can,should",
    "gave": "gave,sold,sent,lent,paid,offered,owed,showed,handed,awarded",
    "give": "give,pay,send,owe,grant",
    "took": "took,bought,borrowed,stole,received,rented,inherited",
    "moved": "moved,went,travelled,flowed,passed,flew,spread",
    "met": "met,married",
    "changed": "rose by,fell by,increased by,decreased by,reached,grew by,dropped to,lost,gained",
    "unit": "percent,%,dollars,euros,degrees,metres,kg,miles,points,million,grams",
    "period": "days,weeks,months,years,hours,minutes",
}
_KINDS = {
    "who": ("noun.person", "noun.animal", "noun.group"),
    "thing": (
        "noun.artifact",
        "noun.object",
        "noun.body",
        "noun.communication",
        "noun.possession",
        "noun.event",
    ),
    "stuff": ("noun.substance", "noun.phenomenon", "noun.process", "noun.state", "noun.food"),
}
# Wordings of one question, about some deed.
_ASKING = (
    (
        "How do I {}?",
        "How can I {}?",
        "What is the best way to {}?",
        "How do you {}?",
        "How to {}?",
    ),
    ("Should I {}?", "Is it a good idea to {}?", "Is it wise to {}?", "Ought I to {}?"),
    ("Why do people {}?", "What makes people {}?", "Why would someone {}?"),
    ("When should I {}?", "What is the right time to {}?", "When is it best to {}?"),
    ("Can I {}?", "Is it possible to {}?", "Am I able to {}?", "Is there a way to {}?"),
    ("Where can I {}?", "Where is a good place to {}?", "Where do I go to {}?"),
)


class Inventor(dict[str, str]):
    """Fills a frame's slots, afresh each time that one is named."""

    def __init__(self, wordnet: Any, words: list[str], rng: random.Random) -> None:
        """`words` are the lemmas and names to draw from."""
        self._rng = rng
        self._pools = {name: choices.split(",") for name, choices in _CHOICES.items()}
        seeds = {
            "who": "child",
            "thing": "box",
            "stuff": "water",
            "verb": "follow",
            "adjective": "old",
        }
        self._pools |= {
            pool: [word] for pool, word in (seeds | {"name": "Ada", "place": "Peru"}).items()
        }
        for word in words:
            for pool in _pools_of(wordnet, word):
                self._pools[pool].append(word)

    def passage(self) -> Passage:
        frame = self._rng.choice(_FRAMES)
        if self._rng.random() < 0.4:
            frame += " " + self._rng.choice(_ENDINGS)
        text = frame.format_map(self)
        return Passage(sentence_of(f"{text[0].upper()}{text[1:]}."))

    def __missing__(self, slot: str) -> str:
        rng = self._rng
        tags = {"do": "VB", "did": "VBD", "does": "VBZ", "done": "VBN", "doing": "VBG"}
        if slot in tags:
            return inflected(self._any("verb"), tags[slot])
        if slot == "bigger":
            word = self._any("adjective")
            return inflected(word, "JJR") if len(word) < 6 else f"more {word}"
        if slot in ("count", "amount", "time"):
            number = rng.choice(
                (
                    rng.randint(2, 12),
                    rng.randint(2, 99),
                    rng.randint(1, 9) * 10 ** rng.randint(1, 3),
                )
            )
            noun = inflected(self._any(rng.choice(("who", "thing"))), "NNS")
            counted = {"count": noun, "amount": self._any("unit"), "time": self._any("period")}
            return f"{number} {counted[slot]}"
        return self._any(slot)

    def __getitem__(self, slot: str) -> str:
        if slot == "who" and self._rng.random() < 0.2:
            return self._any(self._rng.choice(("name", "name", "place")))
        if slot in ("who", "thing"):
            adjective = f"{self._any('adjective')} " if self._rng.random() < 0.15 else ""
            return f"the {adjective}{self._any(slot)}"
        return self.__missing__(slot)

    def _any(self, pool: str) -> str:
        return self._rng.choice(self._pools[pool])


def _pools_of(wordnet: Any, word: str) -> Iterator[str]:
    for sense in wordnet.synsets(word, "n")[:1]:
        if sense.instance_hypernyms() and word[0].isupper():
            yield from {"noun.person": ["name"], "noun.location": ["place"]}.get(
                sense.lexname(), []
            )
        elif word in sense.lemma_names() and word.islower():
            yield from (pool for pool, kinds in _KINDS.items() if sense.lexname() in kinds)
    for lemma in wordnet.lemmas(word, "v")[:1] if word.islower() else ():
        # WordNet's frames 8 to 11 take a direct object.
        if uses(wordnet, lemma) > 1 and {8, 9, 10, 11} & set(lemma.frame_ids()):
            yield "verb"
    if word.islower() and any(uses(wordnet, lemma) > 4 for lemma in wordnet.lemmas(word, "a")[:1]):
        yield "adjective"


def deed_of(parse: Parse) -> str | None:
    """A short main verb phrase with an object, in its base form."""
    for verb in parse.where(lambda word: word.head < 0 and word.tag.startswith("VB")):
        rest = [word.text for word in parse.words[verb + 1 :] if word.text not in ".!?"]
        if parse.children(verb, "dobj") and 2 <= len(rest) <= 8:
            return " ".join([parse.words[verb].lemma, *rest])
    return None


def questions(deeds: list[str], rng: random.Random) -> Iterator[Example]:
    """Two questions that ask the same, or that ask about another deed or in another way."""
    source = "synthetic/question"
    for deed, other in pairwise(deeds):
        first, second = rng.sample(rng.choice(_ASKING), 2)
        asked, chance = sentence_of(first.format(deed)), rng.random()
        if chance < 0.4:
            yield example_of(source, SAME, asked, sentence_of(second.format(deed)))
        elif chance < 0.8:
            text = rng.choice((first, second)).format(other)
            yield Example(asked, sentence_of(text), source, forward="cn", backward="cn")
        elif first not in (wordings := rng.choice(_ASKING)):
            text = rng.choice(wordings).format(deed)
            yield Example(asked, sentence_of(text), source, forward="cn", backward="cn")
