"""Moves that change the meaning: of steps among themselves, and of anything to another heading."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise

from ists.alignment import ORDER, SCOPE
from ists.comparing.order import order_findings
from ists.comparing.revisions import Fact
from ists.comparing.structure.blocks import (
    CODE,
    HEADING,
    ITEM,
    MARGIN,
    NOTE,
    PROSE,
    STEP,
    UNREAD,
    VALUE,
    WORDLESS,
)
from ists.comparing.structure.matching import Match
from ists.comparing.structure.pairing import in_order
from ists.comparing.structure.sentences import DocSentence
from ists.comparing.text import read_text
from ists.comparing.wording import quote
from ists.comparison import Difference
from ists.errors import PairError

_ORDERED = {CODE: "this line of code", VALUE: "this element", STEP: "this step"}


def move_facts(
    a: list[DocSentence], b: list[DocSentence], layout: Mapping[Match, bool], has_clauses: bool
) -> dict[Match, list[Fact]]:
    """`has_clauses` says that the text cites its numbered paragraphs, which are then no steps."""
    pairs = sorted([match for match in layout if match.a and match.b], key=lambda m: m.a.start)
    moved = {match for match in pairs if layout[match]}
    later = sorted(pairs, key=lambda match: match.b.start) if moved else []
    facts = defaultdict(list)
    for match, fact in _out_of_sequence(a, b, pairs if moved else [], has_clauses):
        facts[match].append(fact)
    # Both versions' orders count, so that swapping the versions finds the same changes.
    for first, second in dict.fromkeys([*pairwise(pairs), *pairwise(later[::-1])]):
        if first.b.start > second.b.start and first.a.start < second.a.start:
            old, new = [a[i] for i in (*first.a, *second.a)], [b[j] for j in (*second.b, *first.b)]
            for fact in _exchanged(old, new):
                facts[first if first in moved else second].append(fact)
    stayed = in_order([Match(y, x) for x, y in later])
    moved.update([match for match in later if match[::-1] not in stayed])
    for match, fact in _out_of_context(a, b, pairs, moved):
        facts[match].append(fact)
    return facts


def _out_of_sequence(
    a: list[DocSentence], b: list[DocSentence], pairs: list[Match], has_clauses: bool
) -> Iterator[tuple[Match, Fact]]:
    """Yield the steps, lines of code and array elements that have changed places."""
    sequences = defaultdict(list)
    for match in pairs:
        old, new = a[match.a.start], b[match.b.start]
        if _is_ordered(old, has_clauses) and _is_ordered(new, has_clauses):
            sequences[old.block.kind, old.parent, new.parent].append(match)
    for sequence in sequences.values():
        for match in {*sequence} - in_order(sequence):
            old, new = a[match.a.start], b[match.b.start]
            x, y = (s.block.label.rstrip(".:").lower().removeprefix("step ") for s in (old, new))
            # A step that kept its number has not moved, unless Markdown numbers them all 1.
            if old.block.label != new.block.label or x in ("", "1"):
                how = f"{_ORDERED.get(new.block.kind, 'it')} has moved"
                clause = f"the order has changed: {how if x == y else f'step {x} became step {y}'}"
                yield match, Fact(clause, Difference(ORDER, old.text, new.text))


def _is_ordered(sentence: DocSentence, has_clauses: bool) -> bool:
    block = sentence.block
    if block.kind == VALUE:
        return "[]" in block.cells[0].column
    if block.kind == CODE or block.label.lower().startswith("step"):
        return not sentence.start
    simple = bool(block.label) and "." not in block.label.rstrip(".")
    return block.kind == STEP and simple and not (has_clauses or sentence.start)


def _exchanged(old: list[DocSentence], new: list[DocSentence]) -> Iterator[Fact]:
    """Whether two neighbours that changed places are steps by their words, such as "then"."""
    kinds = {sentence.block.kind for sentence in old + new}
    if kinds != {STEP} and kinds <= PROSE and all(s[0].parent == s[-1].parent for s in (old, new)):
        lines = (
            [f"- {s.plain}" if s.block.kind == ITEM else s.text for s in x] for x in (old, new)
        )
        with suppress(PairError):
            x, y = (read_text("\n".join(side), "") for side in lines)
            for _, i, j in order_findings(x, y)[:1]:
                difference = Difference(ORDER, x.between(i[0], i[-1]), y.between(j[0], j[-1]))
                yield Fact("the order of the steps has changed", difference)


def _out_of_context(
    a: list[DocSentence], b: list[DocSentence], pairs: list[Match], moved: set[Match]
) -> Iterator[tuple[Match, Fact]]:
    """Yield each match that has moved under another parent.

    A heading that was edited, added or removed is told itself, not for all that is under it.
    """
    of_old: dict[int | None, Match] = {i: match for match in pairs for i in match.a}
    of_new: dict[int | None, Match] = {j: match for match in pairs for j in match.b}
    for match in pairs:
        old, new = a[match.a.start], b[match.b.start]
        i, j = old.parent, new.parent
        x, y, under_nothing = of_old.get(i), of_new.get(j), None in (i, j)
        if (x is y and (x or not under_nothing)) or _stands_anywhere(old, new):
            continue
        if moved.isdisjoint([match, x, y]) and not ((x or under_nothing) and _is_bound(old, new)):
            continue
        while i is not None and j is not None and a[i].tokens == b[j].tokens:
            i, j = a[i].parent, b[j].parent
        if not i is j is None:
            parents = [side[n] if n is not None else None for side, n in ((a, i), (b, j))]
            texts = [" ".join(parent.plain.split()) if parent else "" for parent in parents]
            before, after = (quote(text) if text else "no heading" for text in texts)
            clause = f"it stood under {before}, and now stands under {after}"
            difference = Difference(SCOPE, texts[0], texts[1])
            yield match, Fact(clause, difference, parents=tuple(filter(None, parents)))


def _stands_anywhere(old: DocSentence, new: DocSentence) -> bool:
    is_idle = new.block.kind == WORDLESS and all(mark.role != UNREAD for mark in new.marks)
    return is_idle or MARGIN in (old.block.kind, new.block.kind)


def _is_bound(old: DocSentence, new: DocSentence) -> bool:
    """Whether it can get another parent without moving: by its depth, or by a note's anchor."""
    kinds, depths = {old.block.kind, new.block.kind}, {old.block.depth, new.block.depth}
    return kinds == {NOTE} or (kinds.isdisjoint((HEADING, CODE)) and len(depths - {0}) == 2)
