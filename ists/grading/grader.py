"""Grading answers against references."""

from collections.abc import Iterable, Iterator

from ists.errors import PairError
from ists.grading.records import Answer, Grade
from ists.model import Model


def grade_many(model: Model, items: Iterable[Answer]) -> Iterator[Grade]:
    for item in items:
        first = item.references[0]
        if not item.text.strip(" -"):
            yield Grade(0.0, True, first, (), (), (), "No answer was given.", False, (), None, None)
            continue
        try:
            best = max(
                (model.compare(r, item.text) for r in item.references), key=lambda c: c.coverage_a
            )
        except PairError as error:
            yield Grade(None, False, first, (), (), (), "", True, (error.message,), None, error)
            continue
        covered = tuple(link.a_text for link in best.links)
        missing = tuple(phrase.text for phrase in best.only_a)
        yield Grade(
            round(5 * best.coverage_a, 1),
            False,
            best.a,
            covered,
            missing,
            (),
            best.explanation,
            False,
            (),
            best,
            None,
        )
