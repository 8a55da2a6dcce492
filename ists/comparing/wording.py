"""Differences in English, for `compare` and `diff` alike: whole words and closed brackets."""

import re
from collections.abc import Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from ists.alignment import NEGATION
from ists.comparing.text import Text
from ists.text.edits import Edit
from ists.text.tokens import split_tokens
from ists.text.words import NEGATOR, term

# For a difference with two sides, and for what "only the first" does. Earlier kinds come first.
_KINDS = {
    "opposite": ("They say opposite things", "has"),
    "negation": ("One denies what the other says", "has a denial:"),
    "role": ("The roles are swapped", "has"),
    "order": ("Another step comes first", "has"),
    "literal": ("What has to be exact differs", "has"),
    "time": ("They differ on when", "says when:"),
    "number": ("The numbers differ", "gives a number:"),
    "name": ("The names differ", "names"),
    "certainty": ("They differ in how certain or binding it is", "says how certain it is:"),
    "scope": ("They differ in how far it applies", "sets a limit or a condition:"),
    "term": ("One has something else in the same place", "mentions"),
    "other": ("These words differ", "has"),
}
# What differs where both sides have the same words.
_ASPECTS = {"literal": "the indentation of", "number": "the part that is cited in"}
_MOST_TOLD = 5  # of one kind

_BRACKETS = {"(": ")", "[": "]", "{": "}", "“": "”", "«": "»"}
_PARTNERS = {**_BRACKETS, **{closer: opener for opener, closer in _BRACKETS.items()}}
_FURTHEST_BRACKET = 12  # tokens
_LONGEST_QUOTE = 90
_ANY_BRACKET = re.compile(r'[][(){}“”«»"]')
_BREAK = r'[][(){},;"“”«»—…|]'
# A full stop is within an address, unless a space or a capital follows it.
_WITHIN_A_WORD = re.compile(rf"(?<!{_BREAK})(?!{_BREAK}|[.:!?]+(?![a-z\d/])|(?<=[.:!?])[A-Z])")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


class Quoted(NamedTuple):
    """A difference with its sides in quotation marks. A side that has nothing is empty."""

    kind: str
    a: str
    b: str
    place: str = ""  # in a table or in JSON

    @property
    def at(self) -> str:
        return f" at {quote(self.place)}" if self.place else ""


def describe(
    differences: Sequence[Quoted], a: str = "first", b: str = "second", joint: str = "against"
) -> list[str]:
    """A sentence for each kind of difference, with no full stop. `a` and `b` name the texts."""
    sentences = []
    for kind, (opening, verb) in _KINDS.items() if differences else ():
        group = list(dict.fromkeys([x for x in differences if x.kind == kind]))
        if paired := [x for x in group if x.a and x.b]:
            leads = {_denials(x.a) - _denials(x.b) for x in paired} if kind == NEGATION else {0}
            if min(leads) > 0 or max(leads) < 0:
                denier, other = (a, b) if min(leads) > 0 else (b, a)
                opening = f"The {denier} denies what the {other} says"
            aspect = _ASPECTS.get(kind, "the place of")
            pairs = [
                (f"{aspect} {x.a}" if x.a == x.b else f"{x.a} {joint} {x.b}") + x.at for x in paired
            ]
            sentences.append(f"{opening}: {listed(pairs, _MOST_TOLD, comma=True)}")
        for name, side in ((a, 1), (b, 2)):
            if lone := [f"{x[side]}{x.at}" for x in group if not x[3 - side]]:
                sentences.append(f"Only the {name} {verb} {listed(lone, _MOST_TOLD)}")
    return sentences


def _denials(phrase: str) -> int:
    return sum([bool(term(token).flags & NEGATOR) for token in split_tokens(phrase)])


def quote(text: str) -> str:
    """A phrase in quotation marks, on one line, shortened if long, with no lone bracket."""
    if not text.isprintable() or "  " in text:
        text = _UNPRINTABLE.sub(" ", text)
    if len(text) > _LONGEST_QUOTE:
        start, end = text[:50].rpartition(" ")[0], text[-30:].partition(" ")[2]
        text = f"{start or text[:50]} … {end or text[-30:]}"
    if _ANY_BRACKET.search(text):
        lone = unmatched(text)
        text = "".join([sign for n, sign in enumerate(text) if n not in lone]).strip() or text
    return f"“{text}”"


def unmatched(marks: Sequence[str]) -> list[int]:
    """Where brackets and quotation marks lack their partners, among characters or tokens."""
    opened: list[int] = []
    lone = []
    for n, mark in enumerate(marks):
        if opened and _BRACKETS.get(marks[opened[-1]], '"') == mark:
            opened.pop()
        elif mark in _BRACKETS or mark == '"':
            opened.append(n)
        elif mark in _BRACKETS.values():
            lone.append(n)
    return sorted(lone + opened)


def listed(
    items: Sequence[str], most: int = 3, conjunction: str = "and", comma: bool = False
) -> str:
    """Join items as "A, B and C" or, past `most` of them, as "A, B, C and 4 more".

    A `comma` before the last keeps items apart that are pairs themselves.
    """
    if len(items) == 1:
        return items[0]
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])}{',' * comma} {conjunction} {items[-1]}"


def quote_tokens(text: Text, positions: Sequence[int], avoid: Set[int] = frozenset()) -> str:
    """The tokens as they were written, in quotation marks, made whole without those to `avoid`."""
    if positions[-1] - positions[0] < len(positions):
        return quote(text.between(*_whole(text, positions[0], positions[-1], avoid)))
    runs = [[positions[0], positions[0]]]
    for last, i in pairwise(positions):
        near = i - last <= 4 and "\n" not in text.raw[text.spans[last][1] : text.spans[i][0]]
        if i - last == 1 or (near and avoid.isdisjoint(range(last + 1, i))):
            runs[-1][1] = i
        else:
            runs.append([i, i])
    return quote(" … ".join([text.between(*_whole(text, x, y, avoid)) for x, y in runs]))


def whole_words(a: Text, b: Text, edit: Edit) -> Edit:
    """Widen an edit on both sides alike, to "and/or" rather than "/or"."""
    (i, j), (k, m) = ((side.start, side.stop) for side in edit)
    while i and k and (_glued(a, i) or _glued(b, k)):
        i, k = i - 1, k - 1
    while j < len(a.tokens) and m < len(b.tokens) and (_glued(a, j) or _glued(b, m)):
        j, m = j + 1, m + 1
    return Edit(range(i, j), range(k, m))


def _whole(text: Text, first: int, last: int, avoid: Set[int]) -> tuple[int, int]:
    tokens = text.tokens
    while _glued(text, first, avoid):
        first -= 1
    while _glued(text, last + 1, avoid):
        last += 1
    inside = tokens[first : last + 1]
    if inside.count("'") == 1 and tokens[first - 1 : first] == ("'",):  # 'Whitey' Bulger
        first -= 1
    elif inside.count("'") == 1 and tokens[last + 1 : last + 2] == ("'",):
        last += 1
    inside = tokens[first : last + 1]
    if _PARTNERS.keys().isdisjoint(inside) and '"' not in inside:
        return first, last
    for i in [first + n for n in unmatched(inside)]:
        opens = tokens[i] in _BRACKETS or (tokens[i] == '"' and _opens_quotation(text, i))
        step, edge = (1, last) if opens else (-1, first)
        ahead = range(edge + step, edge + step * _FURTHEST_BRACKET, step)
        wanted = _PARTNERS.get(tokens[i], '"')
        partner = next((j for j in ahead if 0 <= j < len(tokens) and tokens[j] == wanted), None)
        if partner is not None and avoid.isdisjoint(range(edge + step, partner, step)):
            first, last = min(first, partner), max(last, partner)
        elif avoid and first < i < last:  # keep the longer part
            first, last = (first, i - 1) if i - first >= last - i else (i + 1, last)
    return first, last


def _opens_quotation(text: Text, i: int) -> bool:
    return text.tokens[:i].count('"') % 2 == 0


def _glued(text: Text, i: int, avoid: Set[int] = frozenset()) -> bool:
    """Whether a token makes one word with the token before it: can't, $5, km/h, an address."""
    if not 0 < i < len(text.tokens) or text.spans[i - 1][1] != text.spans[i][0]:
        return False
    if i in avoid or i - 1 in avoid:
        return text.tokens[i] == "n't"
    return bool(_WITHIN_A_WORD.match(text.raw, text.spans[i][0]))
