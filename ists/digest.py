"""Checksums of files."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from ists.atomic import write_whole
from ists.paths import cache_folder

# Reading a smaller file again costs less than looking its checksum up.
_REMEMBER_FROM_BYTES = 4_000_000


def sha256(path: Path) -> str:
    """The file's SHA-256, read afresh."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def file_digest(path: Path) -> str:
    """The file's SHA-256, remembered for as long as its size and times stay the same."""
    status = path.stat()
    return _remembered(path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def digest_of(value: object) -> str:
    """The SHA-256 of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@cache
def _remembered(path: Path, size: int, modified: int, changed: int) -> str:
    if size < _REMEMBER_FROM_BYTES:
        return sha256(path)
    note = cache_folder() / "digests" / digest_of([str(path), size, modified, changed])
    with suppress(OSError):
        return note.read_text(encoding="ascii")
    digest = sha256(path)
    with suppress(OSError):  # a read-only cache only costs time
        write_whole(note, digest.encode())
    return digest
