"""The lexicon that ships with a model, drawn from WordNet and spelt out for inflected forms."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import product
from typing import Any

from ists.progress import track
from ists.systems.neural.kinships import ANTONYM, BROADER, FORM, REVERSED, SYNONYM

_CLASSES = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}
# Rare senses would make kin of nearly all short words.
_SENSES, _SYNONYM_SENSES = 2, 5


def wordnet_kinships(
    wordnet: Any, common: Collection[str], share: float = 1.0
) -> dict[tuple[str, str], int]:
    """Kinships among the `common` words, and the antonyms of `share` of the rare ones."""
    found: dict[tuple[str, str], int] = defaultdict(int)
    for name, pos in track(_entries(wordnet, common, share), "WordNet"):
        for other, other_pos, bit in _kin(wordnet, name, pos):
            for (a, a_tag), (b, b_tag) in product(_forms(name, pos), _forms(other, other_pos)):
                known = a in common and b in common
                if a == b or not (known or (bit == ANTONYM and a_tag == b_tag)):
                    continue
                found[a, b] |= bit
                found[b, a] |= int(REVERSED[bit])
    return dict(found)


def _entries(wordnet: Any, common: Collection[str], share: float) -> list[tuple[str, str]]:
    entries = {(w, pos) for pos in "nvar" for w in wordnet.all_lemma_names(pos) if w.isalpha()}
    # A rare noun is reached through its common opposite, since antonyms are listed from both sides.
    rare = sorted((w, pos) for w, pos in entries if w not in common and pos in "va")
    chosen = [(w, pos) for w, pos in entries if w in common] + rare[: round(share * len(rare))]
    return sorted((w, pos) for w, pos in chosen if len(w) > 1)


def _kin(wordnet: Any, name: str, pos: str) -> Iterator[tuple[str, str, int]]:
    yield name, pos, FORM
    for rank, lemma in enumerate(wordnet.lemmas(name, pos)):
        sense = lemma.synset()
        near = [(other, ANTONYM) for other in lemma.antonyms()]
        if rank < _SYNONYM_SENSES:
            near += [(other, SYNONYM) for other in sense.lemmas()]
            near += [
                (o, FORM) for o in (*lemma.derivationally_related_forms(), *lemma.pertainyms())
            ]
        if rank < _SENSES:
            near += [(o, SYNONYM) for s in sense.similar_tos() for o in s.lemmas()[:1]]
            near += [(o, ANTONYM) for o in _indirect_antonyms(sense) if _is_usual(wordnet, o)]
            parents = [*sense.hypernyms(), *sense.instance_hypernyms()]
            above = parents + [s for p in parents for s in p.hypernyms() if pos == "n"]
            near += [(other, BROADER) for s in above for other in s.lemmas()[:2]]
        for other, bit in near:
            if other.name().isalpha() and (other.name().lower() != name or bit == FORM):
                yield other.name().lower(), other.synset().pos(), bit


def _indirect_antonyms(sense: Any) -> list[Any]:
    """Opposites of the sense's other words, and of the adjective at the centre of its cluster."""
    centres = sense.similar_tos() if sense.pos() == "s" else []
    direct = [o for s in (sense, *centres) for lemma in s.lemmas() for o in lemma.antonyms()]
    return [other for opposite in direct for other in opposite.synset().lemmas()]


def _is_usual(wordnet: Any, lemma: Any) -> bool:
    senses = wordnet.synsets(lemma.name(), lemma.synset().pos().replace("s", "a"))
    return lemma.synset() in senses[:_SENSES]


@cache
def _forms(name: str, pos: str) -> tuple[tuple[str, str], ...]:
    from lemminflect import getAllInflections

    inflected = getAllInflections(name, _CLASSES[pos])
    forms = {form: tag for tag, spellings in inflected.items() for form in spellings}
    return tuple((forms | {name: ""}).items())
