"""A revision's edits as whole phrases, and as sentences that tell them."""

import re
from collections.abc import Iterator, Mapping

from ists.alignment import LITERAL, NUMBER, OTHER, TIME
from ists.comparing.revisions import RENUMBERED, REPLACED, Revision
from ists.comparing.wording import Quoted, describe, quote, whole_words
from ists.comparison import Difference, Span
from ists.documents.changes import Substitution
from ists.documents.importance import edit_size
from ists.documents.judging import Decision

_MOST = 3  # clauses in a sentence
_SHORT_GAP = 5  # characters between two edits that read as one
_BOX = re.compile("([☐☒☑])")


def substitutions(revision: Revision) -> list[Substitution]:
    """The edits as phrases. Those of punctuation or case count only if there are no others."""
    old, new, edits = revision.old, revision.new, revision.edits_but(RENUMBERED, REPLACED)
    label = revision.context if revision.cells else ""
    if edits and (ticked := _ticked(revision, label)):
        return [ticked]
    spans: list[tuple[Span, Span]] = []
    for edit in edits:
        x, y = whole_words(old, new, edit)
        (i, j), (k, m) = old.span_of(x), new.span_of(y) if new.tokens else revision.bounds[1]
        if spans and i - spans[-1][0][1] <= _SHORT_GAP:
            (i, _), (k, _) = spans.pop()
        spans.append(((i, j), (k, m)))
    within = revision.bounds[1] if label else (0, len(new.raw))
    every = [
        Substitution(old.raw[slice(*x)].strip(), new.raw[slice(*y)].strip(), x, y, within, label)
        for x, y in spans
    ]
    return [one for one in every if revision.kind or _words(one.old) != _words(one.new)] or every


def told(decisions: Mapping[Revision, Decision]) -> list[str]:
    """Tell the edits that have a kind as `compare` does, and then the weightiest of the others."""
    edits = [x for revision, decision in decisions.items() for x in _told(revision, decision)]
    named = [edit for edit in edits if isinstance(edit, Quoted)]
    others = [edit for edit in edits if isinstance(edit, str)]
    return describe(named, "old version", "new version", "became") + clauses(others)


def _told(revision: Revision, decision: Decision) -> Iterator[Quoted | str]:
    old, new, edits = revision.old.raw, revision.new.raw, substitutions(revision)
    if decision.changed and not edits:  # only the spacing of code
        yield Quoted(LITERAL, quote(new.strip()), quote(new.strip()))
    moved = {_words(edit.old) for edit in edits} & {_words(edit.new) for edit in edits} - {()}
    held = {
        tuple([x for x in edits if _overlap(one, x)]): one for one in decision.differences[::-1]
    }
    for edit in sorted(edits, key=lambda edit: -edit_size(edit, old, new)):
        difference = held.get((edit,), Difference(OTHER, "", ""))
        x, y = (text and quote(text.strip(",; ") or text) for text in _with_unit(edit, difference))
        quoted = Quoted(difference.kind, x, y, edit.label)
        if edit.is_tick:
            yield f"{edit.label}: {edit.old} → {edit.new}"
        elif x == y or (not (x and y) and _words(x + y) in moved):
            yield f"{x or y} was moved{quoted.at}"
        elif quoted.kind == OTHER:
            fate = f"became {y}" if x and y else "was dropped" if x else "was added"
            yield f"{x or y} {fate}{quoted.at}"
        else:
            yield quoted


def clauses(phrases: list[str]) -> list[str]:
    """Make one sentence of the first few phrases, if there are any."""
    phrases = list(dict.fromkeys(phrases))
    more = ", among other edits" * (len(phrases) > _MOST)
    return ["; ".join(phrases[:_MOST]) + more] if phrases else []


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+|[^\w\s.,;:\"“”*]", text.lower()))


def _ticked(revision: Revision, label: str) -> Substitution | None:
    """Describe an edit of ticks alone: one box as on or off, and a choice by its ticked options."""
    mine, theirs = revision.bounds
    old, new = (
        _BOX.split(revision.old.raw[slice(*mine)]),
        _BOX.split(revision.new.raw[slice(*theirs)]),
    )
    if len(old) == 1 or old[::2] != new[::2]:
        return None
    texts = [text.strip() for text in old[::2]]
    if len(texts) == 2:
        question = " ".join(texts)
        x, y = ("off" if side[1] == "☐" else "on" for side in (old, new))
    else:
        question, *options = texts
        if not options[-1].strip("."):  # each box follows its option
            question, _, first = question.rpartition(":")
            options = [first.strip(), *options[:-1]]
        x, y = (_chosen(options, side[1::2]) for side in (old, new))
    label = ", ".join(filter(None, [label, question.strip(" :.")])) or "The tick"
    return Substitution(x, y, mine, theirs, theirs, label, is_tick=True) if x != y else None


def _chosen(options: list[str], boxes: list[str]) -> str:
    ticked = [text.strip(" .,;/") for text, box in zip(options, boxes, strict=True) if box != "☐"]
    return ", ".join(ticked) or "none"


def _overlap(difference: Difference, edit: Substitution) -> bool:
    sides = (difference.a_spans, edit.a_span), (difference.b_spans, edit.b_span)
    return any(x < y and i < y and x < j for spans, (x, y) in sides for i, j in spans)


def _with_unit(edit: Substitution, difference: Difference) -> tuple[str, str]:
    """Quote a figure with its unit, as “30 days”, if the difference has one unit on both sides."""
    x, y = difference.a_text.split(edit.old or "\0"), difference.b_text.split(edit.new or "\0")
    is_figure = difference.kind in (NUMBER, TIME) and x == y and len(x) == 2
    return (difference.a_text, difference.b_text) if is_figure else edit[:2]
