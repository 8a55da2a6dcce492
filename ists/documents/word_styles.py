"""What Word's formatting, styles and automatic numbering mean for the text."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ists.comparing.structure.numbering import counter
from ists.documents.word_package import Package

Properties = dict[str, str]  # by their paths, such as "pPr/numPr/ilvl"

_HEADING = re.compile(r"heading ([1-9])", re.IGNORECASE)
_COLOUR = re.compile(r"[0-9a-fA-F]{6}")
_HIGHLIGHTS = {"black": "000000", "white": "FFFFFF"}
_FAINT = 24  # a difference in a colour, of 255
_TINY = ("0", "1", "2", "3", "4")  # half points
_STEP_IN = 140  # twips: a smaller difference of indentation is untidiness


def properties_of(nodes: Iterable[Element], path: str = "") -> Properties:
    """Flatten some elements and all within them. One that has no value is switched on."""
    settings: Properties = {}
    for node in nodes:
        key = path + node.tag
        if len(node):
            settings |= properties_of(node, f"{key}{node.get('type', '')}/")
        elif node.tag == "shd":
            settings[key] = node.get("color" if node.get("val") == "solid" else "fill", "")
        elif node.tag not in ("ind", "rFonts"):
            settings[key] = node.get("val", "1")
        elif value := node.get("left") or node.get("start") or node.get("ascii"):
            settings[key] = value
    return settings


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def colours(*settings: str | None) -> list[str]:
    return [setting for setting in settings if setting and _COLOUR.fullmatch(setting)]


def is_hidden(run: Properties, ground: list[str]) -> bool:
    """Whether a run can't be seen. `ground` has the colours that may lie behind it, if known."""
    ink, ground = colours(run.get("rPr/color")), colours(run.get("rPr/shd")) or ground
    if (highlight := run.get("rPr/highlight", "none")) != "none":
        ink, ground = ink or ["000000"], [_HIGHLIGHTS.get(highlight, "808080")]
    pairs = [zip(*map(bytes.fromhex, (x, y)), strict=True) for x in ink for y in ground]
    blends = bool(pairs) and all(abs(x - y) < _FAINT for pair in pairs for x, y in pair)
    return blends or is_on(run.get("rPr/vanish")) or run.get("rPr/sz") in _TINY


class ListItem(NamedTuple):
    label: str
    settings: Properties  # of its level
    depth: int
    plan: str  # the definition of its list
    level: int
    indent: int


class Styles:
    def __init__(self, package: Package) -> None:
        def named(kind: str, tag: str, key: str) -> dict[str, Element]:
            return {node.get(key, ""): node for node in package.parts(kind, tag)}

        self._styles = named("styles", "style", "styleId")
        self._lists = named("numbering", "num", "numId")
        self._plans = named("numbering", "abstractNum", "abstractNumId")
        levels = package.parts("numbering", ".//lvl[pStyle]")
        self._linked = {properties_of(level)["pStyle"]: level.get("ilvl", "0") for level in levels}
        self._resolved: dict[str | None, Properties] = {}
        self._defined: dict[str, tuple[str, dict[int, Properties]]] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)

    def applied(self, own: Properties, key: str) -> Properties:
        """Lay some settings over those of the style that they name under a key."""
        name = own.get(key)
        if name in self._styles and name not in self._resolved:
            self._resolved[name] = {}  # styles may be based on each other
            style = properties_of(self._styles[name])
            if heading := _HEADING.fullmatch(style.get("name", "")):
                style.setdefault("pPr/outlineLvl", str(int(heading[1]) - 1))
            if name in self._linked:
                style.setdefault("pPr/numPr/ilvl", self._linked[name])
            self._resolved[name] = self.applied(style, "basedOn")
        # A list's own indentation wins over one that is inherited.
        listed = {"pPr/ind": ""} if "pPr/numPr/numId" in own or "pPr/numPr/ilvl" in own else {}
        return self._resolved.get(name, {}) | listed | own

    def item(self, paragraph: Properties, outer: list[ListItem]) -> ListItem | None:
        """The list item that a paragraph is, given the items that are open above it.

        It counts the paragraph, so call it once for each, in order.
        """
        if (name := paragraph.get("pPr/numPr/numId", "")) not in self._lists:
            return None
        if name not in self._defined:
            self._defined[name] = self._definition(name)
        plan, levels = self._defined[name]
        n = min(8, int(paragraph.get("pPr/numPr/ilvl", 0)))
        left = paragraph.get("pPr/ind") or levels[n].get("pPr/ind", "")
        indent = int(left) if left.isdecimal() else 0
        while outer and not _is_within(outer[-1], plan, n, indent):
            outer.pop()
        depth = max(n, outer[-1].depth if outer else 0) + 1
        label = _next_label(self._counts[plan], levels, n)
        outer.append(ListItem(label, levels[n], depth, plan, n, indent))
        return outer[-1]

    def _definition(self, name: str) -> tuple[str, dict[int, Properties]]:
        """The plan that a list follows, perhaps by way of a style, and the list's levels."""
        plan = properties_of(self._lists[name]).get("abstractNumId", "")
        style = self.applied(properties_of(self._plans.get(plan, ())), "numStyleLink")
        plan = properties_of(self._lists.get(style.get("pPr/numPr/numId", ""), ())).get(
            "abstractNumId", plan
        )
        levels: dict[int, Properties] = defaultdict(dict)
        for level in [*self._plans.get(plan, ()), *self._lists[name].iter("lvl")]:
            if level.tag == "lvl":
                levels[int(level.get("ilvl", 0))] = properties_of(level)
        for override in self._lists[name].iterfind("lvlOverride[startOverride]"):
            start = properties_of(override)["startOverride"]
            levels[int(override.get("ilvl", 0))] |= {"start": start, "restart": "1"}
        return plan, levels


def _next_label(counts: dict[int, int], levels: dict[int, Properties], level: int) -> str:
    """Count an item. Lists with one plan share their counts, unless told to restart."""
    for n in range(level + 1):
        if levels[n].pop("restart", "") or n not in counts:
            counts[n] = int(levels[n].get("start", 1))
        else:
            counts[n] += n == level
    for n in list(counts):
        if level < min(n, int(levels[n].get("lvlRestart", n))):
            del counts[n]

    def count(field: re.Match[str]) -> str:
        n, in_figures = int(field[1]) - 1, is_on(levels[level].get("isLgl"))
        return counter(counts.get(n, 1), "" if in_figures else levels[n].get("numFmt", ""))

    return re.sub(r"%([1-9])", count, levels[level].get("lvlText", ""))


def _is_within(outer: ListItem, plan: str, level: int, indent: int) -> bool:
    if outer.plan == plan and outer.level != level:
        return outer.level < level
    return indent - outer.indent > _STEP_IN
