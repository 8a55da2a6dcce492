"""Renders Markdown as HTML on the same lines, keeping what a renderer would drop."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from turbohtml import Node, parse

from ists.comparing.structure.building import TICKED, UNTICKED
from ists.comparing.structure.html_page import EMPTY, NOTE_TAG, html_tree, text_in
from ists.errors import FormatError

_DEEPEST = 100  # levels of lists and quotations
_TAG = re.compile(r"<(/?)([\w-]+)\s*(>?)")
# Each of these would take all that follows it for its own text. GitHub escapes them too.
_RAW_TEXT = re.compile(
    r"(?i)<(?=/?(title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)\b)"
)
_TASK = re.compile(r"\[([ xX])\](?=\s)")
_FIGURE = re.compile(r"[$£€]?\d")
_NAME = "ists:name"


def markdown_tree(text: str, name: str) -> Node:
    markdown = MarkdownIt("commonmark", {"maxNesting": _DEEPEST + 2, "inline_definitions": True})
    markdown.enable(["table", "strikethrough"]).use(front_matter_plugin)
    markdown.use(footnote_plugin, inline=False, move_to_end=False)
    markdown.options["store_labels"] = True
    markdown.normalizeLink = lambda url: url  # type: ignore[method-assign]
    tokens = markdown.parse(text)
    if any(token.level >= _DEEPEST for token in tokens):  # the parser would drop what follows
        problem = f"its lists or quotations are nested past the limit of {_DEEPEST // 2} levels"
        raise FormatError.at(name, None, problem, "Flatten them.")
    pieces, line = [], 0
    for token, html in _rendered(markdown, tokens, text.split("\n")):
        gap = max(0, token.map[0] - line) if token.map else 0
        pieces += ["\n" * gap, html]
        line += gap + html.count("\n")
    root = html_tree("".join(pieces), name)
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
            html = f'<pre><code class="language-{escape(token.info)}">\n{escape(token.content)}'
            html += f"</code></pre>{_remark(token.info)}"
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
            if _is_unfinished(html):
                html = "".join(f"<p>{escape(one)}</p>\n\n" for one in html.split("\n\n")).strip()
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
    """Restore the + or - before a figure, which the parser took for a list of one item."""
    around = [token.type for token in (*tokens[max(0, n - 3) : n - 2], *tokens[n + 3 : n + 4])]
    alone = around == ["bullet_list_open", "bullet_list_close"] and tokens[n - 2].markup in "+-"
    return f"{tokens[n - 2].markup} " if alone and _FIGURE.match(tokens[n].content) else ""


def _remark(text: str) -> str:
    return f"<!--{text.replace('>', ' ')}-->" if text.strip() else ""


def _restore(inline: Token, is_item: bool) -> None:
    """Restore placeholders, ticks and the anchors of notes among the inline tokens."""
    tags = "".join(child.content for child in inline.children or () if child.type == "html_inline")
    for n, child in enumerate(inline.children or ()):
        if child.type == "html_inline" and _is_placeholder(child.content, tags.lower()):
            child.type = "text"
        elif child.type == "footnote_ref":
            child.type = "html_inline"
            child.content = f'<{NOTE_TAG} {_NAME}="{escape(child.meta["label"])}"></{NOTE_TAG}>'
        elif is_item and not n and (task := _TASK.match(child.content)):
            child.content = (UNTICKED if task[1] == " " else TICKED) + child.content[task.end() :]


def _is_placeholder(html: str, tags: str) -> bool:
    """Whether a tag in a sentence is only mentioned, or stands for something, as <name> does."""
    tag = _TAG.match(html)
    if not tag or _RAW_TEXT.match(html):
        return bool(tag)
    name = tag[2].lower()
    is_element = name in ("br", "hr", "wbr") or (name in EMPTY and not tag[3])
    return not (tag[1] or is_element or f"</{name}" in tags)


def _is_unfinished(html: str) -> bool:
    """Whether a block of HTML would swallow the rest of the file."""
    if any(f"</{tag[1].lower()}" not in html.lower() for tag in _RAW_TEXT.finditer(html)):
        return True
    return any(error.code.startswith("eof-in") for error in parse(html).errors) or bool(
        (tag := _TAG.match(html)) and tag[3] and tag[2].lower() in EMPTY - {"br", "hr"}
    )


def _anchor_notes(root: Node) -> None:
    """Move each note to its first anchor. The others, and any within notes, link to it."""
    notes = {note.attr(_NAME): note for note in root.find_all("div", attrs={_NAME: True})[::-1]}
    openings = {name: " ".join(text_in(note).split()[:5]) for name, note in notes.items()}
    within = {anchor for note in notes.values() for anchor in note.iter_elements(NOTE_TAG)}
    for anchor in list(root.iter_elements(NOTE_TAG)):
        name = anchor.attr(_NAME)
        if name in notes and anchor not in within:
            anchor.append(notes.pop(name))
        else:
            anchor.tag = "a"
            anchor.attrs["href"] = f"the note {openings.get(name, name)}"
