"""Which sentences of two versions belong together, and which of them have moved."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ists.comparing.structure.blocks import CODE, PARAGRAPH, ROW, VALUE, WORDLESS
from ists.comparing.structure.matching import Match, UnitTokens, matches
from ists.comparing.structure.outline import is_fragment
from ists.comparing.structure.sentences import LONGEST_SENTENCE, DocSentence

_WHOLE = (ROW, VALUE, CODE, WORDLESS)  # never split or merged
_WORD = re.compile(r'[^\s"\0]+')
_FEW = 200  # sentences; among more, a network would be asked about too many unlike pairs


class _Slot(NamedTuple):
    key: Hashable  # what tells a sentence from the others under its holder
    holder: int | None
    strict: bool = False  # a match with another key is second best, even under that holder


def paired(a: list[DocSentence], b: list[DocSentence]) -> list[Match]:
    """Pair the sentences of two versions. Those with no partner are left out."""
    units = [[_unit(sentence) for sentence in side] for side in (a, b)]
    anywhere = len(a + b) <= _FEW and all(sentence.block.kind not in _WHOLE for sentence in a + b)
    pairs = matches(units[0], units[1], LONGEST_SENTENCE, anywhere)
    pairs = [match for match in pairs if match.a and match.b and _can_match(a, b, match)]
    slots = _slots(a, units[0]), _slots(b, units[1])
    pairs = _in_their_slots(*slots, pairs)
    if any(sentence.block.cells for sentence in a):  # an edited row is known by its first cell
        same = [(x.start, y.start) for x, y in pairs if units[0][x.start] == units[1][y.start]]
        for n, side in enumerate((a, b)):
            for i in set(range(len(side))).difference([pair[n] for pair in same]):
                if side[i].block.cells:
                    slots[n][i] = slots[n][i]._replace(key=_label(side[i]))
        pairs = _in_their_slots(*slots, pairs)
    return pairs + list(_leftovers(a, b, pairs))


def with_unmatched(pairs: Sequence[Match], old: int, new: int) -> dict[Match, bool]:
    """List every sentence once, in a match, with whether that has moved.

    They are in the new version's order, with what was removed after the sentence that it followed.
    """
    gone = set(range(old)).difference(*[match.a for match in pairs])
    come = set(range(new)).difference(*[match.b for match in pairs])
    alone = [Match(range(i, i + 1), range(0)) for i in gone]
    alone += [Match(range(0), range(j, j + 1)) for j in come]
    ordered = sorted([*pairs, *alone], key=lambda match: match.a.start)
    stayed = in_order([match for match in ordered if match.a and match.b])
    places, after = [], 0
    for match in ordered:
        place = (match.b.start, 1, 0) if match.b else (after, 0, match.a.start)
        places.append((place, match, bool(match.a and match.b) and match not in stayed))
        after = match.b.stop if match in stayed else after
    return {match: moved for _, match, moved in sorted(places, key=lambda row: row[0])}


def in_order(pairs: Sequence[Match]) -> set[Match]:
    """Find the longest subsequence of matches in the old order that is in the new order too."""
    ends: list[int] = []  # for each length, the match that ends such a subsequence lowest
    places: list[int] = []  # and where that is
    previous = []
    for n, match in enumerate(pairs):
        length = bisect_left(places, match.b.start)
        previous.append(ends[length - 1] if length else -1)
        ends[length : length + 1], places[length : length + 1] = [n], [match.b.start]
    stayed, n = set(), ends[-1] if ends else -1
    while n >= 0:
        stayed.add(pairs[n])
        n = previous[n]
    return stayed


def _unit(sentence: DocSentence) -> UnitTokens:
    """The tokens by which a sentence is matched. A row's are the same in any order of columns."""
    cells = sentence.block.cells
    if not (cells and sentence.tokens):
        return sentence.tokens
    texts = [sentence.plain[cell.start : cell.end] for cell in sorted(cells)]
    if sentence.block.kind == VALUE:
        texts = [cells[0].column, *[sentence.plain[c.start : c.end] for c in sorted(cells[1:])]]
    return tuple([word for text in texts for word in (*_WORD.findall(text), "|")])


def _label(row: DocSentence) -> Hashable:
    """A row's first cell. In JSON that is the path, and a record has its first member too."""
    cells = row.block.cells
    if row.block.kind != VALUE:
        return row.text[: cells[0].end]
    return cells[0].column, row.text[cells[0].end : cells[1].end] if cells[2:] else ""


def _can_match(a: list[DocSentence], b: list[DocSentence], match: Match) -> bool:
    old, new = [a[i].block.kind for i in match.a], [b[j].block.kind for j in match.b]
    if any(a[i].tokens for i in match.a) != any(b[j].tokens for j in match.b):
        return False  # one is wholly ignored
    if old == new == [VALUE]:
        return a[match.a.start].block.cells[0].column == b[match.b.start].block.cells[0].column
    whole = all(any(kind in _WHOLE for kind in side) for side in (old, new))
    return (old == new and len(old) == 1) or not (whole or WORDLESS in old + new)


def _slots(sentences: list[DocSentence], units: list[UnitTokens]) -> list[_Slot]:
    """Give each sentence a key: its words, or for a lone value its name and the paragraph above."""
    slots = []
    before = None
    for n, (sentence, unit) in enumerate(zip(sentences, units, strict=True)):
        kind, text = sentence.block.kind, sentence.text
        if kind == WORDLESS or (kind == PARAGRAPH and is_fragment(sentence.block.text)):
            slots.append(_Slot((kind, text.partition(": ")[0] if ": " in text else ""), before))
        else:
            slots.append(_Slot(unit, sentence.parent, bool(sentence.block.cells)))
            before = before if sentence.start else n
    counts = Counter(slots)
    return [
        slot if counts[slot] == 1 else slot._replace(key=unit)
        for slot, unit in zip(slots, units, strict=True)
    ]


def _in_their_slots(a: list[_Slot], b: list[_Slot], pairs: list[Match]) -> list[Match]:
    """Re-pair a sentence that matched one under another parent, if its own slot has a partner."""
    several = [match for match in pairs if len(match.a) + len(match.b) > 2]
    groups = {i: match.b for match in several for i in match.a}
    taken = {j for match in several for j in match.b}
    new_of = {x.start: y.start for x, y in pairs if len(x) + len(y) == 2}
    old_of = {j: i for i, j in new_of.items()}
    waiting: dict[tuple[Hashable, int | None], deque[int]] = defaultdict(deque)
    for j, slot in enumerate(b):
        if j not in taken:
            waiting[slot.key, slot.holder].append(j)

    def holders(i: int) -> Sequence[int | None]:
        holder = a[i].holder
        if holder is None:
            return [None]
        return [new_of[holder]] if holder in new_of else groups.get(holder, ())

    def is_placed(i: int | None, j: int | None) -> bool:
        if i is None or j is None:
            return False
        return b[j].holder in holders(i) and (a[i].key == b[j].key or not a[i].strict)

    for i, (key, *_) in enumerate(a):
        if i in groups or is_placed(i, new_of.get(i)):
            continue
        for queue in [waiting[key, holder] for holder in holders(i)]:
            while queue and is_placed(old_of.get(queue[0]), queue[0]):
                queue.popleft()
            if queue:
                j = queue.popleft()
                other_i, other_j = old_of.pop(j, -1), new_of.pop(i, -1)
                new_of.pop(other_i, None)
                old_of.pop(other_j, None)
                new_of[i], old_of[j] = j, i
                if min(other_i, other_j) >= 0 and a[other_i].key == b[other_j].key:
                    new_of[other_i], old_of[other_j] = other_j, other_i
                break
    return several + [Match(range(i, i + 1), range(j, j + 1)) for i, j in new_of.items()]


def _leftovers(a: list[DocSentence], b: list[DocSentence], pairs: list[Match]) -> Iterator[Match]:
    """Pair what is left: code and pictures by their places, and the rest by identical words."""
    rest = with_unmatched(pairs, len(a), len(b))
    gaps = groupby(rest, lambda match: bool(match.a and match.b))
    gone: dict[Hashable, list[range]] = defaultdict(list)
    come: dict[Hashable, list[range]] = defaultdict(list)
    for n, (is_paired, gap) in enumerate(gaps):
        for x, y in () if is_paired else gap:
            sentence = a[x.start] if x else b[y.start]
            names = tuple([mark.name for mark in sentence.marks[:1]])
            in_place = sentence.block.kind in (CODE, WORDLESS)
            key: Hashable = (n, sentence.block.kind, names) if in_place else _unit(sentence)
            (gone if x else come)[key].append(x or y)
    for key, old in gone.items():
        yield from map(Match, old, come[key])
