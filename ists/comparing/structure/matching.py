"""Which sentences of two texts belong together, though edited, moved, split or merged.

The same ones are matched first, and then those that share rare words. A sentence is held against a
bounded number of others, so the work grows with the texts and not with their product.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, groupby
from math import log
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from ists.text.sentences import weight
from ists.text.words import CONTENT, term

UnitTokens = tuple[str, ...]  # the tokens of about a sentence

# Shares of two units' words, the rarer counting for more.
_SURE = 0.25
_SURE_FROM_AFAR = 0.5
_PART = 0.4
_SAME_BUT_FOR_A_WORD = 0.7
_NEAR = 30  # units
_FEW = 3
_MOST_STEMS, _MOST_HOLDERS, _MOST_CANDIDATES = 12, 24, 8


class Match(NamedTuple):
    """Neighbouring units of A and of B. One side is empty where nothing matches."""

    a: range
    b: range


def matches(
    a: list[UnitTokens], b: list[UnitTokens], longest: int, anywhere: bool = False
) -> list[Match]:
    """Match each unit exactly once, in A's order and then B's. Swapping the texts mirrors this.

    Units are joined up to a weight of `longest`. Those that share few words, or none, may still be
    paraphrases, as a network will tell: they are paired where they stand, or else `anywhere`.
    """
    if a <= b:
        pairs = _Matcher(a, b, longest).run(anywhere)
    else:
        pairs = [Match(y, x) for x, y in _Matcher(b, a, longest).run(anywhere)]
    return sorted(pairs, key=lambda match: (not match.a, match.a.start, match.b.start))


class _Side:
    def __init__(self, units: list[UnitTokens]) -> None:
        self.units = units
        self.stems = cache(lambda n: frozenset(_stems(units[n])))
        self.group_of: dict[int, int] = {}
        self.groups: list[range] = []  # group n matches the other side's group n

    def free(self) -> list[int]:
        return [n for n in range(len(self.units)) if n not in self.group_of]

    def free_from(self, start: int, step: int) -> list[int]:
        """The run of unmatched units from `start`, cut off when it has more than a few."""
        run: list[int] = []
        while 0 <= start < len(self.units) and start not in self.group_of and len(run) <= _FEW:
            run.append(start)
            start += step
        return sorted(run)

    def put(self, group: int, units: range) -> None:
        self.groups[group : group + 1] = [units]
        self.group_of.update(dict.fromkeys(units, group))

    def tokens(self, units: range) -> UnitTokens:
        return tuple(chain.from_iterable(self.units[units.start : units.stop]))


class _Matcher:
    def __init__(self, a: list[UnitTokens], b: list[UnitTokens], longest: int) -> None:
        self.a, self.b = _Side(a), _Side(b)
        self.longest = longest
        self.gap_of: dict[int, Match] = {}  # the stretch of both texts that a free unit of A is in
        self.rarity: dict[str, float] = {}

    def run(self, anywhere: bool) -> list[Match]:
        a, b = self.a, self.b
        self._match_in_order()
        self._match_identical()
        if a.free() or b.free():
            self._match_alike(anywhere)
        pairs = list(map(Match, a.groups, b.groups))
        pairs += [Match(range(i, i + 1), range(0)) for i in a.free()]
        return pairs + [Match(range(0), range(j, j + 1)) for j in b.free()]

    def _join(self, x: range, y: range) -> None:
        group = len(self.a.groups)
        self.a.put(group, x)
        self.b.put(group, y)

    def _match(self, pairs: Iterable[tuple[int, int]]) -> None:
        for i, j in pairs:
            if i not in self.a.group_of and j not in self.b.group_of:
                self._join(range(i, i + 1), range(j, j + 1))

    def _match_in_order(self) -> None:
        numbers: dict[UnitTokens, int] = {}
        a, b = ([numbers.setdefault(u, len(numbers)) for u in s.units] for s in (self.a, self.b))
        for same, run in groupby(Levenshtein.opcodes(a, b), lambda step: step.tag == "equal"):
            steps = list(run)
            x = range(steps[0].src_start, steps[-1].src_end)
            y = range(steps[0].dest_start, steps[-1].dest_end)
            if same or self._is_edited_in_place(x, y):
                self._match(zip(x, y, strict=True))
                continue
            self.gap_of.update(dict.fromkeys(x, Match(x, y)))
            for step in (1, -1):
                self._match_recut(x[::step], y[::step], step)

    def _is_edited_in_place(self, x: range, y: range) -> bool:
        """Whether one unit was slightly edited. Two prices that change places have not moved."""
        if not (len(x) == len(y) == 1 and x.start):
            return False
        alike = Indel.normalized_similarity(self.a.tokens(x), self.b.tokens(y))
        return alike >= _SAME_BUT_FOR_A_WORD

    def _match_recut(self, x: range, y: range, step: int) -> None:
        """From one end of a gap, match the same tokens where they were cut into other units."""
        i = j = done_i = done_j = 0
        mine: UnitTokens = ()
        theirs: UnitTokens = ()
        while not (mine and theirs):
            if not mine and i < len(x) and x[i] not in self.a.group_of:
                mine, i = self.a.units[x[i]][::step], i + 1
            elif not theirs and j < len(y) and y[j] not in self.b.group_of:
                theirs, j = self.b.units[y[j]][::step], j + 1
            else:
                return
            if (shared := min(len(mine), len(theirs))) and mine[:shared] == theirs[:shared]:
                mine, theirs = mine[shared:], theirs[shared:]
                if not (mine or theirs):
                    self._join(x[done_i:i][::step], y[done_j:j][::step])
                    done_i, done_j = i, j

    def _place(self, i: int) -> float:
        """Where in B a free unit of A is expected."""
        x, y = self.gap_of[i]
        return y.start + (i - x.start) * len(y) / len(x)

    def _match_identical(self) -> None:
        waiting = defaultdict(list)
        for j in self.b.free():
            waiting[self.b.units[j]].append(j)
        same = [(i, waiting[self.a.units[i]]) for i in self.a.free()]
        near = [(i, j) for i, twins in same for j in _nearest(twins, self._place(i), 2)]
        self._match(sorted(near, key=lambda pair: abs(pair[1] - self._place(pair[0]))))
        for i, twins in reversed(same):
            while twins and i not in self.a.group_of:
                self._match([(i, twins.pop())])

    def _match_alike(self, anywhere: bool) -> None:
        a, b = self.a, self.b
        counts = Counter(stem for unit in chain(a.units, b.units) for stem in set(_stems(unit)))
        total = len(a.units) + len(b.units)
        self.rarity = {stem: log(1 + total / count) for stem, count in counts.items()}
        candidates = sorted(self._candidates(), reverse=True)
        self._match((i, j) for score, i, j in candidates if score >= _SURE)
        self._attach()
        if anywhere:
            self._match((i, j) for _, i, j in candidates)
        self._match_leftovers_in_place()
        self._attach()
        if anywhere:
            self._match(zip(a.free(), b.free(), strict=False))

    def _candidates(self) -> Iterator[tuple[float, int, int]]:
        holders = defaultdict(list)
        for j in self.b.free():
            for stem in self.b.stems(j):
                holders[stem].append(j)
        for i in self.a.free():
            place = self._place(i)
            stems = sorted((len(holders[s]), s) for s in self.a.stems(i) if s in holders)
            shared: dict[int, float] = defaultdict(float)
            for _, stem in stems[:_MOST_STEMS]:
                for j in _nearest(holders[stem], place, _MOST_HOLDERS):
                    shared[j] += self.rarity[stem]
            ranked = sorted((-mass, abs(j - place), j) for j, mass in shared.items())
            for _, distance, j in ranked[:_MOST_CANDIDATES]:
                score = self._likeness(i, j)
                if not (j in self.gap_of[i].b and distance <= _NEAR):
                    score -= _SURE_FROM_AFAR - _SURE
                yield score - 0.05 * distance / len(self.b.units), i, j

    def _match_leftovers_in_place(self) -> None:
        """Pair the few units that are left on both sides of one place."""
        a, b = self.a, self.b
        edges = [(0, 0, 1), (len(a.units) - 1, len(b.units) - 1, -1)]
        for x, y in zip(a.groups, b.groups, strict=True):
            edges += [(x.stop, y.stop, 1), (x.start - 1, y.start - 1, -1)]
        for i, j, step in edges:
            mine, theirs = a.free_from(i, step), b.free_from(j, step)
            if mine and theirs and min(len(mine), len(theirs)) <= _FEW:
                scored = [(self._likeness(i, j), i, j) for i in mine for j in theirs]
                self._match((i, j) for score, i, j in sorted(scored, reverse=True) if score)
                if len(mine) == len(theirs):
                    self._match(zip(mine, theirs, strict=True))

    def _attach(self) -> None:
        """Join a unit to a match beside it, where the other text says both in one sentence."""
        for side, other in ((self.a, self.b), (self.b, self.a)):
            is_summary = len(side.units) >= _FEW * len(other.units)
            reach = _FEW if is_summary else 1  # a summary may skip what lies between
            for order in (1, -1):
                for unit in side.free()[::order]:
                    gains = [
                        (self._gain(side, other, unit, group, joined), group, joined)
                        for group, joined in _beside(side, unit, reach)
                    ]
                    if gains and (best := max(gains, key=lambda gain: gain[:2]))[0] >= 1:
                        side.put(*best[1:])

    def _gain(self, side: _Side, other: _Side, unit: int, group: int, joined: range) -> float:
        """Score how well a unit explains what a match's other side has over. 1 is enough."""
        if weight(whole := side.tokens(joined)) > self.longest:
            return 0.0
        mine, theirs = side.tokens(side.groups[group]), other.tokens(other.groups[group])
        if Indel.distance(whole, theirs) == Indel.distance(mine, theirs) - len(side.units[unit]):
            return 1 / _SURE  # every token of it is there
        counts = Counter(_stems(theirs))
        unexplained = frozenset(counts - Counter(_stems(mine)))
        shared, size = side.stems(unit) & unexplained, self._mass(side.stems(unit))
        if len(shared) < (1 if side.stems(unit) <= counts.keys() else 2):  # one word may be chance
            return 0.0
        return self._mass(shared) / (_PART * min(size, self._mass(unexplained)))

    def _likeness(self, i: int, j: int) -> float:
        mine, theirs = self.a.stems(i), self.b.stems(j)
        return 2 * self._mass(mine & theirs) / (self._mass(mine) + self._mass(theirs) or 1)

    def _mass(self, stems: frozenset[str]) -> float:
        # Sorted, since the order of a set, and so a float sum, differs between processes.
        return sum([self.rarity[stem] for stem in sorted(stems)])


def _stems(unit: UnitTokens) -> list[str]:
    return [word.stem for word in map(term, unit) if word.flags & CONTENT]


def _nearest(places: Sequence[int], place: float, most: int) -> Sequence[int]:
    start = max(0, min(bisect_left(places, place) - most // 2, len(places) - most))
    return places[start : start + most]


def _beside(side: _Side, unit: int, reach: int) -> Iterator[tuple[int, range]]:
    """Yield the nearest match on either side of a free unit, with its units if it took that one."""
    for step in (-1, 1) if unit not in side.group_of else ():
        for n in range(unit + step, unit + step * (reach + 1), step):
            if (group := side.group_of.get(n)) is not None:
                units = side.groups[group]
                yield group, range(min(units.start, unit), max(units.stop, unit + 1))
                break
