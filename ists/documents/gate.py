"""`--fail-on`: the changes that make `ists diff` exit 1."""

from collections.abc import Iterable

from ists.alignment import KINDS as DIFFERENCES
from ists.documents.changes import KINDS, OF_MEANING, UNREAD, Change
from ists.errors import IstsError

ANY = "any"  # change of meaning
_CHOICES = (ANY, *KINDS, *DIFFERENCES, UNREAD)


def failing_kinds(options: Iterable[str]) -> frozenset[str]:
    """From kinds with commas between. A misspelt one would let everything pass."""
    text = ",".join(options)
    kinds = frozenset(text.lower().replace(",", " ").split())
    if unknown := sorted(kinds.difference(_CHOICES)) if kinds else [text]:
        raise IstsError(f"--fail-on can't be {unknown[0]!r}. Give some of {', '.join(_CHOICES)}.")
    return kinds.union(OF_MEANING) if ANY in kinds else kinds


def fails(change: Change, kinds: frozenset[str]) -> bool:
    return change.kind in kinds or any(one.kind in kinds for one in change.differences)
