"""Drawing more examples than a pool may have."""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def drawn(pool: Sequence[T], count: int, rng: random.Random) -> list[T]:
    """Whole passes over the pool, and a sample for what is left. An empty pool gives nothing."""
    passes, rest = divmod(count, len(pool)) if pool else (0, 0)
    return [*pool] * passes + rng.sample(pool, rest)
