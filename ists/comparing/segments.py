"""Cuts two texts into matching segments, so that an aligner sees short pairs in their context."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ists.alignment import LITERAL, ORDER, Finding
from ists.comparing.order import order_findings
from ists.comparing.revisions import Revision
from ists.comparing.structure.blocks import (
    CODE,
    ITEM,
    PARAGRAPH,
    ROW,
    STEP,
    VALUE,
    WORDLESS,
    Block,
    RowCell,
)
from ists.comparing.structure.cells import cell_pairs, is_header
from ists.comparing.structure.inline import filled
from ists.comparing.structure.matching import matches
from ists.comparing.structure.plain_text import BREAK, Line, items_of
from ists.comparing.structure.sentences import DocSentence, sentences_in
from ists.comparing.text import Text
from ists.comparing.versions import MatchedSentences, Versions
from ists.text.edits import Edit, edits_between
from ists.text.sentences import ENDS, sentences_of, units_of

LONGEST_SEGMENT = 120
SHORT = 40  # tokens; up to here what differs is aligned whole, however many sentences it has
# Positions that stand for a mark which the layout implies, as between the items of a list.
_COMMA, _COLON, _STOP = -1, -2, -3
_MARKS = {_COMMA: ",", _COLON: ":", _STOP: "."}
_PAUSES = ENDS | {",", ";", ":"}


class Segment(NamedTuple):
    """Some tokens of A against some of B. One side is empty where nothing matches."""

    a: Sequence[int]
    b: Sequence[int]
    context: str = ""
    # The differences, in the whole texts' positions, where it takes no aligner to know them.
    known: tuple[Finding, ...] | None = None
    keyed: bool = False  # a key or a cell's place matched them, however unlike they are


def shown(text: Text, positions: Sequence[int]) -> tuple[str, ...]:
    """One side of a segment, as an aligner reads it."""
    if isinstance(positions, range):
        return text.tokens[positions.start : positions.stop]
    return tuple([text.tokens[i] if i >= 0 else _MARKS[i] for i in positions])


def segments_of(a: Text, b: Text) -> tuple[list[Segment], list[Finding]]:
    """Cut two texts into segments that hold all their words, and find what was rearranged."""
    whole = Segment(range(len(a.tokens)), range(len(b.tokens)))
    reordered = order_findings(a, b)
    on_one_line = "\n" not in a.raw + b.raw and not (a.blocks or b.blocks)
    if on_one_line and len(sentences_of(a) + sentences_of(b)) == 2:
        return _prose(a, b, whole), reordered
    x, y = _sides(a, b)
    if not (x.words and y.words):
        return _prose(a, b, whole), reordered
    matched = list(Versions(x.sentences, y.sentences).matched())
    is_open = not all(m.old and m.new and all(r.is_settled for r in m.revisions) for m in matched)
    is_prose = on_one_line or ({PARAGRAPH} in (x.kinds, y.kinds) and ROW not in x.kinds | y.kinds)
    if is_open and is_prose and _is_short(a, b, joined := Segment(x.words, y.words)):
        return _prose(a, b, whole) if on_one_line or x.kinds == y.kinds else [joined], reordered
    segments = [one for match in matched for one in _segments(x, y, match) if one.a or one.b]
    findings = [finding for match in matched for finding in _findings(x, y, match)]
    steps = reordered if is_open or any(match.moved for match in matched) else []
    steps = steps or [finding for finding in findings if finding.kind == ORDER][:1]
    return segments, [finding for finding in findings if finding.kind != ORDER] + steps


def _is_short(a: Text, b: Text, segment: Segment, most: int = SHORT) -> bool:
    size = sum(map(len, shown(a, segment.a) + shown(b, segment.b)))
    return max(len(segment.a), len(segment.b)) <= most and size <= 8 * LONGEST_SEGMENT


def _prose(a: Text, b: Text, whole: Segment) -> list[Segment]:
    """Cut a long stretch into sentences. From a short one, split off only the equal sentences."""
    x, y = (range(side[0], side[-1] + 1) if side else range(0) for side in (whole.a, whole.b))
    if not (x and y):
        return [whole]
    if not _is_short(a, b, whole):
        mine, theirs = units_of(a, x), units_of(b, y)
        units = [shown(a, unit) for unit in mine], [shown(b, unit) for unit in theirs]
        return [
            whole._replace(a=_span(mine[i.start : i.stop]), b=_span(theirs[j.start : j.stop]))
            for i, j in matches(*units, LONGEST_SEGMENT, anywhere=True)
        ]
    if ENDS.isdisjoint(shown(a, x[:-1])) and ENDS.isdisjoint(shown(b, y[:-1])):
        return [whole]
    mine, theirs, same = sentences_of(a, x), sentences_of(b, y), []
    for end in (0, -1):
        while mine and theirs and shown(a, mine[end]) == shown(b, theirs[end]):
            same.append(Segment(mine.pop(end), theirs.pop(end)))
    return [*same, whole._replace(a=_span(mine), b=_span(theirs))] if mine or theirs else same


def _span(units: Sequence[range]) -> range:
    return range(units[0].start, units[-1].stop) if units else range(0)


class _Side:
    """A text's sentences, with the positions of their tokens in the whole text."""

    def __init__(self, text: Text, source: str, sentences: list[DocSentence]) -> None:
        self.text, self.sentences = text, sentences
        self.kinds = {sentence.block.kind for sentence in sentences}
        self._source = source
        self._printed = [character.start() for character in re.finditer(r"\S", source)]
        # For each line, the number of printed characters up to its end.
        ends = [end.start() for end in re.finditer(r"\n|\Z", source)]
        self._ends = [bisect_left(self._printed, end) for end in [0, *ends]]
        self._positions = {sentence: self._find(sentence) for sentence in sentences}
        self.words = self.joined(sentences)

    def of(self, sentences: Sequence[DocSentence]) -> tuple[int, ...]:
        """The positions of those of the sentences that are this text's."""
        return tuple([i for x in sentences for i in self._positions.get(x, ()) if i >= 0])

    def cell(self, cell: RowCell | None, name: bool = False) -> range:
        return self.text.within(*(cell.name if name else cell.source)) if cell else range(0)

    def joined(self, sentences: Sequence[DocSentence]) -> Sequence[int]:
        """Join sentences' positions, with a mark between blocks that only a line break parts."""
        positions: list[int] = []
        for before, sentence in pairwise([*sentences[:1], *sentences]):
            is_open = positions and shown(self.text, positions[-1:])[0] not in _PAUSES
            if is_open and self._positions[sentence] and sentence.block is not before.block:
                positions.append(_COMMA if before.block.kind in (ITEM, STEP) else _COLON)
            positions += self._positions[sentence]
        return positions

    def _find(self, sentence: DocSentence) -> Sequence[int]:
        block = sentence.block
        if block.cells:
            return self._spoken(block)
        if block.kind == WORDLESS:
            return ()
        last = sentence.start + len(sentence.text) - 1
        return self.text.within(self._offset(block, sentence.start), self._offset(block, last) + 1)

    def _offset(self, block: Block, at: int) -> int:
        """Map a block's offset to the source, counting printed characters from the line's end."""
        n = bisect_right(block.places, at, key=lambda place: place.at)
        rest = "".join(block.text[at : block.places[n].at if block.places[n:] else None].split())
        end = self._ends[block.places[n - 1].line]
        end -= self._source[self._printed[end - 1]] != rest[-1:]
        return self._printed[end - len(rest)]

    def _spoken(self, row: Block) -> list[int]:
        """The positions of a row as a sentence would say it: "Basic: Price $10, Seats 3"."""
        positions: list[int] = []
        for n, cell in enumerate(row.cells[row.kind == VALUE :], row.kind == VALUE):
            if value := self.cell(cell):
                name = self.cell(cell, name=True) if n and cell.name != cell.source else ()
                positions += [*name, *value, _COMMA if n else _COLON]
        return positions and [*positions[:-1], _STOP]


def _sides(a: Text, b: Text) -> tuple[_Side, _Side]:
    """Cut both texts into sentences. Against prose, a table's header is read only with each row."""
    sources = [filled(text.raw, text.passed_over, " ") for text in (a, b)]
    items = list(map(items_of, sources))
    for n, other in enumerate((b, a)):
        if all(block.kind != ROW for block in other.blocks):
            items[n] = [x for x, y in pairwise([*items[n], BREAK]) if not _heads(x, y)]
    x, y = map(_Side, (a, b), sources, sentences_in(*items))
    return x, y


def _heads(item: Line | Block, following: Line | Block) -> bool:
    if isinstance(item, Line) or isinstance(following, Line):
        return False
    return is_header(item) and following.kind == ROW and not is_header(following)


def _findings(a: _Side, b: _Side, match: MatchedSentences) -> Iterator[Finding]:
    for fact in match.facts:
        if fact.difference and not (fact.is_implied and match.revisions):
            sentences = [*fact.parents, *match.old, *match.new]
            yield Finding(fact.difference.kind, a.of(sentences), b.of(sentences))


def _segments(a: _Side, b: _Side, match: MatchedSentences) -> Iterator[Segment]:
    old, new = match.old, match.new
    segment, kinds = Segment(a.joined(old), b.joined(new)), {s.block.kind for s in old + new}
    revised = {revision.cells: revision for revision in match.revisions}
    if not (old and new):
        lone = Finding(LITERAL, a.of(old), b.of(new))
        yield segment._replace(known=(lone,)) if kinds <= {CODE, VALUE} else segment
    elif len(old + new) == 2 and old[0].block.cells and new[0].block.cells:
        for cells in list(cell_pairs(old[0].block, new[0].block))[VALUE in kinds :]:
            x, y = a.cell(cells[0]), b.cell(cells[1])
            keys = Segment(a.cell(cells[0], name=True), b.cell(cells[1], name=True), known=())
            if VALUE in kinds and x and y:
                yield from [keys] if keys.a and keys.b else []
            elif VALUE in kinds:
                x, y = (
                    range(k[0], v.stop) if k and v else v for k, v in ((keys.a, x), (keys.b, y))
                )
            yield from _revised(a.text, b.text, Segment(x, y, keyed=True), revised.get(cells))
    else:
        yield from _revised(a.text, b.text, segment, revised.get(None), bool(kinds & {ROW, VALUE}))


def _revised(
    a: Text, b: Text, segment: Segment, revision: Revision | None, whole: bool = False
) -> list[Segment]:
    if not revision or revision.kind == "" or revision.is_settled:
        return [segment._replace(known=())]
    if revision.kind:
        edits = edits_between(shown(a, segment.a), shown(b, segment.b))
        findings = [
            Finding(
                revision.kind,
                tuple(segment.a[x.start : x.stop]),
                tuple(segment.b[y.start : y.stop]),
            )
            for x, y in edits or [Edit(range(1), range(1))]
        ]
        return [segment._replace(known=tuple(findings))]
    segment = segment._replace(context=revision.context)
    has_marks = min([*segment.a, *segment.b, 0]) < 0
    if has_marks and (whole or _is_short(a, b, segment, LONGEST_SEGMENT)):
        return [segment]
    return _prose(a, b, segment)
