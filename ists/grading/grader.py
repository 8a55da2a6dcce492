"""Grading answers, each by its rubric or against the best of its references."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from ists.comparing.finishing import comparison_of
from ists.comparing.language import is_foreign
from ists.comparing.model import Model
from ists.comparing.text import read_text
from ists.errors import PairError, pair_error
from ists.grading import cautions, forms
from ists.grading.combination import Combinations, combination_for, shipped
from ists.grading.evidence import Evidence
from ists.grading.feedback import BLANK
from ists.grading.gathering import BATCH, Case, Gatherer, points_asked, references_of
from ists.grading.points import Point, items_of
from ists.grading.records import (
    CONTRADICTED,
    COVERED,
    MISSING,
    UNSURE,
    Answer,
    Basis,
    Caution,
    Grade,
    PointGrade,
    Rubric,
    Ruling,
    Support,
)
from ists.grading.rulings import ruling
from ists.grading.scoring import COVERED_FROM, MISSING_TO, state_of, suggested
from ists.grading.tolerance import without_tolerance
from ists.grading.written import written, written_question

_GOOD = 0.8
_SHORT_POINT = 4  # content words of a point that is a thing, not a statement
_LONG_REFERENCE = 32  # content words
_RULED_SHARES = {COVERED: 1.0, UNSURE: cautions.UNSURE_AT_MOST}


def grade_many(model: Model, items: Iterable[Answer]) -> Iterator[Grade]:
    """A grade for each answer, lazily and in order. One that can't be graded has an `error`."""
    remaining, gatherer = iter(items), Gatherer(model)
    while batch := list(islice(remaining, BATCH)):
        settled = [_without_comparing(item) for item in batch]
        cases = gatherer.gather([x for x, done in zip(batch, settled, strict=True) if not done])
        for item, grade in zip(batch, settled, strict=True):
            try:
                grade = grade or grade_from(item, next(cases), shipped(), model.name)
            except Exception as error:
                grade = _refused(str(references_of(item)[0]), pair_error(error))
            yield grade


def _without_comparing(item: Answer) -> Grade | None:
    """The grade of a blank answer, or of one that can't be compared."""
    references = references_of(item)
    first = str(references[0]) if references else ""
    try:
        if not references:
            raise PairError("no_reference", "There is no reference to grade against. Give one.")
        for reference in references:
            (written if isinstance(reference, str) else read_text)(reference, "The reference")
        absent = item.text is None or item.text != item.text  # NaN, from pandas
        if absent or (isinstance(item.text, str) and forms.is_blank(item.text)):
            return Grade(0.0, True, first, (), (), (), BLANK, False, (), None, None)
    except Exception as error:
        return _refused(first, pair_error(error))
    return None


def _refused(reference: str, error: PairError) -> Grade:
    return Grade(None, False, reference, (), (), (), "", True, (error.message,), None, error)


def grade_from(
    item: Answer, cases: list[Case] | PairError, fitted: Combinations, model: str = ""
) -> Grade:
    """All that follows the model's work. Stored evidence gives a grade without its comparison."""
    if isinstance(cases, PairError):
        raise cases
    graded = [(_Grading(item, case, fitted).grade(), case) for case in cases]
    grade, case = max(graded, key=lambda pair: _preference(*pair))
    return replace(grade, comparison=comparison_of(case.analysis, model) if case.analysis else None)


def _preference(grade: Grade, case: Case) -> tuple[float, bool, float]:
    """The best grade if it is a good one; else the reference that the answer speaks to most.

    Otherwise an answer that denies one reference would escape to another that it merely brushes.
    """
    addressed = max(grade.share, case.whole.credit_of_rest * bool(grade.contradicted))
    good = grade.share >= _GOOD
    return grade.share * good, good and not grade.needs_review, addressed


class _Grading:
    """One answer against one reference or rubric."""

    def __init__(self, item: Answer, case: Case, fitted: Combinations) -> None:
        self.item, self.case = item, case
        self.combination = combination_for(fitted, bool(case.whole.judged))
        self.key, self.answer = written(case.reference), written(item.text, "The answer")
        self.question = written_question(item.question)
        self.points = points_asked(item, case.reference)
        statements = (*references_of(item), *(point.statement for point in self.points))
        texts = [*map(written, statements), *filter(None, [self.question])]
        self.known = {stem for text in texts for stem in text.reading.content}
        self.glossary = case.analysis.glossary if case.analysis else ()  # it outranks the rules
        self.cautions: list[Caution] = []

    def grade(self) -> Grade:
        if self.item.rubric:
            share, basis = 0.0, self._by_rubric(self.item.rubric)
        elif not self.glossary and (settled := ruling(self.key, self.answer, self.question)):
            several = len(self.points) > 1
            supports = [
                _ruled(point.statement, replace(settled, spans=x.spans) if several else settled)
                for point, x in zip(self.points, self.case.points, strict=True)
            ]
            share = supports[0].point.share
            basis = Basis(tuple(supports), tuple(self._differing(settled=True)), settled)
        else:
            share, basis = self._by_reference()
        reference, vector = self.case.reference, self.case.vector
        empty = Grade(0.0, False, reference, (), (), (), "", False, (), None, None, vector=vector)
        return suggested(replace(empty, basis=basis), share, self.combination)

    def _differing(self, settled: bool) -> list[Caution]:
        """What the judge found in the whole is never lost, in whichever point it lies.

        Rules allow working, a tolerance and another way to write a list, but nothing replaced.
        """
        whole, reference = self.case.whole, self.case.reference
        if settled:
            strict = without_tolerance(reference) == reference
            kept = [x for x in whole.differences if strict and x.proven and x.wanted and x.given]
            whole = replace(whole, differences=tuple(kept))
        return [Caution(caution.reason) for caution, _ in cautions.by_differences(whole, whole)]

    def _by_reference(self) -> tuple[float, Basis]:
        whole, evidence = self.case.whole, self.case.points
        supports = list(map(self._support, self.points, evidence))
        if forms.asks_for_order(self.key, self.question) and all(p.item for p in self.points):
            self.cautions += cautions.by_order(supports)
        self.cautions += cautions.by_form(self.key, self.answer, self.question, self.known)
        share = self.combination.share(whole, evidence)
        # An expected mark never quite reaches either end, where the evidence is all one way.
        if share >= _GOOD and all(own.complete for own in evidence):
            share = 1.0
        elif share < 0.15 and not any(own.spans for own in evidence):
            share = 0.0
        # Of the answers that fail against a long reference, teachers pass half.
        if whole.words >= _LONG_REFERENCE and 0 < share < COVERED_FROM:
            reason = "The reference is long, and the answer may be good without all of it."
            self.cautions.append(Caution(reason, always=True))
        return share, self._basis(supports, len(supports))

    def _by_rubric(self, rubric: Rubric) -> Basis:
        wordings = iter(zip(self.points, self.case.points, strict=True))
        supports = []
        for wanted in rubric.points:
            tried = []
            for point, evidence in islice(wordings, len(wanted.wordings)):
                before = len(self.cautions)
                tried.append((self._support(point, evidence), self.cautions[before:]))
                del self.cautions[before:]
            best, raised = max(tried, key=lambda pair: min(pair[0].point.share, pair[0].ceiling))
            self.cautions += raised
            named = wanted.wordings[0].strip().rstrip(".")  # the same for every student
            point_grade = replace(best.point, point=named, name=wanted.name, max_marks=wanted.marks)
            supports.append(replace(best, point=point_grade))
        # One hedge should not cost the marks of every other point.
        formal = cautions.by_form(self.key, self.answer, self.question, self.known)
        self.cautions += [Caution(caution.reason) for caution in formal]
        needed = round(len(supports) * rubric.out_of / (sum(p.marks for p in rubric.points) or 1))
        return replace(self._basis(supports, needed), out_of=rubric.out_of)

    def _basis(self, supports: list[Support], wanted: int) -> Basis:
        things = (point.item or point.statement for point in self.points)
        if all(len(written(thing).reading.content) <= _SHORT_POINT for thing in things):
            self.cautions += cautions.by_items(self.answer, supports, self.known, wanted)
        settled = all(support.floor == support.ceiling for support in supports)
        self.cautions += self._differing(settled)
        if not settled and is_foreign(self.answer.reading, self.answer.text.tokens):
            self.cautions.append(Caution("The answer does not look like English.", always=True))
        return Basis(tuple(supports), tuple(self.cautions), glossary=self.glossary)

    def _support(self, point: Point, evidence: Evidence) -> Support:
        if settled := self._ruling_among(point):
            if settled.doubt:
                self.cautions.append(Caution(settled.doubt, remark=settled.remark, always=True))
            return _ruled(point.statement, settled)
        share = self.combination.point_share(evidence)
        # Beside one point of several, the rest of the answer may be about the others.
        whole = evidence if self.item.rubric else self.case.whole
        differing = list(cautions.by_differences(evidence, whole))
        raised = [caution for caution, _ in differing]
        if self.item.rubric or len(self.points) == 1:
            raised += cautions.by_scattering(point, evidence)
        # An item is set against the whole of the answer's list, so the whole has the true reason.
        self.cautions += [replace(caution, ceiling=1.0) for caution in raised if not point.item]
        ceiling = min([caution.ceiling for caution in raised], default=1.0)
        # The rest of the answer makes up neither for an item, nor for what was looked for in vain.
        # Nobody is expected to name every item of a long reference.
        if point.item and share < 0.5 and self.case.whole.words < _LONG_REFERENCE:
            ceiling = min(ceiling, share)
        elif len(self.points) > 1 and evidence.is_absent:
            ceiling = min(ceiling, MISSING_TO)
        corrections = [
            text for caution, text in differing if caution.ceiling <= cautions.WRONG_AT_MOST
        ]
        # A difference between texts about different things is no contradiction.
        against = bool(corrections) or (evidence.is_denied and evidence.credit_of_rest >= 0.5)
        state = CONTRADICTED if against and not point.item else state_of(share)
        point_grade = PointGrade(point.statement, state, share, evidence.spans)
        return Support(point_grade, 0.0, ceiling, corrections[0] if corrections else "")

    def _ruling_among(self, point: Point) -> Ruling | None:
        """For a point of a rubric or an item of a list, which is a short key of its own."""
        if self.glossary or not (point.item or self.item.rubric):
            return None
        key, answer = written(point.item or point.statement), self.answer
        asked = self.question.reading.content if self.question else set()
        offered = answer.reading.content - asked
        if offered and offered <= self.known - key.reading.content:  # it is all about other points
            return Ruling(MISSING)
        items = items_of(answer)
        words = {i for i in answer.everything if answer.text.tokens[i].isalpha()}
        outside = words.difference(*items)
        if items and answer.stems(outside) <= self.known and not forms.has_denial(answer, outside):
            strays = []
            for item in items:
                settled = ruling(key, written(answer.quoted(item)), self.question, among=True)
                if settled and settled.state == COVERED:
                    return replace(settled, spans=(answer.span(item),))
                if not answer.stems(item) <= self.known - key.reading.content:
                    strays.append(settled)
            if all(strays):  # Each item is another point's, or is known not to be this one.
                return Ruling(MISSING)
        return ruling(key, answer, self.question, among=True) if self.item.rubric else None


def _ruled(statement: str, settled: Ruling) -> Support:
    share = _RULED_SHARES.get(settled.state, 0.0)
    return Support(PointGrade(statement, settled.state, share, settled.spans), share, share)
