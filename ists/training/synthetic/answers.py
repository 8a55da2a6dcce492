"""Short texts that mean something only in their context: answers, cells and list items."""

import random
from dataclasses import replace

from ists.alignment import Sentence
from ists.training.examples.example import MORE, SAME, Example, example_of
from ists.training.examples.places import differing_places
from ists.training.examples.text import sentence_of
from ists.training.synthetic import terms, wording
from ists.training.synthetic.changes import Stock
from ists.training.synthetic.edits import Edit, Parse, do_for
from ists.training.synthetic.pairs import written

_OPENINGS = ("{}", "{}", "{}", "{}", "It is {}.", "I think {}", "The answer is {}.", "its {}")
_DENIALS = ("not {}", "It is not {}.", "anything but {}", "It isn't {}")
_NAMING = ("What is the word for {}?", "What do we call {}?", "Name {}.", "Which term means {}?")
_LISTING = ("Name {n} things that {x} needs.", "What does {x} consist of?", "It includes:")
_LABELS = ("Plan Basic, {}", "{}", "{}:", "settings, {}", "Requirements, {}")
_YES = ("Yes", "yes", "Included", "Available", "Supported", "true")
_NO = ("No", "no", "Not included", "Not available", "Unsupported", "false", "None")


def asked(parse: Parse, stock: Stock) -> Example | None:
    """A question about one noun phrase of a sentence, with answers that are bare or whole."""
    rng = parse.rng
    if not (question := _question(parse)):
        return None
    text, span = question
    rule = rng.choice((stock.name, stock.name, terms.sibling, stock.term, wording.change_number))
    rule = rng.choice((rule, rule, terms.look_alike, wording.antonym, wording.synonym))
    edits = (edit for _ in range(6) if (edit := rule(parse)))
    edit = next((x for x in edits if set(x.words) <= set(span)), None)

    def answer(edits: list[Edit], *, whole: bool) -> str:
        sentence, origins = written(parse, edits)
        placed = zip(sentence.tokens, origins, strict=True)
        return " ".join(token for token, origin in placed if whole or origin in span)

    reference, whole = answer([], whole=rng.random() < 0.15), rng.random() < 0.5
    if edit is None:
        if rng.random() < 0.5:
            return None
        if rng.random() < 0.2:  # the question handed back
            echo = " ".join(w.text for n, w in enumerate(parse.words) if n not in span)
            return _unanswered(text, echo, reference)
        return _answered(text, SAME, answer([], whole=True), answer([], whole=False))
    kind = {"synonym": SAME, "antonym": "opposite"}.get(edit.kind, edit.kind)
    given = answer([edit], whole=whole)
    return _answered(text, kind, given if whole else _opened(given, rng), reference)


def defined(parse: Parse) -> Example | None:
    """A noun of the sentence is asked for by its definition in WordNet."""
    rng, wordnet = parse.rng, parse.wordnet
    senses = [sense for n, sense in wording.content_senses(parse) if parse.words[n].tag[0] == "N"]
    if not senses or not 3 <= (gloss := senses[0].definition().split(";")[0]).count(" ") <= 14:
        return None
    names = [name.replace("_", " ") for name in senses[0].lemma_names()]
    siblings = sorted(x for parent in senses[0].hypernyms() for x in parent.hyponyms())
    others = [x.lemma_names()[0] for x in siblings]
    others = [x.replace("_", " ") for x in others if terms.are_unrelated(wordnet, names[0], x)]
    if not others or names[0] in gloss:
        return None
    question, reference = rng.choice(_NAMING).format(gloss), names[0]
    wrong, chance = rng.choice(others), rng.random()
    if chance < 0.45:
        return _answered(question, SAME, _opened(rng.choice(names[1:3] or names), rng), reference)
    if chance < 0.75:
        return _answered(question, "term", _opened(wrong, rng), reference)
    if chance < 0.83:
        return _answered(question, "negation", rng.choice(_DENIALS).format(reference), reference)
    if chance < 0.92:
        return _unanswered(question, " or ".join(rng.sample((wrong, reference), 2)), reference)
    return _unanswered(question, gloss, reference)


def listed(stock: Stock, rng: random.Random) -> Example | None:
    """A list in another order, with one item wrong, or with one left out."""
    field = rng.choice(("noun.substance", "noun.food", "noun.body", "noun.artifact"))
    spare, *items = (stock.noun(rng, field) for _ in range(rng.randint(3, 5)))
    if len({spare, *items}) <= len(items):
        return None
    context = rng.choice(_LISTING).format(n=len(items), x=f"the {stock.noun(rng, 'noun.plant')}")
    kind, others = rng.choice(((SAME, items), ("term", [spare, *items[1:]]), (MORE, items[1:])))
    texts = (items, rng.sample(others, len(others)))
    a, b = (
        rng.choice((" and ", ", ")).join(filter(None, (", ".join(x[:-1]), x[-1]))) for x in texts
    )
    example = _answered(context, kind, a, b)
    return replace(example, mark_b=0.5 * len(others) / len(items)) if kind == MORE else example


def labelled(stock: Stock, rng: random.Random) -> Example:
    """A value under its label or key, against another value or against the whole statement."""
    label = stock.noun(rng, "noun.artifact")
    context = rng.choice(_LABELS).format(rng.choice((label, label.title())))
    same = rng.random() < 0.5
    if rng.random() < 0.5:
        first, second = rng.sample((_YES, _NO), 2)
        a, b = rng.sample(first, 2) if same else (rng.choice(first), rng.choice(second))
        if " " in a or len(a) > 5:
            a = rng.choice((a, f"The {label} is {a.lower()}."))
        example = _answered(context, SAME if same else "opposite", a, b)
    else:
        field = rng.choice(("noun.substance", "noun.food", "noun.person", "noun.location"))
        value, other = stock.noun(rng, field), stock.noun(rng, field)
        kind = SAME if same or value == other else "term"
        statement = f"The {label} is {value if same else other}."
        example = _answered(context, kind, statement, rng.choice((value, value.title())))
    return replace(example, source="synthetic/label", mark_a=None, mark_b=None)


def _question(parse: Parse) -> tuple[str, range] | None:
    """About the subject or an object of the main verb, with the span that answers it."""
    words = parse.words
    for verb, tensed in parse.clauses():
        subjects = parse.children(verb, "nsubj", "nsubjpass")
        if words[verb].head >= 0 or not subjects or (subject := parse.span(subjects[0]))[0] > 0:
            continue
        inner = [n for head in parse.children(verb, "prep") for n in parse.children(head, "pobj")]
        noun = parse.rng.choice([subjects[0], *parse.children(verb, "dobj", "attr"), *inner])
        span = parse.span(noun)
        if words[noun].tag[0] not in "NC" or len(span) > 7 or words[-1].text == "?":
            continue
        opening = {"PERSON": "Who", "GPE": "Which place", "DATE": "What time"}
        rest = {n: w.text for n, w in enumerate(words) if n not in span and w.text not in ".!"}
        asking = [opening.get(words[noun].entity, "What")]
        if span != subject:
            if tensed != verb or words[verb].lemma == "be":
                asking.append(rest.pop(tensed, ""))
            else:
                asking.append(do_for(words[verb].tag))
                rest[verb] = words[verb].lemma
            if 0 in rest and not words[0].tag.startswith("NNP"):
                rest[0] = rest[0].lower()
        if len(rest) > 1:
            return " ".join([*asking, *rest.values()]) + "?", span
    return None


def _opened(answer: str, rng: random.Random) -> str:
    return rng.choice(_OPENINGS).format(answer)


def _answered(question: str, kind: str, answer: str, reference: str) -> Example:
    a, b = sentence_of(answer), sentence_of(reference)
    example = example_of("synthetic/answer", kind, a, b, differing_places(a, b))
    mark = float(kind in (SAME, MORE))
    return replace(example, context=question, similarity=None, mark_a=mark, mark_b=mark)


def _unanswered(question: str, answer: str, reference: str) -> Example:
    sides: list[Sentence] = [sentence_of(answer), sentence_of(reference)]
    return Example(sides[0], sides[1], "synthetic/no answer", question, "n", mark_a=0.0)
