"""What every reader makes its blocks and marks with."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ists.comparing.structure.blocks import (
    LINK,
    PARAGRAPH,
    UNREAD,
    VOID,
    WORDLESS,
    Block,
    Mark,
    Place,
    digest_of,
)

TICKED, UNTICKED = "☒", "☐"

_LONGEST_SHOWN = 2_000  # characters
_SCRIPTS = {
    "^": str.maketrans("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾"),
    "_": str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"),
}
_RAISED_BY_CUSTOM = frozenset({"st", "nd", "rd", "th", "®", "™", "©", "*", "†", "‡"})


class BlockBuilder:
    """Collects the words and marks of one block after another. White space is collapsed."""

    def __init__(self, line: int = 1) -> None:
        self.blocks: list[Block] = []
        self.line = line
        self.page: int | None = None
        self._begin()

    def _begin(self) -> None:
        self.pieces: list[str] = []  # of the open block's text
        self._places: list[Place] = []
        self._marks: list[Mark] = []
        self._length, self._spaced, self._bold = 0, False, True

    def add(self, text: str, bold: bool = False) -> None:
        if words := " ".join(text.split()):
            space = " " if self._length and (self._spaced or text[0].isspace()) else ""
            if not self._places or self._places[-1][1:] != (self.line, self.page):
                self._places.append(Place(self._length + len(space), self.line, self.page))
            self.pieces.append(space + words)
            self._length += len(self.pieces[-1])
            self._bold = self._bold and (bold or not any(map(str.isalnum, words)))
        self._spaced = text[-1].isspace() if text else self._spaced

    def mark(self, *marks: Mark) -> None:
        """Attach marks to the last character. Neighbouring runs of hidden text make one mark."""
        for mark in marks:
            self._places = self._places or [Place(0, self.line, self.page)]
            mark = mark._replace(at=max(0, self._length - 1))
            last = self._marks[-1] if self._marks else None
            if last and last[:3] == mark[:3] and mark.role in (UNREAD, VOID) and not last.digest:
                mark = mark._replace(text=self._marks.pop().text + mark.text)
            self._marks.append(mark)

    def since(self, piece: int) -> str:
        return "".join(self.pieces[piece:]).strip()

    def end(self, kind: str = PARAGRAPH, depth: int = 0, label: str = "") -> None:
        """Finish the open block, if it holds anything."""
        if self._places:
            text, marks = "".join(self.pieces), tuple(map(_tidy, self._marks))
            kind, places = kind if text else WORDLESS, tuple(self._places)
            self.blocks.append(Block(kind, text, label, places, depth, marks, bold=self._bold))
            self._begin()


def _tidy(mark: Mark) -> Mark:
    text = " ".join(mark.text.split())
    if len(text) > _LONGEST_SHOWN:
        return mark._replace(text="", digest=digest_of(text + mark.digest))
    return mark._replace(text=text)


def wordless(mark: Mark, line: int, page: int | None = None) -> Block:
    return Block(WORDLESS, "", places=(Place(0, line, page),), marks=(_tidy(mark),))


def as_kind(blocks: Iterable[Block], kind: str) -> tuple[Block, ...]:
    return tuple([replace(block, kind=kind) if block.text else block for block in blocks])


def unread(name: str, text: str = "", raw: str | bytes = "") -> Mark:
    return Mark(0, UNREAD, name, text, digest_of(raw) if raw else "")


def struck(text: str = "") -> Mark:
    return Mark(0, VOID, "struck-out text", text)


def link(target: str, shown: str = "") -> Iterator[Mark]:
    """Yield a link's mark, unless its text is its address."""
    address = _address(target)
    if address and _address(shown) not in (address, address.removeprefix("mailto:")):
        yield Mark(0, LINK, "a link", address)


def _address(target: str) -> str:
    target = target.strip()
    bare_host = "://" in target and target.count("/") == 3
    return target.removesuffix("/") if bare_host else target


def scripted(text: str, sign: str) -> str:
    """Write raised (^) or lowered (_) text so that 10⁵ is not 105."""
    if not text.strip() or text.strip().lower() in _RAISED_BY_CUSTOM:
        return text
    small = text.translate(_SCRIPTS[sign])
    if all(x != y or x.isspace() for x, y in zip(text, small, strict=True)):
        return small
    return f"{sign}{text}" if text.strip().isalnum() else f"{sign}({text})"
