"""What a page of a PDF file draws besides words. Its pixels tell of masks, layers and glyphs."""

import math
import zlib
from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint
from itertools import pairwise
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from ists.comparing.structure.blocks import digest_of
from ists.comparing.structure.building import struck, unread
from ists.documents.pdf_pages import Box, Page, PageLine

_LONGEST_SIDE = 1_700  # points; a larger page is drawn smaller
_FAINT, _PLAIN, _LIGHT = 24, 48, 200  # of 255: two differences in a colour, and a colour
_SAME_PLACE, _THIN = 0.3, 2.5  # points
_MOST_PIXELS_DRAWN = 1_000_000  # a larger picture, such as a scan, is taken as it is stored


class _Rendering:
    def __init__(self, source: Any, scale: float) -> None:
        source.set_rotation(0)
        self._left, _, _, self._top = source.get_bbox()
        self._scale = scale * min(1, _LONGEST_SIDE / max(source.get_size()))
        self.pixels: NDArray[np.uint8] = source.render(self._scale).to_numpy()

    def window(self, box: Box, across: float, up: float) -> tuple[slice, slice]:
        """The pixels of a box that is widened by some points on each side."""
        rows = self._span(self._top - box.top - up, self._top - box.bottom + up)
        return rows, self._span(box.left - self._left - across, box.right - self._left + across)

    def box(self, window: tuple[slice, slice]) -> Box:
        (top, bottom), (left, right) = (
            (x.start / self._scale, x.stop / self._scale) for x in window
        )
        return Box(self._left + left, self._top - bottom, self._left + right, self._top - top)

    def _span(self, start: float, stop: float) -> slice:
        return slice(max(0, int(start * self._scale)), max(0, math.ceil(stop * self._scale)))


def read_drawing(source: Any, page: Page) -> None:
    """Find a page's figures, its struck-out words, and the words that leave no trace."""
    level = [row for row in page.rows if not row.angle]
    for drawn in source.get_objects(filter=(pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_PATH)):
        box, outer = Box(*drawn.get_bounds()), drawn
        while (outer := outer.container) is not None:
            box = Box(*outer.get_matrix().on_rect(*box))
        if drawn.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            # A tick on a clear background is all in the mask, which only drawing applies.
            is_small = 0 < math.prod(drawn.get_px_size()) <= _MOST_PIXELS_DRAWN
            data = drawn.get_bitmap(render=True).buffer if is_small else drawn.get_data(True)
            page.figures.append((box, digest_of(bytes(data))))
        elif box.height <= _THIN:
            _strike(level, box)
        elif shape := _shape(drawn, box, level):
            page.figures.append((box, digest_of(shape)))
    _hide_unseen(_Rendering(source, 1), page)


def _strike(rows: list[PageLine], rule: Box) -> None:
    for row in rows:
        is_level = 0.3 * row.box.height < rule.middle - row.box.bottom < 0.65 * row.box.height
        for word in row.words if is_level else ():
            crossed = min(word.box.right, rule.right) - max(word.box.left, rule.left)
            if word.text and crossed > 0.7 * (word.box.right - word.box.left):
                word.withdraw(struck())
            elif word.text and crossed > word.box.height / 3:
                word.marks += (unread("a line through part of a word", word.text),)


def _shape(path: Any, box: Box, rows: list[PageLine]) -> str:
    """Describe a path's outline, wherever it stands. Borders and shading behind text have none."""
    fill, x, y, colour = c_int(), c_float(), c_float(), [c_uint() for _ in "rgba"]
    pdfium.FPDFPath_GetDrawMode(path.raw, fill, c_int())
    pdfium.FPDFPageObj_GetFillColor(path.raw, *colour)
    matrix, points = path.get_matrix(), []
    for n in range(pdfium.FPDFPath_CountSegments(path.raw)):
        segment = pdfium.FPDFPath_GetPathSegment(path.raw, n)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        moves = pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_MOVETO
        points.append((*matrix.on_point(x.value, y.value), moves))
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(points) if not b[2]]
    square = all(min(abs(across), abs(up)) < 0.1 for across, up in steps)
    dark = bool(fill.value) and min(part.value for part in colour[:3]) < _LIGHT
    if box.right - box.left <= _THIN or (square and not dark and len(steps) != 2):
        return ""
    beside = (row for row in rows if box.bottom <= row.box.middle <= box.top)
    closed = fill.value or math.dist(points[0][:2], points[-1][:2]) < 1
    if closed and any(box.holds(word.box) for row in beside for word in row.words):
        return ""
    return str([dark, *map(rounded, steps)])


def rounded(lengths: tuple[float, ...]) -> list[int]:
    """The offset keeps round figures away from where rounding would tip either way."""
    return [round(length + 0.137) for length in lengths]


def _hide_unseen(rendering: _Rendering, page: Page) -> None:
    """A word is hidden if the middle of its line is all one colour there, or is off the page."""
    page.checksum = zlib.crc32(np.ascontiguousarray(rendering.pixels).data)
    for row in page.rows:
        for word in [word for word in row.words if any(map(str.isalnum, word.text))]:
            box = word.turned or word.box
            across = 0.5 - (box.right - box.left) / 4 * (row.angle % 180 != 0)
            up = 0.5 - box.height / 4 * (row.angle % 180 != 90)
            pixels = rendering.pixels[rendering.window(box, across, up)]
            channels = (pixels[..., n] for n in range(3) if pixels.size)
            if all(channel.max() - channel.min() < _FAINT for channel in channels):
                word.withdraw(unread("hidden text"))


def mark_redrawn(old: Page, new: Page, documents: list[Any]) -> None:
    """Mark what looks different where both pages have the same words in the same places."""
    places = {(row.text, round(row.box.middle)): row for row in old.rows}
    near = ((row, places.get((row.text, round(row.box.middle)))) for row in new.rows)
    same = [row.box for row, twin in near if twin and _coincide(row, twin)]
    whole = len(same) == len(old.rows) == len(new.rows)
    watermarks = [[stamp.text for stamp in page.stamps if stamp.text] for page in (old, new)]
    if not (same or whole) or old.box != new.box or watermarks[0] != watermarks[1]:
        return
    pictures = [(sorted(digest for _, digest in x.figures), x.stamps) for x in (old, new)]
    if old.checksum == new.checksum:
        new.figures, new.stamps = old.figures, old.stamps  # however they are stored
    elif pictures[0] == pictures[1]:  # or else a picture tells of the difference
        x, y = (
            _Rendering(file[page.number - 1], 2)
            for file, page in zip(documents, (old, new), strict=True)
        )
        compared = np.full(x.pixels.shape[:2], whole)
        for box in same:
            compared[x.window(box, -box.height / 6, -box.height / 6)] = True
        for box in [*old.fields, *[row.box for row in (*old.margins, *new.margins)]]:
            compared[x.window(box, 2, 2)] = False  # these are read, and compared as text
        for box in map(x.box, _patches(x.pixels, y.pixels, compared)):
            old.attach(box, unread("the page's drawing", raw="old"))
            new.attach(box, unread("the page's drawing", raw="new"))


def _coincide(row: PageLine, twin: PageLine) -> bool:
    return len(row.words) == len(twin.words) and all(
        x.marks == y.marks and abs(x.box.right - y.box.right) < _SAME_PLACE
        for x, y in zip(row.words, twin.words, strict=True)
    )


def _patches(a: Any, b: Any, compared: Any) -> Iterator[tuple[slice, slice]]:
    """Where one image has a colour that the other lacks within a pixel, for places are rounded."""
    from scipy import ndimage

    differs = np.zeros_like(compared)
    rows, columns = where = np.nonzero(compared & (a != b).any(axis=2))
    for one, other in ((a, b), (b, a)):
        padded = np.pad(other, ((1, 1), (1, 1), (0, 0)), mode="edge")
        around = np.stack([padded[rows + i, columns + j] for i, j in np.ndindex(3, 3)])
        colours = one[where].astype(np.int16)
        differs[where] |= (
            np.maximum(around.min(0) - colours, colours - around.max(0)) > _PLAIN
        ).any(1)
    if differs.any():
        yield from ndimage.find_objects(ndimage.label(ndimage.maximum_filter(differs, (9, 61)))[0])
