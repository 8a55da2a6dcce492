"""Where the boxes and lines go when a pair's gold and predicted links are drawn side by side."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ists.alignment import Alignment, Link, Sentence
from ists.study.evaluation.error_analysis import LinkMatch, match_links

_BOX_CHARACTERS = 21
_LINE, _PADDING, _GAP = 15, 10, 7


@dataclass(frozen=True)
class TokenBox:
    """Neighbouring tokens that are in the same chunk and the same links."""

    positions: tuple[int, ...]
    lines: Sequence[str]
    top: int
    height: int
    linked: bool

    @property
    def middle(self) -> int:
        return self.top + self.height // 2


@dataclass(frozen=True)
class Edge:
    """A link: its label stands at `y`, with a line to each of its boxes on either side."""

    label: str
    state: str  # `right`; `differs` in tokens, type or score; `alone` if missed or spurious
    y: int
    a_ends: Sequence[int]
    b_ends: Sequence[int]


@dataclass(frozen=True)
class Diagram:
    """The first sentence runs down the left, and the second down the right."""

    a: Sequence[TokenBox]
    b: Sequence[TokenBox]
    edges: Sequence[Edge]
    height: int


def draw_pair(gold: Alignment, predicted: Alignment) -> tuple[Diagram, Diagram]:
    of_gold, of_system = match_links(gold, predicted)
    return _draw(gold, of_gold), _draw(predicted, of_system)


def _draw(alignment: Alignment, matches: Sequence[LinkMatch]) -> Diagram:
    a = _boxes(alignment.a, [match.link.a for match in matches])
    b = _boxes(alignment.b, [match.link.b for match in matches])
    ends = {match: (_ends(a, match.link.a), _ends(b, match.link.b)) for match in matches}
    # A label stands midway between its ends, or lower if another is in the way.
    wanted = {match: (left[0] + right[0]) // 2 for match, (left, right) in ends.items()}
    edges, free = [], 0
    for match in sorted(matches, key=wanted.__getitem__):
        y = max(wanted[match], free)
        free = y + _LINE + _GAP
        state = "alone" if not match.partner else "differs" if match.differences() else "right"
        edges.append(Edge(label_of(match.link), state, y, *ends[match]))
    height = max([free - _GAP, *(box.top + box.height for box in (*a, *b))]) + 2
    return Diagram(a, b, edges, height)


def _boxes(sentence: Sentence, linked: Sequence[tuple[int, ...]]) -> list[TokenBox]:
    starts = {chunk.start for chunk in sentence.chunks or ()}
    chunk, keys = 0, []
    for position in range(len(sentence.tokens)):
        chunk += position in starts
        keys.append((chunk, [n for n, side in enumerate(linked) if position in side]))
    boxes, top = [], 2
    for (_, links), run in groupby(range(len(keys)), key=keys.__getitem__):
        positions = tuple(run)
        lines = textwrap.wrap(sentence.text_at(positions), _BOX_CHARACTERS)
        boxes.append(TokenBox(positions, lines, top, _LINE * len(lines) + _PADDING, bool(links)))
        top += boxes[-1].height + _GAP
    return boxes


def _ends(boxes: Sequence[TokenBox], positions: tuple[int, ...]) -> list[int]:
    return [box.middle for box in boxes if box.positions[0] in positions]


def label_of(link: Link) -> str:
    return " ".join((link.relation, *link.tags, f"{link.score:.2g}" if link.aligned else ""))
