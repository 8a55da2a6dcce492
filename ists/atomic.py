"""Files and folders that appear whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path

from ists.errors import IstsError


@contextmanager
def atomic_file(path: Path, overwrite: bool = True) -> Iterator[Path]:
    """Yield a hidden scratch file that becomes `path` if the block ends well.

    It takes the permissions of a file that it replaces. Its lock tells it from one that a killed
    run left, since the system frees a lock when its holder dies.
    """
    from filelock import FileLock

    real = path.resolve()
    real.parent.stat()  # FileLock would make a folder that is missing
    _remove_abandoned(real.parent)
    scratch = real.with_name(f".{real.name[:50]}.{uuid.uuid4().hex[:8]}.partial")
    try:
        with FileLock(_lock_of(scratch)):
            scratch.touch()
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())  # network file systems report a full disk only here
            place = real if overwrite else _reserved_name(real)
            if place.exists():
                scratch.chmod(place.stat().st_mode)
            scratch.replace(place)
    finally:
        scratch.unlink(missing_ok=True)
        _lock_of(scratch).unlink(missing_ok=True)
    if place != real:
        raise IstsError(
            f"{path} appeared during this run, and was left alone. This run's output is in "
            f"{place}. Give --overwrite to replace a file."
        )


def write_whole(path: Path, content: bytes) -> None:
    """Write an `atomic_file` at once, and make its folder if that is missing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as scratch:
        scratch.write_bytes(content)


@contextmanager
def destination(path: Path, overwrite: bool = True) -> Iterator[Path]:
    """An `atomic_file` that the user has named, so that the disk's errors name it too."""
    try:
        with atomic_file(path, overwrite) as scratch:
            yield scratch
    except BrokenPipeError:
        raise
    except OSError as error:
        problem = f"{path} can't be written ({error.strerror or error})"
        raise IstsError(f"{problem}. Free some space, or choose another place.") from error


def _reserved_name(path: Path) -> Path:
    """Make an empty file at `path`, or under a numbered name if another has appeared there."""
    place, copies = path, count(2)
    while True:
        with suppress(FileExistsError):
            place.touch(exist_ok=False)
            return place
        place = path.with_stem(f"{path.stem}-{next(copies)}")


@cache  # once for each folder, since a bulk run writes thousands of files into one
def _remove_abandoned(folder: Path) -> None:
    from filelock import FileLock

    for left in folder.glob(f".*.{'[0-9a-f]' * 8}.partial"):
        with suppress(OSError):  # such as TimeoutError, while its writer lives
            if _lock_of(left).exists():
                with FileLock(_lock_of(left), timeout=0):
                    left.unlink(missing_ok=True)
                _lock_of(left).unlink()


def _lock_of(scratch: Path) -> Path:
    return scratch.with_suffix(".lock")


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty scratch folder that replaces `path` if the block ends well.

    The caller holds `folder_lock(path)`, so scratch folders found here are a killed run's.
    """
    scratch = path.with_name(f".{path.name}.partial")
    replaced = path.with_name(f".{path.name}.replaced")
    for leftover in (scratch, replaced):
        shutil.rmtree(leftover, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        yield scratch
        if path.exists():
            path.rename(replaced)
        scratch.rename(path)
    finally:
        for leftover in (scratch, replaced):
            shutil.rmtree(leftover, ignore_errors=True)


@contextmanager
def folder_lock(path: Path, timeout: float = -1) -> Iterator[None]:
    """Be the only writer of `path`. The system frees the lock when its holder dies.

    Raises `TimeoutError` when another holds it for `timeout` seconds; the default waits.
    """
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock"), timeout=timeout):
        yield
