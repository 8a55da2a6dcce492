"""The points of a reference. They depend on it alone, so that a class's counts add up."""

from typing import NamedTuple

from ists.meaning.lexicon import is_verb
from ists.meaning.numbers import quantities_in
from ists.meaning.numerals import Quantity
from ists.meaning.words import (
    AUXILIARY,
    CONTENT,
    COORDINATOR,
    DETERMINER,
    FILLER,
    NEGATOR,
    PREPOSITION,
    PUNCTUATION,
    SUBORDINATOR,
    Reading,
)
from ists.raw.analysis import Side, trimmed
from ists.raw.coverage import counted_positions
from ists.raw.sentences import units_of

_SINGLE_POINT = 2  # content words up to which a reference is not divided


class Point(NamedTuple):
    text: str
    words: tuple[int, ...]  # the tokens that an answer has to state
    tokens: frozenset[int]
    sentence: int


def points_of(side: Side) -> list[Point]:
    """The reference's chunks, with each verb joined to what follows it and lists taken apart."""
    counted = set(counted_positions(side.reading))
    sentence_of = {i: n for n, unit in enumerate(units_of(side.text)) for i in unit}
    whole = len(counted) <= _SINGLE_POINT and not side.reading.flags & COORDINATOR
    whole = whole or lone_value(side.reading) is not None
    points: dict[str, Point] = {}
    for phrase in [list(range(len(side.text.tokens)))] if whole else _phrases(side):
        shown = trimmed(side, tuple(phrase)) or tuple(phrase)
        while len(shown) > 1 and side.reading.terms[shown[0]].flags & COORDINATOR:
            shown = shown[1:]
        text = " ".join(side.text.between(shown[0], shown[-1]).split())
        words = tuple(i for i in phrase if i in counted) or (shown if whole else ())
        if earlier := points.get(text.lower()):
            words, tokens = earlier.words + words, earlier.tokens | set(phrase)
            points[text.lower()] = earlier._replace(words=words, tokens=tokens)
        elif words:
            points[text.lower()] = Point(text, words, frozenset(phrase), sentence_of[phrase[0]])
    return list(points.values())


def lone_value(reading: Reading) -> Quantity | None:
    """The number that a text consists of, with its unit or what it counts."""
    found = quantities_in(reading)
    if len(found) != 1:
        return None
    rest = reading.terms[: found[0].start] + reading.terms[found[0].end :]
    others = sum(bool(term.flags & (CONTENT | NEGATOR)) for term in rest)
    return found[0] if others <= (0 if found[0].loose else 1) else None


def _phrases(side: Side) -> list[list[int]]:
    terms = side.reading.terms
    starts = {chunk.start for chunk in side.chunks}
    phrases: list[list[int]] = [[]]
    for i, term in enumerate(terms):
        current = phrases[-1]
        has_content = any(terms[k].flags & CONTENT for k in current)
        pause = term.flags & (COORDINATOR | SUBORDINATOR) or term.word in (".", "!", "?", ":")
        if has_content and (pause or (i in starts and not _goes_on(side, current, i))):
            phrases.append([])
        elif term.word in (".", "!", "?") and len(phrases) > 1:
            phrases[-2] += current  # a sentence that ends "... absorbs it"
            current.clear()
        phrases[-1].append(i)
    if len(phrases) > 1 and not any(terms[k].flags & CONTENT for k in phrases[-1]):
        last = phrases.pop()
        phrases[-1] += last
    return [phrase for phrase in phrases if phrase]


def _goes_on(side: Side, phrase: list[int], i: int) -> bool:
    """Whether a phrase is unfinished without the chunk that starts at `i`."""
    terms = side.reading.terms
    if terms[i].word in ("of", "'s", "than") or terms[i].flags & PUNCTUATION:
        return True
    verb_next = terms[i].flags & AUXILIARY or is_verb(terms[i].word)
    opener = terms[phrase[0] + (terms[phrase[0]].word == ",")]
    if verb_next and (opener.flags & SUBORDINATOR or opener.word in ("before", "after", "since")):
        return True  # because buyers | compete
    if terms[i].flags & AUXILIARY or terms[i].word in ("which", "that", "who"):
        return False
    content = [k for k in phrase if terms[k].flags & CONTENT and not terms[k].word.endswith("ly")]
    if len(content) != 1 or content[0] == 0:
        return not content
    before = terms[content[0] - 1]
    if before.flags & (AUXILIARY | NEGATOR) and content[0] - 1 in phrase:
        return True
    if before.flags & (DETERMINER | PREPOSITION) and before.word not in ("to", "that", "by"):
        return False
    # A lone word between a subject and an object is a verb, even one that is mostly a noun.
    before_object = not terms[i].flags & (PREPOSITION | FILLER) and bool(before.flags & CONTENT)
    return is_verb(terms[content[0]].word) or before_object
