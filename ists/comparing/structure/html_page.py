"""Reads an HTML page into blocks as a browser parses it, with the line numbers of the source."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from turbohtml import Comment, Element, Node, ProcessingInstruction, Text, parse

from ists.comparing.structure import blocks as model
from ists.comparing.structure.blocks import Block, Mark
from ists.comparing.structure.building import (
    TICKED,
    UNTICKED,
    BlockBuilder,
    as_kind,
    link,
    scripted,
    unread,
)
from ists.comparing.structure.css import Style, always, styles_of
from ists.comparing.structure.data import code_blocks, json_blocks
from ists.comparing.structure.grids import GridCell, table_blocks
from ists.comparing.structure.numbering import counter
from ists.errors import FormatError
from ists.text.word_lists import word_set

NOTE_TAG = "ists:note"
EMPTY = word_set("area base br col embed hr img input link meta param source track wbr")

_BLOCKS = word_set(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main "
    "menu nav ol p pre search section summary table tbody td tfoot th thead tr ul"
)
_OFTEN_UNCLOSED = word_set("a b big code colgroup em font i label rp rt small span strong tt u")
_FORMATTING = word_set(
    "align alink background bgcolor border cellpadding cellspacing charset class clear color cols "
    "colspan compact contenteditable crossorigin decoding dir draggable face fetchpriority for "
    "frame headers height hreflang hspace id integrity lang link loading name nonce noshade nowrap "
    "open referrerpolicy rel reversed role rows rowspan rules scope size sizes span spellcheck "
    "start style tabindex target text translate type valign vlink vspace width wrap aria-controls "
    "aria-describedby aria-expanded aria-haspopup aria-hidden aria-labelledby aria-level aria-live"
)
_READ = {"a": {"href"}, "input": {"checked", "value"}, "li": {"value"}}
_UNREAD = {
    **dict.fromkeys(("img", "picture", "svg", "canvas"), "a picture"),
    **dict.fromkeys(("iframe", "embed", "object", "video", "audio"), "an embedded part"),
    **dict.fromkeys(("template", "datalist"), "hidden text"),
    "math": "an equation",
    "script": "a script",
}
_COUNTERS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_OWN_STYLE = re.compile(r"content$|background-image|list-style")  # hides nothing within
_SENTENCE_END = re.compile(r"[.!?](?=\W{0,3} \W{0,3}[A-Z\d])|.$")
_TOO_DEEP = " > ".join("*" * 100)
_CHARSET = re.compile(rb"<meta[^<>]+charset", re.IGNORECASE)
_LANGUAGE = re.compile(r"lang(?:uage)?-(\S+)")


def declared_encoding(page: bytes) -> str | None:
    return parse(page).encoding if _CHARSET.search(page) else None


def html_tree(html: str, name: str) -> Node:
    root = parse(html, source_locations=True, allow_declarative_shadow_roots=False)
    if any(error.code == "eof-in-tag" for error in root.errors):
        problem = "a tag is never closed, so a browser would drop the end of the page"
        raise FormatError.at(name, None, problem, "Close it, or write its < as &lt;.")
    for node in root.select(_TOO_DEEP):  # further elements become siblings, as in a browser
        node.insert_after(*node.children)
    return root


def html_blocks(root: Node) -> list[Block]:
    return _Reader(styles_of(root), 1, ()).blocks_of(root)


def text_in(node: Node) -> str:
    pieces = (
        one.data if isinstance(one, Text) else " " * _is_break(one) for one in node.descendants
    )
    return "".join(pieces)


class _Reader(BlockBuilder):
    def __init__(self, styles: dict[Node, Style], line: int, styled: tuple[Mark, ...]) -> None:
        super().__init__(line)
        self._styles = styles
        self._styled = styled  # the styles of the open containers, which hold for all within
        self._kind, self._depth, self._label, self._in_bold = model.PARAGRAPH, 0, "", False
        self._rows: list[list[GridCell]] = []

    def blocks_of(self, nodes: Iterable[Node]) -> list[Block]:
        self._read(nodes)
        self._end_block()
        return self.blocks

    def _inner(self, nodes: Iterable[Node]) -> list[Block]:
        return _Reader(self._styles, self.line, self._styled).blocks_of(nodes)

    def _end_block(self) -> None:
        has_words = bool(self.pieces)
        self.end(self._kind, self._depth, self._label)
        self._label = "" if has_words else self._label
        if has_words and self._styled:  # any one sentence may move into a container, or out of it
            block = self.blocks[-1]
            ends = [end.start() for end in _SENTENCE_END.finditer(block.text)]
            marks = {mark._replace(at=end) for end in ends for mark in self._styled}
            self.blocks[-1] = replace(block, marks=(*block.marks, *sorted(marks - {*block.marks})))

    def _read(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            if isinstance(node, Text):
                for n, text in enumerate(node.data.split("\n")):
                    self.line += bool(n)
                    self.add(f" {text}" if n else text, self._in_bold)
            elif isinstance(node, Comment) and not node.data.startswith("?xml"):
                self.mark(Mark(0, model.REMARK, "a comment in the source", node.data))
                self.line += node.data.count("\n")
            elif isinstance(node, ProcessingInstruction):
                self.mark(unread("a script", node.data))
            elif isinstance(node, Element) and node.tag != "link":
                self._element(node)

    def _element(self, node: Element) -> None:
        place, style = node.source_location, self._styles.get(node, {})
        self.line = place.start_tag.end_line if place else self.line
        outer = self._kind, self._depth, self._in_bold, self._styled
        if _is_break(node):
            self._end_block()
        if whole := self._whole(node, style):
            self.mark(whole)
        else:
            (self._block if node.tag in _BLOCKS else self._inline)(node, style)
            self.mark(*_besides_text(node, style))
        if node.tag in _BLOCKS:
            self._end_block()
        self._kind, self._depth, self._in_bold, self._styled = outer
        self.line = place.end_tag.end_line if place and place.end_tag else self.line

    def _whole(self, node: Element, style: Style) -> Mark | None:
        """The mark that stands for all of an element, if its text is not part of the page's."""
        if node.tag == "meta" and (node.attr("http-equiv") or "").lower() == "refresh":
            return unread("a redirection", node.attr("content") or "")
        if node.tag == "meta" and "content" in node.attrs and "http-equiv" not in node.attrs:
            return Mark(0, model.REMARK, "the page's metadata", node.attr("content") or "", "meta")
        if node.tag == "title":
            return Mark(0, model.VOID, "the page's title", node.text)
        if node.tag == NOTE_TAG:
            return Mark(0, model.ANCHOR, "a note", note=as_kind(self._inner(node), model.NOTE))
        if node.tag in _UNREAD:
            text = node.attr("alt") or text_in(node)
            return unread(_UNREAD[node.tag], text, _raw(node, everything=node.tag != "img"))
        closed = node.tag == "dialog" and "open" not in node.attrs
        unseen = always(style, "display", "none") or always(style, "visibility", "hidden")
        if closed or unseen or "hidden" in node.attrs or node.attr("type") == "hidden":
            return unread("hidden text", text_in(node), _raw(node))
        if node.tag in ("del", "s", "strike") or always(style, "text-decoration", "line-through"):
            return unread("struck-out text", text_in(node), _raw(node))._replace(role=model.VOID)
        return None

    def _block(self, node: Element, style: Style) -> None:
        hiding = {name: style[name] for name in style if not _OWN_STYLE.match(name)}
        if hiding and node.tag not in ("html", "body"):  # words can't move out of these
            self._styled += (unread("a style", _written(hiding), "of"),)
        if node.tag == "table":
            outer, self._rows = self._rows, []
            self._read(node)  # its caption, and hidden or struck-out rows, come before it
            self._end_block()
            self.blocks += table_blocks(self._rows)
            self._rows = outer
        elif node.tag == "tr":
            self._rows.append([self._cell(cell) for cell in node if isinstance(cell, Element)])
        elif node.tag == "pre":
            self._code(node)
        elif node.tag in ("ol", "ul", "menu"):
            self._list(node)
        else:
            if node.tag[0] == "h" and node.tag[1:].isdecimal():
                self._kind, self._depth = model.HEADING, int(node.tag[1])
            elif node.tag == "dd":
                self._kind, self._depth = model.ITEM, self._depth + 1
            self._read(node)

    def _list(self, node: Element) -> None:
        items = [child for child in node if isinstance(child, Element) and child.tag == "li"]
        step = -1 if "reversed" in node.attrs else 1
        number = _integer(node, "start", len(items) if step < 0 else 1)
        self._kind, self._depth = model.STEP if node.tag == "ol" else model.ITEM, self._depth + 1
        for child in node:
            if node.tag == "ol" and isinstance(child, Element) and child.tag == "li":
                self._end_block()
                number = _integer(child, "value", number)
                self._label = counter(number, _COUNTERS.get(node.attr("type") or "", "")) + "."
                if len(items) == 1 and number != 1:  # it counts on from nothing
                    child.insert(0, Text(f"{self._label} "))
                    self._label = ""
                number += step
            self._read([child])
        self._label = ""

    def _cell(self, cell: Element) -> GridCell:
        rows = _integer(cell, "rowspan", 1) or 65_534  # 0 is for all that follow
        return GridCell(self._inner([cell]), _integer(cell, "colspan", 1), rows, cell.tag == "th")

    def _code(self, node: Element) -> None:
        self.mark(*self._styled)
        for inner in node.iter_elements():
            self.mark(*link(inner.attr("href") or ""))
            self.mark(*_besides_text(inner, self._styles.get(inner, {})))
        language = _LANGUAGE.search(" ".join(x.attr("class") or "" for x in node.select("code")))
        for line_end in node.select("br"):
            line_end.replace_with(Text("\n"))
        end = node.source_location and node.source_location.end_tag
        first = max(self.line, end.start_line - node.text.count("\n")) if end else self.line
        self.blocks += json_blocks(node.text, first) or code_blocks(
            node.text, first, language[1] if language else ""
        )

    def _inline(self, node: Element, style: Style) -> None:
        start = len(self.pieces)
        self._in_bold |= node.tag in ("b", "strong")
        raised = node.tag == "sup" or always(style, "vertical-align", "super")
        lowered = node.tag == "sub" or always(style, "vertical-align", "sub")
        if (raised or lowered) and not _raw(node):
            self.add(scripted(text_in(node), "^" if raised else "_"), self._in_bold)
        elif node.tag == "input" and (node.attr("type") or "").lower() in ("checkbox", "radio"):
            self.add(f" {TICKED if node.checked else UNTICKED} ")
            self.mark(*[unread("a field's value", x) for x in [node.attr("value")] if x])
        elif node.tag == "input":
            self.add(f" {node.attr('value') or ''} ")
        elif node.tag == "select":
            options = node.select("option")
            self.add(f" {' '.join(x.text for x in node.select('[selected]') or options[:1])} ")
            choices = ", ".join(option.text.strip() for option in options)
            self.mark(unread("a list of choices", choices, _raw(node)))
        elif node.tag != "style":
            unclosed = node.source_location and not node.source_location.end_tag
            if unclosed and node.tag not in EMPTY and node.tag not in _OFTEN_UNCLOSED:
                self.add(f"<{node.tag}>")  # it is a placeholder, such as <name>
            self._read(node)
        if node.tag in ("code", "kbd", "samp", "tt"):
            self.mark(Mark(0, model.EXACT, "code", self.since(start)))
        elif node.tag == "a":
            self.mark(*link(node.attr("href") or "", self.since(start)))


def _is_break(node: Node) -> bool:
    return isinstance(node, Element) and (node.tag in _BLOCKS or node.tag == "br")


def _besides_text(node: Element, style: Style) -> Iterator[Mark]:
    """Yield marks for the attributes and styles that are neither read nor mere formatting."""
    for name in sorted(node.attrs) if node.tag not in ("meta", "style") else ():
        if not (_is_formatting(name) or name in _READ.get(node.tag, ())):
            yield unread(f"the attribute {name}", node.attr(name) or "", name)
    if style and (len(style) > 1 or not always(style, "vertical-align", "super", "sub")):
        words = "" if node.tag in _BLOCKS or node.tag == "style" else text_in(node)
        yield unread("a style", _written(style), " ".join(["of", *words.split()]))
    if node.tag in ("i", "span") and not len(node) and node.attr("class"):
        yield unread("an icon", node.attr("class") or "")


def _written(style: Style) -> str:
    return "; ".join(f"{name}: {' or '.join(sorted(values))}" for name, values in style.items())


def _is_formatting(name: str) -> bool:
    return name in _FORMATTING or name.startswith(("ists:", "xml"))


def _raw(node: Element, everything: bool = False) -> str:
    """What an element holds besides its text. In a drawing or an equation, form is content."""
    held = []
    for inner in [one for one in (node, *node.descendants) if isinstance(one, Element)]:
        held += [inner.tag] * everything
        for name in sorted(inner.attrs):
            kept = everything and name not in ("id", "nonce")
            if kept or not (_is_formatting(name) or name in ("hidden", "selected")):
                held.append(f"{name}={inner.attr(name)}")
    return "\0".join(held)


def _integer(node: Element, name: str, default: int) -> int:
    value = (node.attr(name) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 10 else default
