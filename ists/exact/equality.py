"""Equal, unequal or unknown, for two spans of text."""

from typing import Final, Literal

from ists.exact.chemistry import chemical_equality
from ists.exact.dates import Moment
from ists.exact.formulas import formula_equality
from ists.exact.qualifiers import asks_for_change
from ists.exact.quantities import Quantity, read_values
from ists.text.tokens import token_texts, tokenize

Equality = Literal["equal", "unequal", "unknown"]
EQUAL: Final = "equal"
UNEQUAL: Final = "unequal"
UNKNOWN: Final = "unknown"


def equality(a: str, b: str, question: str = "") -> Equality:
    """For quantities, dates, formulas and substances.

    Unknown unless each span is wholly one such, and where one tells more: "5 km" and "5". The
    `question` may say that a temperature is a change.
    """
    x, y = _value(a), _value(b)
    if isinstance(x, Quantity) and isinstance(y, Quantity):
        x.change = x.change or asks_for_change(question)
        return UNEQUAL if x.contradicts(y) else EQUAL if x.is_same(y) else UNKNOWN
    if isinstance(x, Moment) and isinstance(y, Moment) and x.kind == y.kind:
        return EQUAL if x.is_same(y) else UNKNOWN if x.equals(y) else UNEQUAL
    substances = chemical_equality(a, b)
    return formula_equality(a, b) if substances == UNKNOWN else substances


def _value(text: str) -> Quantity | Moment | None:
    text = text.strip().rstrip(".")
    tokens = token_texts(text, tokenize(text))
    quantities, moments = read_values(tokens)
    whole = range(len(tokens))
    values: list[Quantity | Moment] = [x for x in quantities if x.span == whole]
    values += [x for x in moments if range(x.start, x.end) == whole]
    return values[0] if len(values) == 1 else None
