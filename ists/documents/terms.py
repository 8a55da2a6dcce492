"""Finds and judges the terms that were replaced all through a document."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ists.comparing.model import Model
from ists.comparing.revisions import DEFINED, RENUMBERED, REPLACED, Revision
from ists.comparing.structure.sentences import tokens_of
from ists.comparing.versions import Versions
from ists.documents.changes import Replacement
from ists.documents.importance import is_operative
from ists.documents.judging import Decision, decide
from ists.text.edits import Edit
from ists.text.words import CONTENT, NUMERAL, PUNCTUATION, term

_LONGEST_TERM = 4  # words
_OFTEN = 3
_MOSTLY = 4  # replacements for each other use of the term
_EXAMPLES = 5  # uses, for the model to judge
_NAME_WITH_FIGURES = re.compile(r"\d+[a-z]{4,}")  # 37signals, but not 5kg

Words = tuple[str, ...]
Use = tuple[Revision, Edit]


class ReplacedTerm(NamedTuple):
    example: Use
    decision: Decision
    replacement: Replacement


def replaced_terms(model: Model, versions: Versions) -> Iterator[ReplacedTerm]:
    """Judge each term, and settle its edits. One use that changes the meaning decides."""
    for uses in _terms(versions):
        # The best examples have the term's usual spelling, and few other edits.
        counts = Counter(map(_spelt, uses))
        examples = sorted(uses, key=lambda use: (-counts[_spelt(use)], len(use[0].edits)))
        example, decision = examples[0], Decision(False)
        if any(revision.settled.get(edit) != DEFINED for revision, edit in uses):
            judged = decide(model, [one.with_only(edit) for one, edit in examples[:_EXAMPLES]])
            example, decision = max(
                zip(examples, judged.values(), strict=False), key=lambda x: x[1].changed
            )
        for revision, edit in uses:
            revision.settled[edit] = REPLACED
        lines = tuple(sorted([revision.lines for revision, _ in uses]))
        yield ReplacedTerm(example, decision, Replacement(*_spelt(examples[0]), lines))


def _spelt(use: Use) -> tuple[str, str]:
    revision, (x, y) = use
    return revision.old.written(x).strip(",. "), revision.new.written(y).strip(",. ")


def _terms(versions: Versions) -> list[list[Use]]:
    """The uses of each term that is all but gone, or that gave way to a new name.

    A figure is never one, nor a word such as shall or monthly, nor a cell's value.
    """
    revisions = [revision for revision in versions.revisions() if revision.kind is None]
    recurring = {sides for sides, group in _uses(revisions).items() if len(group) > 1}
    for revision in revisions if recurring else ():
        revision.edits = [p for edit in revision.edits for p in _parted(revision, edit, recurring)]
    often = {sides: group for sides, group in _uses(revisions).items() if len(group) >= _OFTEN}
    before, after = (
        _spaced(tokens_of(side) if often else ()).lower() for side in (versions.old, versions.new)
    )
    return [
        group
        for sides, group in often.items()
        if after.count(_spaced(sides[0])) * _MOSTLY <= len(group)
        or (before.count(_spaced(sides[1])) * _MOSTLY <= len(group) and _is_name(group))
    ]


def _is_name(uses: list[Use]) -> bool:
    """Whether it mostly has a capital, in both versions."""
    initials = [one.old.tokens[x[-1]][0] + one.new.tokens[y[-1]][0] for one, (x, y) in uses]
    return 2 * sum([pair == pair.upper() for pair in initials]) > len(uses)


def _uses(revisions: list[Revision]) -> dict[tuple[Words, Words], list[Use]]:
    uses = defaultdict(list)
    for revision in revisions:
        for edit in revision.edits_but(RENUMBERED):
            sides = _sides(revision, edit)
            is_value = (
                revision.cells and revision.context and len(edit.a) == len(revision.old.tokens)
            )
            if not is_value and sides[0] != sides[1] and all(map(_is_term, sides)):
                uses[sides].append((revision, edit))
    return uses


def _parted(revision: Revision, edit: Edit, terms: set[tuple[Words, Words]]) -> list[Edit]:
    """Split an edit in two, if it begins or ends with the replacement of a term."""
    x, y = edit
    if _sides(revision, edit) not in terms and edit not in revision.settled:
        for m, n in product(*[range(1, min(len(side), _LONGEST_TERM) + 1) for side in edit]):
            if _sides(revision, first := Edit(x[:m], y[:n])) in terms:
                return [first, Edit(x[m:], y[n:])]
            if _sides(revision, last := Edit(x[-m:], y[-n:])) in terms:
                return [Edit(x[:-m], y[:-n]), last]
    return [edit]


def _sides(revision: Revision, edit: Edit) -> tuple[Words, Words]:
    return _bare(revision.old.tokens, edit.a), _bare(revision.new.tokens, edit.b)


def _bare(tokens: Words, positions: range) -> Words:
    return tuple([tokens[i].lower() for i in positions if tokens[i] not in (",", ".")])


def _is_term(words: Words) -> bool:
    figures = [token for token in words if term(token).flags & (NUMERAL | PUNCTUATION)]
    figure = not all(map(_NAME_WITH_FIGURES.fullmatch, figures))
    content = any(term(token).flags & (CONTENT | NUMERAL) for token in words)
    return content and len(words) <= _LONGEST_TERM and not (figure or is_operative(words))


def _spaced(tokens: Words) -> str:
    return f" {' '.join(tokens)} "
