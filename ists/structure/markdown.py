"""Markdown as HTML on the same lines, with what a renderer would drop put back."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import Any
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from ists.structure.html_tree import EMPTY, parse, texts_in
from ists.structure.marked_up import NOTE_TAG, TICKED, UNTICKED

DEEPEST = 100  # levels of lists and quotations
_TAG = re.compile(r"<(/?)([\w-]+)\s*(>?)")
_TASK = re.compile(r"\[([ xX])\](?=\s)")
_FIGURE = re.compile(r"[$£€]?\d")
_NAME = "ists:name"


class TooDeepError(ValueError):
    """The parser would drop what follows."""


def markdown_tree(text: str, check: Callable[[int], None]) -> Element:
    markdown = MarkdownIt("commonmark", {"maxNesting": DEEPEST + 2, "inline_definitions": True})
    markdown.enable(["table", "strikethrough"]).use(front_matter_plugin)
    markdown.use(footnote_plugin, inline=False, move_to_end=False)
    markdown.options["store_labels"] = True
    markdown.normalizeLink = lambda url: url  # type: ignore[method-assign]
    tokens = markdown.parse(text)
    if any(token.level >= DEEPEST for token in tokens):
        raise TooDeepError
    pieces, line = [], 0
    for token, html in _rendered(markdown, tokens, text.split("\n")):
        gap = max(0, token.map[0] - line) if token.map else 0
        pieces += ["\n" * gap, html]
        line += gap + html.count("\n")
    root = parse("".join(pieces), check)
    _anchor_notes(root)
    return root


def _rendered(
    markdown: MarkdownIt, tokens: list[Token], lines: list[str]
) -> Iterator[tuple[Token, str]]:
    inline = [child for token in tokens for child in token.children or ()]
    used = {child.meta.get("label") for child in inline}
    surplus: Sequence[str] = ()
    renderer: Any = markdown.renderer
    for n, token in enumerate(tokens):
        if token.type == "inline":
            _restore(token, is_item=tokens[n - 2].type == "list_item_open")
            html = _sign(tokens, n) + renderer.renderInline(token.children, markdown.options, {})
        elif token.type == "fence":
            html = f'<pre><code class="{escape(token.info)}">\n{escape(token.content)}</code></pre>'
            html += _remark(token.info)
        elif token.type == "front_matter":
            html = "".join(f"\n<p>{escape(line)}</p>" for line in token.content.split("\n"))
        elif token.type == "definition":
            html = "" if token.meta["id"] in used else _remark(lines[token.map[0]])  # type: ignore[index]
            used.discard(token.meta["id"])  # a second of one name is never used
        elif token.type == "footnote_reference_open":
            html = f'<div {_NAME}="{escape(token.meta["label"])}">'
        elif token.type == "footnote_reference_close":
            html = "</div>"
        elif token.type == "html_block":
            html = token.content.rstrip("\n")
            html = f"<p>{escape(html)}</p>" if _is_placeholder(html, html) else html
        else:
            html = renderer.render([token], markdown.options, {}).strip("\n")
        if token.type == "tr_open" and token.map:
            width = next(m for m in range(n, len(tokens)) if tokens[m].type == "tr_close") - n
            surplus = escapedSplit(lines[token.map[0]].lstrip("> \t").removeprefix("|"))
            surplus = surplus[width // 3 :]
        elif token.type == "tr_close":
            html = "".join(f"<td>{escape(cell)}</td>" for cell in surplus if cell.strip()) + html
        yield token, html


def _sign(tokens: list[Token], n: int) -> str:
    """Before a figure, the + or - of a list with one item is no bullet."""
    around = [token.type for token in (*tokens[max(0, n - 3) : n - 2], *tokens[n + 3 : n + 4])]
    alone = around == ["bullet_list_open", "bullet_list_close"] and tokens[n - 2].markup in "+-"
    return f"{tokens[n - 2].markup} " if alone and _FIGURE.match(tokens[n].content) else ""


def _remark(text: str) -> str:
    return f"<!--{text.replace('>', ' ')}-->" if text.strip() else ""


def _restore(inline: Token, is_item: bool) -> None:
    """Placeholders, ticks and the anchors of notes."""
    for n, child in enumerate(inline.children or ()):
        if child.type == "html_inline" and _is_placeholder(child.content, inline.content):
            child.type = "text"
        elif child.type == "footnote_ref":
            child.type = "html_inline"
            child.content = f'<{NOTE_TAG} {_NAME}="{escape(child.meta["label"])}"></{NOTE_TAG}>'
        elif is_item and not n and (task := _TASK.match(child.content)):
            child.content = (UNTICKED if task[1] == " " else TICKED) + child.content[task.end() :]


def _is_placeholder(html: str, around: str) -> bool:
    """Whether it opens with a bare tag that nothing ends, such as <title> for a title."""
    tag = _TAG.match(html)
    if not tag or tag[1] or not tag[3] or tag[2].lower() in ("br", "hr", "wbr"):
        return False
    if html is around and tag[2].lower() not in (*EMPTY, "title", "address", "option"):
        return False  # a block may be ended by a later one
    return f"</{tag[2].lower()}" not in around.lower()


def _anchor_notes(root: Element) -> None:
    """Move each note to its first anchor. The others, and any within notes, link to it."""
    notes: dict[str, Element] = {}
    for note in root.iter("div"):
        if _NAME in note.attrib:
            notes.setdefault(note.attrib[_NAME], note)
    openings = {name: " ".join("".join(texts_in(notes[name])).split()[:5]) for name in notes}
    within = {anchor for note in notes.values() for anchor in note.iter(NOTE_TAG)}
    for anchor in list(root.iter(NOTE_TAG)):
        name = anchor.get(_NAME, "")
        if name in notes and anchor not in within:
            note = notes.pop(name)
            anchor.extend(note)
            note[:] = []
        else:
            anchor.tag = "a"
            anchor.set("href", f"the note {openings.get(name, name)}")
