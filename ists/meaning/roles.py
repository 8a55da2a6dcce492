"""Who does what to whom, without a parser.

The words that two sentences share are grouped into blocks that keep their order in both. Each
block stands in a slot, known by the preposition before it and by its side of the verb. Roles are
swapped when two blocks have each taken the other's slot. Moving a phrase together with its
preposition, or turning active into passive, is no swap.
"""

from itertools import pairwise, product, takewhile
from typing import NamedTuple

from ists.alignment import ROLE, Finding
from ists.exact.units import units_spelt
from ists.meaning.context import PASSIVE, Context, end_of_phrase
from ists.meaning.words import (
    AUXILIARY,
    BE,
    CONTENT,
    COORDINATOR,
    DETERMINER,
    DIRECTED_WITH,
    NUMERAL,
    PREPOSITION,
    PRONOUN,
    SUBORDINATOR,
    SYMMETRIC,
    TIME,
    Reading,
    Term,
    alike,
)
from ists.text.stems import is_participle

_UNCHANGED = 0.7
_MOST_BLOCKS = 7
_CONDITIONS = frozenset({"if", "because", "unless"})
_PARTY = CONTENT | PRONOUN
_MARKER = PREPOSITION | SUBORDINATOR | COORDINATOR
_BREAKS = frozenset({'"', ",", ":", ";", ".", "-", "--"})
_AND = "and"  # stands for every marker that joins equals
_JOINS_EQUALS = frozenset({"while", "whereas", "although", "though", "as", "when", "like", ":"})


class _Block(NamedTuple):
    """Shared words that follow one another in both sentences."""

    a: list[int]
    b: list[int]
    marker_a: str
    marker_b: str


def role_findings(context: Context) -> list[Finding]:
    if context.overlap < 0.5:
        return []
    a, b = context.a, context.b
    pairs = _shared(context)
    if len(pairs) < 2:
        return []
    voice = _voice(context, pairs) if "by" in a.stems or "by" in b.stems else None
    if voice:
        return [voice]
    in_order = sorted(pairs, key=lambda pair: pair[1]) == pairs
    if in_order and not ("from" in a.stems and "from" in b.stems):
        return []
    # In a free paraphrase words move for many reasons. A swap leaves most of a sentence alone.
    if context.overlap < _UNCHANGED and len(pairs) < _UNCHANGED * len(a.content | b.content):
        return []
    blocks = _blocks(a, b, pairs)
    if len(blocks) > _MOST_BLOCKS:
        return []
    swapped = _around_pivot(a, b, blocks) or _markers_exchanged(a, blocks) or _owners(a, blocks)
    if not swapped:
        return _lists_exchanged(a, b)
    x, y = swapped
    return [Finding(ROLE, _hull(a, x.a + y.a), _hull(b, x.b + y.b))]


def is_passive(reading: Reading, verb: int) -> bool:
    terms = reading.terms
    if not is_participle(terms[verb].word):
        return False
    before = verb - 1
    while before > 0 and (terms[before].word.endswith("ly") or not terms[before].flags & _STOPS):
        before -= 1
    return bool(before >= 0 and terms[before].flags & BE) or reading.word(verb + 1) == "by"


_STOPS = _PARTY | AUXILIARY | _MARKER | DETERMINER


def _shared(context: Context) -> list[tuple[int, int]]:
    """Positions of the words that both sentences have and that can be told apart, in A's order."""
    a, b = context.a, context.b
    mine = [(term.stem, i) for i, term in enumerate(a.terms) if term.flags & _PARTY]
    theirs = [(term.stem, j) for j, term in enumerate(b.terms) if term.flags & _PARTY]
    # A common start and end pair by position, which frees a repeated word between them.
    pairs = []
    while mine and theirs and mine[-1][0] == theirs[-1][0]:
        pairs.append((mine.pop()[1], theirs.pop()[1]))
    start = 0
    while start < min(len(mine), len(theirs)) and mine[start][0] == theirs[start][0]:
        pairs.append((mine[start][1], theirs[start][1]))
        start += 1
    once_a, once_b = _once(mine[start:]), _once(theirs[start:])
    pairs += [(i, once_b[stem]) for stem, i in once_a.items() if stem in once_b]
    left_a = [i for stem, i in once_a.items() if stem not in b.stems]
    left_b = [j for stem, j in once_b.items() if stem not in a.stems]
    for i in left_a if len(left_a) * len(left_b) <= 6 else ():
        for j in left_b:
            if alike(a.terms[i], b.terms[j]):
                pairs.append((i, j))
                left_b.remove(j)
                break
    return sorted(pairs)


def _once(words: list[tuple[str, int]]) -> dict[str, int]:
    places = dict(words)
    if len(places) < len(words):
        for stem in {stem for stem, i in words if places[stem] != i}:
            del places[stem]
    return places


def _voice(context: Context, pairs: list[tuple[int, int]]) -> Finding | None:
    """With a verb passive in just one sentence, whether its agent is the other's subject."""
    for flipped in (False, True):
        passive, active = (context.b, context.a) if flipped else (context.a, context.b)
        places = {j: i for i, j in pairs} if flipped else dict(pairs)
        for by in [i for i, word in enumerate(passive.words) if word == "by"]:
            verb = _passive_verb(passive, by)
            agent = next((i for i in range(by + 1, by + 6) if i in places), None)
            if verb not in places or agent is None or is_passive(active, places[verb]):
                continue
            patients = [i for i in places if i < verb and not passive.terms[i].flags & TIME]
            verb_there = places[verb]
            if places[agent] < verb_there:
                finding = Finding(PASSIVE, (verb,), (verb_there,))
            elif passive.terms[verb].flags & SYMMETRIC or not patients or _is_measure(passive, by):
                continue
            elif all(places[i] < verb_there for i in patients) and _is_object(
                active, verb_there, places[agent]
            ):
                ends = [min(patients), agent]
                ends_there = [places[min(patients)], places[agent]]
                finding = Finding(ROLE, _hull(passive, ends), _hull(active, ends_there))
            else:
                continue
            return finding.mirrored() if flipped else finding
    return None


def _passive_verb(reading: Reading, by: int) -> int:
    verbs = (i for i in range(by - 1, -1, -1) if reading.terms[i].flags & CONTENT)
    return next((i for i in verbs if is_passive(reading, i)), -1)


def _is_measure(reading: Reading, by: int) -> bool:
    """Whether a "by" tells when, how or how much, and not who."""
    if reading.word(by + 1).endswith("ing"):
        return True
    phrase = list(takewhile(lambda term: not term.flags & _MARKER, reading.terms[by + 1 : by + 5]))
    content = [term for term in phrase if term.flags & CONTENT]
    counted = bool(content) and all(term.flags & (TIME | NUMERAL) for term in content)
    return counted or any(units_spelt(term.word) for term in phrase)


def _is_object(reading: Reading, verb: int, position: int) -> bool:
    """Whether no preposition stands between a word and the verb before it."""
    return _marker(reading, position, {verb}) == ""


def _blocks(a: Reading, b: Reading, pairs: list[tuple[int, int]]) -> list[_Block]:
    shared_a, shared_b = {i for i, _ in pairs}, {j for _, j in pairs}
    rank = {j: n for n, j in enumerate(sorted(shared_b))}
    blocks: list[_Block] = []
    for i, j in pairs:
        markers = _marker(a, i, shared_a), _marker(b, j, shared_b)
        if blocks and rank[j] == rank[blocks[-1].b[-1]] + 1 and markers[0] == markers[1]:
            blocks[-1].a.append(i)
            blocks[-1].b.append(j)
        else:
            blocks.append(_Block([i], [j], *markers))
    return blocks


def _marker(reading: Reading, position: int, shared: set[int]) -> str:
    """The preposition or conjunction between a word and the shared word before it."""
    for i in range(position - 1, -1, -1):
        term = reading.terms[i]
        if i in shared:
            break
        if term.flags & COORDINATOR or term.word in _JOINS_EQUALS:
            compared = term.word == "as" and reading.word(i - 2) == "as"
            return "than" if compared else _AND
        if term.flags & _MARKER:
            return term.word
        if term.word == "'s" and i - 1 in shared and reading.word(i + 1) not in ("a", "the"):
            return "'s"
    return ""


def _around_pivot(a: Reading, b: Reading, blocks: list[_Block]) -> tuple[_Block, _Block] | None:
    """The dog | bit | the man, against the man | bit | the dog."""
    for n in range(1, len(blocks) - 1):
        x, pivot, y = blocks[n - 1 : n + 2]
        if not y.b[-1] < pivot.b[0] < x.b[0] or _is_aside(a, x) or _is_aside(a, y):
            continue
        if (x.marker_a, y.marker_a) != (y.marker_b, x.marker_b):
            continue
        if is_passive(a, pivot.a[0]) != is_passive(b, pivot.b[0]):
            continue
        mine, theirs = _between(a, x.a, pivot.a, y.a), _between(b, y.b, pivot.b, x.b)
        if not _same_frame(mine, theirs):
            continue
        listed = pivot.marker_a == y.marker_a == _AND
        if not (listed or _symmetric(a, x.a[-1], y.a[0], y.marker_a)):
            return x, y
    return None


def _between(reading: Reading, *blocks: list[int]) -> list[Term]:
    gaps = (reading.terms[first[-1] + 1 : second[0]] for first, second in pairwise(blocks))
    return [term for gap in gaps for term in gap]


def _same_frame(mine: list[Term], theirs: list[Term]) -> bool:
    """Whether what stands between the parties is much the same, as it is in a swap."""
    if [t.word for t in mine if t.word in _BREAKS] != [t.word for t in theirs if t.word in _BREAKS]:
        return False
    changed = {t.stem for t in mine if t.flags & CONTENT} ^ {
        t.stem for t in theirs if t.flags & CONTENT
    }
    return len(changed) <= 3


def _markers_exchanged(a: Reading, blocks: list[_Block]) -> tuple[_Block, _Block] | None:
    """From Paris | to Rome, against from Rome | to Paris; a cat | on a mat, and the reverse."""
    moved = [block for block in blocks if block.marker_a != block.marker_b]
    for n, x in enumerate(moved):
        for y in moved[n + 1 :]:
            if (x.marker_a, y.marker_a) != (y.marker_b, x.marker_b):
                continue
            markers = {x.marker_a, y.marker_a}
            crossed = y.b[0] < x.b[0]
            if _AND in markers or not (crossed or markers == {"from", "to"}):
                continue
            # Two words may trade places inside one phrase: on 8 January, on January 8.
            if not y.marker_a and x.marker_a not in _CONDITIONS:
                continue
            if not _symmetric(a, x.a[-1], y.a[0], y.marker_a):
                return x, y
    return None


def _owners(a: Reading, blocks: list[_Block]) -> tuple[_Block, _Block] | None:
    """Ben | is Lucy | 's father, against Lucy | is Ben | 's father."""
    for x, y, owned in zip(blocks, blocks[1:], blocks[2:], strict=False):
        exchanged = y.b[0] < x.b[0] < owned.b[0] and x.marker_a == y.marker_a == y.marker_b == ""
        if exchanged and owned.marker_a == owned.marker_b == "'s":
            return None if a.terms[owned.a[0]].flags & SYMMETRIC else (x, y)
    return None


def _lists_exchanged(a: Reading, b: Reading) -> list[Finding]:
    """Salt and ice | into | brine, against brine | into | ice and salt: lists in any order."""
    if not a.flags & COORDINATOR or a.content != b.content:
        return []
    mine, theirs = (
        [i for i, term in enumerate(r.terms) if not term.flags & (DETERMINER | COORDINATOR)]
        for r in (a, b)
    )
    for end in (0, -1):
        while mine and theirs and a.terms[mine[end]].stem == b.terms[theirs[end]].stem:
            del mine[end], theirs[end]
    x, y = [a.terms[i].stem for i in mine], [b.terms[j].stem for j in theirs]
    for start, size in product(range(1, len(x) - 1) if len(x) == len(y) else (), (1, 2, 3)):
        stop, there = start + size, len(x) - start - size
        if there < 1 or x[start:stop] != y[there:-start] or {*x[:start]} != {*y[-start:]}:
            continue
        left, right = mine[start - 1], mine[stop]
        sides = [a.terms[i] for i in mine[:start] + mine[stop:]]
        between = a.terms[left + 1 : right]
        if (
            all(term.flags & _PARTY for term in sides)
            and not any(t.flags & (COORDINATOR | BE) or t.word in _JOINS_EQUALS for t in between)
            and not _symmetric(a, left, right, between[-1].word)
        ):
            return [Finding(ROLE, _hull(a, mine), _hull(b, theirs))]
    return []


def _symmetric(reading: Reading, start: int, end: int, marker: str) -> bool:
    """Whether the words between two parties say something that holds both ways."""
    between = reading.terms[start + 1 : end]
    if marker == "with":
        return not any(term.flags & DIRECTED_WITH for term in reading.terms[:end])
    if marker == "than":
        return "different" in reading.words
    # To meet someone holds both ways, and to meet the costs of someone does not.
    content = [term for term in between if term.flags & CONTENT]
    deciding = {"of": content[-1:], "by": content[:1]}.get(marker, between)
    if any(term.flags & SYMMETRIC for term in deciding):
        return True
    governors = [term for term in reading.terms[: max(0, start)] if term.flags & SYMMETRIC]
    return marker in ("to", "from") and bool(governors) and "from" not in reading.words[:start]


def _is_aside(reading: Reading, block: _Block) -> bool:
    """Adverbs move freely."""
    terms = [reading.terms[i] for i in block.a]
    return not block.marker_a and all(
        term.flags & TIME or (term.word.endswith("ly") and len(term.word) > 6) for term in terms
    )


def _hull(reading: Reading, positions: list[int]) -> tuple[int, ...]:
    start = min(positions)
    while start and reading.terms[start - 1].flags & (DETERMINER | PREPOSITION):
        start -= 1
    return tuple(range(start, end_of_phrase(reading, max(positions)) + 1))
