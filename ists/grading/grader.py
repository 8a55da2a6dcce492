"""Grading answers, each by its rubric or against the best of its references."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from ists.comparing.finishing import comparison_of
from ists.comparing.model import Model
from ists.comparing.text import read_text
from ists.errors import PairError, pair_error
from ists.grading.evidence import MAX_LINKED_SIZE, Analyser, Assessment
from ists.grading.forms import ParsedText, is_blank_answer, parsed
from ists.grading.records import Answer, Grade
from ists.grading.scoring import BLANK, suggested
from ists.grading.weights import shipped

T = TypeVar("T")

_BATCH = 64  # answers that are put to the model together


def grade_many(model: Model, items: Iterable[Answer]) -> Iterator[Grade]:
    """A grade for each answer, lazily and in order. One that can't be graded has an `error`."""
    groups = (*model.glossary.same, *model.glossary.different) if model.glossary else ()
    terms = [parsed(phrase) for group in groups for phrase in group]
    remaining, analyser = iter(items), Analyser(model)
    while batch := list(islice(remaining, _BATCH)):
        plans = [_or_refused(item, _assessments, item, terms) for item in batch]
        analyser.prefetch([x.pair for plan in plans if isinstance(plan, list) for x in plan])
        for item, plan in zip(batch, plans, strict=True):
            yield plan if isinstance(plan, Grade) else _or_refused(item, _best, plan, analyser)


def _references(item: Answer) -> list[str]:
    if item.rubric:
        return [item.rubric.text]
    return [text for text in item.references if not isinstance(text, str) or text.strip()]


def _assessments(item: Answer, terms: Sequence[ParsedText]) -> list[Assessment] | Grade:
    """An assessment for each reference, or at once the grade of a blank answer."""
    if not (references := _references(item)):
        raise PairError("no_reference", "There is no reference to grade against. Give one.")
    for reference in references:
        read_text(reference, "The reference")
    is_absent = item.text is None or item.text != item.text  # NaN, from pandas
    if is_absent or (isinstance(item.text, str) and is_blank_answer(item.text)):
        return Grade(0.0, True, references[0], feedback=BLANK)
    return [Assessment(item, x, [*terms, *map(parsed, references)]) for x in references]


def _or_refused(item: Answer, step: Callable[..., T], *arguments: object) -> T | Grade:
    """What the step returns, or the grade of an answer that it fails on."""
    try:
        return step(*arguments)
    except Exception as error:
        refusal, reference = pair_error(error), str(next(iter(_references(item)), ""))
    reasons = (refusal.message,)
    return Grade(None, False, reference, needs_review=True, review_reasons=reasons, error=refusal)


def _best(assessments: Sequence[Assessment], analyser: Analyser) -> Grade:
    grades = {best: suggested(best.evidence(analyser), shipped()) for best in assessments}
    best = max(assessments, key=lambda x: (grades[x].grade, not grades[x].needs_review))
    statement, _, question = best.pair
    analysis = analyser.analysis((statement, best.answer.text.raw, question), MAX_LINKED_SIZE)
    return replace(grades[best], comparison=comparison_of(analysis, analyser.model.name))
