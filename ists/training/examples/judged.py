"""Examples from what people judged: pairs, sentence scores and marked answers."""

from dataclasses import replace

from ists.alignment import Alignment, Sentence
from ists.evaluation.edit_sets import ADDED, KEPT, NEGATED, OPPOSED
from ists.evaluation.judged_sets import EDIT_CORPORA, SOUND, GradedAnswer, JudgedPair
from ists.training.examples.example import MORE, SAME, Example, example_of
from ists.training.examples.places import differing_places, places_of
from ists.training.examples.text import sentence_of

_OF_DAMAGE = {
    **{"name": "name", "tense": "time", "number": "number", "negation": "negation"},
    **{"antonym": "opposite", "gender": "term", SOUND: SAME, "misspelt": SAME},
}
_OF_EDIT = {KEPT: SAME, NEGATED: "negation", OPPOSED: "opposite"}
_OF_MARK = {"correct": "e", "contradictory": "c", "incorrect": "cn"}


def judged_example(pair: JudgedPair) -> Example:
    a, b, source = sentence_of(pair.a), sentence_of(pair.b), f"{pair.corpus}/{pair.label}"
    if pair.corpus in EDIT_CORPORA:
        return edit_example(source, pair.label, a, b)
    if pair.corpus == "paws":
        kind = SAME if pair.label == "paraphrase" else "role"
        return example_of(source, kind, a, b, differing_places(a, b))
    if pair.corpus == "entailment":
        stance, has_more = pair.label[0], len(a.tokens) >= len(b.tokens) + 6
        backward = {"c": "c", "e": "n" if has_more else ""}.get(stance, "")
        changed = {"c": True, "e": False}.get(stance)
        return Example(a, b, source, forward=stance, backward=backward, changed=changed)
    if pair.label == "addition":
        return replace(example_of(source, MORE, b, a), similarity=4.4)
    if pair.label not in _OF_DAMAGE:
        return replace(example_of(source, MORE, a, b), similarity=4.2)
    places = places_of(a, sentence_of(pair.undamaged), b) if pair.undamaged else ("", "")
    example = example_of(source, _OF_DAMAGE[pair.label], a, b, places)
    return example if example.changed else replace(example, similarity=4.8)


def edit_example(source: str, label: str, before: Sentence, after: Sentence) -> Example:
    """An added fact may or may not deny the rest, but it never follows from it."""
    if label == ADDED:
        return Example(before, after, source, forward="cn")
    places = differing_places(before, after)
    if label in _OF_EDIT:
        return example_of(source, _OF_EDIT[label], before, after, places)
    example = Example(before, after, source, forward="cn", backward="cn", changed=True)
    return replace(example, places_a=places[0], places_b=places[1])


def scored_example(pair: Alignment) -> Example:
    """Only the ends of the scale say anything about entailment."""
    score = pair.similarity or 0.0
    example = Example(Sentence(pair.a.tokens), Sentence(pair.b.tokens), "sts", similarity=score)
    if score >= 4.7:
        return replace(example, forward="e", backward="e", changed=False)
    # Entailment models take any two unrelated captions for a contradiction.
    stance = "n" if score <= 1 else "cn" if score <= 2 else ""
    return replace(example, forward=stance, backward=stance)


def graded_example(graded: GradedAnswer) -> Example:
    """SAF's references hold more than a right answer needs, so its marks give no stance."""
    stance = "" if graded.corpus == "saf" else _OF_MARK[graded.label]
    a, b = sentence_of(graded.answer), sentence_of(graded.reference)
    return Example(a, b, graded.corpus, graded.question, stance, mark_a=graded.mark)
