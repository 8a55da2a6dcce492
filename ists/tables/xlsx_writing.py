"""Excel workbooks, laid out for reading and written a row at a time."""

import datetime
import tempfile
import traceback
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any

import xlsxwriter

from ists.tables.cells import cell_text, encodable
from ists.tables.table import Cell, Sheet

MAX_CELL_CHARACTERS = 32_767  # Excel's own limit
_CUT = " [cut at Excel's limit]"
_MAX_DIGITS = 10**15  # Excel rounds longer numbers, which ruins an id
_WIDEST = 50
_TIMES = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def write_xlsx(path: Path, sheets: Sequence[Sheet]) -> list[str]:
    packed = BytesIO()  # XlsxWriter can't close an archive on a disk that has filled up
    with tempfile.TemporaryDirectory(prefix="ists-", ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        writer = _Writer(xlsxwriter.Workbook(packed, options))
        try:
            for sheet in sheets:
                writer.add(sheet)
            writer.book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            traceback.clear_frames(error.args[0].__traceback__)  # which closes the archive now
            raise error.args[0] from None
        finally:
            for page in writer.book.worksheets():
                with suppress(OSError):
                    page.row_data_fh.close()
    path.write_bytes(packed.getbuffer())
    if not writer.cut:
        return []
    return [
        f"{writer.cut:,} cell(s) passed Excel's limit of {MAX_CELL_CHARACTERS:,} characters, and "
        "were cut and marked so. The other formats hold them whole."
    ]


class _Writer:
    def __init__(self, book: Any) -> None:
        self.book = book
        self.cut = 0
        top = {"valign": "top"}
        self._plain = book.add_format(top)
        self._wrapped = book.add_format({**top, "text_wrap": True})
        self._times = {k: book.add_format({**top, "num_format": v}) for k, v in _TIMES.items()}
        self._header = book.add_format(
            {**top, "text_wrap": True, "bold": True, "bg_color": "#E8ECF3", "bottom": 1}
        )

    def add(self, sheet: Sheet) -> None:
        page = self.book.add_worksheet(sheet.title)
        rows = iter(sheet.rows)
        first = list(islice(rows, 50))
        styles = []
        for i, column in enumerate(sheet.columns):
            longest = max([len(column.name) + 2, *(len(cell_text(row[i])) for row in first)])
            page.set_column(i, i, min(_WIDEST, longest + 2))
            styles.append(self._wrapped if longest > _WIDEST and column.wrap else self._plain)
            self._text(page, 0, i, column.name, self._header)
        number = 0
        for number, row in enumerate(chain(first, rows), start=1):
            for i, cell in enumerate(row):
                self._cell(page, number, i, cell, styles[i])
        page.freeze_panes(1, 0)
        page.autofilter(0, 0, number, len(sheet.columns) - 1)

    def _cell(self, page: Any, row: int, column: int, cell: Cell, style: Any) -> None:
        if isinstance(cell, int | float) and abs(cell) < _MAX_DIGITS:  # which NaN is not
            page.write(row, column, cell, self._plain)
        elif _fits_excel(cell):
            shown = next(shown for kind, shown in self._times.items() if isinstance(cell, kind))
            page.write_datetime(row, column, cell, shown)
        elif text := cell_text(cell):
            self._text(page, row, column, text, style)

    def _text(self, page: Any, row: int, column: int, text: str, style: Any) -> None:
        text = encodable(text)
        units = text.encode("utf-16-le")  # Excel counts an emoji as two characters
        if len(units) > 2 * MAX_CELL_CHARACTERS:
            self.cut += 1
            text = units[: 2 * (MAX_CELL_CHARACTERS - len(_CUT))].decode("utf-16-le", "ignore")
            text += _CUT
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter takes such a string for its own rich text, and would write it as XML.
            page.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
        else:
            page.write_string(row, column, text, style)


def _fits_excel(cell: Cell) -> bool:
    """Whether the cell is a date or time that Excel has: after 1900, and without a time zone."""
    if isinstance(cell, datetime.timedelta):
        return 0 <= cell.days < 59  # longer ones are written a day out, by Excel's false leap day
    dated = isinstance(cell, datetime.date) and cell.year > 1900
    return (dated or isinstance(cell, datetime.time)) and not getattr(cell, "tzinfo", None)
