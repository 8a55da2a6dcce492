"""Asks the judge about revisions, and applies the one threshold that `diff` adds."""

from collections.abc import Sequence
from typing import NamedTuple

from ists.alignment import OTHER
from ists.comparing.model import Model
from ists.comparing.revisions import Revision
from ists.comparing.text import Text
from ists.comparison import Comparison, Difference, Span
from ists.documents.ignoring import with_one_name
from ists.errors import PairError
from ists.progress import track
from ists.text.edits import respelt

# The highest that leaves 70% of the held-out rewordings of arXivEdits and of SummEdits alone
# (benchmarks/documents.py).
SURE = 0.65


class Decision(NamedTuple):
    """Whether a revision changes the meaning. Its `remarks` are sentences for the explanation."""

    changed: bool
    differences: tuple[Difference, ...] = ()
    remarks: tuple[str, ...] = ()
    same_probability: float | None = None
    similarity: float = 0.0


def decide(model: Model, revisions: Sequence[Revision]) -> dict[Revision, Decision]:
    """Judge each revision as if the old version had its settled edits already."""
    questions = {
        x: (_old(x)[0], x.new.plain[slice(*x.bounds[1])], x.context)
        for x in revisions
        if x.kind is None and x.old.tokens and x.new.tokens
    }
    asked = list(dict.fromkeys(questions.values()))
    results = track(model.compare_many(asked, errors="return"), "Edits", len(asked), "edit")
    answers = dict(zip(asked, results, strict=True))
    return {
        x: _judged(x, answers[questions[x]]) if x in questions else _exact(model, x)
        for x in revisions
    }


def _old(revision: Revision) -> tuple[str, list[Span]]:
    spellings = {
        revision.old.span_of(x): revision.new.written(y) if x else f" {revision.new.written(y)} "
        for x, y in revision.settled
    }
    return respelt(revision.old.plain, revision.bounds[0], spellings)


def _exact(model: Model, revision: Revision) -> Decision:
    """Decide on code, on data, and where one version has no words."""
    old, new, kind = revision.old, revision.new, OTHER if revision.kind is None else revision.kind
    if not kind:
        return Decision(False, remarks=("Only the spacing of this code changed.",))
    differences = [
        _difference(kind, revision, [old.span_of(x)] * bool(x), [new.span_of(y)] * bool(y))
        for x, y in revision.edits
    ] or [Difference(kind, old.raw, new.raw)]
    if model.glossary and revision.cells:
        a, b = (text.raw[slice(*x)] for text, x in zip((old, new), revision.bounds, strict=True))
        if a != b and with_one_name(model.glossary, a) == with_one_name(model.glossary, b):
            return Decision(False, remarks=("The glossary allows that.",))
    return Decision(True, tuple(differences))


def _judged(revision: Revision, answer: Comparison | PairError) -> Decision:
    if isinstance(answer, PairError):
        return Decision(True, remarks=("The model could not read it.",))
    origins, shift = _old(revision)[1] if answer.differences else [], revision.bounds[1][0]
    differences = [
        _difference(
            difference.kind,
            revision,
            [(origins[i][0], origins[j - 1][1]) for i, j in difference.a_spans],
            [(i + shift, j + shift) for i, j in difference.b_spans],
        )
        for difference in answer.differences
    ]
    is_unsure = answer.verdict == "same" and (answer.same_probability or 0.0) < SURE
    remarks = ("That may change the meaning.",) * is_unsure + answer.glossary
    changed = answer.verdict != "same" or is_unsure
    return Decision(
        changed, tuple(differences), remarks, answer.same_probability, answer.similarity
    )


def _difference(kind: str, revision: Revision, x: list[Span], y: list[Span]) -> Difference:
    return Difference(
        kind, _written(revision.old, x), _written(revision.new, y), tuple(x), tuple(y)
    )


def _written(text: Text, spans: list[Span]) -> str:
    return " ".join([text.raw[start:end] for start, end in spans])
