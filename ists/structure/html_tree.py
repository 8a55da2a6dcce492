"""HTML as a tree in which each piece of text knows its line, and no text is lost."""

import re
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from typing import cast
from xml.etree.ElementTree import Comment, Element, SubElement

from ists.text.stems import word_set

LINE = "ists:line"  # an attribute of every node
REMARK_TAG = "ists:comment"
BLOCKS = word_set(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main "
    "menu nav ol p pre search section summary table tbody td tfoot th thead tr ul"
)
EMPTY = word_set("area base br col embed hr img input link meta param source track wbr")
_INLINE = word_set(
    "a abbr acronym audio b bdi bdo big button canvas cite code colgroup data datalist del dfn em "
    "font i iframe ins kbd label map mark math meter nobr noscript object optgroup option output "
    "picture progress q rp rt ruby s samp script select slot small span strike strong style sub "
    "sup svg template textarea time title tt u var video"
)
_TABLE_PARTS = word_set("caption table tbody td tfoot th thead tr")
# The tags whose start ends an open element, and those past which the search for it stops.
_ENDED_BY = {
    "li": ({"li"}, {"ul", "ol", "menu", "table"}),
    "option": ({"option"}, {"select", "datalist"}),
    "body": ({"head"}, set()),
    **dict.fromkeys(("dd", "dt"), ({"dd", "dt"}, {"dl", "table"})),
    **dict.fromkeys(("td", "th"), ({"td", "th"}, {"table"})),
    **dict.fromkeys(("tr", "tbody", "tfoot", "thead"), ({"tr", "caption"}, {"table"})),
}
_DEEPEST = 120  # further elements become siblings, as in a browser
_FEED = 1 << 16
_END_TAG = re.compile(r"</([\w:.-]+)")


def parse(html: str, check: Callable[[int], None]) -> Element:
    """`check` is told the number of words so far, and may refuse to go on."""
    builder = _Builder(html)
    for start in range(0, len(html), _FEED):
        builder.feed(html[start : start + _FEED])
        check(builder.words)
    builder.close()
    return builder.open[0]


def is_text(node: Element) -> bool:
    """Text is held in nodes of the kind that selectors pass over."""
    return not isinstance(node.tag, str)


def texts_in(node: Element) -> Iterator[str]:
    for inner in node.iter():
        if inner.tag != REMARK_TAG:
            yield inner.text or (" " if inner.tag in BLOCKS else "")


class _Builder(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self._ended = {tag.lower() for tag in _END_TAG.findall(html)}
        self.open = [Element("ists:root", {LINE: "1"})]
        self.words = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if not self._is_element(tag):
            self.handle_data(self.get_starttag_text() or "")
            return
        if tag in _ENDED_BY:
            self._end(*_ENDED_BY[tag])
        if tag in BLOCKS:
            self._end({"p"}, BLOCKS | {"button", "ists:note"})
        attributes = {name: value or "" for name, value in reversed(attrs)}
        node = SubElement(self.open[-1], tag, attributes | {LINE: str(self.getpos()[0])})
        if tag not in EMPTY and len(self.open) < _DEEPEST:
            self.open.append(node)

    def handle_endtag(self, tag: str) -> None:
        self._end({tag}, {"table"} if tag in _TABLE_PARTS else {"td", "th"})

    def handle_data(self, data: str) -> None:
        self._leaf(cast(Element, Comment(data)))
        if self.open[-1].tag not in ("script", "style"):
            self.words += len(data.split())

    def handle_comment(self, data: str) -> None:
        remark = Element(REMARK_TAG)
        remark.text = data
        self._leaf(remark)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def _leaf(self, node: Element) -> None:
        node.set(LINE, str(self.getpos()[0]))
        self.open[-1].append(node)

    def _is_element(self, tag: str) -> bool:
        """A tag that HTML lacks is a placeholder, such as <name>, unless the file ends it too."""
        if tag in BLOCKS or tag in _INLINE or tag in EMPTY or tag in self._ended:
            return True
        return any(node.tag in ("svg", "math") for node in self.open)

    def _end(self, tags: set[str], borders: set[str] | frozenset[str]) -> None:
        for n in range(len(self.open) - 1, 0, -1):
            if self.open[n].tag in tags:
                del self.open[n:]
                return
            if self.open[n].tag in borders:
                return
