"""Cuts plain text into lines, JSON, fenced code and tables, and joins lines into paragraphs.

Wrapping makes no difference. Columns that are only lined up, here or on a PDF's page, are told by
their positions.
"""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import accumulate, groupby, takewhile
from typing import NamedTuple

from ists.comparing.structure.blocks import COLUMN, EXACT, HEADING, PARAGRAPH, Block, Mark
from ists.comparing.structure.building import BlockBuilder
from ists.comparing.structure.data import code_blocks, json_blocks
from ists.comparing.structure.grids import Field, table_of
from ists.comparing.structure.numbering import BULLETS, SIGNS, counting
from ists.comparing.structure.outline import opening_label

_HEADING = re.compile(r"(#{1,6}) ")
_QUOTED = re.compile(r"(?:> ?)+(?<= )(?![\d$£€.=])")  # but "> 5 kg" is a sign
_ENDS_AN_ITEM = re.compile(r"""(?:[.:;]["”')]?|; (?:and|or))$""")
_BROKEN = re.compile(r"(?<![^\W_])([^\W_]{1,40})[-‐\xad]$")
_FIRST_WORD = re.compile(r"(?!(?:and|or|to)\b)[^\W_]+")  # but "pre- and post-war"
_SPELLING = re.compile(r"(?=\b([^\W_]{1,40}-[^\W_]{1,40}))|\b[^\W\d_]+")
_RULE = re.compile(r"[\s=*_~#+|`.:-]{3,}|\s*")
_WRAPPED_AT = 72
_SHORT_LINE = 0.6  # of the longest beside it: no wrapping ended it

FENCE = re.compile(
    r"^[ \t]*(?P<mark>```+|~~~+)(?P<language>[\w+#-]*)[ \t\r]*\n"
    r"(?P<code>(?s:.*?))(?:^[ \t]*(?P=mark)|\Z)",
    re.MULTILINE,
)
_TABLE_RULE = re.compile(r"\|?[ \t]*:?-+:?[ \t]*(?:\|[ \t]*(?::?-+:?[ \t]*)?)+")
_CELL = re.compile(r"(?:\\.|[^|\\])*(?:\||$)")
_SPACED_CELL = re.compile(r"\S(?:\S| \S|(?<=[.:;!?])  \S)*")
_STATEMENT = re.compile(
    r"\s*(?:[\w.\[\]]+(?:\(.*\)| ?[-+]?= ?\S.*);?|(?:return|break|continue)\b.*[^.])"
)


class Line(NamedTuple):
    """A line of a text or of a page. A blank one ends a paragraph."""

    number: int
    text: str
    page: int | None = None
    marks: tuple[Mark, ...] = ()
    level: int = 0  # if its type is that of a heading


BREAK = Line(0, "")


def spellings(texts: Iterable[str]) -> set[str]:
    """The words and hyphenated pairs that tell how to mend a word broken over two lines."""
    lines = list(texts)
    if not any(line.rstrip().endswith(("-", "‐", "\xad")) for line in lines):
        return set()
    return {match[1] or match[0] for match in _SPELLING.finditer("\n".join(lines).lower())}


def paragraphs_of(items: Sequence[Line | Block], spelt: Set[str]) -> Iterator[Block]:
    """Join lines into blocks. A blank line, a heading and a list item each begin a new one."""
    lengths = [len(item.text.strip()) for item in items if isinstance(item, Line)]
    lengths = sorted(filter(None, lengths)) or [0]
    usual = min(lengths[len(lengths) * 9 // 10], _WRAPPED_AT)
    for wordy, run in groupby(items, _is_wordy):
        if wordy:
            yield from _paragraphs([line for line in run if isinstance(line, Line)], usual, spelt)
        else:
            yield from (part for part in run if isinstance(part, Block))


def _is_wordy(item: Line | Block) -> bool:
    return isinstance(item, Line) and bool(item.marks or not _RULE.fullmatch(item.text))


def _paragraphs(lines: list[Line], usual: int, spelt: Set[str]) -> list[Block]:
    texts = [" ".join(line.text.split()) for line in lines]
    texts = [text[quoted.end() :] if (quoted := _QUOTED.match(text)) else text for text in texts]
    width = max(usual, *map(len, texts))
    builder = BlockBuilder()
    level = indent = 0
    labels: list[str] = []  # of the list that the lines have come to
    for line, text, before, after in zip(
        lines, texts, ["", *texts], [*texts[1:], ""], strict=False
    ):
        short = len(before) + len(text.partition(" ")[0]) < _SHORT_LINE * width
        heading, opening = _HEADING.match(text), opening_label(text)
        label = opening[0] if opening else ""
        # Wrapping, too, can bring a number or a dash to the start of a line.
        counts_on = label and labels and (label in SIGNS or counting([*labels, label])[-1])
        sure = label in BULLETS or bool(counts_on)
        item = bool(label) and (sure or not before or short or bool(_ENDS_AN_ITEM.search(before)))
        item = item and not _BROKEN.search(before[-2:])
        ended = short and not text[:1].islower() and not before.endswith((",", "-"))
        line_level = len(heading[1]) if heading else line.level
        if not before or item or ended or heading or line_level != level:
            builder.end(HEADING if level else PARAGRAPH, level or indent)
            level = line_level
            labels = [*labels[-20:], label] if item else []
            indent = len(line.text) - len(line.text.lstrip()) if item else 0
        words, done = _ending(text, after, spelt), heading.end() if heading else 0
        builder.line, builder.page = line.number, line.page
        for mark in line.marks:
            builder.add(words[done : mark.at])
            builder.mark(mark)
            done = max(done, mark.at)
        builder.add(words[done:])
    builder.end(HEADING if level else PARAGRAPH, level or indent)
    return builder.blocks


def _ending(line: str, following: str, spelt: Set[str]) -> str:
    """End a line with a space, or with its broken word mended, so that the next can follow it."""
    if (broken := _BROKEN.search(line[-42:])) and (rest := _FIRST_WORD.match(following)):
        start, end = broken[1].lower(), rest[0].lower()
        is_one_word = start + end in spelt and f"{start}-{end}" not in spelt
        return line[:-1] if is_one_word or line.endswith("\xad") else line
    return f"{line} "


def items_of(text: str) -> list[Line | Block]:
    """Cut a text into lines and blocks. A Markdown parser would give no offsets within a line."""
    items: list[Line | Block] = [*json_blocks(text)]
    if items:
        return items
    done, line = 0, 1
    for fence in FENCE.finditer(text) if "```" in text or "~~~" in text else ():
        items += _prose(text[done : fence.start()], line, done)
        code, start = fence["code"], fence.start("code")
        first = line + text.count("\n", done, start)
        items += json_blocks(code, first, start) or code_blocks(code, first, fence["language"])
        done, line = fence.end(), first + code.count("\n")
    return [*items, *_prose(text[done:], line, done)]


def _prose(text: str, first_line: int, offset: int) -> Iterator[Line | Block]:
    lines = list(with_layout(Line(*line) for line in enumerate(text.split("\n"), first_line)))
    starts = list(accumulate([len(line.text) + 1 for line in lines], initial=offset))
    done = 0
    for n, line in enumerate(lines):
        is_rule = n > done and "|" in line.text and _TABLE_RULE.fullmatch(line.text.strip())
        if is_rule and lines[n - 1].text.strip():
            rows = [n - 1, *takewhile(lambda m: "|" in lines[m].text, range(n + 1, len(lines)))]
            yield from lines[done : n - 1]
            yield from table_of(_fields(lines[m], starts[m]) for m in rows)
            done = n + len(rows)
    yield from (*lines[done:], BREAK)


def _fields(line: Line, offset: int) -> list[Field]:
    text = line.text.rstrip()
    fields = []
    for cell in _CELL.finditer(text, len(text) - len(text.lstrip().removeprefix("|"))):
        if cell[0]:
            words = cell[0].removesuffix("|").strip()
            start = offset + cell.start() + len(cell[0]) - len(cell[0].lstrip())
            fields.append(Field(" ".join(words.split()), line.number, (start, start + len(words))))
    return fields


class Stretch(NamedTuple):
    """Some words with a wide gap on either side."""

    text: str
    left: float
    right: float


class Columns:
    """Takes a document's lines in turn. The first of a run that has gaps is a table's header."""

    def __init__(self) -> None:
        self.header: list[Stretch] = []

    def marks(self, cells: list[Stretch]) -> list[Mark]:
        """For each cell of a row, the heading that it stands under."""
        if len(cells) < 2 or (len(cells) == 2 and opening_label(f"{cells[0].text} Title")):
            self.header = []
        elif not self.header:
            self.header = cells
        else:
            table = " | ".join(sorted(heading.text for heading in self.header))
            return [Mark(1, COLUMN, cell.text, self._heading(cell), table) for cell in cells]
        return []

    def _heading(self, cell: Stretch) -> str:
        return min(
            self.header, key=lambda x: max(x.left, cell.left) - min(x.right, cell.right)
        ).text


def with_layout(lines: Iterable[Line]) -> Iterator[Line]:
    """Mark the lines whose spacing says something: columns, and indented code."""
    columns = Columns()
    for line in lines:
        if not any(map(str.isalnum, line.text)) and line.text.strip():  # a rule under a header
            yield line
            continue
        marks = columns.marks(_cells(line.text))
        if (
            "(" in line.text or "=" in line.text or line.text[:1].isspace()
        ) and _STATEMENT.fullmatch(line.text):
            indent = len(line.text.expandtabs(4)) - len(line.text.expandtabs(4).lstrip())
            marks.append(Mark(1, EXACT, "the indentation of code", str(indent)))
        yield line._replace(marks=tuple(marks)) if marks else line


def _cells(text: str) -> list[Stretch]:
    for border in ("\t", "|"):
        if border in text.lstrip():
            return [Stretch(x.strip(), n, n) for n, x in enumerate(text.split(border)) if x.strip()]
    if "  " not in text.strip():
        return []
    return [Stretch(cell[0], *cell.span()) for cell in _SPACED_CELL.finditer(text)]
