"""The unit of a text or a file: some words, their place, and what they hold besides."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from ists.comparison import Span

# Kinds of block.
PARAGRAPH = "paragraph"
HEADING = "heading"
ITEM = "item"  # of a list whose order says nothing
STEP = "step"  # of a numbered list
ROW = "row"
VALUE = "value"  # of JSON: its first cell is the path, and the others are what stands there
CODE = "code"  # one line
NOTE = "note"  # a footnote or an endnote
MARGIN = "margin"  # a running head or foot
WORDLESS = "wordless"  # nothing but marks, such as a picture
PROSE = frozenset({PARAGRAPH, HEADING, ITEM, STEP})

# Roles of marks.
LINK = "link"
ANCHOR = "anchor"  # of a note
UNREAD = "unread"  # whatever the reader does not interpret
REMARK = "remark"  # in the source, where no reader sees it
# These three count only where both versions have them.
VOID = "void"  # struck-out text, a watermark
EXACT = "exact"  # code or an equation within a sentence
COLUMN = "column"  # the heading that some words of a PDF stand under

BORDER = " | "  # between the cells of a row


class Place(NamedTuple):
    """Where the text from an offset on stands in the file."""

    at: int
    line: int
    page: int | None = None


class Mark(NamedTuple):
    at: int
    role: str
    name: str  # for a reader: "a picture"
    text: str = ""
    digest: str = ""  # of what has no text that is worth showing
    note: tuple["Block", ...] = ()


class RowCell(NamedTuple):
    column: str  # the same in every row, and in no other column
    heading: str
    start: int
    end: int
    source: Span = (0, 0)  # where a plain text has it
    name: Span = (0, 0)  # and its heading or key


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, item, row or line. Readers fill it up to `language`, and `outline` the rest."""

    kind: str
    text: str
    label: str = ""  # the "2." of a step
    places: tuple[Place, ...] = ()
    depth: int = 0  # a heading's level, or how deep it is in lists or in code
    marks: tuple[Mark, ...] = ()
    cells: tuple[RowCell, ...] = ()
    bold: bool = False  # all of it
    is_data: bool = False  # a program reads its cells
    language: str = ""  # of code: one of Pygments' names
    labels: tuple[Span, ...] = ()  # in the text
    section: tuple[str, ...] = ()
    context: tuple[str, ...] = ()  # the heading or lead-in above it, if it has one
    above: int | None = None  # the position of the block that it stands directly under

    def place(self, at: int) -> Place:
        return self.places[max(0, bisect_right(self.places, at, key=lambda place: place.at) - 1)]


def digest_of(raw: str | bytes) -> str:
    return sha256(raw.encode(errors="replace") if isinstance(raw, str) else raw).hexdigest()


def concatenate(blocks: Iterable[Block], between: str = " ") -> Block:
    """One block with the words, places and marks of them all."""
    pieces: list[str] = []
    places: list[Place] = []
    marks: list[Mark] = []
    length = 0
    for block in blocks:
        places += [place._replace(at=place.at + length) for place in block.places]
        marks += [mark._replace(at=mark.at + length) for mark in block.marks]
        if block.text or between.strip():
            pieces.append(block.text)
            length += len(block.text) + len(between)
    text = between.join(pieces)
    marks = [mark._replace(at=min(mark.at, max(0, len(text) - 1))) for mark in marks]
    return Block(PARAGRAPH, text, places=tuple(places), marks=tuple(marks))
