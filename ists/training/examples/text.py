"""Training text: tokens, sentences, the names of sources, and WordNet's examples."""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ists.alignment import Alignment, Sentence
from ists.corpus import sentence_key
from ists.text.tokens import token_texts, tokenize

# The out-of-domain test of the sentence score. Nothing trains or is tuned on them.
TEST_ONLY = ("answers-forums", "belief")
_SENTENCE_BREAK = re.compile(r"(?<=[a-z0-9%]{2}[.!?])(?<!Inc\.)\s+(?=[A-Z])|(?<= [.!?]) (?=[A-Z])")


@dataclass(frozen=True, slots=True)
class Passage:
    sentence: Sentence
    sense: str = ""  # the synset that a WordNet example shows


def sentence_of(text: str) -> Sentence:
    return Sentence(token_texts(text, tokenize(text)))


def sentences_of(text: str) -> list[Sentence]:
    return [sentence_of(part) for part in _SENTENCE_BREAK.split(text)]


def keys_of(pairs: Iterable[Alignment]) -> set[str]:
    return {sentence_key(side.text) for pair in pairs for side in (pair.a, pair.b)}


def source_of(pair: Alignment) -> str:
    """Ids are `<source>/<number>`."""
    return pair.id.rpartition("/")[0]


def domain_of(pair: Alignment) -> str:
    """The source less its year."""
    return source_of(pair).rpartition("/")[2]


def wordnet_examples(wordnet: Any, count: int, rng: random.Random) -> list[Passage]:
    names = sorted((name, pos) for pos in "nvar" for name in wordnet.all_lemma_names(pos))
    rng.shuffle(names)
    examples: dict[str, Passage] = {}
    for name, pos in names:
        if len(examples) >= count:
            break
        for sense in wordnet.synsets(name, pos):
            for text in sense.examples():
                if text.count(" ") >= 3 and text not in examples:
                    examples[text] = Passage(_as_written(text, rng), sense.name())
    return list(examples.values())[:count]


def _as_written(text: str, rng: random.Random) -> Sentence:
    """WordNet has no capitals or full stops, and most text does."""
    text = text.strip().replace("`", "'")
    if rng.random() < 0.8:
        text = text[0].upper() + text[1:] + ("." if text[-1].isalnum() else "")
    return sentence_of(text)
