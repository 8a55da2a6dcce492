"""What a row's result holds, in every output."""

from typing import Any

from ists.comparison import Comparison, Difference, Phrase, TextLink
from ists.errors import PairError

# The columns that a table gains, in order, each with its type.
RESULT: dict[str, Any] = {
    "similarity": float,
    "explanation": str,
    "difference_kinds": list[str],
    "differences": list[Difference],
    "coverage_a": float,
    "coverage_b": float,
    "only_a": list[Phrase],
    "only_b": list[Phrase],
    "links": list[TextLink],
    "warnings": list[str],
    "error": str,
    "model": str,
    "verdict": str,
    "same_probability": float,
}


def result_object(
    a: str, b: str, result: Comparison | PairError | None, model: str
) -> dict[str, Any]:
    """`Comparison.to_dict()` and `error`. Without a comparison the keys stay, and are empty."""
    if isinstance(result, Comparison):
        return {**result.to_dict(), "error": None}
    blank = Comparison(a, b, 0, 0, 0, (), (), (), (), "", (), model).to_dict()
    figures = [name for name in blank if RESULT.get(name) in (float, str) and name != "model"]
    error = None if result is None else {"code": result.code, "message": result.message}
    return {**blank, **dict.fromkeys(figures), "error": error}


def difference_kinds(result: dict[str, Any]) -> list[str]:
    """The one field of `RESULT` that only tables have, for filtering."""
    return list(dict.fromkeys(difference["kind"] for difference in result["differences"]))
