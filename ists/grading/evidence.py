"""What the rules and the network find in one answer, against one reference or a rubric."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, log

import numpy as np
from rapidfuzz import fuzz

from ists.alignment import MAX_SCORE, OTHER, Stance
from ists.comparing.analysis import Analysis
from ists.comparing.model import Model
from ists.errors import PairError
from ists.grading import cautions, forms
from ists.grading.forms import ParsedText, corrected, parsed, parsed_question
from ists.grading.points import Point, items_of, points_of
from ists.grading.records import (
    CONTRADICTED,
    COVERED,
    MISSING,
    UNSURE,
    Answer,
    Caution,
    Evidence,
    PointGrade,
    Rubric,
    RuleResult,
)
from ists.grading.rules import apply_rules, apply_rules_to_point
from ists.grading.values import without_tolerance
from ists.systems.network.verdicts import probability
from ists.text.sentences import units_of

# A statement, an answer or a passage of it, and the question.
Query = tuple[str, str, str | None]

# An answer that has nothing to do with its reference still scores about this, and earns nothing.
LOWEST_SCORE = 0.15
_SCORES, _SHARES = (LOWEST_SCORE, 0.5, 0.7, 0.88), (0.0, 0.5, 0.7, 1.0)
_WEIGHT_OF_MARK = 0.6
# Sizes of a pair: up to which the network has learnt links, marks as well as ever, and can read.
MAX_LINKED_SIZE, _MAX_MARKED_SIZE, _MAX_WHOLE_SIZE = 100, 550, 1100
_REMEMBERED = 200_000  # characters of the pairs whose analyses are kept for later batches
MARK_STEP = 0.5  # a rubric's points earn no finer parts

_COVERED_FROM = 0.68
_MISSING_TO, _POINT_MISSING_TO = 0.4, 0.2  # the share of a whole answer; the chance of one point
_SURE = 0.95  # of a contradiction; at .9 there is one in 2% of SciEntsBank's right answers
_RULED_SHARES = {COVERED: 1.0, UNSURE: cautions.UNSURE_AT_MOST}
_ALIKE = 80  # percent of an item's letters that a point has, for the two to be read alone


class Analyser:
    """A model with a cache of its recent analyses, so that no pair is read twice."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._known: dict[tuple[Query, bool], Analysis | PairError] = {}

    def prefetch(self, pairs: Sequence[Query]) -> None:
        if sum(len(a) + len(b) for (a, b, _), _ in self._known) > _REMEMBERED:
            self._known.clear()
        self._read([pair for pair in pairs if _size_of(*pair[:2]) <= _MAX_WHOLE_SIZE], whole=True)

    def analysis(self, pair: Query, max_whole: int = _MAX_WHOLE_SIZE) -> Analysis:
        """Read the pair whole, or sentence by sentence if it is larger than `max_whole`."""
        whole = _size_of(*pair[:2]) <= max_whole
        pair = pair if whole else (*pair[:2], None)
        self._read([pair], whole)
        if isinstance(analysis := self._known[pair, whole], PairError):
            raise analysis
        return analysis

    def _read(self, pairs: Sequence[Query], whole: bool) -> None:
        new = [pair for pair in dict.fromkeys(pairs) if (pair, whole) not in self._known]
        for pair, analysis in zip(new, self.model.analyse_many(new, whole=whole), strict=True):
            self._known[pair, whole] = analysis


class Assessment:
    """One answer against one reference. Its `pair` can be prefetched in a batch with others."""

    def __init__(self, item: Answer, reference: str, terms: Sequence[ParsedText]) -> None:
        """`terms` are the other references and a glossary's phrases, which are not typos."""
        self.reference, self.rubric = reference, item.rubric
        self.key, self.question = parsed(reference), parsed_question(item.question)
        self.answer = parsed(item.text, "The answer")
        if self.rubric:
            self.points = [Point(text) for point in self.rubric.points for text in point.wordings]
        else:
            self.points = points_of(without_tolerance(reference))
        keys = [self.key, self.question or self.key, *(parsed(x.statement) for x in self.points)]
        self.known = {stem for key in keys for stem in key.tagged.content}
        self.corrected = corrected(self.answer, [*keys, *terms])
        context = self.question.text.raw if self.question else None
        self.pair: Query = without_tolerance(reference), self.corrected.text.raw, context
        self._is_settled = bool(self.rubric) or len(self.points) > 1  # until a point is read

    def evidence(self, analyser: Analyser) -> Evidence:
        whole = analyser.analysis(self.pair)
        is_ruled = not (self.rubric or whole.glossary)  # A glossary outranks the rules.
        settled = apply_rules(self.key, self.answer, self.question) if is_ruled else None
        evidence = self._by_rules(settled, whole) if settled else self._by_network(analyser, whole)
        return replace(evidence, glossary=whole.glossary, vector=tuple(_stance_of(whole).vector))

    def _by_rules(self, settled: RuleResult, whole: Analysis) -> Evidence:
        points = [_point_by_rule(point, settled) for point in self.points]
        for n, point in enumerate(self.points):
            if point.item and (of_item := self._rule_result(point)):
                points[n] = replace(points[n], spans=of_item.spans)
        raised = _doubts(settled)
        if self.pair[0] == self.reference:  # Rules allow working and a tolerance, but no more.
            raised += [Caution(x.reason) for x in cautions.by_differences(whole) if x.remark]
        return Evidence(self.reference, points[0].share, points, True, raised, settled.remark)

    def _by_network(self, analyser: Analyser, whole: Analysis) -> Evidence:
        share = _share_of(whole)
        if self.rubric or len(self.points) > 1:
            graded = [self._point(point, analyser, share) for point in self.points]
            points = [point for point, _ in graded]
            raised = [caution for _, of_point in graded for caution in of_point]
            raised += [] if self.rubric or self._is_settled else cautions.by_differences(whole)
            # One point's fault should not cost the marks of every other.
            raised = [Caution(caution.reason, caution.always) for caution in raised]
        else:
            points = [self._judged(self.points[0], whole, share, _MISSING_TO)]
            raised = cautions.by_differences(whole)
            if not (raised or whole.glossary):
                given = forms.given_by(self.question, self.key)
                raised += cautions.by_term(self.key, self.corrected, given, fails=share < 0.5)
        out_of, wanted = None, len(points)
        if self.rubric:
            points, out_of = _with_rubric_marks(self.rubric, points), self.rubric.out_of
            share = min(1.0, sum(point.marks or 0 for point in points) / out_of) if out_of else 0.0
            wanted = round(len(points) * out_of / (sum(x.max_marks or 0 for x in points) or 1))
        elif all(point.item for point in self.points):
            made = sum(point.state == COVERED for point in points) / len(points)
            share = made if self._is_settled else max(share, made)
            is_ordered = forms.asks_for_order(self.key, self.question)
            raised += cautions.by_order(points) if is_ordered else []
        if all(point.is_thing for point in self.points):
            raised += cautions.by_items(self.answer, points, self.known, wanted)
        raised += cautions.by_form(self.key, self.answer, self.question, self.known)
        if _size_of(*self.pair[:2]) > _MAX_MARKED_SIZE:
            raised.insert(0, Caution("The texts are too long for the model to judge well.", True))
        raised = [replace(caution, always=caution.always or share >= 0.5) for caution in raised]
        limits = [caution for caution in raised if caution.ceiling < 1 and not self.rubric]
        share = min([share, *(caution.ceiling for caution in limits)])
        remark = next((caution.remark for caution in limits if caution.remark), "")
        return Evidence(self.reference, share, points, self._is_settled, raised, remark, out_of)

    def _point(
        self, point: Point, analyser: Analyser, share: float
    ) -> tuple[PointGrade, list[Caution]]:
        """Grade one of several points, and return its cautions. `share` is the whole answer's."""
        is_key = (point.item or self.rubric) and not analyser.analysis(self.pair).glossary
        if is_key and (settled := self._rule_result(point)):
            return _point_by_rule(point, settled), _doubts(settled)
        self._is_settled = False
        start, end = self.corrected.span(self._passage(point))
        passage = self.corrected.text.raw[start:end]
        # With the question, the network takes a statement for all that the answer should say.
        question = self.pair[2] if point.is_thing else None
        analysis = analyser.analysis((without_tolerance(point.statement), passage, question))
        chance = _stance_of(analysis).answers
        raised = cautions.by_differences(analysis) if self.rubric and chance >= 0.5 else []
        # Teachers often pass an answer that only implies a sentence of the reference.
        missing_to = _POINT_MISSING_TO / (1 if is_key or share < 0.5 else 4)
        return self._judged(point, analysis, chance, missing_to, start), raised

    def _rule_result(self, point: Point) -> RuleResult | None:
        groups = [x.wordings for x in self.rubric.points] if self.rubric else []
        others = [x for group in groups if point.statement not in group for x in group]
        others += [x.item for x in self.points if x.item and x != point]
        stems = {stem for text in others for stem in parsed(text).tagged.content}
        return apply_rules_to_point(point, self.answer, self.question, stems)

    def _passage(self, point: Point) -> range:
        """The tokens to read for a point: the list item like it, or the nearest sentences."""
        answer, wanted = self.corrected, parsed(point.item or point.statement)
        if point.is_thing:
            alike = [x for x in items_of(answer) if _is_alike(wanted.text.raw, answer.quoted(x))]
            if len(alike) == 1:
                return alike[0]
        if self.rubric or _size_of(answer.text.raw) <= MAX_LINKED_SIZE:
            return answer.everything
        units = units_of(answer.text)
        windows = [range(x.start, y.stop) for x, y in zip(units, units[1:] or units, strict=False)]
        return max(windows, key=lambda window: len(answer.stems(window) & wanted.tagged.content))

    def _judged(
        self, point: Point, analysis: Analysis, share: float, missing_to: float, offset: int = 0
    ) -> PointGrade:
        """Grade a point. `offset` is where its passage starts in the corrected answer."""
        state = COVERED if share >= _COVERED_FROM else UNSURE if share > missing_to else MISSING
        if not point.item and any(x.ceiling < 1 for x in cautions.by_differences(analysis)):
            state, share = MISSING if point.is_thing else CONTRADICTED, 0.0
        elif not point.is_thing and state == MISSING and _is_denied(analysis):
            state = CONTRADICTED
        stems = parsed(point.item or point.statement).tagged.content
        wanted = {i for i, term in enumerate(analysis.a.tagged.terms) if term.stem in stems}
        linked = [j for link in analysis.links if wanted.intersection(link.a) for j in link.b]
        # A link may take in a whole list, of which one item is this point's.
        of_item = [
            j for j in linked if point.item and _is_alike(point.item, analysis.b.text.tokens[j])
        ]
        places = [offset + place for j in of_item or linked for place in analysis.b.text.spans[j]]
        phrase = self.corrected.text.within(min(places), max(places)) if places else None
        spans = (self.answer.span(phrase),) if phrase else ()
        return PointGrade(point.statement, state, round(share, 3), spans)


def _share_of(analysis: Analysis) -> float:
    """The share of the marks. An answer that entails the reference may also say more."""
    stance = _stance_of(analysis)
    accepted = min(max(stance.answers, 1e-6), 1 - 1e-6)
    mark = probability(log(accepted / (1 - accepted)) / 2)
    likeness = max(analysis.similarity / MAX_SCORE, stance.entails)
    score = _WEIGHT_OF_MARK * mark + (1 - _WEIGHT_OF_MARK) * likeness
    return float(np.interp(score, _SCORES, _SHARES))


def _stance_of(analysis: Analysis) -> Stance:
    """What the answer says of the statement."""
    assert analysis.judgement
    return analysis.judgement.b


def _size_of(*texts: str) -> int:
    """An estimate of the texts' word pieces, which on SAF's answers is at most 15% too low."""
    tokens = (token for text in texts for token in parsed(text).text.tokens)
    return sum(1 if x.isalpha() and len(x) < 12 else 1 + len(x) // 3 for x in tokens)


def _with_rubric_marks(rubric: Rubric, wordings: Sequence[PointGrade]) -> list[PointGrade]:
    """A point earns its marks if it is covered, and half if its chance is over a third.

    Points that add up to less than the rubric's total are scaled up to it.
    """
    by_wording = {grade.point: grade for grade in wordings}
    scale = max(1.0, rubric.out_of / (sum(point.marks for point in rubric.points) or 1))
    points = []
    for point in rubric.points:
        best = max((by_wording[wording] for wording in point.wordings), key=lambda x: x.share)
        most = point.marks * scale
        half = min(most, ceil(most / 2 / MARK_STEP) * MARK_STEP)
        marks = (
            most if best.state == COVERED else half * (best.state == UNSURE and best.share > 1 / 3)
        )
        named = point.wordings[0].strip().rstrip(".")  # the same for every student
        points.append(replace(best, point=named, name=point.name, marks=marks, max_marks=most))
    return points


def _is_denied(analysis: Analysis) -> bool:
    """Whether the network is sure of a contradiction and can name it, as it can't an omission."""
    is_placed = any(finding.kind != OTHER for finding in analysis.differences)
    return is_placed and _stance_of(analysis).contradicts >= _SURE


def _is_alike(thing: str, words: str) -> bool:
    return fuzz.partial_ratio(thing, words, processor=str.lower) >= _ALIKE


def _doubts(settled: RuleResult) -> list[Caution]:
    return [Caution(settled.doubt, always=True)] if settled.doubt else []


def _point_by_rule(point: Point, settled: RuleResult) -> PointGrade:
    share = _RULED_SHARES.get(settled.state, 0.0)
    return PointGrade(point.statement, settled.state, share, settled.spans)
