"""Synthetic pairs: one sentence under two sets of edits, with what the rules know of the result."""

from collections.abc import Callable
from dataclasses import replace

from ists.alignment import Sentence
from ists.training.examples.example import Example
from ists.training.synthetic import copy_editing, negation, structure, wording
from ists.training.synthetic.edits import Edit, Parse

Rule = Callable[[Parse], Edit | None]
Sides = tuple[list[Edit], list[Edit]]


def one_sided(rule: Rule, parse: Parse) -> Sides | None:
    return ([], [edit]) if (edit := rule(parse)) else None


def both_negated(parse: Parse) -> Sides | None:
    return ([both[0]], [both[1]]) if (both := negation.negate_twice(parse)) else None


def negated_antonym(parse: Parse) -> Sides | None:
    """ "Is not open" and "is closed" agree, though each alone would be a contradiction."""
    opposite, both = wording.antonym(parse), negation.negate_twice(parse)
    if not opposite or opposite.at is None or not both:
        return None
    word, (tensed,) = parse.words[opposite.at], both[0].words
    if word.dependency != "acomp" or word.head != tensed:
        return None
    similar = replace(opposite, kind="negated-antonym", relation="SIMI")
    return [replace(both[0], at=tensed, relation="SIMI", kind=similar.kind)], [similar]


def swapped_passive(parse: Parse) -> Sides | None:
    plain, swapped = structure.passive(parse), structure.passive(parse, swapped=True)
    return ([plain], [swapped]) if plain and swapped else None


# Changes that keep the meaning, and how often each is thrown in, so that a pair seldom differs
# only where its label does.
_DISTRACTIONS: tuple[tuple[float, Rule], ...] = (
    (0.25, wording.synonym),
    (0.10, wording.synonym),
    (0.08, structure.passive),
    (0.10, structure.reorder),
    (0.20, wording.respell_number),
    (0.04, wording.slip),
    (0.12, copy_editing.copy_edit),
)


def edited_pair(parse: Parse, sides: Sides) -> Example | None:
    """The two texts with their origins, and no label yet."""
    rng = parse.rng
    main = sides[1][0]
    for chance, rule in _DISTRACTIONS:
        if rng.random() < chance and (edit := rule(parse)):
            side = rng.choice(sides)
            touched = {n for other in (*sides[0], *sides[1]) for n in other.words}
            reorders_twice = edit.order and (
                main.kind in ("roles", "role") or any(e.order for e in side)
            )
            if not reorders_twice and not touched & set(edit.words):
                side.append(edit)
    edits = [*sides[0], *sides[1]]
    # A question or a negation on both sides is no difference, and the network has to see that.
    shared = rng.choices((structure.question, negation.negate, None), (0.05, 0.04, 0.91))[0]
    if shared and not any(e.order or "negat" in e.kind for e in edits) and (edit := shared(parse)):
        free = not any(set(edit.words) & set(e.words) for e in edits)
        sides = ([*sides[0], edit], [*sides[1], edit]) if free else sides
    (a, origins_a), (b, origins_b) = (written(parse, side) for side in sides)
    if a.tokens == b.tokens:
        return None
    if rng.random() < 0.08:  # as typed in haste
        bare = len(b.tokens) - (b.tokens[-1] == ".")
        b, origins_b = Sentence(tuple(t.lower() for t in b.tokens[:bare])), origins_b[:bare]
    marks = [(edit.at, edit.relation) for edit in edits if edit.at is not None]
    at, relations = tuple(n for n, _ in marks), tuple(relation for _, relation in marks)
    return Example(a, b, origins_a=origins_a, origins_b=origins_b, edited=at, relations=relations)


def written(parse: Parse, edits: list[Edit]) -> tuple[Sentence, tuple[int, ...]]:
    """The edited sentence, with its capital and its articles put right, and each token's origin."""
    words = {n: new for edit in edits for n, new in edit.words.items()}
    order = next((edit.order for edit in edits if edit.order), range(len(parse.words)))
    placed = [(token, n) for n in order for token in words.get(n, (parse.words[n].text,))]
    first = parse.words[0]
    is_name = first.tag.startswith("NNP") or first.text == "I" or not first.text.istitle()
    tokens = [t.lower() if n == 0 and t == first.text and not is_name else t for t, n in placed]
    for n, (token, origin) in enumerate(placed[1:]):
        if origin in words and tokens[n] in ("a", "an"):
            tokens[n] = "an" if token[0] in "aeiou" else "a"
    if first.text[0].isupper():
        tokens[0] = tokens[0][0].upper() + tokens[0][1:]
    return Sentence(tuple(tokens)), tuple(n for _, n in placed)
