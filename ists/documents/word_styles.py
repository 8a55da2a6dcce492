"""What Word's styles and automatic numbering mean for the text."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ists.documents.word_package import Package, is_on, value
from ists.documents.word_signs import in_font
from ists.structure.numbering import counter

_HEADING = re.compile(r"heading ([1-9])", re.IGNORECASE)
_LEVELS = 9
_LONGEST_CHAIN = 20  # of styles based on each other


class Look(NamedTuple):
    """Of a run."""

    struck: bool
    hidden: bool
    white: bool
    position: str
    font: str


class Numbered(NamedTuple):
    label: str
    depth: int
    is_bullet: bool


class Styles:
    def __init__(self, package: Package) -> None:
        def nodes(kind: str, tag: str) -> Iterator[Element]:
            for member in package.related(package.main, kind):
                yield from package.tree(member).findall(tag)

        self._styles = {style.get("styleId", ""): style for style in nodes("styles", "style")}
        self._lists = {num.get("numId", ""): num for num in nodes("numbering", "num")}
        self._plans = {n.get("abstractNumId", ""): n for n in nodes("numbering", "abstractNum")}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[str] = set()
        self._chains: dict[str, list[Element]] = {}

    def chain(self, name: str) -> list[Element]:
        """A style and those that it is based on."""
        if name not in self._chains:
            chain, next_name = self._chains.setdefault(name, []), name
            while next_name in self._styles and len(chain) < _LONGEST_CHAIN:
                chain.append(self._styles[next_name])
                next_name = value(chain[-1], "basedOn")
        return self._chains[name]

    def look(self, run: Element, paragraph_style: str) -> Look:
        styles = self.chain(value(run.find("rPr"), "rStyle")) + self.chain(paragraph_style)
        set_to = _properties([run, *styles], "rPr")
        fonts = set_to.get("rFonts")
        colour = set_to["color"].get("val", "") if "color" in set_to else ""
        return Look(
            is_on(set_to.get("strike")) or is_on(set_to.get("dstrike")),
            is_on(set_to.get("vanish")),
            colour.upper() == "FFFFFF" and not ("shd" in set_to or "highlight" in set_to),
            set_to["vertAlign"].get("val", "") if "vertAlign" in set_to else "",
            "" if fonts is None else fonts.get("ascii", ""),
        )

    def layout(self, paragraph: Element) -> dict[str, Element]:
        return _properties([paragraph, *self.chain(style_of(paragraph))], "pPr")

    def level(self, paragraph: Element) -> int:
        """Of a heading; 0 for any other paragraph."""
        if (outline := self.layout(paragraph).get("outlineLvl")) is not None:
            return (int(outline.get("val", "9")) + 1) % (_LEVELS + 1)
        names = (value(style, "name") for style in self.chain(style_of(paragraph)))
        heading = next(filter(None, map(_HEADING.fullmatch, names)), None)
        return int(heading[1]) if heading else 0

    def numbered(self, paragraph: Element) -> Numbered | None:
        """Its label, if it is in a list. Call it once for each paragraph, in order."""
        numbering = self.layout(paragraph).get("numPr")
        name, depth = value(numbering, "numId"), int(value(numbering, "ilvl", "0"))
        plan = value(self._lists.get(name), "abstractNumId")
        if plan not in self._plans:
            return None
        levels = {int(level.get("ilvl", 0)): level for level in self._plans[plan].findall("lvl")}
        counts = self._counts.setdefault(plan, {})
        for override in self._lists[name].findall("lvlOverride"):
            n = int(override.get("ilvl", 0))
            if (own := override.find("lvl")) is not None:
                levels[n] = own
            if name not in self._begun and (start := value(override, "startOverride")):
                counts[n] = int(start) - 1
        self._begun.add(name)
        starts = [int(value(levels.get(n), "start", "1")) for n in range(max(_LEVELS, depth + 1))]
        counts[depth] = counts.get(depth, starts[depth] - 1) + 1
        for deeper in range(depth + 1, _LEVELS):
            counts.pop(deeper, None)

        def count(field: re.Match[str]) -> str:
            n = int(field[1]) - 1
            return counter(counts.get(n, starts[n]), value(levels.get(n), "numFmt"))

        level = levels.get(depth)
        label = re.sub(r"%([1-9])", count, value(level, "lvlText"))
        fonts = None if level is None else level.find("rPr/rFonts")
        is_bullet = value(level, "numFmt") == "bullet"
        if is_bullet and fonts is not None:
            label = in_font(label, fonts.get("ascii", ""))
        return Numbered(label, depth + 1, is_bullet)


def style_of(paragraph: Element) -> str:
    return value(paragraph.find("pPr"), "pStyle")


def _properties(holders: list[Element], tag: str) -> dict[str, Element]:
    """Each as the first holder sets it."""
    groups = (holder.find(tag) for holder in reversed(holders))
    return {node.tag: node for group in groups if group is not None for node in group}
