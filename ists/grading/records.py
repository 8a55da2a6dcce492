"""What goes into grading and what comes out."""

from dataclasses import dataclass, field

from ists.comparison import Comparison, Span
from ists.errors import PairError

COVERED, UNSURE, MISSING, CONTRADICTED = "covered", "unsure", "missing", "contradicted"


@dataclass(frozen=True, slots=True)
class RubricPoint:
    """A point that any one of its wordings earns."""

    name: str
    wordings: tuple[str, ...]
    marks: float = 1.0


@dataclass(frozen=True, slots=True)
class Rubric:
    """Points whose marks add up, to at most `out_of`."""

    points: tuple[RubricPoint, ...]
    out_of: float

    @property
    def text(self) -> str:
        """The first wording of each point, as one reference."""
        return " ".join(f"{point.wordings[0].strip().rstrip('.')}." for point in self.points)


@dataclass(frozen=True, slots=True)
class Answer:
    """A student's answer, and the references of which any one earns full marks."""

    text: str
    references: tuple[str, ...]
    question: str | None = None
    rubric: Rubric | None = None  # takes the place of the references


@dataclass(frozen=True, slots=True)
class Ruling:
    """What a rule makes of an answer: all the marks if it is covered, some if unsure, or none."""

    state: str
    spans: tuple[Span, ...] = ()
    doubt: str = ""  # a reason for the teacher to look
    remark: str = ""  # feedback, in place of the usual


@dataclass(frozen=True, slots=True)
class Caution:
    """A reason to look at an answer that would pass, and the most that it may then get."""

    reason: str
    ceiling: float = 1.0
    remark: str = ""  # feedback, in place of the usual
    always: bool = False  # it is worth a look even if the answer would not pass


@dataclass(frozen=True, slots=True)
class PointGrade:
    """What an answer does with one point."""

    point: str
    state: str  # covered, unsure, missing or contradicted
    share: float  # of the point's marks that a teacher is expected to give
    spans: tuple[Span, ...] = ()  # the phrase of the answer that speaks to it
    name: str = ""  # this and the marks are a rubric's
    marks: float | None = None
    max_marks: float | None = None


@dataclass(frozen=True, slots=True)
class Support:
    """What speaks for and against one point, whatever the answer as a whole deserves."""

    point: PointGrade  # whose share and state are those of this evidence alone
    floor: float = 0.0
    ceiling: float = 1.0
    correction: str = ""  # for the student: "says X where it should say Y"


@dataclass(frozen=True, slots=True)
class Basis:
    """What a grade is made from, so that it can follow a teacher without the model."""

    supports: tuple[Support, ...]
    cautions: tuple[Caution, ...] = ()
    ruling: Ruling | None = None
    out_of: float | None = None  # a rubric's
    glossary: tuple[str, ...] = ()  # a sentence for each thing that a glossary decided

    @property
    def is_free(self) -> bool:
        """Whether the model alone decides, with no rubric, rule or caution to hold it."""
        held = any(support.floor > 0 or support.ceiling < 1 for support in self.supports)
        return not (held or self.cautions or self.out_of is not None)


@dataclass(frozen=True, slots=True)
class Grade:
    """A suggested grade. Each point of `reference` is covered, unsure, missing or contradicted."""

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
    points: tuple[PointGrade, ...] = ()
    share: float = 0.0  # the expected share of the marks, before rounding
    doubt: float | None = None  # that a teacher differs by half the marks; None if a rule decided
    vector: tuple[float, ...] = field(default=(), repr=False)  # from a model that gives one
    unsure: tuple[str, ...] = ()
    basis: Basis | None = field(default=None, repr=False)  # None for a blank or an error


@dataclass(frozen=True, slots=True)
class PointSummary:
    """Of the `answers` graded against a reference, how many missed or contradicted one point."""

    reference: str
    point: str
    missing: int
    contradicted: int
    answers: int
