"""Opening a table by what it holds, since a file's extension is often wrong."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ists.errors import FormatError
from ists.tables.delimited import read_delimited
from ists.tables.json_lines import read_json
from ists.tables.table import ReadOptions, Table, check_growth
from ists.text.encoding import TextFile, find_encoding

STANDARD_INPUT = "-"
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".jsonl", ".ndjson", ".json", ".parquet")

_SAVE_AS = "Save the table as .xlsx or CSV."
_UNREAD = {
    b"\xd0\xcf\x11\xe0": ("an old .xls workbook, or one with a password", _SAVE_AS),
    b"%PDF-": ("a PDF", _SAVE_AS),
    b"ARROW1": ("in Arrow's own format", "Save it as Parquet."),
    b"SQLite format": ("a database", _SAVE_AS),
    **dict.fromkeys(
        (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh91AY", b"7z\xbc\xaf", b"Rar!\x1a"),
        ("compressed", "Unpack it first."),
    ),
}
_CHARACTERS_A_CELL = 10  # what even an empty one costs
_JSON_START = re.compile(r'\{\s*("|$)|\[\s*(\{|$)')
_PAGE_START = re.compile(r"<(!doctype html|html|\?xml)", re.IGNORECASE)


@contextmanager
def open_table(path: str | os.PathLike[str], options: ReadOptions | None = None) -> Iterator[Table]:
    """The table in a file, or on standard input for `-`. Its rows stream inside the block.

    Text files are checked to the end on opening, so `FormatError` comes before any work is done.
    Blank rows are left out, and cells are as the file has them: see `cell_text` and `plain_text`.
    """
    piped = os.fspath(path) == STANDARD_INPUT
    name = "standard input" if piped else os.fspath(path)
    with ExitStack() as stack:
        try:
            file = _rereadable(None if piped else Path(path), name, stack)
            table = _read(file, name, options or ReadOptions(), stack)
            cells = table.row_count * len(table.columns)
            check_growth(name, file.stat().st_size, table.row_count, _CHARACTERS_A_CELL * cells)
        except OSError as error:
            problem = f"can't be read ({error.strerror or error})"
            raise FormatError.at(name, None, problem, "Check the path.") from error
        yield table


def _rereadable(path: Path | None, name: str, stack: ExitStack) -> Path:
    """A pipe is copied to a scratch file, since a table is gone through more than once."""
    if path is not None and path.is_dir():
        raise FormatError.at(name, None, "this is a folder", "Name a table in it.")
    if path is not None and path.is_file():
        return path
    source = sys.stdin.buffer if path is None else stack.enter_context(path.open("rb"))
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ists-"))) / "table"
    with copy.open("wb") as target:
        shutil.copyfileobj(source, target)
    return copy


def _read(path: Path, name: str, options: ReadOptions, stack: ExitStack) -> Table:
    binary = stack.enter_context(path.open("rb"))
    start = binary.read(4096)
    binary.seek(0)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from ists.tables.xlsx import read_xlsx

        return read_xlsx(binary, name, path.stat().st_size, options)
    if start.startswith(b"PAR1\x15"):
        from ists.tables.parquet import read_parquet

        return read_parquet(binary, name, path.stat().st_size)
    for mark, (what, remedy) in _UNREAD.items():
        if start.startswith(mark):
            raise FormatError.at(name, None, f"this file is {what}", remedy)
    if len(re.findall(rb"[\x01-\x08\x0e-\x1a]", start)) > 20 and start.count(0) < len(start) / 4:
        raise FormatError.at(name, None, "this is not a table or text", _SAVE_AS)
    notes: list[str] = []
    encoding = find_encoding(path, name, options.encoding)
    if not options.encoding and not encoding.startswith("utf"):
        remedy = "If letters look wrong, name its encoding with --encoding."
        notes.append(f"{name} is not UTF-8 and was read as {encoding}. {remedy}")
    file = TextFile(path, name, encoding, stack)
    opening = start.decode(encoding, "ignore").lstrip()
    if _PAGE_START.match(opening):
        raise FormatError.at(name, None, "this is a web page or XML, not a table", _SAVE_AS)
    if _JSON_START.match(opening) or Path(name).suffix.lower() in (".jsonl", ".ndjson", ".json"):
        return read_json(file, options, notes)
    return read_delimited(file, options, notes)
