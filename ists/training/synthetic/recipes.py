"""Synthetic examples, for the kinds of change that people's judgements have too few of."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from ists.alignment import Sentence
from ists.systems.neural.opinion import KINDS
from ists.training.examples.example import HERE, MAYBE, MORE, NOT_HERE, SAME, Example, example_of
from ists.training.examples.places import differing_places, places_of
from ists.training.synthetic import (
    changes,
    copy_editing,
    moves,
    negation,
    pairs,
    structure,
    terms,
    wording,
)
from ists.training.synthetic.edits import Parse
from ists.training.synthetic.pairs import Rule, Sides, edited_pair, written

DRILLED = "synthetic/drilled"
_KIND_OF = {"antonym": "opposite", "roles": "role", "less-detail": MORE, MORE: MORE}
# Two clauses joined in one way and in another, and what that changes.
_JOINS = (
    ("{x} before {y}", "{y} before {x}", "time"),
    ("{x} after {y}", "{y} after {x}", "time"),
    ("{x} before {y}", "{x} after {y}", "time"),
    ("{x} because {y}", "{y} because {x}", "role"),
    ("if {x} , {y}", "if {y} , {x}", "role"),
    ("{x} and {y}", "{x} or {y}", "scope"),
    ("{x} before {y}", "{y} after {x}", SAME),
    ("{x} after {y}", "after {y} , {x}", SAME),
    ("{x} because {y}", "{y} , so {x}", SAME),
    ("{x} if {y}", "if {y} , {x}", SAME),
    ("{x} , and {y}", "{y} , and {x}", SAME),
)


def edited_examples(
    parses: Sequence[Parse], stock: changes.Stock, count: int, rng: random.Random
) -> Iterator[Example]:
    """About `count` examples, each of one sentence under two sets of edits."""
    one = pairs.one_sided
    recipes: tuple[tuple[float, Callable[[Parse], Sides | None]], ...] = (
        (0.05, partial(one, negation.negate)),
        (0.02, partial(one, negation.negate_by_word)),
        (0.02, negation.negate_implicitly),
        (0.04, moves.moved_negation),
        (0.015, moves.moved_only),
        (0.07, partial(one, wording.antonym)),
        (0.08, partial(one, structure.swap_roles)),
        (0.02, partial(one, moves.swapped_facts)),
        (0.01, pairs.swapped_passive),
        (0.01, partial(one, wording.change_number)),
        (0.05, partial(one, stock.name)),
        (0.03, partial(one, stock.term)),
        (0.03, partial(one, stock.modifier)),
        (0.07, partial(one, terms.sibling)),
        (0.03, partial(one, terms.look_alike)),
        (0.04, terms.rare_terms),
        (0.015, partial(one, terms.more_general)),
        (0.03, partial(one, changes.tense)),
        (0.015, partial(one, changes.time_word)),
        (0.03, changes.time_phrase),
        (0.05, changes.modal),
        (0.03, changes.adverb),
        (0.03, changes.quantifier),
        (0.03, stock.condition),
        (0.05, partial(one, structure.passive)),
        (0.04, partial(one, structure.reorder)),
        (0.04, partial(one, wording.synonym)),
        (0.01, partial(one, wording.respell_number)),
        (0.025, partial(one, wording.slip)),
        (0.01, partial(one, changes.respelling)),
        (0.06, partial(one, copy_editing.copy_edit)),
        (0.05, partial(one, wording.less_detail)),
        (0.025, pairs.both_negated),
        (0.015, pairs.negated_antonym),
    )
    for share, recipe in recipes:
        tried = (_edited(parse, recipe(parse)) for parse in rng.sample(parses, len(parses)))
        yield from islice(filter(None, tried), max(1, round(share * count)))
    for _ in range(count // 25 if len(stock.clauses) > 1 else 0):
        x, y = (" ".join(clause) for clause in rng.sample(stock.clauses, 2))
        *frames, kind = rng.choice(_JOINS)
        texts = (frame.format(x=x, y=y) for frame in frames)
        a, b = (Sentence((*(text[0].upper() + text[1:]).split(), ".")) for text in texts)
        yield example_of("synthetic/joined", kind, a, b, differing_places(a, b))


def drilled(recipe: Callable[[Parse], Sides | None], parse: Parse) -> Example | None:
    """One more example of a kind that the small network is slow to learn."""
    example = _edited(parse, recipe(parse))
    return example and replace(example, source=DRILLED)


def exchanged(parse: Parse) -> Sides | None:
    return pairs.one_sided(structure.swap_roles, parse)


def damaged_paraphrase(paraphrase: Example, parse: Parse, stock: changes.Stock) -> Example | None:
    """A real paraphrase with one change, which has to be found among the rewordings."""
    other = paraphrase.a
    rules: dict[Rule, int] = {
        **{stock.name: 4, stock.term: 1, changes.tense: 4, changes.time_word: 4},
        **{negation.negate: 2, wording.antonym: 3, wording.change_number: 2},
        **{structure.swap_roles: 2, moves.swapped_facts: 5, terms.sibling: 4, stock.modifier: 2},
    }
    for rule in parse.rng.choices(list(rules), list(rules.values()), k=4):
        if edit := rule(parse):
            kind, edited = _KIND_OF.get(edit.kind, edit.kind), written(parse, [edit])[0]
            places = places_of(other, written(parse, [])[0], edited)
            if kind == "role":
                places = MAYBE * len(other.tokens), places[1].replace(HERE, MAYBE)
            return example_of(f"synthetic/{kind}+paraphrase", kind, other, edited, places)
    return None


def _edited(parse: Parse, sides: Sides | None) -> Example | None:
    if not sides:
        return None
    main = sides[1][0]
    touched = {n for side in sides for edit in side for n in edit.words}
    if not (pair := edited_pair(parse, sides)):
        return None
    kind = main.kind if main.kind in KINDS else _KIND_OF.get(main.kind, SAME)
    placed = [
        [(origin, token.lower()) for origin, token in zip(origins, side.tokens, strict=True)]
        for side, origins in ((pair.a, pair.origins_a), (pair.b, pair.origins_b))
    ]
    first, second = (
        "".join(NOT_HERE if x[0] not in touched else MAYBE if x in other else HERE for x in own)
        for own, other in (placed, placed[::-1])
    )
    places = differing_places(pair.a, pair.b) if kind == "role" else (first, second)
    example = example_of(f"synthetic/{main.kind}", kind, pair.a, pair.b, places)
    if kind == SAME or main.kind == "roles" or main.at is not None or main.kind == "less-detail":
        example = replace(example, origins_a=pair.origins_a, origins_b=pair.origins_b)
        example = replace(example, edited=pair.edited, relations=pair.relations)
    if main.kind == "less-detail":  # the less that is left, the less alike
        left = len(pair.b.tokens) / len(pair.a.tokens)
        return replace(example, similarity=2.2 + 2.5 * min(left, 1.0))
    return example
