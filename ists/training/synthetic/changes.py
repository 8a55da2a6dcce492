"""Edits of names, times, certainty, scope and terms, and their twins that change nothing.

A family is a list of groups: wordings in one group agree, and those in different groups don't.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from ists.alignment import Word
from ists.training.examples.example import MORE, SAME
from ists.training.synthetic.edits import Edit, Parse, do_for, inflected
from ists.training.synthetic.pairs import Sides
from ists.training.synthetic.terms import are_unrelated

Family = list[list[str]]


def _family(text: str) -> Family:
    return [[wording.strip() for wording in group.split(",")] for group in text.split("|")]


def _each(words: str, frame: str = "{}") -> Family:
    return [[wording.format(word) for wording in frame.split(",")] for word in words.split()]


_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_MONTHS = "January February March April June July August September October November December"
_PERIODS, _SEASONS = "minute hour day week month year", "spring summer autumn winter"
_TIME_WORDS = [
    *map(_each, (_DAYS, _MONTHS, _PERIODS, _SEASONS, "morning afternoon night")),
    _each(_PERIODS, "{}s"),
    *map(_each, ("today yesterday tomorrow", "hourly daily weekly monthly annually")),
    *map(_each, ("before after during", "a.m. p.m.", "since until", "decade century")),
]
_TIME_PHRASES = [
    _each(_DAYS, "on {}"),
    _each(_MONTHS, "in {},during {}"),
    _each(_SEASONS, "in {},in the {}"),
    _each(_PERIODS, "every {},each {},once every {}"),
    _family("daily, every day | weekly, once a week | monthly, each month | annually, yearly"),
    _family("once a day | twice a day, two times a day | twice a week | every other day"),
    _family("today | yesterday | tomorrow | last week | next week | last year | next month"),
    _family("in the morning | in the evening | at noon, at midday | at midnight | at night"),
    _family("immediately, at once, right away, without delay | later, at a later time"),
    _family("permanently, for good, forever | temporarily, for a while, for now"),
]
_MODALS = _family(
    "must, shall, HAVE to, BE required to, BE obliged to, NEED to"
    "| may, BE allowed to, BE permitted to, can | might, may, could | should, ought to"
    "| will, BE going to | "
)
# By their groups. Others, such as may against might, are too close to call.
_FAR_MODALS = ((0, 1), (0, 1), (0, 2), (0, 3), (1, 3), (2, 4), (2, 3), (2, 5), (2, 5))
_HEDGES = _family(
    "allegedly, reportedly, supposedly | probably, most likely | possibly, perhaps"
    "| definitely, certainly"
)
_FREQUENCIES = _family(
    "always, invariably | sometimes, occasionally | usually, normally, generally | rarely, seldom"
)
_QUANTIFIERS = _family(
    "all, all the, all of the | some, some of the, a number of"
    "| most, most of the, the majority of | few, hardly any | half of the | only"
)
_CONDITIONS = _family(
    "if, provided that, as long as, on condition that | unless, except when | even if"
)
_NAMED = ("PERSON", "GPE", "ORG", "LOC", "NORP", "PRODUCT", "FAC", "EVENT", "LANGUAGE")
_CONCRETE = tuple(
    f"noun.{kind}"
    for kind in "animal artifact body food location object person plant state substance".split()  # noqa: SIM905
)


class Stock:
    """Names, nouns, verbs and clauses of the training text, to put in one another's place."""

    def __init__(self, parses: Sequence[Parse]) -> None:
        self.names: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        self.words: dict[str, list[str]] = defaultdict(list)
        self.clauses: list[tuple[str, ...]] = []
        for parse in parses:
            for kind, span in names_in(parse):
                self.names[kind].append(tuple(parse.words[n].text for n in span))
            for n in range(len(parse.words)):
                lemma, sense = parse.words[n].lemma, _sense(parse, n)
                if sense and lemma not in self.words[sense.lexname()]:
                    self.words[sense.lexname()].append(lemma)
            for word in filter(_is_modifier, parse.words):
                self.words[word.tag].append(word.text)
            if clause := clause_of(parse):
                self.clauses.append(clause)

    def noun(self, rng: random.Random, field: str) -> str:
        """Of one of WordNet's fields. Rare nouns are drawn as often as common ones."""
        return rng.choice(self.words[field] or ["thing"])

    def name(self, parse: Parse) -> Edit | None:
        found = list(names_in(parse))
        for kind, span in parse.rng.sample(found, len(found)):
            new = parse.rng.choice(self.names[kind])
            stems = {word.text.lower()[:4] for word in parse.words}
            if stems.isdisjoint(token.lower()[:4] for token in new):
                if len(span) > 1 and parse.rng.random() < 0.4:
                    return Edit("name", {parse.rng.choice(span): new[-1:]})
                return Edit("name", dict.fromkeys(span, ()) | {span[0]: new})
        return None

    def modifier(self, parse: Parse) -> Edit | None:
        """Another adjective, or another noun at the front of a compound."""
        for n in parse.where(_is_modifier):
            word = parse.words[n]
            new = parse.rng.choice(self.words[word.tag])
            if are_unrelated(parse.wordnet, word.lemma, new):
                return Edit("term", {n: (new,)})
        return None

    def term(self, parse: Parse) -> Edit | None:
        """Another thing of the same sort: a sister in WordNet, or any of its field."""
        rng = parse.rng
        for n in parse.where(lambda word: word.tag[0] == "N" or rng.random() < 0.3):
            if not (sense := _sense(parse, n)):
                continue
            word, others = parse.words[n], self.words[sense.lexname()]
            if word.tag[0] == "N" and rng.random() < 0.6:
                sisters = sorted(s for up in sense.hypernyms() for s in up.hyponyms())
                others = [name for s in sisters if (name := s.lemma_names()[0]).isalpha()] or others
            new = rng.choice(others).lower()
            if are_unrelated(parse.wordnet, word.lemma, new):
                return Edit("term", {n: (inflected(new, word.tag),)})
        return None

    def condition(self, parse: Parse) -> Sides | None:
        """A condition dropped, changed or reworded; or a clause that only adds."""
        if not (self.clauses and parse.clauses()):
            return None
        rng = parse.rng
        clause, chance = " ".join(rng.choice(self.clauses)), rng.random()
        if chance < 0.2:
            added = rng.choice(("because", ", and", ", while", ", although"))
            return _ending(parse, MORE, f"{added} {clause}", "")
        if chance < 0.7:
            joiner = rng.choice(("if", "if", "unless", "only if", *_CONDITIONS[0], "except when"))
            return _ending(parse, "scope", f"{joiner} {clause}", "")
        kind, first, second = _two(rng, _CONDITIONS, "scope")
        return _ending(parse, kind, f"{first} {clause}", f"{second} {clause}")


def clause_of(parse: Parse) -> tuple[str, ...]:
    """A short statement as it would stand inside another, or nothing."""
    tokens = [word.text for word in parse.words[: _last_word(parse) + 1]]
    if len(tokens) > 8 or not parse.clauses() or parse.words[-1].text == "?":
        return ()
    is_name = parse.words[0].tag.startswith("NNP") or tokens[0] == "I"
    return (tokens[0] if is_name else tokens[0].lower(), *tokens[1:])


def time_word(parse: Parse) -> Edit | None:
    for n in parse.where(lambda word: True):
        for family in _TIME_WORDS:
            if [parse.words[n].text] in family:
                others = [group for group in family if group != [parse.words[n].text]]
                return Edit("time", {n: tuple(parse.rng.choice(others))})
    return None


def time_phrase(parse: Parse) -> Sides | None:
    return _ending(parse, *_two(parse.rng, parse.rng.choice(_TIME_PHRASES), "time"))


def tense(parse: Parse) -> Edit | None:
    for verb, tensed in parse.clauses()[:1]:
        word, own = parse.words[tensed], parse.words[verb]
        tag = parse.rng.choice(("VBD", _present(parse, verb)))
        if parse.lower(tensed) == "will" and own.tag == "VB":
            return Edit("time", {tensed: (), verb: (_finite(parse, verb, own.lemma, "VBD"),)})
        if word.tag == "MD" or not word.text.isalpha() or parse.children(verb, "neg"):
            return None
        if word.lemma == "have" and tensed != verb:
            been = {n: () for n in range(tensed, verb) if parse.lower(n) == "been"}
            if been:
                return Edit("time", {**been, tensed: ("will", "be")})
            return Edit("time", {tensed: ("will",), verb: (own.lemma,)})
        if (tag == "VBD") == (word.tag == "VBD") or parse.rng.random() < 0.3:
            future = ("will",) if word.lemma == "do" and tensed != verb else ("will", word.lemma)
            return Edit("time", {tensed: future})
        return Edit("time", {tensed: (_finite(parse, verb, word.lemma, tag),)})
    return None


def modal(parse: Parse) -> Sides | None:
    rng = parse.rng
    for verb, tensed in parse.clauses()[:1]:
        word = parse.words[tensed]
        if (word.tag != "MD" and tensed != verb) or parse.children(verb, "neg"):
            return None
        if rng.random() < 0.25:
            kind, wordings = SAME, rng.sample(rng.choice(_MODALS[:5]), 2)
        else:
            groups = [_MODALS[n] for n in rng.choice(_FAR_MODALS)]
            kind, wordings = "certainty", [rng.choice((g[0], rng.choice(g))) for g in groups]
        present, sides = _present(parse, verb), []
        for wording in wordings:
            words = [
                _finite(parse, verb, x.lower(), present) if x.isupper() else x
                for x in wording.split()
            ]
            if tensed == verb:
                words += [word.lemma if words else _finite(parse, verb, word.lemma, present)]
            sides.append([Edit(kind, {tensed: tuple(words or [do_for(present)])})])
        return sides[0], sides[1]
    return None


def adverb(parse: Parse) -> Sides | None:
    """A hedge against none or another, or one frequency against another."""
    rng = parse.rng
    for verb, tensed in parse.clauses()[:1]:
        kind, *wordings = rng.choice(
            (
                ("certainty", "", rng.choice(rng.choice(_HEDGES[:3]))),
                ("certainty", "", rng.choice(rng.choice(_HEDGES[:3]))),
                _two(rng, _HEDGES, "certainty"),
                _two(rng, _FREQUENCIES, "scope"),
                ("scope", "", "only"),
            )
        )
        text = parse.words[tensed].text
        after = tensed != verb or parse.words[verb].lemma == "be"
        first, second = (
            Edit(kind, {tensed: (text, *x.split()) if after else (*x.split(), text)})
            for x in wordings
        )
        return [first], [second]
    return None


def quantifier(parse: Parse) -> Sides | None:
    for noun in parse.where(
        lambda w: w.tag == "NNS" and w.dependency[:4] in ("nsub", "dobj", "pobj")
    ):
        start = parse.span(noun)[0]
        word = parse.words[start]
        if word.tag in ("DT", "NN", "NNS", "JJ") and not parse.children(noun, "nummod", "predet"):
            kind, *wordings = _two(parse.rng, _QUANTIFIERS, "scope")
            rest = () if word.tag == "DT" else (word.text.lower(),)
            first, second = (Edit(kind, {start: (*x.split(), *rest)}) for x in wordings)
            return [first], [second]
    return None


def respelling(parse: Parse) -> Edit | None:
    """A compound written in another way."""
    for n in parse.where(lambda word: "-" in word.text[1:-1] and word.text.islower()):
        joined = parse.words[n].text.replace("-", parse.rng.choice(("", " ")))
        return Edit(SAME, {n: tuple(joined.split())})
    return None


def _two(rng: random.Random, family: Family, kind: str) -> tuple[str, str, str]:
    """Two wordings, and what they make: the kind of difference, or now and then none."""
    if len(group := rng.choice(family)) > 1 and rng.random() < 0.3:
        first, second = rng.sample(group, 2)
        return SAME, first, second
    first, second = (rng.choice((g[0], rng.choice(g))) for g in rng.sample(family, 2))
    return kind, first, second


def _ending(parse: Parse, kind: str, first: str, second: str) -> Sides:
    last = _last_word(parse)
    a, b = (Edit(kind, {last: (parse.words[last].text, *x.split())}) for x in (first, second))
    return [a], [b]


def _last_word(parse: Parse) -> int:
    return len(parse.words) - 1 - (parse.words[-1].text in ".!?")


def names_in(parse: Parse) -> Iterator[tuple[str, list[int]]]:
    def named(n: int) -> str:
        word = parse.words[n]
        return word.entity if word.entity in _NAMED and word.text[0].isupper() else ""

    return ((kind, list(span)) for kind, span in groupby(range(len(parse.words)), named) if kind)


def _is_modifier(word: Word) -> bool:
    modifies = word.dependency in ("amod", "acomp", "compound") and word.tag in ("JJ", "NN")
    return modifies and word.text.islower() and len(word.text) > 4


def _sense(parse: Parse, n: int) -> Any:
    """The usual sense of a concrete noun, or of a verb that has an object."""
    word = parse.words[n]
    if word.tag in ("NN", "NNS") and word.text.islower():
        first = parse.wordnet.synsets(word.lemma, "n")[:1]
        return next((sense for sense in first if sense.lexname() in _CONCRETE), None)
    if word.tag.startswith("VB") and parse.children(n, "dobj") and len(word.lemma) > 4:
        return next(iter(parse.wordnet.synsets(word.lemma, "v")), None)
    return None


def _present(parse: Parse, verb: int) -> str:
    subject = parse.children(verb, "nsubj", "nsubjpass", "expl")[0]
    return "VBP" if parse.is_plural(subject) or parse.lower(subject) == "i" else "VBZ"


def _finite(parse: Parse, verb: int, lemma: str, tag: str) -> str:
    if lemma != "be":
        return inflected(lemma, tag)
    return (("is", "are"), ("was", "were"))[tag == "VBD"][_present(parse, verb) == "VBP"]
