"""Reading large lexical files as they are published, and converting them only once."""

import bz2
import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from ists.digest import digest_of, file_digest
from ists.errors import FormatError
from ists.paths import cache_folder
from ists.study.fetch.download import fill_once

# Raise it when this module changes what a conversion holds, so that old ones are not used.
FORMAT_VERSION = 2
MAX_LINE_CHARACTERS = 1_000_000


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The content of a plain, gzip, bzip2 or one-file zip file, whatever its name."""
    try:
        with ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(path.open("rb"))
            magic = stream.read(10)
            stream.seek(0)
            if magic.startswith(b"\x1f\x8b"):
                stream = cast(IO[bytes], stack.enter_context(gzip.open(stream)))
            elif magic.startswith(b"BZh") and magic.endswith(b"1AY&SY"):
                stream = stack.enter_context(bz2.open(stream))
            elif magic.startswith(b"PK\x03\x04"):
                archive = stack.enter_context(zipfile.ZipFile(stream))
                stream = stack.enter_context(archive.open(_only_member(path, archive)))
            yield stream
    except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error) as error:
        problem = "the archive is cut short or damaged"
        raise FormatError.at(path, None, problem, "Download it again.") from error
    except PermissionError as error:
        problem = f"can't be read ({error.strerror})"
        raise FormatError.at(path, None, problem, "Check its permissions.") from error


def text_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number. A line that is not UTF-8 is Windows-1252."""
    with open_bytes(path) as stream:
        wide = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        stream.seek(0)
        encoding, errors = ("utf-16", "replace") if wide else ("utf-8-sig", "surrogateescape")
        text = io.TextIOWrapper(stream, encoding, errors)
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS), ""), 1):
            if "\0" in line or len(line) == MAX_LINE_CHARACTERS:
                problem = "this is not text in lines"
                raise FormatError.at(path, number, problem, "Save it as UTF-8, an entry a line.")
            if line.strip():
                yield number, (line if line.isascii() else _decoded(line)).strip(" \t\n")


def converted(kind: str, identity: str, code: Sequence[Any], write: Callable[[Path], None]) -> Path:
    """A folder in the cache that `write` has filled. An edit to the `code` files fills another."""

    def sizes(folder: Path) -> Path:
        """An empty file, whose name holds the sizes of the others."""
        files = sorted(folder.glob("[!.]*.*"))
        return folder / "-".join(["sizes", *(str(x.stat().st_size) for x in files)])

    def fill(folder: Path) -> None:
        write(folder)
        sizes(folder).touch()

    name = f"{identity}-{digest_of([file_digest(Path(x)) for x in code])[:12]}-v{FORMAT_VERSION}"
    return fill_once(cache_folder() / kind / name, lambda folder: sizes(folder).exists(), fill)


def _only_member(path: Path, archive: zipfile.ZipFile) -> str:
    names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if len(names) != 1:
        problem = f"the archive holds {len(names)} files ({', '.join(names[:5])})"
        raise FormatError.at(path, None, problem, "Unpack it, and name one of them.")
    return names[0]


def _decoded(line: str) -> str:
    raw = line.encode("utf-8", "surrogateescape")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")
