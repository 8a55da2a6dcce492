"""How far an answer states each word of a reference.

This is coverage made lenient about word order and word formation, and wary of the aligner where a
wrong answer looks like a right one.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ists.comparing.analysis import Analysis, Side
from ists.comparing.coverage import credits
from ists.grading.chemistry import compounds_in, species
from ists.meaning.opposites import opposed
from ists.meaning.word_lists import is_english, synonyms_of
from ists.meaning.words import CONTENT, NUMERAL, Term
from ists.text.stems import word_set

STATED = 0.6  # the credit from which a word counts as said
_SURE_LINK = 0.6
_ENDINGS = word_set("ion ation ition ity ment anc enc al ness ly er est iv ic ous y ur")
_MOST_PLACES = 20  # of one word, in an answer that repeats itself


class WordCredit(NamedTuple):
    credit: float
    places: tuple[int, ...]  # the answer's tokens that say it, or a word like it
    partners: tuple[int, ...]  # the tokens that the aligner links it to


def word_credits(analysis: Analysis) -> list[WordCredit]:
    """For each token of the reference, which is A."""
    reference, answer = analysis.a.reading, analysis.b.reading
    credit = credits(analysis)
    partners: dict[int, tuple[int, ...]] = {}
    for link in analysis.links:
        sure = 1.0 if link.confidence is None else min(1.0, link.confidence / _SURE_LINK)
        for i in link.a:
            credit[i] *= sure
            partners[i] = link.b
    places: dict[object, list[int]] = defaultdict(list)
    for j, keys in _keys(analysis.b, as_answer=True):
        for key in keys:
            places[key] += [j] if len(places[key]) < _MOST_PLACES else []
    found = [WordCredit(own, (), partners.get(i, ())) for i, own in enumerate(credit)]
    for i, keys in _keys(analysis.a, as_answer=False):
        term = reference.terms[i]
        for key, share in keys.items():
            own = [j for j in places.get(key, ()) if not _against(term, answer.terms[j])]
            if own and not found[i].places:
                found[i] = found[i]._replace(credit=max(credit[i], share), places=tuple(own))
    return found


def is_name(side: Side, i: int) -> bool:
    """Or a number. A network finds Sydney and Canberra much alike, so its links don't count."""
    token, term = side.text.tokens[i], side.reading.terms[i]
    capital = token[0].isupper() and (
        not is_english(term.word) or (i > 0 and side.text.tokens[i - 1][-1].isalnum())
    )
    return capital or (bool(term.flags & NUMERAL) and token[-1].isdecimal())


def _keys(side: Side, as_answer: bool) -> Iterator[tuple[int, dict[object, float]]]:
    """What two words have in common if one says the other, with the credit for each."""
    named = {i: found for span, found in compounds_in(side.reading.words) for i in span}
    for i, term in enumerate(side.reading.terms):
        if not term.flags & CONTENT and not (as_answer and term.poles):
            continue
        keys: dict[object, float] = {term.stem: 0.9}
        token = side.text.tokens[i]
        written = species(token.upper() if token.islower() else token)
        if written and not token.isalpha():
            keys[written, as_answer] = 0.9
        keys |= {(found, not as_answer): 0.9 for found in named.get(i, ())}
        if not term.flags & NUMERAL:
            keys |= dict.fromkeys([] if as_answer else sorted(synonyms_of(term.word)), 0.8)
            keys |= dict.fromkeys(sorted(term.poles), 0.8)
            keys |= {root: 0.7 for root in roots(term.stem) if root not in keys}
        yield i, keys


def roots(stem: str) -> list[str]:
    """Dense of density, and light of sunlight."""
    cuts = range(4, len(stem) if len(stem) < 20 else 0)
    derived = [stem[:n] for n in cuts if stem[n:] in _ENDINGS]
    return derived + [stem[-n:] for n in cuts if is_english(stem[:-n]) and is_english(stem[-n:])]


def _against(x: Term, y: Term) -> bool:
    return x.stem != y.stem and bool(opposed(x, y))
