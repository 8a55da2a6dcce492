"""Progress on standard error: a bar when a person is watching, and log lines for long runs."""

import logging
import sys
from collections.abc import Iterable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

if TYPE_CHECKING:
    from tqdm import tqdm

T = TypeVar("T")


def track(items: Iterable[T], what: str, total: int | None = None, unit: str = "it") -> Iterable[T]:
    """Yield `items` under a bar named `what`, which goes away at the end."""
    from tqdm import tqdm

    return tqdm(items, desc=what, total=total, unit=unit, leave=False, disable=None, delay=0.5)


def meter(what: str, total: int | None = None, done: int = 0) -> "tqdm[NoReturn]":
    """A bar to `update` with each further number of pairs. In a log it is a line now and then."""
    from tqdm import tqdm

    options: dict[str, Any] = {"delay": 0.5} if sys.stderr.isatty() else _IN_A_LOG
    return tqdm(
        desc=what, total=total, initial=done, unit=" pairs", smoothing=0, leave=False, **options
    )


def _log(line: str) -> None:
    if line.strip():  # tqdm also writes blanks, to erase a bar
        logging.getLogger("ists").info(line.strip())


_IN_A_LOG = {"file": SimpleNamespace(write=_log), "delay": 30, "mininterval": 30, "ncols": 0}
