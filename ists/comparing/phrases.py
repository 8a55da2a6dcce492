"""Phrases as an explanation quotes them: whole words, closed brackets, nothing left dangling."""

from collections.abc import Sequence, Set
from itertools import pairwise

from ists.alignment import Positions
from ists.comparing.analysis import Side
from ists.comparing.text import Text
from ists.comparing.wording import BRACKETS, quote, unmatched
from ists.meaning.words import CONTENT, COORDINATOR, FUNCTION, NEGATOR, PRONOUN, PUNCTUATION

MEANINGFUL = CONTENT | NEGATOR
_DANGLING = ("'s", "<", ">")
_FURTHEST_BRACKET = 12  # tokens
_PARTNERS = {**BRACKETS, **{closer: opener for opener, closer in BRACKETS.items()}}


def said(side: Side, positions: Sequence[int], avoid: Set[int] = frozenset()) -> str:
    """The tokens as they were written, in quotation marks, made whole without those to `avoid`."""
    text, runs = side.text, [[positions[0], positions[0]]]
    for last, i in pairwise(positions):
        near = i - last <= 4 and "\n" not in text.raw[text.spans[last][1] : text.spans[i][0]]
        if i - last == 1 or (near and avoid.isdisjoint(range(last + 1, i))):
            runs[-1][1] = i
        else:
            runs.append([i, i])
    return quote(" … ".join([text.between(*_whole(text, x, y, avoid)) for x, y in runs]))


def _whole(text: Text, first: int, last: int, avoid: Set[int]) -> tuple[int, int]:
    tokens = text.tokens
    while first and _glued(text, first, avoid):
        first -= 1
    while last + 1 < len(tokens) and _glued(text, last + 1, avoid):
        last += 1
    own = tokens[first : last + 1]
    if own.count("'") == 1 and tokens[first - 1 : first] == ("'",):  # 'Whitey' Bulger
        first -= 1
    elif own.count("'") == 1 and tokens[last + 1 : last + 2] == ("'",):
        last += 1
    own = tokens[first : last + 1]
    if _PARTNERS.keys().isdisjoint(own) and '"' not in own:
        return first, last
    for i in [first + n for n in unmatched(own)]:
        opens = tokens[i] in BRACKETS or (tokens[i] == '"' and _opens_quotation(text, i))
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


def _glued(text: Text, i: int, avoid: Set[int]) -> bool:
    """Whether a token makes one word with the token before it: can't, $5, km/h, 2017–18."""
    if text.spans[i - 1][1] != text.spans[i][0]:
        return False
    before, after = text.tokens[i - 1], text.tokens[i]
    if i in avoid or i - 1 in avoid:
        return after == "n't"
    if after.startswith(("'", "n't")) and len(after) > 1:
        return True
    if "-" in (before, after):
        return before[-1].isdigit() or after[0].isdigit()
    return all(token[0].isalnum() or token in "$£€¥%°/^+#@" for token in (before, after))


def extras(side: Side, phrases: list[Positions], avoid: Set[int]) -> list[str]:
    """Unlinked phrases that carry meaning, with neighbours run together."""
    terms = side.reading.terms
    runs: list[list[int]] = []
    for i in [i for phrase in phrases for i in phrase if i not in avoid]:
        gap = range(runs[-1][-1] + 1, i) if runs else None
        if gap is not None and all(
            terms[j].flags & PUNCTUATION and terms[j].word not in ".!?;" for j in gap
        ):
            runs[-1] += [*gap, i]
        else:
            runs.append([i])
    return [said(side, run, avoid) for run in [tidied(side, run) for run in runs] if run]


def tidied(side: Side, run: Sequence[int]) -> Sequence[int]:
    """A run less the small words that dangle at its ends; nothing if it has no content."""
    terms = side.reading.terms
    if not any(terms[i].flags & MEANINGFUL for i in run):
        return ()
    first, last = 0, len(run) - 1
    while (flags := terms[run[last]].flags) & (FUNCTION | PUNCTUATION):
        if flags & (PRONOUN | MEANINGFUL):
            break
        last -= 1
    while (term := terms[run[first]]).flags & (COORDINATOR | PUNCTUATION) or term.word in _DANGLING:
        if term.flags & MEANINGFUL:
            break
        first += 1
    return run[first : last + 1]
