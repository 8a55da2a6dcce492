"""Comparing a table's rows in order: which reference counts, and which results fail a gate."""

import gc
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, tee
from typing import Any

from ists.alignment import KINDS, NUMBER, VERDICTS
from ists.comparing.model import Model
from ists.comparison import Comparison
from ists.errors import IstsError, PairError
from ists.tables.batch.schema import result_object
from ists.tables.columns import RowTexts
from ists.text.exact.quantities import read_quantities

ANY = "any"

PairResult = Comparison | PairError


@dataclass(frozen=True, slots=True)
class Gate:
    """The verdicts and kinds of difference that fail. With none, everything passes."""

    choices: frozenset[str] = frozenset()

    @classmethod
    def of(cls, fail_on: str | Iterable[str], option: str = "fail_on") -> "Gate":
        """A gate from names, in a list or with commas. An unknown name is an error."""
        text = fail_on if isinstance(fail_on, str) else ",".join(fail_on)
        choices = frozenset(text.lower().replace("-", "_").replace(",", " ").split())
        if unknown := sorted(choices - {ANY, *VERDICTS, *KINDS}) if choices else [text]:
            raise IstsError(
                f"{option} can't be {unknown[0]!r}. Give {ANY}, verdicts ({', '.join(VERDICTS)}) "
                f"or kinds of difference ({', '.join(KINDS)})."
            )
        return cls(choices)

    def fails(self, result: PairResult) -> bool:
        """Whether the result fails. An error fails every verdict, but no kind of difference."""
        if isinstance(result, PairError):
            return not self.choices.issubset(KINDS)
        if result.verdict in self.choices or (ANY in self.choices and result.verdict != "same"):
            return True
        if any(difference.kind in self.choices for difference in result.differences):
            return True
        return NUMBER in self.choices and result.verdict != "same" and _has_lone_figure(result)

    def merit(self, result: PairResult) -> tuple[bool, bool, float, float]:
        """A key that ranks an output's results against several references. The highest counts."""
        if isinstance(result, PairError):
            return False, False, 0.0, 0.0
        return True, not self.fails(result), result.same_probability or 0.0, result.similarity


OPEN = Gate()


def _has_lone_figure(result: Comparison) -> bool:
    """Whether a figure was dropped or added. One text then says more, with no difference."""
    unequal = [link for link in result.links if link.type != "EQUI"]
    of_a = [phrase.text for phrase in result.only_a] + [link.a_text for link in unequal]
    of_b = [phrase.text for phrase in result.only_b] + [link.b_text for link in unequal]
    for phrases, text, other in ((of_a, result.a, result.b), (of_b, result.b, result.a)):
        # A phrase may hold a part of a figure or of a date, so the whole texts are read too.
        figures = [x for phrase in phrases for x in read_quantities(phrase) if not x.loose]
        theirs = read_quantities(other) if figures else []
        lone = [x for x in read_quantities(text) if not any(map(x.equals, theirs))]
        if any(x.values[0] in y.values for x in figures for y in lone):
            return True
    return False


@dataclass(frozen=True, slots=True)
class ComparedRow:
    """A row of a table, its two texts as they were compared, and what came of it."""

    cells: list[Any]
    a: str
    b: str
    result: PairResult
    model: str

    def to_dict(self) -> dict[str, Any]:
        return result_object(self.a, self.b, self.result, self.model)


def compare_rows(
    model: Model, rows: Iterable[RowTexts], gate: Gate = OPEN
) -> Iterator[ComparedRow]:
    """Each row against its best reference: one that passes the gate, and then the nearest.

    A row that can't be compared has its error for a result, and the rest go on.
    """
    ahead, behind = tee(rows)
    pairs = ((a, row.b, row.context) for row in ahead for a in row.references)
    results = model.compare_many(pairs, errors="return")
    for row in behind:
        tried = zip(row.references, islice(results, len(row.references)), strict=True)
        a, result = max(tried, key=lambda attempt: gate.merit(attempt[1]))
        yield ComparedRow(row.cells, a, row.b, result, model.name)


def collect_garbage_seldom() -> None:
    """Collect garbage less often, since it stops every thread. Call it only in our processes."""
    gc.set_threshold(50_000)
