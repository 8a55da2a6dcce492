"""Assertions about meaning, for pytest, unittest and their kin."""

from collections.abc import Iterable

from ists.api import FilePath, chosen_model
from ists.comparing.glossary import Glossary
from ists.comparing.model import Model
from ists.comparison import Comparison
from ists.errors import IstsError, PairError
from ists.rendering.terminal import brief
from ists.tables.batch.rows import ANY, Gate, compare_rows
from ists.tables.columns import RowTexts

__unittest = True  # keeps this module out of unittest's tracebacks


def assert_same_meaning(
    a: str | Iterable[str],
    b: str,
    model: Model | FilePath | None = None,
    *,
    context: str | None = None,
    fail_on: str | Iterable[str] = ANY,
    glossary: Glossary | FilePath | None = None,
) -> Comparison:
    """The comparison, if `b` passes; else an `AssertionError` that says what changed.

    `a` is a reference, or several of which any one will do. `fail_on` names the verdicts and kinds
    of difference that fail. A text that can't be compared, such as an empty one, always fails.
    """
    __tracebackhide__ = True  # likewise for pytest
    gate = Gate.of(fail_on)
    several = isinstance(a, Iterable) and not isinstance(a, str | bytes | dict)
    references: tuple[str, ...] = tuple(a) if several else (a,)  # type: ignore[assignment]
    if not references:
        raise IstsError("There is no reference to compare with. Give at least one.")
    (row,) = compare_rows(
        chosen_model(model, glossary), [RowTexts([], references, b, context)], gate
    )
    if isinstance(row.result, PairError) or gate.fails(row.result):
        account = brief(row.to_dict() | {"a": str(row.a), "b": str(row.b)})
        if len(references) > 1:
            account += f"\n  A is the nearest of {len(references)} references."
        raise AssertionError(account)
    return row.result
