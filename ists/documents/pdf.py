"""PDF files as lines, with their headings, columns, fields and pictures."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from io import BytesIO
from itertools import pairwise
from typing import NamedTuple

import pypdfium2
from pypdf import PdfReader

from ists.comparing.structure.blocks import Block, Mark
from ists.comparing.structure.building import unread, wordless
from ists.comparing.structure.plain_text import BREAK, Columns, Line, Stretch
from ists.documents.pdf_annotations import annotate, stored_parts
from ists.documents.pdf_drawing import mark_redrawn, read_drawing, rounded
from ists.documents.pdf_margins import margin_blocks, set_aside, usual_line
from ists.documents.pdf_pages import Box, Page, PageLine, PageWord, lines_of
from ists.documents.source import MAX_WORDS, Source, refuse_past
from ists.errors import FormatError, IstsError

MAX_PAGES = 2_000
# As multiples of a line's height.
_HEADING, _BETWEEN_CELLS, _SIGN = 1.15, 1.2, 2.0
_BETWEEN_PARAGRAPHS = 1.35  # times the usual distance between lines

logging.getLogger("pypdf").addHandler(logging.NullHandler())


class Pdf(NamedTuple):
    name: str
    document: pypdfium2.PdfDocument
    pages: list[Page]
    stored: list[Mark]


def read_pdf(stored: bytes, name: str) -> Pdf:
    try:
        document = pypdfium2.PdfDocument(stored)
        refuse_past(len(document), MAX_PAGES, "pages", name)
        pages, reader = list(_pages(document, name)), PdfReader(BytesIO(stored))
        annotate(reader, pages)
        return Pdf(name, document, pages, list(stored_parts(reader)))
    except IstsError:
        raise
    except Exception as error:  # a damaged file may raise nearly anything
        if getattr(error, "err_code", None) == pypdfium2.raw.FPDF_ERR_PASSWORD:
            remedy = "Save a copy without its password."
            raise FormatError.at(name, None, "this PDF is encrypted", remedy) from error
        raise FormatError.at(name, None, "this PDF is damaged", "Export it again.") from error


def pdf_sources(files: Sequence[Pdf]) -> list[Source]:
    """Finish reading one file, or two versions, whose pages are then drawn and compared."""
    set_aside([file.pages for file in files])
    if len(files) == 2:
        _compare_pages(*files)
    sources = []
    for name, document, pages, stored in files:
        document.close()
        last = sum(len(page.rows) for page in pages) + 1
        items = [*_lines(pages), *margin_blocks(pages, last), *[wordless(x, last) for x in stored]]
        sources.append(Source(name, items, tuple(_scanned(pages, name))))
    return sources


def _pages(document: pypdfium2.PdfDocument, name: str) -> Iterator[Page]:
    words = 0
    for n in range(len(document)):
        with closing(document[n]) as source:
            page = Page(n + 1, Box(*source.get_bbox()), list(lines_of(source.get_textpage())))
            words += sum(len(row.words) for row in page.rows)
            refuse_past(words, MAX_WORDS, "words", name)
            read_drawing(source, page)
        yield page


def _compare_pages(old: Pdf, new: Pdf) -> None:
    """Compare each new page with the old one that has the same lines, or else the same number."""

    def lines(page: Page) -> tuple[str, ...]:
        return tuple([row.text for row in page.rows])

    heads = [{text for page in pdf.pages for text in page.margins.values()} for pdf in (old, new)]
    shared = (heads[0] & heads[1]) - {""}
    waiting: dict[tuple[str, ...], list[Page]] = {}
    for page in old.pages:
        waiting.setdefault(lines(page), []).append(page)
    twins = {page: waiting[lines(page)].pop(0) for page in new.pages if waiting.get(lines(page))}
    unpaired = {page.number: page for pages in waiting.values() for page in pages}
    for page in new.pages:
        if twin := twins.get(page) or unpaired.get(page.number):
            mark_redrawn(twin, page, [old.document, new.document])
            texts = [" ".join(sorted(shared & {*one.margins.values()})) for one in (twin, page)]
            if page in twins and page.rows and texts[0] != texts[1]:
                for one, text in zip((twin, page), texts, strict=True):
                    one.attach(one.rows[0].box, unread("the page's head or foot", text))


def _scanned(pages: list[Page], name: str) -> Iterator[str]:
    if blank := [str(page.number) for page in pages if page.figures and not page.rows]:
        some = ", ".join(blank[:10]) + (" and more" if len(blank) > 10 else "")
        yield (
            f"{name} has no text on page {some}, so only the pictures there are compared. "
            "For a scan, run OCR first, as with ocrmypdf."
        )


def _lines(pages: list[Page]) -> Iterator[Line | Block]:
    height, usual = usual_line(pages)
    sizes = {round(row.box.height) for page in pages for row in page.rows}
    number, ended = 0, True
    waiting: list[Block] = []  # pictures, until the sentence around them has ended
    columns = Columns()
    for page in pages:
        below = _place_figures(page, height)
        waiting += [wordless(mark, number + 1, page.number) for mark in below.get(None, ())]
        for before, row in pairwise([None, *page.rows]):
            assert row
            number, box = number + 1, row.box
            if not before and row.text == " ".join(cell.text for cell in columns.header):
                continue  # a table's header, repeated on its next page
            if before and before.box.middle - box.middle > _BETWEEN_PARAGRAPHS * usual:
                ended = True
                yield BREAK
            if ended:
                yield from waiting
                waiting = []
            marks = (*columns.marks(_stretches(row)), *_marks(row))
            large = box.height > _HEADING * height and not row.angle
            level = min(6, 1 + sum(size > round(box.height) for size in sizes)) if large else 0
            yield Line(number, row.text, page.number, marks, level)
            ended = bool(columns.header) or row.text.endswith((".", ":", "!", "?"))
            yield from [BREAK] if columns.header else ()
            waiting += [wordless(mark, number, page.number) for mark in below.get(row, ())]
    yield from waiting


def _marks(row: PageLine) -> Iterator[Mark]:
    length = 0
    for word in row.words:
        length += len(word.text) + bool(word.text)
        yield from (mark._replace(at=max(0, length - 1)) for mark in word.marks)


def _place_figures(page: Page, height: float) -> dict[PageLine | None, list[Mark]]:
    """Put each small picture into its line. Return one mark for all the others below each line."""
    rows = list(page.rows)
    groups: dict[PageLine | None, list[tuple[Box, str]]] = {}
    for box, digest in page.figures:
        beside = [row.box for row in rows if abs(row.box.middle - box.middle) < 0.75 * height]
        if beside and box.height < _SIGN * height:
            is_bullet = box.right < min(line.left for line in beside) and box.height < height / 2
            line = box._replace(bottom=beside[0].bottom, top=beside[0].top)
            page.place(PageWord("•" * is_bullet, line, (unread("a picture", raw=digest),)))
        else:
            above = [row for row in rows if row.box.middle > box.top]
            row = min(above, key=lambda row: row.box.middle, default=None)
            groups.setdefault(row, []).append((box, digest))
    return {row: [_picture(figures)] for row, figures in groups.items()}


def _picture(figures: list[tuple[Box, str]]) -> Mark:
    figures.sort(key=lambda figure: (-round(figure[0].top), figure[0].left))
    left, _, _, top = figures[0][0]
    held = [(rounded((box.left - left, box.top - top)), digest) for box, digest in figures]
    return unread("a picture", raw=str(held))


def _stretches(row: PageLine) -> list[Stretch]:
    cells = [row.words[:1]]
    gap = _BETWEEN_CELLS * row.box.height
    for before, word in pairwise(() if row.angle else row.words):
        if word.box.left - before.box.right > gap:
            cells.append([])
        cells[-1].append(word)
    return [Stretch(PageLine(cell).text, cell[0].box.left, cell[-1].box.right) for cell in cells]
