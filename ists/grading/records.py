"""What goes into grading and what comes out."""

from dataclasses import dataclass

from ists.comparison import Comparison
from ists.errors import PairError


@dataclass(frozen=True, slots=True)
class Answer:
    """A student's answer, and the references of which any one earns full marks."""

    text: str
    references: tuple[str, ...]
    question: str | None = None


@dataclass(frozen=True, slots=True)
class Grade:
    """A suggested grade. Each point of `reference` is covered, missing or contradicted."""

    grade: float | None  # 0 to 5; None where `error` says why there is none
    blank: bool
    reference: str  # the one that the answer came closest to
    covered: tuple[str, ...]
    missing: tuple[str, ...]
    contradicted: tuple[str, ...]
    feedback: str
    needs_review: bool
    review_reasons: tuple[str, ...]
    comparison: Comparison | None  # the reference is A; None for a blank or an error
    error: PairError | None


@dataclass(frozen=True, slots=True)
class PointSummary:
    """Of the `answers` graded against a reference, how many missed or contradicted one point."""

    reference: str
    point: str
    missing: int
    contradicted: int
    answers: int
