"""Examples from judgements: people's, in the public sets, and a model's, in the written ones."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from typing import Any

from ists.alignment import Alignment, Sentence, Word
from ists.study.evaluation.judged_sets import (
    ADDED,
    KEPT,
    NEGATED,
    OPPOSED,
    UNDAMAGED,
    GradedAnswer,
    JudgedPair,
)
from ists.study.evaluation.written import Family, WrittenChange, written_families, written_quizzes
from ists.systems.network.labels import KINDS
from ists.text.sentences import split_sentences
from ists.text.tokens import tokenize
from ists.training.examples import (
    HERE,
    MAYBE,
    MORE,
    NOT_HERE,
    SAME,
    Example,
    differing_places,
    example_of,
    places_through,
    sample,
    sentence_of,
)

_OF_DAMAGE = {
    **{"name": "name", "tense": "time", "number": "number", "negation": "negation"},
    **{"antonym": "opposite", "gender": "term", UNDAMAGED: SAME, "misspelt": SAME},
}
_OF_EDIT = {KEPT: SAME, NEGATED: "negation", OPPOSED: "opposite"}
_OF_MARK = {"correct": "e", "contradictory": "c", "incorrect": "cn"}
# The shares of edited summaries that are read whole, and that stand against a rewording.
_WHOLE, _AGAINST_REWORDING = 0.08, 0.35
_AROUND_SUBSTITUTE = 9  # tokens
# The shares of written pairs that come with their heading, and with their question.
_WITH_HEADING, _WITH_QUESTION = 0.6, 0.85


def judged_example(pair: JudgedPair) -> Example:
    """The example for a pair of PAWS, the entailment set or DEMETR."""
    a, b, source = sentence_of(pair.a), sentence_of(pair.b), f"{pair.corpus}/{pair.label}"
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
    places = places_through(a, sentence_of(pair.undamaged), b) if pair.undamaged else ("", "")
    example = example_of(source, _OF_DAMAGE[pair.label], a, b, places)
    return example if example.changed else replace(example, similarity=4.8)


def scored_example(pair: Alignment) -> Example:
    """Only the ends of the scale say anything about entailment."""
    score = pair.similarity or 0.0
    example = Example(Sentence(pair.a.tokens), Sentence(pair.b.tokens), "sts", similarity=score)
    if score >= 4.7:
        return replace(example, forward="e", backward="e", changed=False)
    # Entailment models take any two unrelated captions for a contradiction.
    stance = "n" if score <= 1 else "cn" if score <= 2 else ""
    return replace(example, forward=stance, backward=stance)


def graded_example(graded: GradedAnswer) -> Example | None:
    """The example, or None for a true answer of NQ301 that shares no word with the reference.

    Only knowledge of the world tells those. SAF's references hold more than a right answer needs,
    so its marks give no stance.
    """
    a, b = sentence_of(graded.answer), sentence_of(graded.reference)
    answer, reference = ({x.lower()[:4] for x in side.tokens if x.isalnum()} for side in (a, b))
    if graded.corpus == "nq301" and graded.mark and answer & reference <= {"the", "of", "in"}:
        return None
    stance = "" if graded.corpus == "saf" else _OF_MARK[graded.label]
    return Example(a, b, graded.corpus, graded.question, stance, mark=graded.mark)


def summary_examples(pairs: Sequence[JudgedPair], rng: random.Random) -> Iterator[Example]:
    """SummEdits, mostly cut down to the sentences that differ. Each call draws afresh."""
    rewordings = defaultdict(list)
    for pair in pairs:
        if pair.label == KEPT:
            rewordings[pair.id].append(pair.b)
    for pair in pairs:
        reworded = rewordings[pair.id] and rng.random() < _AGAINST_REWORDING
        before = split_sentences(rng.choice(rewordings[pair.id]) if reworded else pair.a)
        original, after = split_sentences(pair.a), split_sentences(pair.b)
        parts = [(before, after)]
        if len(before) == len(original) == len(after) and rng.random() > _WHOLE:
            edited = [n for n, sentence in enumerate(after) if sentence != original[n]]
            groups = [[n] for n in edited] if pair.label == KEPT else [edited]
            parts = [([before[n] for n in group], [after[n] for n in group]) for group in groups]
        for a, b in parts:
            if a != b:
                yield _edit_example(pair, sentence_of(" ".join(a)), sentence_of(" ".join(b)))


def substitution_example(pair: JudgedPair, words: Sequence[Word], wordnet: Any) -> Example | None:
    """The example for a pair of Swords, whose substitutes are lemmas. `words` are `pair.a`'s.

    None for a refused synonym, which may be only a matter of style.
    """
    from lemminflect import getInflection

    before, after = sentence_of(pair.a), sentence_of(pair.b)
    places = differing_places(before, after, HERE)
    gone, come = ([n for n, place in enumerate(side) if place == HERE] for side in places)
    if len(gone) != 1 or not come or any(j - i > 1 for i, j in pairwise(come)):
        return None
    at, word, new = gone[0], words[gone[0]], [after.tokens[n] for n in come]
    senses = set(wordnet.synsets(word.lemma))
    if pair.label != KEPT and not senses.isdisjoint(wordnet.synsets("_".join(new))):
        return None
    if word.text.lower() != word.lemma.lower() and word.tag[:2] in ("NN", "VB", "JJ", "RB"):
        head = 0 if word.tag.startswith("VB") else -1
        new[head] = next(iter(getInflection(new[head], word.tag)), new[head])
    left = before.tokens[max(0, at - _AROUND_SUBSTITUTE) : at]
    right = before.tokens[at + 1 : at + 1 + _AROUND_SUBSTITUTE]
    a = Sentence((*left, word.text, *right))
    if left and left[-1].lower() in ("a", "an"):
        left = (*left[:-1], left[-1][0] + "n" * (new[0][0].lower() in "aeiou"))
    b = Sentence((*left, *new, *right))
    example = _edit_example(pair, a, b)
    if pair.label == KEPT:
        return example
    return replace(example, kind="term", places=differing_places(a, b, HERE))


def written_examples(share: float, rng: random.Random) -> Iterator[Example]:
    """All pairs within a `share` of the families and quizzes that are for training."""
    families, quizzes = written_families("fit"), written_quizzes("fit")
    for family in sample(families, max(1, share * len(families)), rng):
        for example in _family_examples(family):
            yield replace(example, context=family.context if rng.random() < _WITH_HEADING else None)
    for quiz in sample(quizzes, max(1, share * len(quizzes)), rng):
        for answer in quiz.answers:
            a, b = sentence_of(answer.text), sentence_of(quiz.reference)
            stance = "c" if answer.contradicts else "en" if answer.mark == 1 else "cn"
            question = quiz.question if rng.random() < _WITH_QUESTION else None
            yield Example(a, b, "written/quiz", question, stance, mark=answer.mark)


def _edit_example(pair: JudgedPair, before: Sentence, after: Sentence) -> Example:
    """An added fact may or may not deny the rest, but it never follows from it."""
    source, places = f"{pair.corpus}/{pair.label}", differing_places(before, after)
    if pair.label == ADDED:
        return Example(before, after, source, forward="cn")
    if pair.label in _OF_EDIT:
        return example_of(source, _OF_EDIT[pair.label], before, after, places)
    return Example(before, after, source, forward="cn", backward="cn", changed=True, places=places)


def _family_examples(family: Family) -> Iterator[Example]:
    wordings = list(map(sentence_of, family.wordings))
    # Twice, as a family has more pairs that differ than pairs that agree.
    for a, b in 2 * list(combinations(wordings, 2)):
        yield example_of("written/same", SAME, a, b)
    for change in family.changes:
        yield from _change_examples(change, wordings)
    for a in wordings:
        for text in family.additions:
            yield Example(a, sentence_of(text), "written/more", forward="cn")
        for text in family.omissions:
            yield Example(sentence_of(text), a, "written/less", forward="cn")


def _change_examples(change: WrittenChange, wordings: Sequence[Sentence]) -> Iterator[Example]:
    b, kind = sentence_of(change.text), change.kind if change.kind in KINDS else "term"
    marked = [any(x <= start < y for x, y in change.spans) for start, _ in tokenize(change.text)]
    origin = min(wordings, key=lambda x: differing_places(x, b)[1].count(MAYBE))
    for a in wordings:
        in_b = differing_places(a, b)[1]
        if any(marked):
            in_b = "".join(
                (HERE if new == MAYBE or kind == "role" else MAYBE) if is_marked else NOT_HERE
                for is_marked, new in zip(marked, in_b, strict=True)
            )
        example = example_of("written/changed", kind, a, b, (places_through(a, origin, b)[0], in_b))
        yield replace(example, forward="cn", backward="cn")
