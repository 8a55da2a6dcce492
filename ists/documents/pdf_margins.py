"""Finds running heads, page numbers, logos and watermarks by their repeating.

Left in, they would fall into another sentence whenever the pages break elsewhere.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from statistics import median

from ists.comparing.structure.blocks import MARGIN, VOID, Block, Mark, Place
from ists.comparing.structure.building import unread, wordless
from ists.comparing.structure.numbering import PAGE, without_page_number
from ists.documents.pdf_pages import Box, Page, PageLine
from ists.text.numerals import roman_value

_NUMBER = re.compile(r"(?<![\d.,])\d{1,6}(?![.,]?\d)|\b[ivxlc]+\b", re.IGNORECASE)
_HUGE = 2.5  # times the height of the usual line
_UPRIGHT = 10  # degrees
_MOST_LINES = 3

_Form = tuple[str, int]  # a line with `PAGE` for a number, and how far that is ahead of the page's
# A page, its outer lines with whether each stands apart, and its huge lines.
_Candidates = tuple[Page, dict[PageLine, bool], set[PageLine]]


def usual_line(pages: Sequence[Page]) -> tuple[float, float]:
    """The height of the usual line, and its distance from the next."""
    heights = [word.box.height for page in pages for row in page.rows for word in row.words]
    middles = [[row.box.middle for row in page.rows] for page in pages]
    drops = [x - y for on_page in middles for x, y in pairwise(on_page) if x > y]
    height = median(heights or [10.0])
    return height, median(drops or [height])


def set_aside(versions: Sequence[Sequence[Page]]) -> None:
    """Move each page's running heads to its `margins`, and its watermarks and logos to `stamps`."""
    outer_lines = [list(_candidates(pages)) for pages in versions]
    running = [_running(candidates) for candidates in outer_lines]
    either = set().union(*running)
    for candidates, repeats in zip(outer_lines, running, strict=True):
        repeats = repeats if len(candidates) > 3 else either  # a very short version goes by both
        for page, outer, huge in candidates:
            for row in [row for row in page.rows if row in outer or row in huge or row.angle]:
                apart, forms = outer.get(row), _forms(row, page)
                forms = [form for form in forms if form in repeats or (apart and _is_number(form))]
                if _is_slanted(row) or (forms and row in huge and not apart):
                    faint = [mark.text for word in row.words for mark in word.marks]
                    page.stamps.append(Mark(0, VOID, "a watermark", " ".join([row.text, *faint])))
                elif forms:
                    page.margins[row] = _unnumbered(*forms[-1])
                else:
                    continue
                page.rows.remove(row)
            logos = [x for x in page.figures if x in repeats and not _is_in_a_line(x[0], page)]
            page.figures = [figure for figure in page.figures if figure not in logos]
            page.stamps += [unread("a picture", raw=digest) for _, digest in logos]


def margin_blocks(pages: Sequence[Page], line: int) -> Iterator[Block]:
    """Yield a block for each distinct running head, watermark and logo."""
    once: dict[Hashable, Block] = {}
    for page in pages:
        for stamp in page.stamps:
            once.setdefault(stamp, wordless(stamp, line, page.number))
        for row, text in page.margins.items():
            marks = tuple([mark for word in row.words for mark in word.marks])
            block = Block(MARGIN, text, places=(Place(0, line, page.number),), marks=marks)
            if text:
                once.setdefault((text, marks), block)
    yield from once.values()


def _candidates(pages: Sequence[Page]) -> Iterator[_Candidates]:
    height, pitch = usual_line(pages)
    for page in pages:
        outer = dict(sorted(_outer(page, min(1.3 * pitch, 3 * height)), key=lambda pair: pair[1]))
        yield page, outer, {row for row in page.rows if row.box.height > _HUGE * height}


def _running(candidates: list[_Candidates]) -> set[Hashable]:
    """The forms of lines, and the figures, that repeat from page to page."""
    holders = defaultdict(set)
    for page, outer, huge in candidates:
        forms = [x for row in page.rows if outer.get(row) or row in huge for x in _forms(row, page)]
        for thing in (*forms, *page.figures):
            holders[thing].add(page.number)
    return {thing for thing, numbers in holders.items() if _runs(numbers)}


def _is_in_a_line(box: Box, page: Page) -> bool:
    is_level = any(row.box.bottom < box.middle < row.box.top for row in page.rows)
    return is_level and box.height <= _HUGE * page.rows[0].box.height


def _runs(numbers: set[int]) -> bool:
    """Whether these pages are consecutive, or every other one, or much of a long stretch."""
    dense = len(numbers) > 8 and 3 * len(numbers) > max(numbers) - min(numbers)
    return dense or {b - a for a, b in pairwise(sorted(numbers))} in ({1}, {2})


def _outer(page: Page, gap: float) -> Iterator[tuple[PageLine, bool]]:
    """The first and the last few lines, and whether a gap or another size sets them apart."""
    for direction in (1, -1):
        rows = sorted(page.rows, key=lambda row: direction * row.box.middle)[: 3 * _MOST_LINES]
        steps = list(enumerate(pairwise(row.box for row in rows), start=1))
        ends = [(n, x, y) for n, (x, y) in steps if abs(x.middle - y.middle) > 1][:_MOST_LINES]
        apart = [
            n for n, x, y in ends if abs(x.middle - y.middle) > gap or x.height < 0.9 * y.height
        ]
        last = max(apart, default=0) if ends else len(rows)
        yield from ((row, n < last) for n, row in enumerate(rows[: max(last, _MOST_LINES)]))


def _is_slanted(row: PageLine) -> bool:
    return _UPRIGHT < row.angle % 90 < 90 - _UPRIGHT and row.box.height > 20


def _forms(row: PageLine, page: Page) -> list[_Form]:
    """What would repeat if it were a running head: its text, with any number that counts pages."""
    text = row.text
    return [(text, 0)] + [
        (f"{text[: number.start()]}{PAGE}{text[number.end() :]}", value - page.number)
        for number in _NUMBER.finditer(text)
        if (value := int(number[0]) if number[0].isdecimal() else roman_value(number[0]))
    ]


def _is_number(form: _Form) -> bool:
    return PAGE in form[0] and not form[1] and not _unnumbered(*form)


def _unnumbered(text: str, ahead: int) -> str:
    """Drop the page number. One far ahead of the page's, as on an invoice, stays as on page 1."""
    bare = without_page_number(text) if PAGE in text else text
    if ahead > 0 and f"page {PAGE}" not in text.lower() and (bare or ahead >= 999):
        return text.replace(PAGE, str(ahead + 1))
    return bare
