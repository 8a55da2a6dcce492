"""A command's files: how its table is read, and whether its outputs can be written."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ists.errors import IstsError
from ists.tables.table import ReadOptions
from ists.tables.writing import TABLE_SUFFIXES

OUT_SUFFIXES = (*TABLE_SUFFIXES, ".html")
MAX_ROWS = {".html": 20_000, ".xlsx": 1_048_575}


def check_destination(
    path: Path, inputs: Iterable[str | Path], overwrite: bool, suffixes: Sequence[str] = ()
) -> None:
    """Raise unless `path` can be written now, without loss."""
    try:
        if not path.parent.is_dir():
            raise IstsError(f"There is no folder {path.parent} for {path.name}. Create it.")
        if path.exists() and not path.is_file():
            what = "a folder" if path.is_dir() else "not an ordinary file"
            raise IstsError(f"{path} is {what}. Give a file's name.")
        if any(_is_same(path, source) for source in inputs):
            raise IstsError(f"{path} is also an input, which is never replaced. Give another name.")
        if suffixes and path.suffix.lower() not in suffixes:
            endings = ", ".join(suffixes)
            raise IstsError(f"{path}: the extension gives the format. Use one of {endings}.")
        if path.exists() and not overwrite:
            raise IstsError(f"{path} exists. Give --overwrite to replace it, or another name.")
        if path.exists():
            path.open("r+b").close()  # fails on Windows while Excel has it open
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        remedy = "Close it if it is open, or choose another place."
        raise IstsError(f"{path} can't be written ({error.strerror}). {remedy}") from error


def _is_same(path: Path, source: str | Path) -> bool:
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
        return os.path.samestat(status, path.stat())
    return False


def read_options(arguments: argparse.Namespace) -> ReadOptions:
    if arguments.table == "-" and sys.stdin.isatty():
        raise IstsError("Nothing is piped to standard input. Pipe a table in, or name a file.")
    given = arguments.encoding, arguments.separator, arguments.sheet, arguments.header_row
    return ReadOptions.parse(*given)


def check_rows_fit(out: Path, rows: int) -> None:
    most = MAX_ROWS.get(out.suffix.lower(), rows)
    if rows > most:
        raise IstsError(
            f"{out} would have {rows:,} rows, and this format holds at most {most:,}. "
            "Write .csv, .jsonl or .parquet, which have no limit."
        )
