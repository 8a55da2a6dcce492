"""Opposite words in the same place."""

from ists.alignment import OPPOSITE, Finding, Positions
from ists.meaning.context import CANCELLED, Context, content_near
from ists.meaning.roles import is_passive
from ists.meaning.word_lists import antonyms_of, opposed_by_prefix, synonyms_of
from ists.meaning.words import (
    CONTENT,
    COORDINATOR,
    HAS_PARTICLE,
    NUMERAL,
    PREPOSITION,
    PRONOUN,
    VAGUE,
    Reading,
    Term,
)
from ists.text.stems import stem

# After these verbs, opposite particles mean the same: fill in and fill out, slow down and slow up.
_EITHER_PARTICLE = frozenset({"fill", "slow", "burn", "clos", "shut", "writ", "drink", "tear"})


def opposite_findings(context: Context) -> list[Finding]:
    a, b = context.a, context.b
    if len(a.terms) == len(b.terms) and context.overlap == 1 and (found := _changed_in_place(a, b)):
        return found
    if ("less" in a.stems) != ("less" in b.stems) and (found := _less_against_more(context)):
        return found
    mine, theirs = _unshared(a, b), _unshared(b, a)
    if not mine or not theirs:
        return []
    # With so little changed, the one word must have taken the other's place.
    minimal = len(a.content - b.content) <= 1 and len(b.content - a.content) <= 1
    findings = []
    taken = set()
    denied = {base for _, y in theirs for base in y.denies}
    for i, x in mine:
        if not (minimal or x.poles or x.denies or x.stem in denied):
            continue
        for j, y in theirs:
            if j in taken or not (opposed(x, y) or (minimal and _loosely_opposed(x, y))):
                continue
            if _restated(x, theirs) or _restated(y, mine):
                continue
            if _converse(context, i, j):
                findings.append(Finding(CANCELLED, (i,), (j,)))
            elif _same_place(context, i, j, minimal):
                findings.append(Finding(OPPOSITE, _with_particle(x, i), _with_particle(y, j)))
            else:
                continue
            taken.add(j)
            break
    return findings


def opposed(x: Term, y: Term) -> bool:
    """Whether two words are at the two ends of a scale, or one is the other negated."""
    if x.poles and not x.against.isdisjoint(y.poles):
        return x.poles.isdisjoint(y.poles)
    return y.stem in x.denies or x.stem in y.denies


def _with_particle(term: Term, position: int) -> Positions:
    return (position, position + 1) if term.flags & HAS_PARTICLE else (position,)


def _loosely_opposed(x: Term, y: Term) -> bool:
    """WordNet's antonyms and their synonyms, which hold only in some senses."""
    if x.flags & y.flags & (CONTENT | NUMERAL) != CONTENT:
        return False
    if y.stem in antonyms_of(x.word) or x.stem in antonyms_of(y.word):
        return True
    if y.stem in synonyms_of(x.word) or not x.poles.isdisjoint(y.poles):
        return False
    return opposed_by_prefix(x.word, y.word) or not (
        antonyms_of(x.word).isdisjoint(synonyms_of(y.word))
        and antonyms_of(y.word).isdisjoint(synonyms_of(x.word))
    )


def _unshared(own: Reading, other: Reading) -> list[tuple[int, Term]]:
    """The words that could be opposed, and that the other sentence lacks."""
    stems = other.stems
    return [
        (i, term)
        for i, term in enumerate(own.terms)
        if term.stem not in stems
        and (term.flags & CONTENT or term.poles)
        and not (i and own.terms[i - 1].flags & HAS_PARTICLE and own.terms[i - 1].stem not in stems)
    ]


def _changed_in_place(a: Reading, b: Reading) -> list[Finding]:
    """Where all else is word for word, opposites count even if both occur in both sentences."""
    changed = [
        (i, x, y) for i, (x, y) in enumerate(zip(a.terms, b.terms, strict=True)) if x is not y
    ]
    changed = [(i, x, y) for i, x, y in changed if x.stem != y.stem]
    if len(changed) > 2 or not all(x.flags & CONTENT and opposed(x, y) for _, x, y in changed):
        return []
    if len(changed) == 2 and changed[0][1].stem == changed[1][2].stem:
        first, last = changed[0][0], changed[1][0]
        between = a.terms[first + 1 : last]
        # Exchanged parties (the buyer pays the seller) are a matter of role, and lists of nothing.
        if not all(any(term.flags & flag for term in between) for flag in (COORDINATOR, CONTENT)):
            return []
    return [Finding(OPPOSITE, (i,), (i,)) for i, _, _ in changed]


def _less_against_more(context: Context) -> list[Finding]:
    """Set "less dense" against "denser"."""
    mine = "less" in context.a.stems
    own, other = (context.a, context.b) if mine else (context.b, context.a)
    i = own.words.index("less") if "less" in own.words else -2
    base = own.word(i + 1)
    for j, word in enumerate(other.words if len(base) > 2 and context.overlap >= 0.4 else ()):
        if word.endswith("er") and word != base and stem(word[:-1] + "d") == stem(base):
            finding = Finding(OPPOSITE, (i, i + 1), (j,))
            finding = finding if mine else finding.mirrored()
            converse = _converse(context, finding.a[-1], finding.b[-1])
            return [finding._replace(kind=CANCELLED) if converse else finding]
    return []


def _neighbours(reading: Reading, position: int) -> tuple[str, str]:
    return content_near(reading, position, -1), content_near(reading, position, 1)


def _restated(term: Term, others: list[tuple[int, Term]]) -> bool:
    """Whether the other sentence has a word on the same side of the scale, which is its match."""
    return any(other.flags & CONTENT and term.poles & other.poles for _, other in others)


def _same_place(context: Context, i: int, j: int, minimal: bool) -> bool:
    a, b = context.a, context.b
    x, y = a.terms[i], b.terms[j]
    (before_a, after_a), (before_b, after_b) = _neighbours(a, i), _neighbours(b, j)
    if not x.flags & y.flags & CONTENT:
        if before_a in _EITHER_PARTICLE:
            return False
        close = a.content == b.content or (context.overlap >= 0.6 and context.linked(i, j))
        return close and (after_a == after_b or (minimal and before_a == before_b))
    beside = (before_a == before_b != "") + (after_a == after_b != "")
    if (x.flags | y.flags) & VAGUE:
        return context.overlap >= 0.6 and (minimal or beside == 2)
    if context.linked(i, j):
        return context.overlap >= 0.3 or (context.similarity or 0) >= 2.5
    return context.overlap >= (0.5 if beside else 0.7)


def _converse(context: Context, i: int, j: int) -> bool:
    """Opposite words with the parties exchanged agree: A is taller than B, B is shorter than A."""
    a, b = context.a, context.b
    if is_passive(a, i) != is_passive(b, j):
        return False
    (before_a, after_a), (before_b, after_b) = _parties(a, i), _parties(b, j)
    if a.terms[i].flags & PREPOSITION and not (before_a and before_b):
        shared = a.content & b.content  # after eating she left, she ate before leaving
        first, second = content_near(a, i, 1), content_near(b, j, 1)
        return first != second and first in shared and second in shared
    return bool(before_a & after_b - before_b and after_a & before_b - after_b)


def _parties(reading: Reading, position: int) -> tuple[set[str], set[str]]:
    stems = [term.stem if term.flags & (CONTENT | PRONOUN) else "" for term in reading.terms]
    return set(stems[:position]) - {""}, set(stems[position + 1 :]) - {""}
