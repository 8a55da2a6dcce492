"""The words on a page of a PDF file, in their lines, and what else is known of the page."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from ists.comparing.structure.blocks import Mark
from ists.comparing.structure.building import scripted

_HYPHENS = "\x02\ufffe"  # what pdfium gives for one at the end of a line
_WORD = re.compile(rf"[^\s{_HYPHENS}]+[{_HYPHENS}]?")
_LINE = re.compile(rf"[^\r\n{_HYPHENS}]+[{_HYPHENS}]?")
_CLOSE_LABEL = re.compile(r"^(\d{1,3}[.)])(?=[A-Z])")


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def middle(self) -> float:
        return (self.bottom + self.top) / 2

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def holds(self, other: "Box") -> bool:
        """Whether the other's centre is within it."""
        centre = (other.left + other.right) / 2
        return self.left <= centre <= self.right and self.bottom <= other.middle <= self.top


@dataclass(slots=True)
class PageWord:
    text: str
    box: Box
    marks: tuple[Mark, ...] = ()
    turned: Box | None = None  # its bounds, if it is rotated, for then `box` is askew

    def withdraw(self, mark: Mark) -> None:
        """Take the word out of its line, and keep it as the text of a mark."""
        self.text, self.marks = "", (*self.marks, mark._replace(text=f"{self.text} "))


@dataclass(eq=False)
class PageLine:
    words: list[PageWord]
    angle: int = 0  # degrees

    @property
    def text(self) -> str:
        return " ".join([word.text for word in self.words if word.text])

    @cached_property
    def box(self) -> Box:
        """The line's bounds, with the height of its median word."""
        usual = sorted(self.words, key=lambda word: word.box.height)[len(self.words) // 2].box
        return Box(self.words[0].box.left, usual.bottom, self.words[-1].box.right, usual.top)


@dataclass(eq=False)
class Page:
    number: int
    box: Box
    rows: list[PageLine]
    figures: list[tuple[Box, str]] = field(default_factory=list)  # each with a digest
    margins: dict[PageLine, str] = field(default_factory=dict)  # each without its page number
    stamps: list[Mark] = field(default_factory=list)  # watermarks and logos
    fields: list[Box] = field(default_factory=list)
    checksum: int = 0  # of its drawing

    def words_in(self, box: Box) -> list[PageWord]:
        return [word for row in self.rows for word in row.words if box.holds(word.box)]

    def place(self, word: PageWord, name: str = "") -> None:
        """Put a word in the line at its height, or else in a new line, after its field's name."""
        for row in self.rows:
            if not row.angle and word.box.bottom <= row.box.middle <= word.box.top:
                before = sum(other.box.left <= word.box.left for other in row.words)
                box = word.box._replace(bottom=row.box.bottom, top=row.box.top)
                row.words.insert(before, PageWord(word.text, box, word.marks))
                return
        above = [n for n, row in enumerate(self.rows, start=1) if row.box.middle > word.box.middle]
        nearest = min(above, key=lambda n: self.rows[n - 1].box.middle, default=0)
        height = self.rows[nearest - 1].box.height if self.rows else word.box.height
        word.box = word.box._replace(bottom=word.box.top - height)
        word.text = f"{name}: {word.text}" if name and word.text else word.text
        self.rows.insert(nearest, PageLine([word]))

    def attach(self, box: Box, *marks: Mark) -> None:
        """Attach marks to the last word under a box, or else place them by themselves."""
        if under := self.words_in(box):
            under[-1].marks += marks
        elif marks:
            self.place(PageWord("", box, marks))


def lines_of(layer: Any) -> Iterator[PageLine]:
    """Read pdfium's text layer a character at a time, since only then do their indices hold."""
    codes = map(pdfium.FPDFText_GetUnicode, repeat(layer.raw), range(layer.count_chars()))
    text = "".join([chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes])
    for line in _LINE.finditer(text):
        if words := list(_WORD.finditer(text, *line.span())):
            angle = round(math.degrees(pdfium.FPDFText_GetCharAngle(layer.raw, words[0].start())))
            row = PageLine([_word(layer, word, angle % 360) for word in words], angle % 360)
            row.words[0].text = _CLOSE_LABEL.sub(r"\1 ", row.words[0].text)
            yield row


def _word(layer: Any, word: re.Match[str], angle: int) -> PageWord:
    text, first = word[0], layer.get_charbox(word.start(), True)
    last = layer.get_charbox(word.end() - 1, True)
    box = Box(first[0], first[1], last[2], first[3])
    turned = Box(*map(min, first[:2], last[:2]), *map(max, first[2:], last[2:])) if angle else None
    if not text.isalpha() and any(map(str.isdigit, text)):
        boxes = [Box(*layer.get_charbox(n, True)) for n in range(*word.span())]
        low = box.bottom + box.height / 5
        raised = [one.height < 0.85 * box.height and one.bottom > low for one in boxes]
        text = "".join([scripted(x, "^") if up else x for x, up in zip(text, raised, strict=True)])
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return PageWord(text[:-1] + "-" if text[-1] in _HYPHENS else text, box, turned=turned)
