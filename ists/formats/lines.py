"""Reading the task's plain text files, however they were saved."""

import codecs
import re
from pathlib import Path

from ists.errors import FormatError

MAX_BYTES = 500_000_000


def read_lines(path: Path) -> list[str]:
    """The lines of a UTF-8, UTF-16 or Windows-1252 file, without ends or trailing blank lines."""
    try:
        if path.stat().st_size > MAX_BYTES:
            problem = f"the file is over the limit of {MAX_BYTES // 10**6} MB"
            raise FormatError.at(path, None, problem, "Split it.")
        raw = path.read_bytes()
    except OSError as error:
        problem = f"can't be read ({error.strerror})"
        raise FormatError.at(path, None, problem, "Check the path.") from error
    # Not str.splitlines, which also breaks at form feeds and U+2028 inside a sentence.
    lines = re.split(r"\r\n|\n|\r", _decode(path, raw))
    while lines and not lines[-1].strip():
        lines.pop()
    return lines


def _decode(path: Path, raw: bytes) -> str:
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if wide else ("utf-8-sig", "cp1252"):
        try:
            text = raw.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise FormatError.at(path, None, "this is not text in a known encoding", "Save it as UTF-8.")
