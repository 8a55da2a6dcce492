"""Which quantity or date of one sentence answers to which of the other, and whether they agree."""

import unicodedata
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from ists.alignment import NUMBER, TIME, Finding, Link, Positions
from ists.text.exact.dates import DATE_WORDS, RELATIVE, Moment
from ists.text.exact.quantities import Quantity, read_values
from ists.text.exact.units import conversion
from ists.text.words import CONTENT, COORDINATOR, LABEL, NEGATOR, NUMERAL, Tagged, read

# Equal values outweigh any one sign of being in the same place, and not two.
_EQUAL = 2.5
_MOST_PAIRS = 900
_PERIODS = ("hour", "day", "week", "fortnight", "month", "year")

SAME_NUMBER = "same number"  # the kind of an agreement: nine and 9; 3 March and March 3rd

Value = Quantity | Moment


class Sides(NamedTuple):
    """Two sentences, and what an aligner has said of them."""

    a: Tagged
    b: Tagged
    links: tuple[Link, ...] = ()
    similarity: float | None = None

    @property
    def overlap(self) -> float:
        """The share of content words in common, forgiving the one that a rule is looking at."""
        shared = len(self.a.content & self.b.content)
        others = (len(self.a.content) + len(self.b.content)) / 2 - 1
        return min(1.0, shared / others) if others > 0.5 else 1.0

    def linked(self, i: int, j: int) -> bool:
        return any(i in link.a and j in link.b for link in self.links)


class ValueMatch(NamedTuple):
    """A value of A, and the value in its place in B."""

    x: Value
    y: Value
    agree: bool

    @property
    def is_same(self) -> bool:
        """Whether the two are exactly one value, and neither tells more."""
        x, y = self.x, self.y
        if isinstance(x, Quantity) and isinstance(y, Quantity):
            return x.is_same(y)
        return isinstance(x, Moment) and isinstance(y, Moment) and x.is_same(y)

    def finding(self) -> Finding:
        """The match as a finding, on as few words as show the agreement or the difference."""
        x, y = self.x, self.y
        a, b = range(x.start, x.end), range(y.start, y.end)
        kind = TIME
        if isinstance(x, Quantity) and isinstance(y, Quantity):
            kind = NUMBER
            if self.agree:
                a, b = (x.span, y.span) if x.bound == y.bound else (a, b)
            elif x.differs_only_in_rate(y) and x.per_span and y.per_span:
                a, b = x.per_span, y.per_span
                kind = TIME if x.per[0].name in _PERIODS else NUMBER
            elif x.step and y.step and x.step != y.step:
                a, b = range(x.span.start - 1, x.end), range(y.span.start - 1, y.end)
            elif x.bound != y.bound:
                a, b = x.span, y.span
        return Finding(SAME_NUMBER if self.agree else kind, tuple(a), tuple(b))


def same_values(a: tuple[str, ...], b: tuple[str, ...]) -> list[tuple[Positions, Positions]]:
    """Runs of tokens that are spelt differently but are exactly one quantity, date or time."""
    runs = same_runs(matched_values(Sides(read(a), read(b))))
    return [(x, y) for _, x, y in runs if [a[i] for i in x] != [b[j] for j in y]]


def same_runs(matches: list[ValueMatch]) -> list[Finding]:
    """Values that are exactly the same, and share no token with one that is not."""
    if not (same := [match for match in matches if match.agree and match.is_same]):
        return []
    others = [match.finding() for match in matches if match not in same]
    in_a, in_b = {i for f in others for i in f.a}, {j for f in others for j in f.b}
    runs = _fused([match.finding()._replace(kind=SAME_NUMBER) for match in same])
    return [run for run in runs if in_a.isdisjoint(run.a) and in_b.isdisjoint(run.b)]


def _fused(findings: list[Finding]) -> list[Finding]:
    """Sort findings in A's order, and merge those that share a token, as the ends of "5-10" do."""
    fused: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: finding[1:]):
        if fused and ({*finding.a} & {*fused[-1].a} or {*finding.b} & {*fused[-1].b}):
            last = fused.pop()
            sides = (last.a + finding.a, last.b + finding.b)
            a, b = (tuple(range(min(side), max(side) + 1)) for side in sides)
            finding = Finding(last.kind, a, b)
        fused.append(finding)
    return fused


def number_findings(sides: Sides, matches: list[ValueMatch]) -> list[Finding]:
    findings = list(dict.fromkeys([match.finding() for match in matches]))
    if sides.a.flags & sides.b.flags & LABEL and sides.overlap >= 0.25:
        findings += _relabelled(sides.a, sides.b, findings)
    return findings


def _relabelled(a: Tagged, b: Tagged, told: list[Finding]) -> list[Finding]:
    """Names that differ only in their digits, each in one sentence only: A4 and A3."""
    mine = _labels(a, b, {i for finding in told for i in finding.a})
    theirs = _labels(b, a, {j for finding in told for j in finding.b})
    return [
        Finding(NUMBER, (i,), (theirs[letters],))
        for letters, i in mine.items()
        if letters in theirs and _digits(a.words[i]) != _digits(b.words[theirs[letters]])
    ]


def _digits(word: str) -> list[int]:
    return [unicodedata.digit(character) for character in word if character.isdigit()]


def _labels(tagged: Tagged, other: Tagged, told: set[int]) -> dict[str, int]:
    return {
        "".join(filter(str.isalpha, term.word)): i
        for i, term in enumerate(tagged.terms)
        if term.flags & LABEL and term.stem not in other.stems and i not in told
    }


def matched_values(sides: Sides) -> list[ValueMatch]:
    """Pair the quantities and dates of two sentences. Each is in one match at most."""
    if not (_has_values(sides.a) and _has_values(sides.b)):
        return []
    mine, theirs = values_in(sides.a), values_in(sides.b)
    if len(mine) * len(theirs) > _MOST_PAIRS:  # a table of figures: only order can pair them
        pairs = [(x, y, _agree(x, y, False)) for x, y in zip(mine, theirs, strict=False)]
        return [ValueMatch(x, y, agree) for x, y, agree in pairs if agree is not None]
    if matches := _by_subject(sides, mine, theirs):
        return matches
    taken_a, taken_b = set(), set()
    for match in _candidates(sides, mine, theirs) if mine and theirs else ():
        if id(match.x) not in taken_a and id(match.y) not in taken_b:
            taken_a.add(id(match.x))
            taken_b.add(id(match.y))
            matches.append(match)
    return _uncrossed(matches, mine, theirs) if len(matches) > 1 else matches


def _uncrossed(
    matches: list[ValueMatch], mine: list[Value], theirs: list[Value]
) -> list[ValueMatch]:
    """Re-pair the values within one token in their order, since 1:2 is not 2:1."""
    for place in {(match.x.start, match.y.start) for match in matches}:
        inside = [match for match in matches if (match.x.start, match.y.start) == place]
        if len(inside) > 1:
            xs = [x for x in mine if any(x is match.x for match in inside)]
            ys = [y for y in theirs if any(y is match.y for match in inside)]
            matches = [match for match in matches if (match.x.start, match.y.start) != place]
            matches += [
                ValueMatch(x, y, bool(_agree(x, y, False))) for x, y in zip(xs, ys, strict=True)
            ]
    return matches


def _by_subject(sides: Sides, mine: list[Value], theirs: list[Value]) -> list[ValueMatch]:
    """Pair values by a word that precedes each in both texts, as in "Basic costs $10, Pro $20"."""
    if not 2 <= len(mine) == len(theirs):
        return []
    a, b = ([term.stem for term in tagged.terms] for tagged in (sides.a, sides.b))
    once = {stem for stem in sides.a.content if a.count(stem) == b.count(stem) == 1}
    subjects = [_clause_before(sides.b, y.start) & once for y in theirs]
    denied = _is_denied(sides.a, mine) or _is_denied(sides.b, theirs)
    matches = []
    for x in mine:
        subject = _clause_before(sides.a, x.start) & once
        partners = [y for y, other in zip(theirs, subjects, strict=True) if subject & other]
        if len(partners) != 1 or _are_unlike(sides, x, partners[0]):
            return []
        matches.append(ValueMatch(x, partners[0], bool(_agree(x, partners[0], denied))))
    return matches if len({id(match.y) for match in matches}) == len(mine) else []


def _clause_before(tagged: Tagged, position: int) -> set[str]:
    before = reversed(tagged.terms[:position])
    clause = takewhile(lambda t: not t.flags & (COORDINATOR | NUMERAL) and t.word != ".", before)
    return {term.stem for term in clause}


def _has_values(tagged: Tagged) -> bool:
    return bool(tagged.flags & NUMERAL) or not DATE_WORDS.isdisjoint(tagged.words)


@lru_cache(maxsize=2048)  # an aligner asks before its network runs, and again after
def values_in(tagged: Tagged) -> list[Value]:
    quantities, moments = read_values(tagged.tokens)
    return sorted([*quantities, *moments], key=lambda value: value.start)


def _agree(x: Value, y: Value, denied: bool) -> bool | None:
    """Whether two values agree. It is None if they can't stand in one another's place."""
    if isinstance(x, Quantity):
        return not x.contradicts(y, denied) if isinstance(y, Quantity) else _agree(y, x, denied)
    if isinstance(y, Moment):
        return x.equals(y) if x.kind == y.kind else None
    bare = None if y.units or y.loose else x.like(y.values[0])
    return x.equals(bare) if bare else None


def _candidates(sides: Sides, mine: list[Value], theirs: list[Value]) -> list[ValueMatch]:
    """Pairs that could answer to each other, the likeliest first."""
    denied = _is_denied(sides.a, mine) or _is_denied(sides.b, theirs)
    pairs = [(x, y, _agree(x, y, denied)) for x in mine for y in theirs]
    agreed = {id(x) for x, _, agree in pairs if agree}, {id(y) for _, y, agree in pairs if agree}
    left = len(mine) + len(theirs) - len(agreed[0]) - len(agreed[1])
    scored = []
    for x, y, agree in pairs:
        if agree is not None:
            place = _same_place(sides, x, y)
            if agree or place >= _place_needed(sides, x, y, only_ones_left=left <= 2):
                scored.append((place + _EQUAL * agree, ValueMatch(x, y, agree)))
    return [match for _, match in sorted(scored, key=lambda candidate: -candidate[0])]


def _is_denied(tagged: Tagged, values: list[Value]) -> bool:
    """Whether there is a "not" besides that of "not more than"."""
    if not tagged.flags & NEGATOR:
        return False
    bounds = {i for value in values if isinstance(value, Quantity) for i in value.span}
    return any(t.flags & NEGATOR for i, t in enumerate(tagged.terms) if i not in bounds)


def _same_place(sides: Sides, x: Value, y: Value) -> float:
    a, b = sides.a, sides.b
    place = float(sides.linked(x.end - 1, y.end - 1) or sides.linked(x.start, y.start))
    if x.end < len(a.terms) and y.end < len(b.terms):
        following = a.terms[x.end]
        if following.stem == b.terms[y.end].stem:
            place += 2 if following.flags & CONTENT else 0.25
    before = _content_before(a, x.start)
    if a.word(x.start - 1) == b.word(y.start - 1) or before == _content_before(b, y.start) != "":
        place += 1
    return place


def _content_before(tagged: Tagged, position: int) -> str:
    before = reversed(tagged.terms[:position])
    return next((term.stem for term in before if term.flags & CONTENT), "")


def _place_needed(sides: Sides, x: Value, y: Value, only_ones_left: bool) -> float:
    """How sure it must be that two unequal values are of the same thing."""
    if _are_unlike(sides, x, y):
        alone = only_ones_left and sides.overlap == 1
        return 1 if alone else 2 if sides.overlap >= 0.4 else 3
    if sides.overlap >= 0.5:
        one_unit = (
            isinstance(x, Quantity) and isinstance(y, Quantity) and bool(x.units) != bool(y.units)
        )
        return 0 if only_ones_left and sides.overlap >= 0.7 and not one_unit else 1
    related = sides.overlap >= 0.25 or (sides.similarity or 0) >= 2
    return 1 if related else 3


def _are_unlike(sides: Sides, x: Value, y: Value) -> bool:
    if isinstance(x, Moment) and isinstance(y, Moment):
        return x.kind == RELATIVE  # "today" is often only "now"
    if isinstance(x, Moment) or isinstance(y, Moment):
        number, tagged = (y, sides.b) if isinstance(y, Quantity) else (x, sides.a)
        return not (isinstance(number, Quantity) and (number.form or _is_year(tagged, number)))
    if x.loose or y.loose or _is_year(sides.a, x) != _is_year(sides.b, y):
        return True
    measures = [(mine, theirs) for mine in x.units for theirs in y.units]
    alike = not set(x.units).isdisjoint(y.units) or any(conversion(*pair) for pair in measures)
    return bool(measures) and not alike and x.values[0] != y.values[0]


def _is_year(tagged: Tagged, x: Quantity) -> bool:
    value = x.values[-1 if x.form == "ordinal" else 0]  # the 19th century
    return not x.units and 1800 <= value <= 2100 and "," not in tagged.words[x.start]
