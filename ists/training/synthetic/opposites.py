"""Opposites from the scales of `ists/data/opposites.txt`, most of which WordNet lacks."""

from collections import defaultdict
from functools import cache

from ists.text.stems import data_lines
from ists.training.synthetic.edits import Edit, Parse
from ists.training.synthetic.pairs import Sides
from ists.training.synthetic.wording import content_senses, in_form

_HARMLESS = 0.3  # so that a word of a scale is not by itself the sign of a change


def opposed(parse: Parse) -> Sides | None:
    """One end of a scale against the other, or two synonyms from one end.

    Either word may be new to the sentence, so that rare ones come as often as common ones.
    """
    rng = parse.rng
    for n, sense in content_senses(parse):
        word, pos = parse.words[n], sense.pos().replace("s", "a")
        if word.lemma not in _ends() or word.dependency == "compound":
            continue
        near, far = (
            [lemma for name in end for lemma in parse.wordnet.lemmas(name, pos)[:1]]
            for end in rng.choice(_ends()[word.lemma])
        )
        if not (near and far):
            continue
        own = [lemma for lemma in near if lemma.name() == word.lemma]
        first, kind = rng.choice(rng.choice((own or near, near))), "antonym"
        if rng.random() < _HARMLESS:
            synonyms = set(first.synset().lemma_names()) - {first.name()}
            far, kind = [lemma for lemma in near if lemma.name() in synonyms], "synonym"
        if far:
            linked = (n, "OPPO") if kind == "antonym" else ()
            other = Edit(kind, {n: in_form(rng.choice(far), word)}, None, *linked)
            return [Edit("synonym", {n: in_form(first, word)})], [other]
    return None


@cache
def _ends() -> dict[str, list[tuple[list[str], list[str]]]]:
    """For each word, its own end and the other end of each scale that it is on."""
    ends = defaultdict(list)
    for line in data_lines("opposites.txt"):
        left, right = (end.split() for end in line.split("|"))
        for near, far in ((left, right), (right, left)):
            for word in near:
                ends[word].append((near, far))
    return dict(ends)
