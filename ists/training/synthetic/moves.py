"""The same words attached to other things: a moved "not" or "only", and swapped facts."""

import random
from itertools import combinations

from ists.training.examples.example import SAME, Example, example_of
from ists.training.examples.text import sentence_of
from ists.training.synthetic.changes import Stock, names_in
from ists.training.synthetic.edits import Edit, Parse
from ists.training.synthetic.negation import negate_clause
from ists.training.synthetic.pairs import Sides

# Wordings of one fact about x, and what v can be.
_FACTS = (
    ("{x} costs {v}|{x} is priced at {v}|the price of {x} is {v}|you pay {v} for {x}", "${n}"),
    ("{x} takes {v}|it takes {v} to finish {x}|{x} lasts {v}|allow {v} for {x}", "{n} days"),
    ("{x} weighs {v}|the weight of {x} is {v}|{x} has a weight of {v}", "{n} kg"),
    ("{x} rose by {v}|{x} went up {v}|there was a rise of {v} in {x}|{x} grew {v}", "{n}%"),
    ("{x} is in {v}|{x} is located in {v}|you will find {x} in {v}|{v} is home to {x}", "{GPE}"),
    ("{v} owns {x}|{x} belongs to {v}|{x} is owned by {v}|the owner of {x} is {v}", "{PERSON}"),
    ("{v} handles {x}|{x} is handled by {v}|{v} is responsible for {x}", "{PERSON}"),
    ("{x} arrives on {v}|{x} will come on {v}|expect {x} on {v}|on {v}, {x} arrives", "{day}"),
    ("{x} is {v}|the colour of {x} is {v}|{x} is {v} in colour", "{colour}"),
    ("{x} contains {v}|there is {v} in {x}|{v} is found in {x}|{x} has {v} in it", "{stuff}"),
)
_LINKS = (", and ", ", while ", "; ", ", but ", ". ", ". ", " and ", ", whereas ")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_COLOURS = ("red", "green", "blue", "black", "white", "yellow", "grey", "brown")


def moved_negation(parse: Parse) -> Sides | None:
    edits = [negate_clause(parse, *clause) for clause in parse.clauses()]
    infinitives = parse.where(lambda word: word.tag == "TO" and word.dependency == "aux")
    edits += [Edit("negation", {n: ("not", "to")}) for n in infinitives]
    if len(edits) < 2 or parse.where(lambda word: word.dependency == "neg"):
        return None
    first, second = (Edit("negation", edit.words) for edit in edits[:2])
    return [first], [second]


def moved_only(parse: Parse) -> Sides | None:
    nouns = parse.where(lambda word: word.dependency in ("nsubj", "dobj") and word.tag[0] == "N")
    phrases = parse.where(lambda w: w.dependency == "prep" and parse.words[w.head].tag[0] == "V")
    starts = list(dict.fromkeys(parse.span(head)[0] for head in nouns + phrases))
    if len(starts) < 2:
        return None
    first, second = (Edit("scope", {n: ("only", parse.words[n].text)}) for n in starts[:2])
    return [first], [second]


def swapped_facts(parse: Parse) -> Edit | None:
    """Two numbers, names or adjectives of one sentence change places, unless they are in a list."""
    spans = [(kind, span) for kind, span in names_in(parse) if not _is_listed(parse, span)]
    for n in parse.where(lambda word: word.dependency in ("nummod", "amod")):
        spans.append((parse.words[n].dependency, [n]))
    for (kind, first), (other_kind, second) in combinations(spans, 2):
        one, other = (tuple(parse.words[n].text for n in span) for span in (first, second))
        apart = parse.words[first[-1]].head != parse.words[second[-1]].head
        if kind == other_kind and one != other and apart:
            words: dict[int, tuple[str, ...]] = dict.fromkeys((*first, *second), ())
            return Edit("role", words | {first[0]: other, second[0]: one})
    return None


def reworded_facts(stock: Stock, rng: random.Random) -> Example | None:
    """Two or three facts told twice in other words, half of the time with two values swapped."""
    wordings, value = rng.choice(_FACTS)
    count = rng.choice((2, 2, 2, 3))
    things = [f"the {stock.noun(rng, 'noun.artifact')}" for _ in range(count)]
    values = [_value(value, stock, rng) for _ in range(count)]
    if len({*things, *values}) < 2 * count:
        return None

    def told(facts: list[tuple[str, str]]) -> str:
        frame, link = rng.choice(wordings.split("|")), rng.choice(_LINKS)
        clauses = [frame.format(x=thing, v=value) for thing, value in facts]
        sentences = link.join(clauses).split(". ")
        return ". ".join(text[0].upper() + text[1:] for text in sentences) + "."

    first, kind = told(list(zip(things, values, strict=True))), rng.choice((SAME, "role"))
    if kind != SAME:
        values[0], values[-1] = values[-1], values[0]
    second = told(rng.sample(list(zip(things, values, strict=True)), count))
    return example_of("synthetic/facts", kind, sentence_of(first), sentence_of(second))


def _value(frame: str, stock: Stock, rng: random.Random) -> str:
    return frame.format(
        n=rng.randint(2, 99),
        day=rng.choice(_DAYS),
        colour=rng.choice(_COLOURS),
        stuff=stock.noun(rng, "noun.substance"),
        **{
            kind: " ".join(rng.choice(stock.names[kind] or [("Ada",)]))
            for kind in ("GPE", "PERSON")
        },
    )


def _is_listed(parse: Parse, span: list[int]) -> bool:
    return any(parse.words[n].dependency in ("conj", "appos") for n in span)
