"""Examples from the two sets of real edits, cut down to the part that differs."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ists.alignment import Sentence
from ists.evaluation.edit_sets import KEPT
from ists.evaluation.judged_sets import JudgedPair
from ists.training.examples.example import HERE, Example
from ists.training.examples.judged import edit_example
from ists.training.examples.places import differing_places, unmatched
from ists.training.examples.text import sentence_of, sentences_of
from ists.training.synthetic.edits import Edit, Parse, inflected
from ists.training.synthetic.pairs import written

_WHOLE, _AGAINST_REWORDING = 0.08, 0.35
_AROUND = 9


def summary_examples(pairs: Sequence[JudgedPair], rng: random.Random) -> Iterator[Example]:
    """One pass, drawn afresh at each call. Now and then a rewording stands for the original."""
    rewordings = defaultdict(list)
    for pair in pairs:
        if pair.label == KEPT:
            rewordings[pair.id].append(pair.b)
    for pair in pairs:
        reworded = rewordings[pair.id] and rng.random() < _AGAINST_REWORDING
        before = sentences_of(rng.choice(rewordings[pair.id]) if reworded else pair.a)
        original, after = sentences_of(pair.a), sentences_of(pair.b)
        parts = [(before, after)]
        if len(before) == len(original) == len(after) and rng.random() > _WHOLE:
            edited = [n for n, sentence in enumerate(after) if sentence != original[n]]
            groups = [[n] for n in edited] if pair.label == KEPT else [edited]
            parts = [([before[n] for n in group], [after[n] for n in group]) for group in groups]
        for a, b in parts:
            if a != b:
                yield edit_example(f"summedits/{pair.label}", pair.label, _joined(a), _joined(b))


def substitution_example(pair: JudgedPair, parse: Parse) -> Example | None:
    """`parse` is of `pair.a`. None for a refused synonym, which may be only a matter of style."""
    before, after = sentence_of(pair.a), sentence_of(pair.b)
    gone, come = ([n for n, x in enumerate(side) if x] for side in unmatched(before, after))
    if len(gone) != 1 or not come or any(j - i > 1 for i, j in pairwise(come)):
        return None
    word, new = parse.words[gone[0]], [after.tokens[n] for n in come]
    senses = set(parse.wordnet.synsets(word.lemma))
    if pair.label != KEPT and not senses.isdisjoint(parse.wordnet.synsets("_".join(new))):
        return None
    head = 0 if word.tag.startswith("VB") else -1
    if word.text.lower() != word.lemma.lower():
        new[head] = inflected(new[head], word.tag)
    edited = written(parse, [Edit(pair.label, {gone[0]: tuple(new)})])[0]
    start, end = max(0, gone[0] - _AROUND), gone[0] + _AROUND + 1
    a = Sentence(before.tokens[start:end])
    b = Sentence(edited.tokens[start : end + len(new) - 1])
    example = edit_example(f"swords/{pair.label}", pair.label, a, b)
    if pair.label == KEPT:
        return example
    places = differing_places(a, b, HERE)
    return replace(example, kind="term", places_a=places[0], places_b=places[1])


def _joined(sentences: Sequence[Sentence]) -> Sentence:
    return Sentence(tuple(token for sentence in sentences for token in sentence.tokens))
