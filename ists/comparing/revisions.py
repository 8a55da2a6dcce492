"""What differs between two versions of a sentence, a cell or a line of code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from ists.alignment import LITERAL, NUMBER, OTHER
from ists.comparing.structure.blocks import BORDER, CODE, ITEM, ROW, STEP, VALUE, WORDLESS, RowCell
from ists.comparing.structure.cells import cell_pairs, is_header, place_of
from ists.comparing.structure.data import is_prose, is_respaced, typed
from ists.comparing.structure.inline import HIDDEN
from ists.comparing.structure.outline import is_fragment
from ists.comparing.structure.sentences import DocSentence, text_of, tokens_of
from ists.comparing.text import Text
from ists.comparison import Difference, Span
from ists.text.edits import Edit, edits_between

# Why an edit is not judged where it stands: a reference follows its clause's new number, the
# document defines the one phrase as the other, or a term was replaced throughout.
RENUMBERED, DEFINED, REPLACED = "renumbered", "defined", "replaced"

_AMOUNT = re.compile(r"\W{0,3}\d[\d.,]*(?:e[+-]?\d+| ?[a-z]{1,4})?\W{0,3}", re.IGNORECASE)


class Fact(NamedTuple):
    """Something that differs apart from the words, such as a link's target or the heading above."""

    clause: str
    difference: Difference | None = None  # unless the meaning is the same
    is_implied: bool = False  # it goes without saying if the words have changed too
    parents: tuple[DocSentence, ...] = ()  # what the sentences stood under, and now stand under


@dataclass(eq=False)
class Revision:
    """Two matched runs of sentences, or two cells. A cell's text is that of its whole row."""

    old: Text
    new: Text
    context: str = ""  # for a cell, its place
    kind: str | None = None  # of the difference, where it takes no network; "" if it is harmless
    cells: tuple[RowCell | None, RowCell | None] | None = None
    lines: tuple[int, int] = (0, 0)
    edits: list[Edit] = field(default_factory=list)
    settled: dict[Edit, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.edits = self.edits or edits_between(self.old.tokens, self.new.tokens)

    @property
    def bounds(self) -> list[Span]:
        """The part of each text that is compared."""
        if self.cells:
            return [(cell.start, cell.end) if cell else (0, 0) for cell in self.cells]
        return [(0, len(self.old.raw)), (0, len(self.new.raw))]

    @property
    def is_settled(self) -> bool:
        return 0 < len(self.edits) == len(self.settled)

    def edits_but(self, *reasons: str) -> list[Edit]:
        """The edits, less those that were settled for these reasons."""
        return [edit for edit in self.edits if self.settled.get(edit) not in reasons]

    def with_only(self, edit: Edit) -> "Revision":
        others = [other for other in self.edits if other != edit]
        return replace(self, settled=dict.fromkeys(others, REPLACED))


def revisions_of(old: Sequence[DocSentence], new: Sequence[DocSentence]) -> Iterator[Revision]:
    x, y = old[0], new[0]
    kinds, lines = {sentence.block.kind for sentence in (*old, *new)}, (x.line, y.line)
    if len(old) == len(new) == 1 and x.block.cells and y.block.cells:
        if _cells_of(x) != _cells_of(y):
            yield from _revised_cells(x, y)
    elif kinds == {CODE}:
        if x.plain.replace(HIDDEN, "") != y.plain.replace(HIDDEN, ""):
            kind = "" if is_respaced(x.block, y.block) else LITERAL
            yield Revision(joined(old), joined(new), kind=kind, lines=lines)
    elif kinds != {WORDLESS} and _counted(old, kinds) != _counted(new, kinds):
        yield Revision(joined(old), joined(new), _context_of(x, y), lines=lines)


def joined(sentences: Sequence[DocSentence]) -> Text:
    """Join sentences. The judge reads a comma after an item, and a line break after a block."""
    plain, spans = sentences[0].plain, list(sentences[0].spans)
    for before, sentence in pairwise(sentences):
        is_open = before.block.kind in (ITEM, STEP) and before.text[-1].isalpha()
        plain += " " if before.block is sentence.block else "," if is_open else "\n"
        spans += [(len(plain) + start, len(plain) + end) for start, end in sentence.spans]
        plain += sentence.plain
    return Text(text_of(sentences), spans, tokens_of(sentences), plain)


def _context_of(old: DocSentence, new: DocSentence) -> str:
    """The lead-in or heading that an item or a fragment is read with."""
    for sentence in (new, old):
        block = sentence.block
        if block.context and (block.kind in (ITEM, STEP) or is_fragment(sentence.text)):
            return block.context[-1]
    return ""


def _counted(sentences: Sequence[DocSentence], kinds: set[str]) -> Sequence[str]:
    """The tokens to compare. Against a line of text, a row's borders are only layout."""
    tokens = tokens_of(sentences)
    return [token for token in tokens if token != BORDER.strip()] if ROW in kinds else tokens


def _cells_of(row: DocSentence) -> list[tuple[str, str]]:
    cells = row.block.cells[row.block.kind == VALUE :]
    return [(cell.column, row.text[cell.start : cell.end]) for cell in cells]


def _revised_cells(old: DocSentence, new: DocSentence) -> Iterator[Revision]:
    rows, is_json = (joined([old]), joined([new])), old.block.kind == VALUE
    is_data = old.block.is_data or new.block.is_data
    are_names = is_header(old.block) or is_header(new.block)
    for x, y in list(cell_pairs(old.block, new.block))[is_json:]:  # their paths match
        a, b = _value(old, x), _value(new, y)
        if a == b or (is_json and typed(a) == typed(b)):
            continue
        kind = LITERAL if are_names and is_data else _kind(a, b, is_data)
        mine, theirs = (
            _cell(*pair, is_data and bool(kind)) for pair in ((rows[0], x), (rows[1], y))
        )
        if mine.tokens != theirs.tokens:
            place = "" if are_names else place_of(new.block, y or x or new.block.cells[0])
            yield Revision(mine, theirs, place, kind, (x, y), (old.line, new.line))


def _value(row: DocSentence, cell: RowCell | None) -> str:
    text = row.plain[cell.start : cell.end] if cell else ""
    return normalize("NFC", text.replace(HIDDEN, "").strip())


def _kind(a: str, b: str, is_data: bool) -> str | None:
    """The kind of two cells' difference, or None if a network must say."""
    if a and b and (not is_data or (is_prose(a) and is_prose(b))):
        return None
    if not is_data:  # it was filled in, or emptied
        return NUMBER if any(map(str.isdigit, a + b)) else OTHER
    values = [value for value in (a, b) if value]
    of_one_type = len({value[0] == '"' for value in values}) == 1
    return NUMBER if of_one_type and all(map(_AMOUNT.fullmatch, values)) else LITERAL


def _cell(row: Text, cell: RowCell | None, whole: bool) -> Text:
    """One cell of a row. A `whole` cell is a single token, in which every character counts."""
    start, end = (cell.start, cell.end) if cell else (0, 0)
    if whole and start < end:
        return row._replace(spans=[(start, end)], tokens=(row.raw[start:end],))
    inside = slice((positions := row.within(start, end)).start, positions.stop)
    return row._replace(spans=row.spans[inside], tokens=row.tokens[inside])
