"""What a reader sees of HTML and Markdown, on the lines where the source has it."""

from collections.abc import Iterator
from html.parser import HTMLParser

from ists.documents.source import BREAK, Line
from ists.text.stems import word_set

_BLOCKS = word_set(
    "address article aside blockquote body caption dd details div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary "
    "table tr ul"
)
_UNSEEN = word_set("script style template title del s strike")
CELL_BORDER = " | "
_FEED = 1 << 16


def html_lines(text: str) -> Iterator[Line]:
    reader = _Reader()
    for start in range(0, len(text), _FEED):
        reader.feed(text[start : start + _FEED])
        yield from reader.taken()
    reader.close()
    reader.end_line()
    yield from reader.taken()


def markdown_lines(text: str) -> Iterator[Line]:
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    row: list[str] | None = None
    for token in markdown.parse(text):
        first = token.map[0] + 1 if token.map else 0
        if token.type == "tr_open":
            row, row_line = [], first
        elif token.type == "tr_close":
            yield from (Line(row_line, CELL_BORDER.join(row or ())), BREAK)
            row = None
        elif token.type in ("fence", "code_block"):
            for n, line in enumerate(token.content.split("\n"), first + (token.type == "fence")):
                yield from (Line(n, line), BREAK)
        elif token.type in ("inline", "html_block"):
            lines = list(html_lines(markdown.renderer.render([token], markdown.options, {})))
            if row is not None:
                row.append(" ".join(line.text for line in lines))
            else:
                yield from (Line(first + line.number - 1, line.text) for line in lines)
                yield BREAK


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[Line] = []
        self._parts: list[str] = []
        self._number = 1
        self._unseen: list[str] = []
        self._cells = 0
        self._in_cell = False

    def taken(self) -> list[Line]:
        lines, self._lines = self._lines, []
        return lines

    def end_line(self) -> None:
        if text := "".join(self._parts).strip():
            self._lines.append(Line(self._number, text))
        self._parts = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN:
            self._unseen.append(tag)
        elif tag in ("td", "th"):
            self.handle_data(CELL_BORDER if self._cells else "")
            self._cells += 1
            self._in_cell = True
        elif tag == "br":
            self.end_line()
        elif tag == "sup" and self._parts and self._parts[-1][-1:].isdigit():
            self.handle_data("^")  # or 10³ would read as 103
        else:
            self._border(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._unseen:
            self._unseen.remove(tag)
        elif tag in ("td", "th"):
            self._in_cell = False
        else:
            self._border(tag)

    def handle_data(self, data: str) -> None:
        if self._unseen:
            return
        for n, part in enumerate(data.split("\n")):
            if n:
                self.end_line()
            if not self._parts:
                self._number = self.getpos()[0] + n
            self._parts.append(part)

    def _border(self, tag: str) -> None:
        """A row stays one paragraph, so that a figure keeps the name beside it."""
        if tag in ("tr", "table"):
            self._cells, self._in_cell = 0, False
        if tag in _BLOCKS:
            self._unseen = [each for each in self._unseen if each == "template" or each == "del"]
            self.end_line()
            if not self._in_cell and self._lines[-1:] != [BREAK]:
                self._lines.append(BREAK)
