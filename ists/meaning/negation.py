"""A clause that one sentence denies and the other asserts.

A lone "not" is no proof: "not allowed" agrees with "forbidden", and "didn't pass" with "failed".
So a negation is reported when the word that it denies stands undenied in the other sentence,
with nothing beside it that could be carrying the denial.
"""

from ists.alignment import NEGATION, OPPOSITE, Finding
from ists.meaning.context import CANCELLED, UNSURE, Context, content_near
from ists.meaning.opposites import opposed
from ists.meaning.word_lists import antonyms_of, is_english
from ists.meaning.words import (
    AUXILIARY,
    CONTENT,
    COORDINATOR,
    DENIER,
    LIMITING,
    NEGATIVE,
    NEGATOR,
    NUMERAL,
    PUNCTUATION,
    SUBORDINATOR,
    Reading,
    Term,
    alike,
)

_IDIOMS = frozenset(
    [
        *("not only", "not just", "not merely", "not least", "no doubt", "no matter", "no wonder"),
        *("no sooner", "nothing but", "none other", "without doubt", "without fail", "no ,"),
    ]
)
_BOUNDS = frozenset({"least", "most", "maximum", "minimum", "latest", "earliest"})
_EXCEPTIONS = frozenset({"unless", "until", "except", "without", "but", "other", "besides"})
# Part of the denial itself: no longer, under no circumstances, it is not true that.
_PASSED_OVER = frozenset(
    {"longer", "one", "anyone", "anybody", "anything", "anymore", "way", "means", "circumstances"}
)
_PASSED_OVER_AFTER_NO = frozenset({"event", "case", "time", "point", "account"})
_CLAUSE_OPENERS = frozenset({"but", "which", "who", "that", ";", ".", "?", "!", ":"})


def with_negations(context: Context, opposites: list[Finding]) -> list[Finding]:
    """The negations, and `opposites` less those that a negation cancels."""
    a, b = context.a, context.b
    if not (a.flags | b.flags) & (NEGATOR | DENIER):
        return opposites
    opposed_words = [f for f in opposites if f.kind == OPPOSITE]
    cues_a = _cues(a, b, {f.a[0] for f in opposed_words})
    cues_b = _cues(b, a, {f.b[0] for f in opposed_words})
    mine = _unanswered(context, cues_a, cues_b) if cues_a else []
    theirs = _unanswered(context.mirrored(), cues_b, cues_a) if cues_b else []
    found = mine + [finding.mirrored() for finding in theirs]
    if len(cues_a) == len(cues_b) and not (mine and theirs):  # one denial, differently placed
        found = [finding for finding in found if finding.kind != NEGATION]
    cancelled = [finding for finding in found if finding.kind == CANCELLED]
    return found + [
        pair
        for pair in opposites
        if not any(pair.a[0] in other.a and pair.b[0] in other.b for other in cancelled)
    ]


def _cues(own: Reading, other: Reading, opposed_words: set[int]) -> list[int]:
    """The words that deny something."""
    cues: list[int] = []
    for i, term in enumerate(own.terms):
        if not term.flags & (NEGATOR | DENIER) or i in opposed_words:
            continue
        following = own.word(i + 1)
        if term.flags & DENIER:
            direct = term.stem in ("lack", "deny") and following not in ("", ".")
            stopped = term.stem in ("stop", "ceas") and following.endswith("ing")
            if following == "to" and own.word(i + 2)[:1].isdigit():  # declined to 5%
                continue
            if direct or stopped or following in _DENYING.get(term.stem, ("to", "of", "that")):
                cues.append(i)
        elif not (
            f"{term.word} {following}" in _IDIOMS
            or (term.word == "nor" and cues)
            or (term.word == "not" and own.word(i - 1) == "or")
            or (term.word == "no" and own.word(i + 1 + (following == ".")).isdigit())
            or (own.word(i + 2) == "than" and not _BOUNDS.isdisjoint(other.words))
            or (own.word(i - 2) == "," and own.word(i + 2) == "?")  # isn't it?
        ):
            cues.append(i)
    return cues


_DENYING = {"stop": (), "fre": ("of", "from"), "forget": ("to",), "declin": ("to",)}


def _unanswered(context: Context, cues: list[int], answers: list[int]) -> list[Finding]:
    """What becomes of each denial in A that B does not make in the same words."""
    a, b = context.a, context.b
    findings = []
    for cue in cues:
        clause = _clause(a, cue)
        scope = [i for i in clause if i > cue and _deniable(a, i) and i not in cues]
        scope += [i for i in reversed(clause) if i < cue and _deniable(a, i)]
        anchor = _anchor(context, cue, scope)
        if anchor is None:
            continue
        counterpart = _clause(b, anchor)
        if _answered_elsewhere(a, clause, b, anchor, counterpart):
            continue
        own = [i for i in cues if i in clause]
        answered = [j for j in answers if j in counterpart]
        if (len(own) - len(answered)) % 2 == 0:
            findings.append(Finding(UNSURE, (cue,), (anchor,)))
        elif cue != own[0]:
            continue
        elif len(own) > len(answered) and (found := _judge(context, cue, scope, counterpart)):
            findings.append(found)
    return findings


def _answered_elsewhere(
    a: Reading, clause: range, b: Reading, anchor: int, counterpart: range
) -> bool:
    """Whether B's clause belongs with another of A's, so that the denial is only an addition."""
    there = {b.terms[j].stem for j in counterpart if b.terms[j].flags & CONTENT}
    stem = b.terms[anchor].stem
    rivals = [_clause(a, i) for i, t in enumerate(a.terms) if t.stem == stem and i not in clause]
    shared = [len(there & {a.terms[i].stem for i in each}) for each in (clause, *rivals)]
    return shared[0] < max(shared)


def _judge(context: Context, cue: int, scope: list[int], counterpart: range) -> Finding | None:
    a, b = context.a, context.b
    new = [j for j in counterpart if b.terms[j].stem not in a.stems]
    gone = [i for i in scope if a.terms[i].stem not in b.stems]
    for i in gone:
        for j in new:
            if opposed(a.terms[i], b.terms[j]) or b.terms[j].stem in antonyms_of(a.words[i]):
                return Finding(CANCELLED, (cue, i), (j,))
    if not scope:
        verbs = [j for j in counterpart if b.terms[j].flags & AUXILIARY]
        return Finding(NEGATION, (cue,), (verbs[0],)) if verbs and a.content == b.content else None
    head = scope[0]
    match = _match(context, head, counterpart, new)
    if a.word(cue + 1) in ("as", "so") and "than" in b.words:  # not as tall as, less tall than
        return Finding(UNSURE, (cue, head), (b.words.index("than") - 1,))
    if not any(_is_negative(a.terms[i]) for i in gone):
        if negative := [j for j in new if j != match and _is_negative(b.terms[j])]:
            return Finding(CANCELLED if match is None else UNSURE, (cue, head), (negative[0],))
        limiting = [j for j in new if b.terms[j].flags & LIMITING] if match is None else []
        if limiting or _restricts_otherwise(a, b):
            return Finding(UNSURE, (cue, head), (limiting[0] if limiting else match or 0,))
    if match is None:
        return None
    restated = sum(i == head or a.terms[i].stem in b.stems for i in scope) / len(scope)
    same_subject = content_near(a, cue, -1) == content_near(b, match, -1) != ""
    related = same_subject or context.overlap >= (0.3 if restated >= 0.5 else 0.5)
    if not related and (context.similarity or 0) < 3.2:
        return None
    if a.words[cue] == "without" and "with" not in b.words and restated < 1:
        return None
    return Finding(NEGATION, (cue, head), (match,))


def _restricts_otherwise(a: Reading, b: Reading) -> bool:
    """Not without is only with, not until ten is at ten, and no milk is out of milk."""
    new, gone = set(b.words) - set(a.words), set(a.words) - set(b.words)
    return (
        ("only" in new and not _EXCEPTIONS.isdisjoint(gone))
        or "until" in gone
        or "unless" in new
        or ("a" not in new and not new.isdisjoint(("little", "few")))
        or ("yet" in new and b.word(b.words.index("yet") + 1) == "to")
        or ("too" in new and "to" in b.words)
        or ("out" in new and b.word(b.words.index("out") + 1) == "of")
        or (not new.isdisjoint(("instead", "rather")) and "but" in gone)
    )


def _match(context: Context, head: int, counterpart: range, new: list[int]) -> int | None:
    """Where B has the denied word, or one like it."""
    term, terms = context.a.terms[head], context.b.terms
    same = (j for j in counterpart if terms[j].stem == term.stem)
    similar = (j for j in new if terms[j].flags & CONTENT and alike(term, terms[j]))
    return next(same, next(similar, None))


def _anchor(context: Context, cue: int, scope: list[int]) -> int | None:
    """A token of B in the clause that answers to the denied one."""
    a, b = context.a, context.b
    if scope and a.terms[scope[0]].stem not in b.stems:  # don't forget, remember
        for j, term in enumerate(b.terms):
            if term.stem not in a.stems and opposed(a.terms[scope[0]], term):
                return j
    for i in scope:
        stem = a.terms[i].stem
        if stem in b.content:
            places = [j for j, term in enumerate(b.terms) if term.stem == stem]
            own = {a.terms[k].stem for k in _clause(a, cue)}
            return max(places, key=lambda j: len(own & {b.terms[k].stem for k in _clause(b, j)}))
    for i in (*scope[:1], cue):
        if link := context.link_at(i):
            return link.b[-1]
    return 0 if context.overlap == 1 else None


def _clause(reading: Reading, position: int) -> range:
    """The tokens around a position, as far as a conjunction with a clause's worth on each side."""
    terms = reading.terms
    start = content = 0
    for i, term in enumerate(terms):
        if term.flags & CONTENT:
            content += 1
        elif term.word == "that" and reading.word(i - 1) in ("true", "case", "false", "untrue"):
            continue
        elif content and _opens_clause(terms, i, content):
            if i > position:
                return range(start, i)
            start, content = i, 0
    return range(start, len(terms))


def _opens_clause(terms: list[Term], i: int, content_before: int) -> bool:
    term = terms[i]
    if term.flags & SUBORDINATOR or term.word in _CLAUSE_OPENERS:
        return i + 1 < len(terms)
    if not term.flags & COORDINATOR or term.word in ("or", "nor") or content_before < 2:
        return False
    rest = 0
    for following in terms[i + 1 :]:
        if following.flags & (COORDINATOR | PUNCTUATION) and rest:
            break
        rest += bool(following.flags & (CONTENT | NEGATOR | AUXILIARY))
    return rest >= 2


def _deniable(reading: Reading, i: int) -> bool:
    word = reading.words[i]
    if word in _PASSED_OVER_AFTER_NO and reading.word(i - 1) == "no":
        return reading.word(i - 2) not in ("in", "at", "on")
    if word in ("person", "single", "soul") and reading.word(i - 2) in ("not", "a"):
        return False
    if word in ("manage", "seem", "appear") and reading.word(i + 1) == "to":
        return False
    if word in ("true", "case") and reading.word(i + 1) == "that":
        return False
    return bool(reading.terms[i].flags & CONTENT) and word not in _PASSED_OVER


def _is_negative(term: Term) -> bool:
    if term.flags & (NEGATIVE | DENIER) or (term.flags & NUMERAL and term.word == "0"):
        return True
    plainly = term.word.startswith(("un", "non")) or term.word.endswith(("less", "-free"))
    if plainly:
        return any(is_english(stem) for stem in term.denies)
    return bool(term.denies) and not term.denies.isdisjoint(antonyms_of(term.word))
