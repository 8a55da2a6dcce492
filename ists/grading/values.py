"""Rules for a key that is one value. The student's last value is the answer, the rest working.

The key may say how far its number may be off, as in "9.81 ± 0.05 m/s²".
"""

import re
from dataclasses import replace
from itertools import pairwise
from math import isclose

from ists.grading import forms
from ists.grading.forms import ParsedText, parsed
from ists.grading.records import CONTRADICTED, COVERED, MISSING, UNSURE, RuleResult
from ists.text.exact import EQUAL, UNEQUAL, equality
from ists.text.exact.dates import Moment
from ists.text.exact.qualifiers import asks_for_change
from ists.text.exact.quantities import Quantity, read_values
from ists.text.exact.units import conversion
from ists.text.word_lists import word_set
from ists.text.words import CONTENT, NEGATOR, Tagged, Term

_MINUS = re.compile(r"(?<![\w)])(?<![\d)] )[–—－‐‑‒](?=[\d.])")
_FRACTION = re.compile(r"-?[0-9]{1,3}/[1-9][0-9]{0,2}")
_DECIMAL = r"-?[0-9]{1,30}(?:\.[0-9]+)?"
_SEVERAL = re.compile(
    rf"[(\[]{_DECIMAL}(?:, ?{_DECIMAL})+[)\]]|{_DECIMAL}(?:(?:,? and |, | ?: ?){_DECIMAL})+"
)
_BOUNDS = {"before": "<", "after": ">", "below": "<", "above": ">"} | {x: x for x in "<>≠±"}
_OPERATORS = word_set("+ - − × x * / ÷ times plus minus divided multiplied")
_TURNS = word_set("but actually really instead wait no")
_SHORT_SENTENCE = 8  # content words of a key whose one number may be all that was asked for
_NEAR = 0.01
_MOST_OFFERED = 50
_AMOUNT = r"(\d{0,12}[.,]?\d{1,12}) ?(%?)"
_SIGN = r"(?:±|\+/-|\+-)"
_STATED = re.compile(rf" ?\({_SIGN} ?{_AMOUNT}\)|(?<=[\d%]) ?{_SIGN} ?{_AMOUNT}")
_AFTER_UNIT = re.compile(rf" ?{_SIGN} ?{_AMOUNT}(?: ?[^\s\d]{{1,12}})?$")


def by_value(
    reference: ParsedText, answer: ParsedText, question: ParsedText | None, among: bool
) -> RuleResult | None:
    key = parsed(_signed(without_tolerance(reference.text.raw)))
    answer = parsed(_signed(answer.text.raw), "The answer")
    numbers, dates = _values(key)
    if not dates and _SEVERAL.fullmatch(key.text.raw) and not among:
        return _by_sequence(key.text.raw, answer.text.raw, question)
    given = forms.given_by(question, key)
    asked = [x for x in numbers if key.tagged.terms[x.start].stem not in given]
    values: list[Quantity | Moment] = [*(asked or numbers), *dates]
    if len(values) != 1:
        return None
    (wanted,) = values
    beside = _beside(key.tagged, wanted)
    rest = [term for term in beside if term.stem not in given]
    if isinstance(wanted, Moment):
        return None if rest else _by_date(key.quoted(wanted.span), answer, among)
    if not asked and len(beside) > 2:
        return None  # The sentence only repeats the question's number.
    if question and asks_for_change(question.text.raw):
        wanted = replace(wanted, change=True)
    offered = _offered(answer)
    bare = len(offered) == 1 and not _beside(answer.tagged, offered[0])
    slack = allowance(reference.text.raw, wanted.values[0])
    lone = len(rest) <= (not wanted.loose) and not any(term.flags & NEGATOR for term in rest)
    if not (lone or slack or (bare and not among and len(rest) < _SHORT_SENTENCE)):
        return None
    if not offered:
        return None if answer.tagged.content and not among else RuleResult(MISSING)
    topic = {term.stem for term in beside} | (question.tagged.content if question else set())
    settled = _by_number(key, wanted, slack, answer, offered, question, topic, among)
    unsaid = [term for term in rest if term.stem not in answer.tagged.stems]
    others = [t for t in answer.tagged.terms if t.flags & CONTENT and t.stem not in topic]
    reworded = unsaid and len(others) > sum(len(answer.stems(x.span)) for x in offered)
    # Whether "falls by 5%" says "rises by 5%" is for the network.
    return None if settled.state == COVERED and (reworded or (unsaid and among)) else settled


def _by_sequence(key: str, answer: str, question: ParsedText | None) -> RuleResult | None:
    """Judge a ratio, a point or a list of numbers. Only a list may be in another order."""
    wanted, offered = ([float(x) for x in re.findall(_DECIMAL, text)] for text in (key, answer))
    if len(offered) < 2:
        return None
    if wanted == offered:
        return RuleResult(COVERED)
    if sorted(wanted) == sorted(offered) and not re.search(r"[:(\[]", key):
        state = MISSING if forms.asks_for_order(parsed(key), question) else COVERED
        return RuleResult(state, doubt="The answer has the numbers in another order.")
    scaled = ":" in key and wanted[0] * offered[1] == wanted[1] * offered[0]
    unsure = scaled or len(offered) != len(wanted)
    return RuleResult(MISSING, doubt="The answer has other numbers, which may do." * unsure)


def _by_date(wanted: str, answer: ParsedText, among: bool) -> RuleResult | None:
    offered = [date.span for date in _values(answer)[1]]
    offered = [place for place in offered if not forms.is_denied(answer.tagged, place)]
    verdicts = [equality(wanted, answer.quoted(place)) for place in offered]
    if not offered:
        return None
    if set(verdicts) == {UNEQUAL}:
        return RuleResult(MISSING)
    if UNEQUAL in verdicts and not among:
        return RuleResult(UNSURE, doubt="The answer gives several dates.")
    if EQUAL not in verdicts:
        return None  # One of them tells more of the date.
    return RuleResult(COVERED, (answer.span(offered[verdicts.index(EQUAL)]),))


def _by_number(
    key: ParsedText,
    wanted: Quantity,
    slack: float,
    answer: ParsedText,
    offered: list[Quantity],
    question: ParsedText | None,
    topic: set[str],
    among: bool,
) -> RuleResult:
    tagged = answer.tagged

    def counts_other(value: Quantity) -> bool:
        noun = tagged.terms[value.end : value.end + 1]
        return any(term.flags & CONTENT and term.stem not in topic for term in noun)

    asked = _values(question)[0] if question else []
    stood_by = [x for x in offered if not forms.is_denied(tagged, x.span)]
    right = [x for x in stood_by if _is_within(wanted, x, slack)]
    others = [x for x in stood_by if x not in right and not x.loose]
    wrong = [x for x in others if not any(map(x.equals, asked))]
    if not right:
        # A count or a year is not rounded.
        margin = _NEAR * abs(wanted.values[0]) * any(x.values[0] % 1 for x in (wanted, *wrong))
        alike = (replace(x, units=wanted.units) for x in wrong)
        near = any(_is_within(wanted, x, slack + margin) for x in alike)
        doubt = "The number is close to the key's, or has another unit." * near
        return RuleResult(MISSING, doubt=doubt)
    last = right[-1]
    spans = (answer.span(last.span),)
    quoted, model = answer.quoted(last.span), key.quoted(wanted.span)
    if question and forms.repeats_question(quoted, model, question):
        return forms.REPEATS_QUESTION
    if (bounds := {_bound(wanted, key.tagged), _bound(last, tagged)}) != {_bound(last, tagged)}:
        opposed = "≠" in bounds or bool(bounds & {*"<≤"} and bounds & {*">≥"})
        doubt = "The answer has the number, with another bound or sign."
        return RuleResult(CONTRADICTED, spans) if opposed else RuleResult(MISSING, spans, doubt)
    names_thing = any(term.flags & CONTENT for term in key.tagged.terms[wanted.end :][:1])
    names_thing = names_thing and key.tagged.terms[wanted.end].stem != _next(tagged, last).stem
    if counts_other(last) and (names_thing or not all(map(counts_other, wrong))):
        return RuleResult(UNSURE, spans, "The answer has the number, perhaps of something else.")
    if wrong and not among:
        taken = {i for x in offered for i in x.span}
        final, between = wrong[-1], tagged.words[stood_by[0].start : stood_by[-1].start]
        is_bare = not answer.stems(i for i in answer.everything if i not in taken)
        if "or" in between or (is_bare and "but" not in between):
            return forms.OFFERS_ALTERNATIVES
        turns = not _TURNS.isdisjoint(tagged.words[last.end : final.start])
        aside = counts_other(final) or _next(tagged, last).stem in topic or final.per
        if final.start > last.start and (turns or not aside):
            doubt = f"The answer has {quoted}, but ends with {answer.quoted(final.span)}."
            return RuleResult(MISSING, doubt=doubt)
        if final.start > last.start:
            return RuleResult(COVERED, spans, "The answer gives several numbers.")
    lacks_unit = wanted.units and not last.units and last.values[0] == wanted.values[0]
    return RuleResult(COVERED, spans, "The answer has no unit." * bool(lacks_unit))


def _offered(answer: ParsedText) -> list[Quantity]:
    """The numbers that are no part of a sum. A date offers its year."""
    tagged = answer.tagged
    numbers, dates = _values(answer)
    years = [(x, x.readings[0][0]) for x in dates if len(x.readings[0]) == 3]
    numbers += [Quantity(x.start, x.end, (float(year),), span=x.span) for x, year in years if year]
    numbers = sorted(numbers, key=lambda value: value.start)[:_MOST_OFFERED]
    working = set()
    for x, y in pairwise(numbers):
        # The "times" of "4 times 9" may have been read as a unit.
        between = [word for word in tagged.words[x.start + 1 : y.start] if word != "by"]
        if between and between[-1] in _OPERATORS:
            working |= {x.start, y.start}
    if "=" in tagged.words:  # as in "6/2 = 3"
        result = len(tagged.words) - tagged.words[::-1].index("=")
        working |= {x.start for x in numbers if x.end == result - 1 and numbers[-1].start >= result}
    return [x for x in numbers if x.start not in working] or numbers


def _values(text: ParsedText) -> tuple[list[Quantity], list[Moment]]:
    """The numbers and dates of a text, with "3/2" read as a fraction."""
    numbers, dates = read_values(tokens := text.text.tokens)
    joined: list[Quantity] = []
    for x in numbers:
        parted = joined and joined[-1].start == x.start and _FRACTION.fullmatch(tokens[x.start])
        joined.append(replace(x, values=(joined.pop().values[0] / x.values[0],)) if parted else x)
    return joined, dates


def _bound(value: Quantity, tagged: Tagged) -> str:
    """The sign that bounds a value, such as < for "below". "About" is not a bound."""
    return value.bound.strip("~") or _BOUNDS.get(tagged.word(value.start - 1), "")


def _next(tagged: Tagged, value: Quantity) -> Term:
    return tagged.terms[min(value.end, len(tagged.terms) - 1)]


def _beside(tagged: Tagged, value: Quantity | Moment) -> list[Term]:
    terms = tagged.terms[: value.span.start] + tagged.terms[value.span.stop :]
    return [term for term in terms if term.flags & (CONTENT | NEGATOR)]


def _signed(text: str) -> str:
    """The text with a minus sign in place of any dash that opens a number."""
    return _MINUS.sub("-", re.sub(r"^− (?=\d)", " -", text))


def with_tolerance(reference: str, given: str) -> str:
    """Add a tolerance to a reference. Raises ValueError unless it is an amount or a percentage."""
    match = re.fullmatch(rf"{_SIGN}? ?{_AMOUNT} ?(\S*)", given.strip())
    if not match or (match[3] and match[3] not in re.split(r"[\s\d]+", reference.rstrip("."))):
        raise ValueError(given)
    return f"{without_tolerance(reference)} (± {match[1]}{match[2]})"


def without_tolerance(reference: str) -> str:
    if not (match := _stated_tolerance(reference)):
        return reference
    return f"{reference[: match.start()]} {reference[match.end() :].lstrip()}".strip()


def allowance(reference: str, value: float) -> float:
    """The tolerance in the reference's unit. Beside a percentage, "± 2%" means two points."""
    match = _stated_tolerance(reference)
    if not match:
        return 0.0
    amount, percent = (part for part in match.groups() if part is not None)
    relative = percent and "%" not in without_tolerance(reference)
    return float(amount.replace(",", ".")) * (abs(value) / 100 if relative else 1)


def _is_within(wanted: Quantity, offered: Quantity, slack: float) -> bool:
    other_rate = wanted.per and offered.per and set(wanted.per).isdisjoint(offered.per)
    if not slack or other_rate:
        return wanted.equals(offered)
    ways = filter(None, (conversion(x, y) for x in offered.units for y in wanted.units))
    for factor, offset in ways if offered.units and wanted.units else [(1.0, 0.0)]:
        gap = abs(offered.values[0] * factor + offset - wanted.values[0])
        if gap <= slack or isclose(gap, slack):
            return True
    return False


def _stated_tolerance(reference: str) -> re.Match[str] | None:
    """Find the stated tolerance. In "x = ±2" there is none, as the sign is part of the answer."""
    match = _STATED.search(reference)
    if not match and (last := _AFTER_UNIT.search(reference)):
        return last if re.search(r"\d[^=]*$", reference[: last.start()]) else None
    return match if match and match.start() else None
