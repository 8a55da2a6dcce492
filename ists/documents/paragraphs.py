"""Lines into paragraphs, so that wrapping and numbering make no difference."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from itertools import groupby

from ists.documents.source import Line, Source

ITEM = r"(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})"
DIVISIONS = "section|article|clause|chapter|paragraph|part|schedule|annex|appendix|item|§"
_TITLE = r"""(?=\s+["“'‘(*]*(?:[A-Z][a-z]|[A-Z]{4}|A\s))"""
_LABEL = re.compile(
    rf"""(?:(?:\#{{1,6}}|>+)\s+)?(?:
      (?P<bullet>[-–*•◦▪●‣·\uf0b7+])(?=\s)
    | \(?(?P<item>{ITEM})\)(?=\s)
    | (?P<dotted>\d{{1,3}}(?:\.\d{{1,3}})+)(?:\.(?=\s)|{_TITLE})
    | (?P<number>\d{{1,5}})\.(?=\s+\S)
    | (?P<letter>{ITEM})\.(?=\s+\S)
    | (?i:{DIVISIONS})\s*(?P<named>\d+(?:\.\d+)*|[IVXLC]+|[A-Z])\b(?:[.:]|\s+[-–—])?(?:$|{_TITLE})
    ) | (?P<heading>\#{{1,6}}|>+)(?=\s)""",
    re.VERBOSE,
)
_ENDS_AN_ITEM = re.compile(r"""(?:[.:;]["”')]?|; (?:and|or))$""")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]{1,40})[-‐\xad]$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_SPELLING = re.compile(r"(?=\b([^\W\d_]{1,40}-[^\W\d_]{1,40}))|\b[^\W\d_]+")
_WORDY = re.compile(r"[^\s=*_~#+|`.:-]")
_YEARS = range(1900, 2100)
_WRAPPED_AT = 72
_SHORT_LINE = 0.6  # of the longest beside it: no wrapping ended it


@dataclass
class Paragraph:
    number: str  # what a reference would call it: 4.2, b
    start: int  # of its words, after its label
    parts: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)  # one for each part


def spellings(*sources: Source) -> set[str]:
    """The words and hyphenated pairs that tell how to mend a word broken over two lines."""
    lines = [line.text for source in sources for line in source.lines]
    if not any(line.rstrip().endswith(("-", "‐", "\xad")) for line in lines):
        return set()
    return {found[1] or found[0] for found in _SPELLING.finditer("\n".join(lines).lower())}


def paragraphs_of(source: Source, spelt: Set[str]) -> Iterator[Paragraph]:
    """A blank line, a heading and an item of a list each begin one."""
    last_number, figures = 0, _figures(source)
    lengths = sorted(filter(None, [len(line.text.strip()) for line in source.lines])) or [0]
    usual = min(lengths[len(lengths) * 9 // 10], _WRAPPED_AT)
    for wordy, own in groupby(source.lines, lambda line: bool(_WORDY.search(line.text))):
        if not wordy:
            continue
        lines = list(own)
        texts = [" ".join(line.text.split()) for line in lines]
        width = max(usual, *map(len, texts))
        paragraph = Paragraph("", 0)
        for line, text, before in zip(lines, texts, ["", *texts], strict=False):
            short = len(before) + len(text.partition(" ")[0]) < _SHORT_LINE * width
            label = _LABEL.match(text)
            if label and not _is_label(label, before, short, last_number, bool(paragraph.start)):
                label = None
            if label and label["dotted"] in figures and not label[0].endswith("."):
                label = None
            after_heading = before.startswith(("# ", "##"))
            ended = short and not text[0].islower() and not before.endswith((",", "-"))
            if not before or label or ended or after_heading:
                if paragraph.parts:
                    yield paragraph
                paragraph = Paragraph(_number(label), label.end() if label else 0)
                last_number = int(label["number"]) if label and label["number"] else last_number
            else:
                paragraph.parts[-1] = _joined(paragraph.parts[-1], text, spelt)
            paragraph.parts.append(text)
            paragraph.lines.append(line)
        yield paragraph


def _figures(source: Source) -> set[str]:
    """What opens a line as 4.2 might, but has no 4.1, 4.3 or 4.2.1 to make it a clause's number."""
    labels = (_LABEL.match(line.text.strip()) for line in source.lines)
    found = {label["dotted"] for label in labels if label and label["dotted"]}
    return {
        each
        for each in found
        for stem, last in [each.rsplit(".", 1)]
        if "." not in stem
        and last != "1"
        and found.isdisjoint([f"{stem}.{int(last) - 1}", f"{stem}.{int(last) + 1}", f"{each}.1"])
    }


def _number(label: re.Match[str] | None) -> str:
    kinds = ("item", "dotted", "number", "letter", "named")
    return next(filter(None, label.group(*kinds)), "") if label else ""


def _is_label(label: re.Match[str], before: str, short: bool, last: int, in_list: bool) -> bool:
    """Wrapping, too, can bring a number to the start of a line, and that one is no label."""
    if label["number"]:
        number = int(label["number"])
        if number == last + 1 or (number == 1 and (in_list or before.endswith(":"))):
            return not before or short or in_list or bool(_ENDS_AN_ITEM.search(before))
        if number in _YEARS or before.endswith(":"):
            return False
    if label["heading"] or (label["bullet"] and (in_list or label["bullet"] not in "-–+")):
        return True
    return not before or short or bool(_ENDS_AN_ITEM.search(before))


def _joined(line: str, following: str, spelt: Set[str]) -> str:
    """The line, ending so that the next can follow it directly."""
    if (broken := _BROKEN.search(line[-42:])) and (rest := _FIRST_WORD.match(following)):
        start, end = broken[1].lower(), rest[0].lower()
        if f"{start}-{end}" in spelt:
            return line
        if start + end in spelt or line.endswith("\xad"):
            return line[:-1]
    return f"{line} "
