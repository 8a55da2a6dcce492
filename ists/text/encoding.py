"""A text file: which encoding it was saved in, and its lines."""

import codecs
import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from ists.errors import FormatError, IstsError

MAX_ROW_CHARACTERS = 10_000_000

# Left to choose among all that it knows, the detector misreads short Windows-1252 files.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman",
    "cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950",
)  # fmt: skip
# What English text seldom has. Without it, the detector would only guess between £ and Ł.
_UNLIKE_ENGLISH = re.compile(r"[^\x01-\x7fà-ÿÉ‘’“”–—…•£€¥°±×½¼²µ§©®™\xa0]|[à-ÿ]{3}")
_BLOCK = 4096
_SAMPLE_BLOCKS = 50
_REMEDY = "Save the file as UTF-8, or name its encoding with --encoding."
# What comes along when a table is copied from a README or a chat.
_FENCE = re.compile(r"```\w*\s*")
_DOS_END = "\x1a"


def find_encoding(
    source: Path | bytes, name: str, given: str | None = None, remedy: str = _REMEDY
) -> str:
    """The given or the detected encoding, once it is known to decode the whole file."""
    with source.open("rb") if isinstance(source, Path) else BytesIO(source) as file:
        encoding = _known(given or _detected(file))
        decoder, line = codecs.getincrementaldecoder(encoding)(), 1
        file.seek(0)
        try:
            while block := file.read(_BLOCK):
                line += decoder.decode(block).count("\n")
            decoder.decode(b"", final=True)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].count(b"\n")
            problem = f"the text here is not valid {encoding.removesuffix('-sig').upper()}"
            raise FormatError.at(name, line, problem, remedy) from error
    return encoding


def _detected(file: BinaryIO) -> str:
    # Plain ASCII says nothing of the encoding, and the first accent may come late.
    blocks = iter(lambda: file.read(_BLOCK), b"")
    sample = b"".join(islice((x for x in blocks if not x.isascii() or 0 in x), _SAMPLE_BLOCKS))
    wide = re.sub(r"[\x00-\x7f]+", "", sample.decode("utf-8", "replace"))
    # Any code page would garble damaged UTF-8, which is refused at its bad line instead.
    if not sample or 0 < 3 * wide.count("\ufffd") <= len(wide):
        return "utf-8"
    if not _UNLIKE_ENGLISH.search(sample.decode("cp1252", "replace")):
        return "cp1252"
    import chardet

    guess = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
    return guess["encoding"] or "utf-8"


def _known(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError) as error:
        raise IstsError(f"There is no encoding {name!r}. Try utf-8, utf-16 or cp1252.") from error
    encoding = codecs.lookup(name).name
    return "utf-8-sig" if encoding == "utf-8" else encoding


@dataclass(frozen=True, slots=True)
class TextFile:
    """Its lines can be read any number of times, and never all at once."""

    path: Path
    name: str  # for messages
    encoding: str
    closer: ExitStack  # closes what `lines` opens, since a reader may stop half way

    def lines(self, limit: int = MAX_ROW_CHARACTERS) -> Iterator[str]:
        """Each line with its end, which may be LF, CRLF or CR."""
        file = self.closer.enter_context(self.path.open(encoding=self.encoding, newline=""))
        fenced = False
        for number, line in enumerate(iter(lambda: file.readline(limit + 1), ""), start=1):
            if len(line) > limit:
                problem = f"the line is over the limit of {limit:,} characters"
                raise FormatError.at(self.name, number, problem, "Put one row on each line.")
            if number == 1 or line == _DOS_END:
                line = line.lstrip("\ufeff" + _DOS_END)  # a second byte-order mark
            if (number == 1 or fenced) and _FENCE.fullmatch(line):
                fenced, line = True, "\n"
            yield line
