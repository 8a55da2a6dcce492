"""Files and folders that appear whole or not at all."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, and move it into place if the block ends well."""
    scratch = path.with_name(f".{path.name[:100]}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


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
