"""Progress bars on standard error, drawn only when a person is watching."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], what: str, total: int | None = None, unit: str = "it") -> Iterable[T]:
    """Yield `items` under a bar named `what`, which goes away at the end."""
    from tqdm import tqdm

    return tqdm(items, desc=what, total=total, unit=unit, leave=False, disable=None, delay=0.5)
