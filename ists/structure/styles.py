"""What a page's own CSS does to its words: it may hide them, strike them out or add to them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from ists.structure.html_tree import is_text, texts_in

Style = dict[str, str]

_SIZES = ("font-size", "opacity")
_READ = (
    "display",
    "visibility",
    "text-decoration",
    "text-decoration-line",
    "vertical-align",
    *_SIZES,
)
_NOTHING = re.compile(r"0(?:\.0*)?[a-z%]*")
GENERATED = "content"  # of ::before and ::after


def styles_of(root: Element) -> dict[Element, Style]:
    """The properties that matter here, for each element that has any."""
    styles: dict[Element, Style] = {}
    matcher = cssselect2.Matcher()
    rules = list(_rules(root))
    for selector, style in rules:
        matcher.add_selector(selector, style)
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree() if rules else ():
        for *_, pseudo, style in matcher.match(wrapper):
            own = styles.setdefault(wrapper.etree_element, {})
            if not pseudo:
                own |= {name: value for name, value in style.items() if name != GENERATED}
            elif any(sign not in "\"' " for sign in style.get(GENERATED, "")):
                own[GENERATED] = own.get(GENERATED, "") + style[GENERATED]
    for node in root.iter():
        if inline := node.get("style"):
            styles.setdefault(node, {}).update(_declared(inline))
    return styles


def is_hidden(node: Element, style: Style) -> bool:
    """Elements within one whose type has no size may have their own."""
    sizes = _SIZES if all(map(is_text, node)) else ("opacity",)
    if "hidden" in node.attrib or any(_NOTHING.fullmatch(style.get(name, "")) for name in sizes):
        return True
    return style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse")


def is_struck(style: Style) -> bool:
    return "line-through" in style.get("text-decoration-line", style.get("text-decoration", ""))


def _rules(root: Element) -> Iterator[tuple[Any, Style]]:
    for sheet in root.iter("style"):
        for rule in _unnested(tinycss2.parse_stylesheet("".join(texts_in(sheet)))):
            if style := _declared(rule.content):
                try:
                    selectors = cssselect2.compile_selector_list(rule.prelude)
                except cssselect2.SelectorError:  # a browser drops such a rule too
                    continue
                yield from ((selector, style) for selector in selectors)


def _unnested(rules: Iterable[Any]) -> Iterator[Any]:
    """Those that hold on any screen."""
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content:
            condition = tinycss2.serialize(rule.prelude).strip()
            if rule.lower_at_keyword == "layer" or condition in ("screen", "all"):
                yield from _unnested(tinycss2.parse_rule_list(rule.content))


def _declared(content: Any) -> Style:
    style = {}
    for declaration in tinycss2.parse_blocks_contents(content):
        if declaration.type == "declaration" and declaration.lower_name in (*_READ, GENERATED):
            value = tinycss2.serialize(declaration.value).strip()
            style[declaration.lower_name] = (
                value if declaration.name == GENERATED else value.lower()
            )
    return style
