"""Answers that may have the key's words and still be wrong. Each is flagged, with the reason."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import astuple

from ists.alignment import LITERAL, NEGATION, NUMBER, OPPOSITE, ORDER, ROLE, TIME
from ists.comparing.wording import listed, quote
from ists.grading import forms
from ists.grading.evidence import Evidence
from ists.grading.points import Point, items_of
from ists.grading.records import Caution, Support
from ists.grading.written import Written, written
from ists.meaning.context import content_near
from ists.meaning.word_lists import is_english, synonyms_of
from ists.meaning.words import CONTENT, DENIER, NEGATOR, alike, term

UNSURE_AT_MOST, WRONG_AT_MOST = 0.4, 0.1

_EXACT_KINDS = (NUMBER, TIME, LITERAL)
# With this share of the words beside it alike, a difference is what sets the two texts apart.
_CLOSE, _VERBATIM = 0.75, 0.9
_LONG_POINT = 20  # content words, of which one wrong value is only a part
_SHORT_POINT = 6  # content words
_SHORT_KEY = 4  # likewise
_SHORT_ANSWER = 12  # tokens
_LONGEST_HEDGED = 50  # tokens; in a paragraph, "or" and other names are ordinary
_FALSE = r"(?:myth|false|untrue|wrong|incorrect|lie|misconception|mistake|nonsense|not true|not so)"
_DISOWNED = re.compile(
    rf"\b(?:{_FALSE}|n[o'’]t (?:true|the case|correct|right))(?: to \w+| that\b|:)"
    rf"|\b(?:is|was|['’]s) (?:an? )?(?:\w+ )?{_FALSE}\W*$"
    r"|(?:\bnot|n['’]t|never|nobody|no one) (?:\w+ )?(?:think|believe|agree)|\bI (?:doubt|disagree)"
    r"|\b(?:it|they|that|this) (?:does|do|did|is|are|was) ?n[o'’]t\W*$"
    r"|\b(?:people|some|many|they) (?:\w+ )?(?:think|believe|say|said|thought)\b.*\bbut\b",
    re.IGNORECASE,
)


def by_differences(evidence: Evidence, whole: Evidence) -> Iterator[tuple[Caution, str]]:
    """For each of the judge's differences that matters: its caution, and what to tell the student.

    An exact one always matters. The network also takes much of a right answer's rewording for a
    change, so its own matter only where all else in the `whole` answer is the key's.
    """
    judged = evidence.judged
    for kind, wanted, given, proven in map(astuple, evidence.differences):
        if kind in (ROLE, ORDER):
            correction = f"has {quote(given or wanted)} the wrong way round"
        elif kind == NEGATION and given and written(given).reading.flags & NEGATOR:
            correction = f"turns the meaning round with {quote(given)}"
        elif wanted and given:
            correction = f"says {quote(given)} where it should say {quote(wanted)}"
        else:
            correction = f"adds {quote(given)}" if given else f"lacks {quote(wanted)}"
        reason = f"The answer {correction.replace('it should say', 'the key says')}."
        turned = bool(wanted and given) or kind == NEGATION
        on_topic = whole.on_topic + len(given.split()) / max(1, whole.answer_words)
        if proven or kind in _EXACT_KINDS:
            alone = (
                proven
                and turned
                and evidence.credit_of_rest >= _CLOSE
                and evidence.words < _LONG_POINT
            )
            least = 0.0 if _is_whole_name(wanted, evidence) else WRONG_AT_MOST
            yield Caution(reason, least if alone else 1.0), correction
        elif turned and min(evidence.credit_of_rest, whole.credit_of_rest, on_topic) >= _VERBATIM:
            denied = judged.contradicts > 0.5 if judged else kind in (NEGATION, OPPOSITE, ROLE)
            entailed = bool(judged and judged.entails > 0.5)
            ceiling = WRONG_AT_MOST if denied else 1.0 if entailed else UNSURE_AT_MOST
            # Where the network alone fails an answer so near the key, it may have misread it.
            # It knows few terms' synonyms, but another name for the whole key is plainly wrong.
            plain = evidence.is_denied and _is_whole_name(wanted, evidence)
            yield Caution(reason, 0.0 if plain else ceiling, always=not plain), correction


def _is_whole_name(wanted: str, evidence: Evidence) -> bool:
    """A capital that only opens an ordinary word, as in "Trachea", makes no name."""
    if not wanted:
        return False
    text, reading = written(wanted)
    named = any(
        token[0].isupper() and (i > 0 or not is_english(token.lower()))
        for i, token in enumerate(text.tokens)
    )
    return named and len(reading.content) >= evidence.words


def by_scattering(point: Point, evidence: Evidence) -> Iterator[Caution]:
    """A statement too short to take two sentences has all its words, but spread over two."""
    if evidence.words <= _SHORT_POINT and evidence.scattered and evidence.credit_of_all > 0.8:
        entailed = bool(evidence.judged and evidence.judged.entails > 0.9)
        reason = (
            f"The answer has the words of {quote(point.statement)}, but in different sentences."
        )
        yield Caution(reason, 1.0 if entailed else UNSURE_AT_MOST)


def by_form(
    key: Written, answer: Written, question: Written | None, known: Set[str]
) -> Iterator[Caution]:
    """`known` has the stems of every reference and of the question."""
    reading, asked = answer.reading, key.reading.content - forms.given_by(question, key)
    if forms.is_keyword_list(answer, key, question):
        remark = "You list key terms, but need to say in a sentence how they are connected."
        yield Caution(
            "The answer is a list of keywords, not a statement.", UNSURE_AT_MOST, remark, True
        )
    if forms.chooses_otherwise(answer, key, question):
        yield Caution("The answer makes the other choice.", WRONG_AT_MOST)
    if forms.adds_nothing(answer, key, question):
        yield Caution("The answer has only words of the question.", UNSURE_AT_MOST)
    if len(reading.terms) > _LONGEST_HEDGED:
        return
    places = [i for i, own in enumerate(reading.terms) if own.stem in asked]
    short = len(asked) <= _SHORT_KEY
    denied = short and places and forms.is_denied(reading, range(places[0], places[-1] + 1))
    disowned = _DISOWNED.search(answer.text.raw) and not _DISOWNED.search(key.text.raw)
    if (denied or disowned) and not key.reading.flags & (NEGATOR | DENIER):
        yield Caution("The answer seems to deny what the key says.", UNSURE_AT_MOST)
    if {"or", "/"}.isdisjoint(key.reading.words):
        yield from _alternatives(answer, asked, known - forms.alternatives(question), short)
    if len(key.reading.content) <= _SHORT_KEY and places:
        yield from _other_names(key, answer, places, known)


def _alternatives(
    answer: Written, asked: Set[str], known: Set[str], short: bool
) -> Iterator[Caution]:
    """ "Heats or cools" is right either way. "Heats or warms" says one thing twice."""
    reading = answer.reading
    words = {own.stem: own for own in reading.terms}
    for i in (i for i, word in enumerate(reading.words) if word in ("or", "/", "and")):
        sides = [content_near(reading, i, step) for step in (-1, 1)]
        if not all(sides) or asked.isdisjoint(sides) or {*sides} <= {*asked, *known}:
            continue
        first, second = (words[stem] for stem in sides)
        opposed = not first.against.isdisjoint(second.poles)
        if opposed or (reading.words[i] != "and" and not alike(first, second)):
            reason = f"The answer offers alternatives: {quote(first.word)} or {quote(second.word)}."
            rivals = short or opposed
            yield Caution(reason, UNSURE_AT_MOST if rivals else 1.0, forms.SEVERAL.remark * rivals)


def _other_names(
    key: Written, answer: Written, places: list[int], known: Set[str]
) -> Iterator[Caution]:
    """Where the key is a name, a short answer's first name or any answer's last may be another."""
    tokens, terms = answer.text.tokens, answer.reading.terms
    if not all(token[0].isupper() for token in key.text.tokens if term(token).flags & CONTENT):
        return
    rivals = [
        i
        for i, token in enumerate(tokens)
        if token.istitle() and terms[i].flags & CONTENT and terms[i].stem not in known
        if (i > 0 and tokens[i - 1] not in ".!?") or not is_english(terms[i].word)
        if not forms.is_denied(answer.reading, range(i, i + 1))
    ]
    for i in rivals:
        between = answer.reading.words[min(i, places[-1]) + 1 : max(i, places[0])]
        dropped = i > places[-1] and not {"but", "actually", "really"}.isdisjoint(between)
        if dropped or (i < places[0] - 1 and len(tokens) <= _SHORT_ANSWER):
            reason = f"The answer names {quote(tokens[i])} as well as the key's name."
            yield Caution(reason, UNSURE_AT_MOST if dropped else 1.0)
            return


def by_items(
    answer: Written, supports: Sequence[Support], known: Set[str], wanted: int
) -> Iterator[Caution]:
    """Where `wanted` things are asked for, a list with others in it may be a shower of guesses."""
    items = items_of(answer)
    ruled = {span for support in supports if support.floor == 1 for span in support.point.spans}
    strays = [
        quote(answer.quoted(item))
        for item in items
        if answer.span(item) not in ruled and not _has_any(answer, item, known)
    ]
    if strays and len(strays) < len(items):
        guessing = len(items) > wanted + 1 and len(strays) >= len(items) - len(strays)
        more = "more items than were asked for" if len(items) > wanted else "an item not in the key"
        yield Caution(
            f"The answer has {more}: {listed(strays)}.", UNSURE_AT_MOST if guessing else 1
        )


def _has_any(answer: Written, item: range, stems: Set[str]) -> bool:
    words = (answer.reading.terms[i] for i in item)
    return any(own.stem in stems or not synonyms_of(own.word).isdisjoint(stems) for own in words)


def by_order(supports: Sequence[Support]) -> Iterator[Caution]:
    """For a key whose points are a sequence."""
    stated = [support.point for support in supports if support.point.share >= 0.5]
    starts = [point.spans[0][0] for point in stated if point.spans]
    if starts != sorted(starts):
        remark = "You have the right steps, but check their order."
        yield Caution("The answer has the items in another order.", UNSURE_AT_MOST, remark)
