"""A reference's points. They are whole statements, and the same for every student."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ists.comparing.splitting import units_of
from ists.comparing.text import Text
from ists.meaning.word_lists import is_verb
from ists.meaning.words import (
    AUXILIARY,
    CONTENT,
    COORDINATOR,
    DETERMINER,
    NEGATOR,
    PREPOSITION,
    PUNCTUATION,
    SUBORDINATOR,
    Reading,
)
from ists.text.stems import word_set

SUBJECTS = word_set("it they he she we you i there this")
_JOINERS = word_set("and but so because while whereas therefore ;")
# After these, a joiner may well be joining things inside a clause that depends on another.
_DEPENDENT = word_set("if when unless that which who between both either whether once until")
_LONGEST_SUBJECT = 6
_BULLET = re.compile(r"[-*•●–]|\d{1,2}[.)](?!\d)|[a-z]\)")


def statements_of(text: Text, reading: Reading) -> list[range]:
    """The sentences and items of a list, parted again where two full clauses are joined."""
    found: list[range] = []
    for sentence in sentences_of(text, reading):
        start = sentence.start
        for i in sentence:
            if reading.words[i] in _DEPENDENT:
                break
            if reading.words[i] in _JOINERS and _joins_clauses(reading, start, i, sentence.stop):
                found.append(range(start, i))
                start = i + 1
        found.append(range(start, sentence.stop))
    trimmed = (_trimmed(text, reading, span) for span in found)
    return [span for span in trimmed if span] or [range(len(text.tokens))]


def sentences_of(text: Text, reading: Reading) -> list[range]:
    """Never cut inside brackets, nor after a heading's colon."""
    starts = {unit.start for unit in units_of(text)}
    cuts, depth = [0], 0
    for i in range(1, len(text.tokens)):
        before, start = text.tokens[i - 1], text.spans[i][0]
        gap = text.raw[text.spans[i - 1][1] : start]
        depth = 0 if "\n" in gap else max(0, depth + (before == "(") - (before == ")"))
        opens = text.tokens[i][0].isupper() or bool(_BULLET.match(text.raw, start))
        ends = before in ".!?" and (i in starts or (bool(gap) and opens))
        opened = i - 2 == cuts[-1] or text.tokens[max(0, i - 3)] == ":"
        numbered = opened and text.tokens[i - 2].isdecimal()
        if (ends or ("\n" in gap and opens)) and not (depth or numbered or before == ":"):
            cuts.append(i)
    return [range(*pair) for pair in pairwise([*cuts, len(reading.terms)])]


def verbs_in(reading: Reading, span: range) -> Iterator[int]:
    """The words that could be the finite verb after a subject."""
    terms = reading.terms
    for i in span[1:]:
        term, before = terms[i], terms[i - 1]
        if before.flags & (PREPOSITION | COORDINATOR) or term.word.endswith("ing"):
            continue
        after_pronoun = term.flags & CONTENT and before.word in SUBJECTS - {"this"}
        if after_pronoun or (term.flags & AUXILIARY and term.word != "'s"):
            yield i
        elif term.flags & CONTENT and before.flags & CONTENT:
            has_object = i + 1 < span.stop and terms[i + 1].flags & DETERMINER
            if is_verb(term.word) or has_object:
                yield i


def _joins_clauses(reading: Reading, start: int, i: int, stop: int) -> bool:
    words, terms = reading.words, reading.terms
    left = range(max(start, i - 60), i)
    if words[left.start : i].count("(") > words[left.start : i].count(")") or i + 2 >= stop:
        return False
    first = terms[i + 1]
    plainly_subject = first.word in SUBJECTS or first.flags & DETERMINER
    if not plainly_subject and not (first.flags & CONTENT and not is_verb(first.word)):
        return False
    if words[i] == "and" and words[i - 1] != "," and first.word not in SUBJECTS | {"the"}:
        return False
    verb = next(verbs_in(reading, range(i + 1, min(stop, i + 2 + _LONGEST_SUBJECT))), None)
    if verb is None or any(
        t.flags & (PUNCTUATION | SUBORDINATOR) or t.word in _DEPENDENT for t in terms[i + 1 : verb]
    ):
        return False
    return next(verbs_in(reading, left), None) is not None


def _trimmed(text: Text, reading: Reading, span: range) -> range:
    """Without its bullet and its last stop; nothing, if it says nothing."""
    start, stop = span.start, span.stop
    if bullet := _BULLET.match(text.raw, text.spans[start][0]) if span else None:
        while start < stop - 1 and text.spans[start][1] <= bullet.end():
            start += 1
    while stop > start and reading.words[stop - 1] in (".", ",", ";", "!", ":"):
        stop -= 1
    says = any(term.flags & (CONTENT | NEGATOR) for term in reading.terms[start:stop])
    return range(start, stop if says else start)
