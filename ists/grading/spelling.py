"""Telling a slip of the pen from another word."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from ists.comparing.text import Text
from ists.meaning.word_lists import is_english
from ists.meaning.words import CONTENT, NUMERAL, term
from ists.text.stems import data_lines

_NAMES = "wordnet_names.tsv"
_LONGEST_WORD = 16
_ALIKE = 79  # the share of letters, in percent, that a longer word has to keep
# Science makes words from these, faster than any dictionary lists them.
_ENDINGS = re.compile(r"(?:ate|ite|ide|ane|ene|yne|ase|ose|ous|ic|ol|al|one)s?$")
_OPENINGS = re.compile(r"hyper|hypo|endo|exo|inter|intra|macro|micro|mono|di|tri")


def plain(word: str) -> str:
    """Without case and accents, and with the f of "sulfur"."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c)).replace("ph", "f")


def is_known(word: str) -> bool:
    """Whether a lower-case word is English, or a well-known name."""
    return is_english(word) or word in _aliases() or not term(word).flags & CONTENT


def aliases(name: str) -> set[str]:
    """Other names of a place or a person: "holland" for "netherlands"."""
    return _aliases().get(name, set())


def is_near(word: str, attempt: str) -> bool:
    word, attempt = plain(word), plain(attempt)
    if min(len(word), len(attempt)) < 4 or abs(len(word) - len(attempt)) > 2:
        return False
    one_off = OSA.distance(word, attempt) <= 1 and (word[0] == attempt[0] or len(word) > 5)
    return one_off or (word[0] == attempt[0] and fuzz.ratio(word, attempt) >= _ALIKE)


def is_slip(word: str, attempt: str) -> bool:
    """Whether `attempt` is `word` misspelt. "Sulfite" is no slip for "sulfate"."""
    if plain(word) == plain(attempt):
        return True
    if not (word + attempt).isalpha() or not is_near(word, attempt):
        return False
    known = is_known(attempt) or is_known(attempt.replace("f", "ph"))
    return not known and not is_other_term(word, attempt)


def is_other_term(word: str, attempt: str) -> bool:
    """One root with another of the endings or openings that science gives a meaning."""
    for find in (_ENDINGS.search, _OPENINGS.match):
        x, y = find(plain(word)), find(plain(attempt))
        if x and y and x[0].rstrip("s") != y[0].rstrip("s"):
            rests = {m.string[: m.start()] + m.string[m.end() :] for m in (x, y)}
            if len(rests) == 1:
                return True
    return False


def mended(answer: Text, expected: Iterable[str]) -> str:
    """The answer with its slips put right, word for word. `expected` words are the likeliest."""
    words = sorted({word for word in expected if len(word) > 3 and word.isalpha()})
    stems = {term(word).stem for word in words}
    meant = {}
    for token in set(answer.tokens):
        attempt = token.lower()
        if attempt.isalpha() and not term(token).flags & NUMERAL and not is_known(attempt):
            near = process.extract(attempt, words, scorer=fuzz.ratio, score_cutoff=70, limit=3)
            word = next((word for word, *_ in near if is_slip(word, attempt)), None)
            if word is None and term(attempt).stem not in stems:
                found = _one_slip_from(attempt)
                found = [word for word in found if term(word).stem in stems] or found
                word = found[0] if len(found) == 1 and token.islower() else None
            if word and word != attempt:
                meant[token] = word.capitalize() if token.istitle() else word
    parts, done = [], 0
    for token, (start, end) in zip(answer.tokens, answer.spans, strict=True):
        if token in meant:
            parts += [answer.raw[done:start], meant[token]]
            done = end
    return "".join([*parts, answer.raw[done:]])


@lru_cache(maxsize=4096)
def _one_slip_from(attempt: str) -> list[str]:
    """The English words that become this by a letter dropped, doubled or swapped."""
    splits = [(attempt[:n], attempt[n:]) for n in range(1, len(attempt))]
    tried = set()
    for left, right in splits if 4 <= len(attempt) <= _LONGEST_WORD else ():
        tried |= {left + letter + right for letter in ascii_lowercase}
        tried |= {left + right[1:2] + right[0] + right[2:]}
        tried |= {left + right[1:]} if left[-1] == right[0] else set()
    return sorted(word for word in tried if is_english(word) or word in _small_words())


@cache
def _small_words() -> frozenset[str]:
    return frozenset(word for line in data_lines("word_classes.txt") for word in line.split()[1:])


def write_names(wordnet: Any, folder: Path) -> None:
    """Derive the shipped list from WordNet: a line for each place or person, with its names."""
    lines = {
        "\t".join(dict.fromkeys(name.replace("_", " ").lower() for name in synset.lemma_names()))
        for synset in wordnet.all_synsets("n")
        if synset.instance_hypernyms()
    }
    credit = (
        "# Derived by ists.grading.spelling from WordNet 3.0, Copyright 2006 by Princeton\n"
        "# University. All rights reserved. Its licence is in wordnet_licence.txt.\n"
    )
    (folder / _NAMES).write_text(credit + "\n".join(sorted(lines)) + "\n", "utf-8", newline="\n")


@cache
def _aliases() -> dict[str, set[str]]:
    found = defaultdict(set)
    for names in (line.split("\t") for line in data_lines(_NAMES)):
        for name in names:
            found[name].update(names)
    return dict(found)
