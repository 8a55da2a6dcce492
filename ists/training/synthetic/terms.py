"""One word put for a related one: a sibling, a look-alike, or a more general word."""

from collections import defaultdict
from difflib import get_close_matches
from functools import cache
from typing import Any

from ists.training.examples.example import MORE, SAME
from ists.training.synthetic.edits import Edit, Parse, inflected, uses
from ists.training.synthetic.pairs import Sides
from ists.training.synthetic.wording import content_senses

_AFFIX = 3
_TECHNICAL = ("noun.substance", "noun.body", "noun.state", "noun.process", "noun.animal")


def sibling(parse: Parse) -> Edit | None:
    """A word in common use with the same parent or grandparent in WordNet."""
    for n, sense in content_senses(parse):
        parents = sense.hypernyms()
        if parse.rng.random() < 0.4:
            parents = [uncle for p in parents for top in p.hypernyms() for uncle in top.hyponyms()]
        lemmas = [x.lemmas()[0] for x in sorted(x for p in parents for x in p.hyponyms())]
        names = [x.name() for x in lemmas if x.name().isalpha() and uses(parse.wordnet, x) > 1]
        for name in parse.rng.sample(names, min(3, len(names))):
            if are_unrelated(parse.wordnet, parse.words[n].lemma, name):
                return Edit("term", {n: (inflected(name, parse.words[n].tag),)})
    return None


def look_alike(parse: Parse) -> Edit | None:
    for n, sense in content_senses(parse):
        if other := _spelt_alike(parse, parse.words[n].lemma, sense.pos().replace("s", "a")):
            return Edit("term", {n: (inflected(other, parse.words[n].tag),)})
    return None


def rare_terms(parse: Parse) -> Sides | None:
    """A noun becomes a technical term on each side: two names of one thing, or two things."""
    rng = parse.rng
    for n in parse.where(lambda word: word.tag == "NN" and word.dependency != "compound")[:1]:
        sense = parse.wordnet.synset(rng.choice(_technical_senses(parse.wordnet)))
        first, *synonyms = (name for name in sense.lemma_names() if name.isalpha())
        siblings = sorted(x for parent in sense.hypernyms() for x in parent.hyponyms())
        kind, second = "term", _spelt_alike(parse, first, "n") if rng.random() < 0.5 else None
        if synonyms and rng.random() < 0.4:
            kind, second = SAME, rng.choice(synonyms)
        elif not second and siblings:
            second = rng.choice(siblings).lemma_names()[0]
        if second and (kind == SAME or are_unrelated(parse.wordnet, first, second)):
            return [Edit(kind, {n: (first,)})], [Edit(kind, {n: tuple(second.split("_"))})]
    return None


def more_general(parse: Parse) -> Edit | None:
    for n, sense in content_senses(parse):
        word = parse.words[n]
        if word.tag[0] == "N" and word.dependency != "compound":
            above = [top for parent in sense.hypernyms() for top in parent.hypernyms()]
            lemmas = [x.lemmas()[0] for x in sorted(above)]
            if names := [x.name() for x in lemmas if uses(parse.wordnet, x) > 5]:
                return Edit(MORE, {n: tuple(inflected(names[0], word.tag).split("_"))})
    return None


def are_unrelated(wordnet: Any, first: str, second: str) -> bool:
    """In no sense is one the other, a kind of it, or an adjective that is similar to it."""
    senses = [set(wordnet.synsets(word)) for word in (first, second)]
    near = [
        group | {x for sense in group for x in (*sense.hypernyms(), *sense.similar_tos())}
        for group in senses
    ]
    return senses[0].isdisjoint(near[1]) and senses[1].isdisjoint(near[0])


def _spelt_alike(parse: Parse, word: str, pos: str) -> str | None:
    by_affix = _words_by_affix(parse.wordnet, pos)
    pool = by_affix.get(word[:_AFFIX] + "-", []) + by_affix.get("-" + word[-_AFFIX - 1 :], [])
    pool = [x for x in pool if abs(len(x) - len(word)) < 3 and word[:-1] not in x and x not in word]
    close = get_close_matches(word, pool, 3, 0.75)
    return next((x for x in close if are_unrelated(parse.wordnet, word, x)), None)


@cache
def _words_by_affix(wordnet: Any, pos: str) -> dict[str, list[str]]:
    by_affix = defaultdict(list)
    for name in sorted(wordnet.all_lemma_names(pos)):
        if name.isalpha() and len(name) > _AFFIX:
            by_affix[name[:_AFFIX] + "-"].append(name)
            by_affix["-" + name[-_AFFIX - 1 :]].append(name)
    return dict(by_affix)


@cache
def _technical_senses(wordnet: Any) -> list[str]:
    names = sorted(name for name in wordnet.all_lemma_names("n") if name.isalpha())[::5]
    senses = (sense for name in names for sense in wordnet.synsets(name, "n")[:1])
    return [
        sense.name()
        for sense in senses
        if sense.lexname() in _TECHNICAL
        and (name := sense.lemma_names()[0]).isalpha()
        and name.islower()
    ]
