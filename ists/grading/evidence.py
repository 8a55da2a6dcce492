"""What the judge found of a statement in an answer. Nothing here is weighed."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import chain, groupby
from math import fsum
from statistics import fmean

from rapidfuzz.fuzz import partial_ratio

from ists.alignment import MAX_SCORE, TERM
from ists.comparing.analysis import Analysis, Side
from ists.comparing.coverage import counted_positions, credits
from ists.comparison import Span
from ists.grading.points import SUBJECTS, sentences_of
from ists.meaning.words import COORDINATOR

_STATED = 0.6  # the credit from which a word counts as said
# Below this, `deep` finds a contradiction in as many right answers as wrong ones.
_DENIED = 0.9


@dataclass(frozen=True, slots=True)
class Judged:
    """From a model that knows entailment. The first three are the answer's, of the statement."""

    entails: float
    contradicts: float
    accepted: float  # the chance that a teacher accepts it
    cosine: float


@dataclass(frozen=True, slots=True)
class Change:
    """One of the judge's differences."""

    kind: str
    wanted: str  # the statement's words
    given: str  # the answer's
    proven: bool  # it rests on no network


@dataclass(frozen=True, slots=True)
class Evidence:
    """Shares are from 0 to 1. Asked words are the statement's, less those the question gave."""

    similarity: float
    credit: float  # the judge's coverage of the asked words
    credit_of_all: float
    credit_of_rest: float  # of the words that are in no difference
    lacking: int  # asked words that the answer does not state
    scattered: bool  # the words that it does state are in unconnected sentences
    on_topic: float  # the statement's coverage of the answer
    words: int  # content words of the statement
    answer_words: int
    judged: Judged | None
    spans: tuple[Span, ...]  # the phrase of the answer that speaks to the statement
    differences: tuple[Change, ...]

    @property
    def complete(self) -> bool:
        """An answer may say more than the statement, in words that the network finds new."""
        changed = any(x.wanted or x.proven or x.kind != TERM for x in self.differences)
        return not (self.lacking or self.scattered or changed)

    @property
    def is_denied(self) -> bool:
        """The network is sure that the answer contradicts the statement."""
        return bool(self.judged and self.judged.contradicts > _DENIED)

    @property
    def is_absent(self) -> bool:
        """The network read the statement, and found neither its meaning nor its words."""
        return bool(self.judged and self.judged.accepted < 0.1 and self.credit < 0.3)


class Findings:
    """One analysis, in which A is the statement and B the answer."""

    def __init__(self, analysis: Analysis, given: Set[str]) -> None:
        self._analysis, self._given = analysis, given
        self._credits = credits(analysis)
        answer_credits = credits(analysis, first=False)
        self._answer_credits = [answer_credits[j] for j in counted_positions(analysis.b.reading)]
        self._sentence_of = _sentence_numbers(analysis.b)

    def evidence(self, focus: range | None = None, alone: bool = True) -> Evidence:
        """For the whole of A, or for the tokens in `focus`.

        The network's judgement is of all that it read, so it counts if the point was read `alone`.
        """
        analysis, credit, proven = self._analysis, self._credits, self._analysis.proven
        terms = analysis.a.reading.terms
        every = counted_positions(analysis.a.reading) or range(len(terms))
        counted = [i for i in every if focus is None or i in focus] or list(every)
        asked = [i for i in counted if terms[i].stem not in self._given] or counted
        differences = [
            finding
            for finding in analysis.differences
            if focus is None or any(alone or i in focus for i in finding.a)
        ]
        changed = {i for finding in differences for i in finding.a}
        places = self._places([i for i in asked if credit[i] >= _STATED and i not in changed])
        phrase = max(places.values(), key=len, default=[])
        phrase = phrase + [j for finding in differences if finding.a for j in finding.b]
        spans = [analysis.b.text.spans[j] for j in sorted(phrase)]
        rest = [credit[i] for i in (every if alone else counted) if i not in changed]
        return Evidence(
            similarity=analysis.similarity / MAX_SCORE,
            credit=fmean(credit[i] for i in asked),
            credit_of_all=fmean(credit[i] for i in counted),
            credit_of_rest=fmean(rest or [1.0]),
            lacking=sum(credit[i] < _STATED for i in asked),
            scattered=len(self._places([i for i in counted if credit[i] >= _STATED])) > 1,
            on_topic=fmean(self._answer_credits or [0.0]),
            words=len(counted),
            answer_words=len(self._answer_credits),
            judged=_judged(analysis) if alone else None,
            spans=((spans[0][0], spans[-1][1]),) if spans else (),
            differences=tuple(
                Change(x.kind, _quoted(analysis.a, x.a), _quoted(analysis.b, x.b), x in proven)
                for x in differences
            ),
        )

    def _places(self, positions: list[int]) -> dict[int, list[int]]:
        """The answer's tokens that the judge links to these, by their sentence."""
        statement, answer = self._analysis.a.reading, self._analysis.b.reading
        places: dict[int, list[int]] = defaultdict(list)
        for link in self._analysis.links:
            if wanted := " ".join(statement.words[i] for i in positions if i in link.a):
                # A link may take in a whole list, of which one item is this point's.
                runs = groupby(link.b, lambda j: bool(answer.terms[j].flags & COORDINATOR))
                parts = [list(run) for joins, run in runs if not joins] or [list(link.b)]
                likeness = [
                    partial_ratio(wanted, " ".join(answer.words[j] for j in part)) for part in parts
                ]
                best = [part for part, x in zip(parts, likeness, strict=True) if x == max(likeness)]
                places[self._sentence_of[link.b[0]]] += chain(*best)
        return places


def _sentence_numbers(answer: Side) -> list[int]:
    """For each token. A sentence that opens with "it" or "they" goes on from the one before."""
    numbers: list[int] = []
    for sentence in sentences_of(answer.text, answer.reading):
        goes_on = numbers and answer.reading.words[sentence.start] in SUBJECTS
        numbers += [numbers[-1] if goes_on else sentence.start] * len(sentence)
    return numbers


def _judged(analysis: Analysis) -> Judged | None:
    if analysis.judgement is None:
        return None
    statement, answer = analysis.judgement.a, analysis.judgement.b
    cosine = fsum(x * y for x, y in zip(statement.vector, answer.vector, strict=False))
    return Judged(answer.entails, answer.contradicts, answer.answers, cosine)


def _quoted(side: Side, positions: Sequence[int]) -> str:
    return side.text.between(min(positions), max(positions)) if positions else ""
