"""Finds the differences between two sentences that need no network. See docs/comparing.md.

Among them are rare terms and names, which a network has seldom met: to it, vinblastine is
vincristine. Two of those in one place differ unless the lexicon makes them one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from rapidfuzz.distance import Indel

from ists.alignment import LITERAL, NAME, NUMBER, SCOPE, TERM, TIME, Finding
from ists.comparing.literals import are_twins, formula_findings, literal_findings, placed
from ists.text.edits import Edit, edits_between
from ists.text.exact import EQUAL, equality
from ists.text.exact.dates import RELATIVE, Moment
from ists.text.exact.quantities import Quantity
from ists.text.tokens import split_tokens
from ists.text.typos import are_one_word, are_spellings, is_known, is_plain_typo, plain
from ists.text.values import (
    Sides,
    ValueMatch,
    matched_values,
    number_findings,
    same_runs,
    values_in,
)
from ists.text.word_lists import is_common, is_english
from ists.text.words import CONTENT, NEGATOR, NUMERAL, RARE, SYMBOL, Tagged
from ists.text.words import TIME as TIME_WORD

Literals = tuple[Set[int], Set[int]]

# Up to either, one sentence is an edit of the other. A network overlooks most in those.
_FEW_TOKENS, _SMALL_SHARE = 6, 0.2

_FEW = 2  # words that differ in a place; among more, none stands for another
# The share of their letters that two rare words have in common, and a rare and a common one.
_ALIKE, _VERY_ALIKE = 0.64, 0.8
_PLAIN_PREFIXES = ("un", "non", "non-", "re")


class RuleFindings(NamedTuple):
    edits: list[Edit]
    same: list[Finding]  # values, formulas and rare words that are one, however they are spelt
    exact: list[Finding]  # values, formulas and literals that differ, or that one text lacks
    terms: list[Finding]  # rare terms and names that differ


def apply_rules(sides: Sides, literals: Literals, context: str, verdict: str) -> RuleFindings:
    """Run every rule on two sentences. What their `context` says need not be said again.

    Initials, and a slip in a rare word, prove nothing. They count unless the network's `verdict`
    is a conflict.
    """
    a, b, unsuspected = sides.a, sides.b, verdict != "conflict"
    edits = edits_between(_spellings(a, literals[0]), _spellings(b, literals[1]))
    given = set(split_tokens(context)) if context else set()
    matches = matched_values(sides)
    formulas = formula_findings(a, b)
    same = [finding for finding in formulas if finding.kind != LITERAL]
    same += [run for run in same_runs(matches) if not _among(run, same)]
    swaps = [(x[0], y[0]) for x, y in edits if len(x) == len(y) == 1 and x[0] not in literals[0]]
    same += [Finding("", (i,), (j,)) for i, j in swaps if _is_respelt(a, i, b, j, unsuspected)]
    same += [
        Finding("", tuple(x), tuple(y))
        for x, y in edits
        if unsuspected and x and y and (_abbreviates(a, x, b, y) or _abbreviates(b, y, a, x))
    ]
    values = [x for x in number_findings(sides, matches) if x.kind in (NUMBER, TIME)]
    if context:
        same += [x for x in values if _are_equal(sides, x, context)]
    values = [x for x in values if not any(_holds(run, x) for run in same)]
    values += [x for x in formulas if x.kind == LITERAL and not _among(x, values)]
    exact = literal_findings(a, b, literals, same + values, edits, given)
    # One change is one difference: a version or a code is a literal, though it reads as a number.
    exact += [finding for finding in values if not _among(finding, exact)]
    same = [run for run in same if not _among(run, exact)]
    changed = sum([len(x) + len(y) for x, y in edits])
    close = changed <= max(_FEW_TOKENS, _SMALL_SHARE * len(a.terms + b.terms))
    if close and verdict == "same":  # in a long clause a network overlooks this one
        turned = [(i, j) for i, j in swaps if {a.words[i], b.words[j]} == {"and", "or"}]
        exact += [Finding(SCOPE, (i,), (j,)) for i, j in turned]
    terms = _term_findings(sides, edits, close) if close or verdict == "same" else []
    terms = [x for x in terms if not _among(x, exact + same)]
    if verdict not in ("conflict", "different"):
        lone = _lone_values(a, b, matches, edits, given) + _lone_rates(matches, edits)
        exact += [x for x in lone if _is_overlooked(x, verdict) and not _among(x, exact + same)]
    return RuleFindings(edits, same, exact, terms)


def overlap(one: Finding, other: Finding) -> bool:
    return not ({*one.a}.isdisjoint(other.a) and {*one.b}.isdisjoint(other.b))


def _among(finding: Finding, others: list[Finding]) -> bool:
    return any(overlap(finding, other) for other in others)


def _holds(run: Finding, finding: Finding) -> bool:
    return {*finding.a} <= {*run.a} and {*finding.b} <= {*run.b}


def _spellings(tagged: Tagged, literals: Set[int]) -> list[str]:
    if not literals:
        return tagged.words
    return [tagged.tokens[i] if i in literals else word for i, word in enumerate(tagged.words)]


def _is_respelt(a: Tagged, i: int, b: Tagged, j: int, unsuspected: bool) -> bool:
    x, y = a.words[i], b.words[j]
    if (a.terms[i].flags | b.terms[j].flags) & SYMBOL:
        return are_twins(x, y)
    if not (x + y).isalpha() or not (a.terms[i].flags | b.terms[j].flags) & RARE:
        return False
    mistyped = is_plain_typo(x, y) or is_plain_typo(y, x)
    return are_spellings(x, y) or (mistyped and (unsuspected or is_common(x) or is_common(y)))


def _abbreviates(short: Tagged, x: Sequence[int], full: Tagged, y: Sequence[int]) -> bool:
    """Whether tokens abbreviate others, as "CPU" does. Two letters may stand for anything."""
    if len(y) < 2 or not short.tokens[x[0]].isupper():
        return False
    written = "".join([short.tokens[i] for i in x])
    if len(written) < 3 or not written.isupper():
        return False
    words = [full.words[j] for j in y if full.terms[j].flags & (CONTENT | NEGATOR)]
    initials = "".join([word[0] for word in words])
    return written.replace("&", "").lower() == initials and min(map(len, words)) > 1


def _are_equal(sides: Sides, finding: Finding, context: str) -> bool:
    """Whether two values are equal in context: asked for a rise in temperature, 10 °C is 10 K."""
    mine = " ".join([sides.a.tokens[i] for i in finding.a])
    return equality(mine, " ".join([sides.b.tokens[j] for j in finding.b]), context) == EQUAL


def _is_overlooked(lone: Finding, verdict: str) -> bool:
    """Whether the verdict implies that a text states a value which it doesn't have."""
    return verdict == "same" or bool(
        (lone.a and verdict == "second_says_more") or (lone.b and verdict == "first_says_more")
    )


def _lone_values(
    a: Tagged, b: Tagged, matches: list[ValueMatch], edits: list[Edit], given: Set[str]
) -> list[Finding]:
    if not (a.flags | b.flags) & (NUMERAL | TIME_WORD):
        return []
    matched = {id(value) for match in matches for value in (match.x, match.y)}
    lone: dict[str, tuple[set[int], set[int]]] = {NUMBER: (set(), set()), TIME: (set(), set())}
    for side, (tagged, other) in enumerate(((a, b), (b, a))):
        for value in [x for x in values_in(tagged) if id(x) not in matched]:
            tokens = tagged.tokens[value.start : value.end]
            is_date = isinstance(value, Moment)
            if isinstance(value, Moment) and value.kind != RELATIVE:
                telling = [token for token in tokens if token[0].isupper() or token[0].isdigit()]
            else:
                telling = [token for token in tokens if token[-1].isdigit()]
            is_lone = not all(token in other.tokens or token in given for token in telling)
            if is_lone and not _is_replaced(value.start, side, edits, tagged, other):
                lone[TIME if is_date else NUMBER][side].update(range(value.start, value.end))
    return [
        x for kind, sides in lone.items() for x in placed(kind, a, sides[0], b, sides[1], edits)
    ]


def _is_replaced(i: int, side: int, edits: list[Edit], tagged: Tagged, other: Tagged) -> bool:
    """Whether new words stand in a token's place. They may say the same: weekdays, Mon to Fri."""
    in_its_place = [other.terms[j] for edit in edits if i in edit[side] for j in edit[1 - side]]
    return any(term.flags & CONTENT and term.stem not in tagged.stems for term in in_its_place)


def _lone_rates(matches: list[ValueMatch], edits: list[Edit]) -> list[Finding]:
    """Find the case where all that differs is that one amount is a rate: 5 mg/kg, and 5 mg."""
    findings = []
    for x, y, _ in matches if len(edits) == 1 else ():
        if isinstance(x, Quantity) and isinstance(y, Quantity) and bool(x.per) != bool(y.per):
            mine, theirs = (sorted({*range(v.start, v.end), *v.per_span}) for v in (x, y))
            if {*edits[0][0]} <= {*mine} and {*edits[0][1]} <= {*theirs}:
                findings.append(Finding(NUMBER, tuple(mine), tuple(theirs)))
    return findings


def _term_findings(sides: Sides, edits: list[Edit], close: bool) -> list[Finding]:
    """Find rare terms and names that differ.

    Unless the sentences are `close`, only look-alikes count: a free rewording has rare words of
    its own, and spells names in its own way.
    """
    a, b = sides.a, sides.b
    suspects = [
        (x[0], y[0])
        for x, y in edits
        if close and len(x) == len(y) == 1
        if _are_suspect_alone(a, x[0], b, y[0])
    ]
    if not (suspects or a.flags & b.flags & RARE):
        return []
    mine, theirs = _surplus(a, b), _surplus(b, a)
    places: list[tuple[Sequence[int], Sequence[int]]] = [
        *edits,
        *[(x.a, x.b) for x in sides.links],
    ]
    for x, y in places:
        x, y = [i for i in x if i in mine], [j for j in y if j in theirs]
        if len(x) == len(y) <= _FEW:
            pairs = zip(x, y, strict=True)
            suspects += [(i, j) for i, j in pairs if a.terms[i].flags & b.terms[j].flags & RARE]
    return [
        Finding(NAME if _is_name(a, i) and _is_name(b, j) else TERM, (i,), (j,))
        for i, j in dict.fromkeys(suspects)
        if i in mine and j in theirs
        if a.terms[i].stem not in b.stems or b.terms[j].stem not in a.stems
        if _are_confusable(a, i, b, j, close)
        if not (_has_variant(a, i, b, theirs) or _has_variant(b, j, a, mine))
    ]


def _surplus(tagged: Tagged, other: Tagged) -> set[int]:
    """The content words that the other text has less often."""
    counts = Counter([term.stem for term in tagged.terms])
    counts.subtract([term.stem for term in other.terms])
    return {
        i
        for i, term in enumerate(tagged.terms)
        if term.flags & CONTENT and not term.flags & (NUMERAL | TIME_WORD) and counts[term.stem] > 0
    }


def _are_suspect_alone(a: Tagged, i: int, b: Tagged, j: int) -> bool:
    """Whether two words in one place are both names, or are a rare word and its look-alike."""
    x, y = a.terms[i], b.terms[j]
    if not x.flags & y.flags & CONTENT:
        return False
    if _is_name(a, i) and _is_name(b, j):
        return True
    alike = (x.flags | y.flags) & RARE and _look_alike(x.word, y.word, _VERY_ALIKE)
    return bool(alike) and is_known(x.word) and is_known(y.word)


def _are_confusable(a: Tagged, i: int, b: Tagged, j: int, close: bool) -> bool:
    """Whether a network may confuse two words. It knows dictionary words and plain prefixes."""
    x, y = a.words[i], b.words[j]
    if _is_name(a, i) and _is_name(b, j):
        return close
    if _look_alike(x, y, _ALIKE):
        return not any(x == prefix + y or y == prefix + x for prefix in _PLAIN_PREFIXES)
    return close and not ((is_english(x) and is_english(y)) or "-" in x + y)


def _look_alike(x: str, y: str, least: float) -> bool:
    return Indel.normalized_similarity(x, y) >= least


def _is_name(tagged: Tagged, i: int) -> bool:
    """Whether a token is a proper name, or a letter that names something, as in "bulb A"."""
    token = tagged.tokens[i]
    if not all(part[:1].isupper() or part.isdigit() for part in token.split("-")):  # AI-based
        return False
    return (i > 0 and tagged.tokens[i - 1].islower()) or not is_english(token.lower())


def _has_variant(tagged: Tagged, i: int, other: Tagged, spare: set[int]) -> bool:
    """Whether the other text has the word in another form, or in two words, or by its initials."""
    word = tagged.words[i]
    if any(are_one_word(word, other.words[j]) for j in spare):
        return True
    is_initial = len(word.rstrip(".")) == 1 and "." in word + tagged.word(i + 1)
    if is_initial and any(other.words[j][0] == word[0] and other.words[j][1:] for j in spare):
        return True
    formulas = [j for j in spare if not (word + other.words[j]).isalpha()]  # H2O, water
    if any(equality(tagged.tokens[i], other.tokens[j]) == EQUAL for j in formulas):
        return True
    parts = {part for j in spare for part in other.words[j].split("-")}
    return word in parts or plain(word) in _compounds(other)


def _compounds(tagged: Tagged) -> Iterator[str]:
    words = [term.word for term in tagged.terms if term.flags & CONTENT]
    for n in range(len(words) - 1):
        yield plain(words[n] + words[n + 1])
        yield from ("".join([word[0] for word in words[n : n + size]]) for size in (2, 3, 4))
