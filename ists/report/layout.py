"""A table for people, before it is set as text, Markdown, LaTeX or HTML, and how figures read."""

from collections.abc import Sequence
from dataclasses import dataclass

from ists.evaluation.bootstrap import RESAMPLES, Interval

METRIC_NAMES = {"ali_f1": "Ali", "type_f1": "Type", "score_f1": "Score", "type_score_f1": "T+S"}
NONE = "-"


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""  # an interval or the like, set smaller
    strong: bool = False


@dataclass(frozen=True)
class Column:
    title: str
    over: str = ""  # a heading that it shares with its neighbours
    is_text: bool = False
    is_lead: bool = False  # keeps its details where there is no room for every column's

    @property
    def full_title(self) -> str:
        return f"{self.over} {self.title}".strip()


@dataclass(frozen=True)
class Group:
    title: str
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Table:
    name: str  # of its files
    title: str
    columns: Sequence[Column]
    groups: Sequence[Group]
    note: str = ""
    caveat: str = ""

    def __bool__(self) -> bool:
        return any(group.rows for group in self.groups)

    @property
    def caption(self) -> str:
        return f"{self.title}. {self.caveat}".strip()

    @property
    def spans(self) -> list[tuple[str, int]]:
        """The shared headings, each with its number of columns. Empty if there are none."""
        spans: list[tuple[str, int]] = []
        for column in self.columns:
            if spans and spans[-1][0] == column.over:
                spans[-1] = (column.over, spans[-1][1] + 1)
            else:
                spans.append((column.over, 1))
        return spans if any(title for title, _ in spans) else []


def figure(value: float | None) -> str:
    return NONE if value is None else f"{value:.4f}"


def signed(value: float, digits: int = 4) -> str:
    return f"{round(value, digits) + 0.0:+.{digits}f}"


def bounds(interval: Interval) -> str:
    return f"[{interval.low:.3f}, {interval.high:.3f}]".replace("0.", ".")


def signed_bounds(interval: Interval) -> str:
    return f"[{signed(interval.low, 3)}, {signed(interval.high, 3)}]".replace("0.", ".")


def p_value(p: float) -> str:
    """Never more exact than the resamples allow, and never rounded up to 0.05 from below it."""
    if p < 10 / RESAMPLES:
        return f"<{10 / RESAMPLES:g}"
    return f"{p:.4f}" if 0.0495 <= p < 0.05 else f"{p:.3f}"


def share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else NONE


def listed(items: Sequence[str]) -> str:
    """As in `a, b and c`."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
