"""An edit to a parsed sentence, what it does to the meaning, and the grammar that rules need."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ists.alignment import Word

OTHER = "other"  # any relation but EQUI: the teacher chooses
FINITE = ("VBD", "VBZ", "VBP", "MD")


@dataclass(frozen=True)
class Edit:
    """New words for some positions, or a new order. A word descends from the one it replaces."""

    kind: str
    words: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    order: tuple[int, ...] | None = None
    at: int | None = None  # where the relation holds
    relation: str = "EQUI"


@dataclass(frozen=True)
class Parse:
    words: tuple[Word, ...]
    sense: str
    wordnet: Any
    rng: random.Random

    def lower(self, position: int) -> str:
        return self.words[position].text.lower()

    def where(self, test: Callable[[Word], object]) -> list[int]:
        """The positions that pass, in random order."""
        found = [n for n, word in enumerate(self.words) if test(word)]
        return self.rng.sample(found, len(found))

    def children(self, head: int, *roles: str) -> list[int]:
        return [n for n, w in enumerate(self.words) if w.head == head and w.dependency in roles]

    def span(self, head: int) -> range:
        """From the first to the last word under `head`."""
        under = [head]
        for position in under:
            under += [n for n, word in enumerate(self.words) if word.head == position]
        return range(min(under), max(under) + 1)

    def clauses(self) -> list[tuple[int, int]]:
        """Each verb with a subject, and the word that carries its tense; as a rule, main first."""
        found = []
        for verb in self.where(lambda word: word.tag.startswith("VB")):
            tensed = min([verb, *self.children(verb, "aux", "auxpass")])
            has_subject = self.children(verb, "nsubj", "nsubjpass", "expl")
            if has_subject and self.words[tensed].tag in FINITE:
                found.append((verb, tensed))
        if self.rng.random() < 0.7:
            found.sort(key=lambda clause: self.words[clause[0]].head >= 0)
        return found

    def is_plural(self, noun: int) -> bool:
        plural = self.words[noun].tag in ("NNS", "NNPS") or bool(self.children(noun, "conj"))
        return plural or self.lower(noun) in ("we", "us", "they", "them", "you", "these", "those")


def inflected(lemma: str, tag: str) -> str:
    from lemminflect import getInflection

    forms = getInflection(lemma, tag) if tag[:2] in ("NN", "VB") or tag[2:] in ("R", "S") else ()
    return str(forms[0]) if forms else lemma


def do_for(tag: str) -> str:
    return {"VBD": "did", "VBZ": "does"}.get(tag, "do")


def uses(wordnet: Any, lemma: Any) -> int:
    """How often a word was seen in this sense in WordNet's tagged texts."""
    return _sense_counts(wordnet).get(lemma.key(), 0)


@cache
def _sense_counts(wordnet: Any) -> dict[str, int]:
    """NLTK's `Lemma.count` searches the file at each call, and in 3.10 it fails."""
    with wordnet.open("cntlist.rev") as lines:
        return {key: int(count) for key, _, count in map(str.split, lines)}
