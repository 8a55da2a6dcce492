"""Answers whose marks follow from how they are made.

The marked sets have hardly an answer that is off the subject, that is the reference with one thing
turned round, or that is the reference and more, or half of it. Classes do, so a few such are
fitted too.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ists.evaluation.judged_sets import GradedAnswer
from ists.grading.points import verbs_in
from ists.grading.written import written
from ists.meaning.word_lists import is_verb
from ists.meaning.words import AUXILIARY, CONTENT, NEGATOR

MADE = "made"
_LONG = 60  # tokens of a reference from which nothing is made, since no student would copy it
_SHORT = 25  # tokens up to which a reference is one statement, which one change spoils


def made_answers(answers: Sequence[GradedAnswer], seed: int = 0) -> Iterator[GradedAnswer]:
    draw = random.Random(seed)
    by_question = defaultdict(list)
    for answer in answers:
        by_question[answer.corpus, answer.question_id].append(answer)
    for own in by_question.values():
        first = own[0]
        content = written(first.reference).reading.content
        strangers = [
            other
            for other in draw.sample(answers, min(200, len(answers)))
            if len(content & written(other.reference).reading.content) <= len(content) // 10
        ]
        made = [(other.answer, 0.0) for other in strangers[: max(2, len(own) // 12)]]
        if strangers and len(written(first.reference).text.tokens) <= _LONG:
            made += _from_reference(first, strangers, draw)
        for text, mark in made:
            yield replace(first, answer=text, mark=mark, label=MADE)


def _from_reference(
    item: GradedAnswer, strangers: list[GradedAnswer], draw: random.Random
) -> Iterator[tuple[str, float]]:
    text, reading = written(item.reference)
    aside = min((other.reference for other in strangers[:5]), key=len)
    yield f"{text.raw} {aside}", 1.0
    yield f"{aside} {text.raw}", 1.0
    yield f"I think that {text.raw[0].lower()}{text.raw[1:]}", 1.0
    content = [i for i, term in enumerate(reading.terms) if term.flags & CONTENT]
    if len(content) > 5:
        yield text.between(0, content[(len(content) - 1) // 2]), 0.4
    verb = next(verbs_in(reading, range(len(text.tokens))), None)
    if len(text.tokens) > _SHORT or verb is None:
        return
    if not reading.flags & NEGATOR:
        place = text.spans[verb][bool(reading.terms[verb].flags & AUXILIARY)]
        denial = " not" if reading.terms[verb].flags & AUXILIARY else "never "
        yield text.raw[:place] + denial + text.raw[place:], 0.0
    asked = written(item.question).reading.content
    nouns = [
        i for i in content if reading.terms[i].stem not in asked and not is_verb(reading.words[i])
    ]
    others = [
        t.word for t in written(aside).reading.terms if t.flags & CONTENT and not is_verb(t.word)
    ]
    if nouns and others and len(content) <= 8:
        start, end = text.spans[draw.choice(nouns)]
        yield text.raw[:start] + draw.choice(others) + text.raw[end:], 0.0


def misspelt(text: str) -> str:
    """With a letter dropped, doubled or swapped in a third of the words of five letters or more."""
    draw = random.Random(text)

    def slip(match: re.Match[str]) -> str:
        word, n = match[0], draw.randrange(1, len(match[0]) - 1)
        middle = draw.choice([word[n + 1], 2 * word[n] + word[n + 1], word[n + 1] + word[n]])
        return word[:n] + middle + word[n + 2 :] if draw.random() < 1 / 3 else word

    return re.sub(r"[A-Za-z]{5,}", slip, text)
