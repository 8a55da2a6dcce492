"""Decides without a model whether two spans of text are one value: equal, unequal or unknown."""

import re
from typing import Final, Literal

from ists.text.exact.chemistry import chemical_equality
from ists.text.exact.dates import Moment
from ists.text.exact.formulas import formula_equality
from ists.text.exact.qualifiers import asks_for_change
from ists.text.exact.quantities import Quantity, read_values
from ists.text.exact.solutions import solution_equality
from ists.text.numerals import number_of, roman_value
from ists.text.tokens import token_texts, tokenize

Equality = Literal["equal", "unequal", "unknown"]
EQUAL: Final = "equal"
UNEQUAL: Final = "unequal"
UNKNOWN: Final = "unknown"

_NUMBERED_NAME = re.compile(r"(?:the )?((?:[^\W\d]+ )+?)(?:the )?([\w-]+)")


def equality(a: str, b: str, question: str = "") -> Equality:
    """Compare two quantities, dates, sets of solutions, numbered names, substances or formulas.

    Unknown unless each span is wholly one such, and where one tells more: "5 km" and "5". The
    `question` may say that a temperature is a change.
    """
    x, y = _value(a), _value(b)
    if isinstance(x, Quantity) and isinstance(y, Quantity):
        x.change = x.change or asks_for_change(question)
        return UNEQUAL if x.contradicts(y) else EQUAL if x.is_same(y) else UNKNOWN
    if isinstance(x, Moment) and isinstance(y, Moment) and x.kind == y.kind:
        return EQUAL if x.is_same(y) else UNKNOWN if x.equals(y) else UNEQUAL
    if outcome := solution_equality(a, b) or _numbered_name_equality(a, b):
        return outcome
    substances = chemical_equality(a, b)
    return formula_equality(a, b) if substances == UNKNOWN else substances


def _numbered_name_equality(a: str, b: str) -> Equality | None:
    """Compare numbered names: Henry VIII is Henry the 8th, and is not King Henry the Fifth."""
    x, y = (_NUMBERED_NAME.fullmatch(" ".join(text.lower().split()).rstrip(".")) for text in (a, b))
    if not (x and y) or x[1].split()[-1] != y[1].split()[-1]:
        return None
    # The C of "vitamin C" is a letter.
    romans = [None if name[2].strip("ivx") else roman_value(name[2]) for name in (x, y)]
    mine, theirs = romans[0] or number_of(x[2]), romans[1] or number_of(y[2])
    if not (any(romans) and mine and theirs):
        return None
    return UNEQUAL if mine != theirs else EQUAL if x[1] == y[1] else UNKNOWN


def _value(text: str) -> Quantity | Moment | None:
    text = text.strip().rstrip(".")
    tokens = token_texts(text, tokenize(text))
    quantities, moments = read_values(tokens)
    values: list[Quantity | Moment] = [*quantities, *moments]
    values = [value for value in values if value.span == range(len(tokens))]
    return values[0] if len(values) == 1 else None
