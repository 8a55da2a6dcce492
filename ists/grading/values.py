"""A reference that is one value: a number with its unit, a bound such as "below 7", or a date."""

import re
from dataclasses import replace
from math import isclose

from ists.exact.dates import Moment
from ists.exact.quantities import Quantity, read_values
from ists.exact.units import conversion
from ists.grading.forms import given_by
from ists.grading.gathering import Written, written
from ists.grading.records import CONTRADICTED, COVERED, MISSING, Ruling
from ists.grading.terms import is_denied
from ists.grading.tolerance import allowance, without_tolerance
from ists.meaning.opposites import opposed
from ists.meaning.words import CONTENT, NEGATOR, Reading, Term, alike

_MINUS = re.compile(r"(?<![\w)])(?<![\d)] )[–—－‐‑‒](?=[\d.])")
_FRACTION = re.compile(r"-?[0-9]{1,3}/[1-9][0-9]{0,2}")
_DECIMAL = r"-?[0-9]{1,30}(?:\.[0-9]+)?"
_SEVERAL = re.compile(
    rf"[(\[]{_DECIMAL}(?:, ?{_DECIMAL})+[)\]]|{_DECIMAL}(?:(?:, | ?: ?| and ){_DECIMAL})+"
)
_BOUNDS = {"before": "<", "after": ">", "below": "<", "above": ">", "<": "<", ">": ">"}
_SHORT_SENTENCE = 8  # content words of a reference whose one number may be all that was asked for
_NEAR = 0.01
_MOST_OFFERED = 50


def value_ruling(
    reference: Written, answer: Written, question: Reading | None, among: bool
) -> Ruling | None:
    key = written(_signed(without_tolerance(reference.text.raw)))
    numbers, dates = _values(key.text.tokens)
    if not dates and _SEVERAL.fullmatch(key.text.raw) and not among:
        return _by_sequence(key.text.raw, _signed(answer.text.raw))
    given = given_by(question, key.reading)
    asked = [x for x in numbers if key.reading.terms[x.start].stem not in given]
    numbers = asked or numbers
    if len(numbers) + len(dates) != 1:
        return None
    if numbers and not asked and len(_beside(key.reading, _place(numbers[0]))) > 2:
        return None  # The sentence only repeats the question's number.
    answer = written(_signed(answer.text.raw), "The answer")
    place = _place(numbers[0]) if numbers else range(dates[0].start, dates[0].end)
    rest = [term for term in _beside(key.reading, place) if term.stem not in given]
    if dates:
        return None if rest else _by_date(dates[0], answer, among)
    (wanted,) = numbers
    offered = _offered(answer)
    bare = len(offered) == 1 and not _beside(answer.reading, _place(offered[0]))
    slack = allowance(reference.text.raw, wanted.values[0])
    lone = len(rest) <= (not wanted.loose) and not any(term.flags & NEGATOR for term in rest)
    if not (lone or slack or (bare and not among and len(rest) < _SHORT_SENTENCE)):
        return None
    if not offered:
        unsure = not among and bool(answer.reading.content)
        return Ruling(MISSING, doubt="The answer has no number." * unsure)
    topic = {term.stem for term in rest} | (question.content if question else set())
    found = _by_number(wanted, slack, offered, answer, topic, question, among)
    if found.state != COVERED:
        return found
    right = next(x for x in reversed(offered) if _equal(wanted, x, slack))
    return _qualified(found, _bound(wanted, key.reading), _bound(right, answer.reading)) or (
        _with_words(found, rest, right, answer.reading, topic, among)
    )


def _by_sequence(reference: str, answer: str) -> Ruling | None:
    """A ratio, a point or a list. Only a list may perhaps be in any order."""
    wanted, offered = ([float(x) for x in re.findall(_DECIMAL, t)] for t in (reference, answer))
    if len(offered) < 2:
        return None
    if wanted == offered:
        return Ruling(COVERED)
    if sorted(wanted) == sorted(offered) and not re.search(r"[:(\[]", reference):
        return Ruling(COVERED, doubt="The answer has the numbers in another order.")
    scaled = ":" in reference and wanted[0] * offered[1] == wanted[1] * offered[0]
    unsure = scaled or len(offered) != len(wanted)
    return Ruling(
        CONTRADICTED, doubt="The answer has other numbers, which may be as good." * unsure
    )


def _by_date(wanted: Moment, answer: Written, among: bool) -> Ruling | None:
    offered = read_values(answer.text.tokens)[1]
    right = [x for x in offered if x.equals(wanted)]
    if not right:
        return Ruling(MISSING if among else CONTRADICTED) if offered else None
    if is_denied(answer.reading, range(right[0].start, right[0].end)):
        return Ruling(CONTRADICTED, doubt="The answer seems to deny the date.")
    if len(right) < len(offered) and not among:
        return Ruling(MISSING, doubt="The answer gives several dates.")
    fields = zip(wanted.readings[0], right[0].readings[0], strict=True)
    if any(x is not None and y is None for x, y in fields):
        return Ruling(MISSING, doubt="The answer gives only part of the date.")
    return Ruling(COVERED)


def _by_number(
    wanted: Quantity,
    slack: float,
    offered: list[Quantity],
    answer: Written,
    topic: set[str],
    question: Reading | None,
    among: bool,
) -> Ruling:
    reading = answer.reading
    right = [x for x in offered if _equal(wanted, x, slack)]
    asked = read_values(question.words)[0] if question else []
    wrong = [x for x in offered if x not in right and not x.loose and not any(map(x.equals, asked))]
    wrong = [x for x in wrong if not is_denied(reading, _place(x))]
    if not right:
        near = any(
            _equal(wanted, replace(x, units=wanted.units), slack + _NEAR * abs(x.values[0]))
            for x in wrong
        )
        doubt = "The number is close to the reference's, or has another unit." * near
        return Ruling(MISSING if among else CONTRADICTED, doubt=doubt)
    last = right[-1]
    place = _place(last)
    spans = ((answer.text.spans[place[0]][0], answer.text.spans[place[-1]][1]),)
    if is_denied(reading, place):
        return Ruling(CONTRADICTED, spans)
    if wrong and not among:

        def counts_topic(x: Quantity) -> bool:
            return any(term.stem in topic for term in reading.terms[x.end : x.end + 1])

        if any(map(counts_topic, wrong)) and not any(map(counts_topic, right)):
            return Ruling(CONTRADICTED, spans, "The answer has the number, but for something else.")
        taken = {i for x in offered for i in _place(x)}
        listed = not any(t.flags & CONTENT for i, t in enumerate(reading.terms) if i not in taken)
        if listed or "or" in (reading.word(place.start - 1), reading.word(place.stop)):
            return Ruling(MISSING, spans, "The answer offers several numbers.")
        return Ruling(COVERED, spans, "The answer gives several numbers.")
    lacks_unit = wanted.units and not last.units and last.values[0] == wanted.values[0]
    return Ruling(COVERED, spans, "The answer has no unit." * bool(lacks_unit))


def _qualified(found: Ruling, wanted: str, given: str) -> Ruling | None:
    """ "Above 7" is not "below 7", and "7" is neither."""
    if wanted == given:
        return None
    sides = {"<" if bound in "<≤" else ">" for bound in (wanted, given) if bound}
    if len(sides) == 2:
        return Ruling(CONTRADICTED, found.spans)
    return Ruling(MISSING, found.spans, "The answer has the number, with another bound.")


def _with_words(
    found: Ruling, rest: list[Term], right: Quantity, answer: Reading, topic: set[str], among: bool
) -> Ruling:
    """What goes with the number: the "rises" of "rises by 5%", and the "legs" of "6 legs"."""
    lacking = [term for term in rest if not any(alike(term, own) for own in answer.terms)]
    if any(opposed(term, own) for term in lacking for own in answer.terms):
        return Ruling(CONTRADICTED, found.spans)
    counted = answer.terms[right.end : right.end + 1]
    other = counted and counted[0].flags & CONTENT and counted[0].stem not in topic
    renamed = answer.word(right.start - 1) == "=" and any(len(t.word) == 1 for t in lacking)
    if lacking and (other or among or renamed):
        return Ruling(MISSING, found.spans, "The answer has the number, perhaps of something else.")
    if len(lacking) > 1 or any(term.poles for term in lacking):
        return replace(found, doubt="The answer has the number, and not the reference's words.")
    return found


def _offered(answer: Written) -> list[Quantity]:
    """After an equals sign, what came before is working. A date offers its year."""
    words = answer.reading.words
    numbers, dates = _values(answer.text.tokens)
    years = [(x, x.readings[0][0]) for x in dates if len(x.readings[0]) == 3]
    numbers += [Quantity(x.start, x.end, (float(year),)) for x, year in years if year]
    result = max((i for i, word in enumerate(words) if word == "="), default=-1)
    working = sum(x.start < result for x in numbers) > 1 and words.count("=") < 4
    found = [x for x in numbers if x.start > result] if working else numbers
    return (found or numbers)[:_MOST_OFFERED]


def _values(tokens: tuple[str, ...]) -> tuple[list[Quantity], list[Moment]]:
    """In prose "3/2" may be two numbers. In an answer it is a fraction."""
    numbers, dates = read_values(tokens)
    found: list[Quantity] = []
    for x in numbers:
        parted = found and found[-1].start == x.start and _FRACTION.fullmatch(tokens[x.start])
        found.append(replace(x, values=(found.pop().values[0] / x.values[0],)) if parted else x)
    return found, dates


def _equal(wanted: Quantity, offered: Quantity, slack: float) -> bool:
    if not slack:
        return wanted.equals(offered)
    ways = filter(None, (conversion(x, y) for x in offered.units for y in wanted.units))
    same_rate = not (wanted.per and offered.per) or not set(wanted.per).isdisjoint(offered.per)
    if not same_rate:
        return wanted.equals(offered)
    for factor, offset in ways if offered.units and wanted.units else [(1.0, 0.0)]:
        gap = abs(offered.values[0] * factor + offset - wanted.values[0])
        if gap <= slack or isclose(gap, slack):
            return True
    return False


def _bound(value: Quantity, reading: Reading) -> str:
    """ "About" is no bound."""
    return value.bound.strip("~") or _BOUNDS.get(reading.word(value.start - 1), "")


def _place(value: Quantity) -> range:
    return value.span or range(value.start, value.end)


def _beside(reading: Reading, place: range) -> list[Term]:
    terms = reading.terms[: place.start] + reading.terms[place.stop :]
    return [term for term in terms if term.flags & (CONTENT | NEGATOR)]


def _signed(text: str) -> str:
    """Any dash that opens a number is a minus."""
    return _MINUS.sub("-", re.sub(r"^− (?=\d)", " -", text))
