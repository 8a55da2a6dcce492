"""Turns matched sentences, and the decisions on them, into changes and rows of the redline."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ists.comparing.revisions import DEFINED, RENUMBERED, REPLACED, Fact, Revision
from ists.comparing.structure.blocks import (
    HEADING,
    ITEM,
    LINK,
    MARGIN,
    REMARK,
    STEP,
    UNREAD,
    WORDLESS,
)
from ists.comparing.structure.sentences import text_of, tokens_of
from ists.comparing.versions import MatchedSentences
from ists.comparing.wording import quote
from ists.comparison import Difference, Span
from ists.documents.changes import Change, Passage
from ists.documents.judging import Decision
from ists.documents.substitutions import clauses, substitutions, told
from ists.documents.terms import ReplacedTerm

_DEFINED = Decision(False, remarks=("The document defines the one phrase as the other.",))


def laid_out(
    matches: Iterable[MatchedSentences], judged: dict[Revision, Decision], terms: list[ReplacedTerm]
) -> tuple[list[Change], list[Passage]]:
    """A replaced term is reported once, at its example, and is marked wherever it was replaced."""
    examples = defaultdict(list)
    for term in terms:
        examples[term.example[0]].append(term)
    changes: list[Change] = []
    passages: list[Passage] = []
    for match in matches:
        first = len(changes)
        changes += [_of_term(match, term) for x in match.revisions for term in examples.get(x, ())]
        if change := _of_match(match, judged):
            last = changes[-1] if passages and passages[-1].changes else None
            follows = bool(last and (last.kind, last.section) == (change.kind, change.section))
            is_run = (
                not (match.old and match.new) and (match.new or match.old)[0].block.kind != HEADING
            )
            changes.append(replace(change, continues=follows and is_run))
        if change or (match.old and match.new):
            passages.append(_passage(match, range(first, len(changes))))
    return changes, passages


def _passage(match: MatchedSentences, positions: range) -> Passage:
    firsts = [side[0] if side else None for side in (match.old, match.new)]
    a_line, b_line = (first.line if first else None for first in firsts)
    return Passage(
        text_of(match.old),
        text_of(match.new),
        a_line,
        b_line,
        any(first and not first.start for first in firsts),
        *_spans(match.revisions, RENUMBERED),
        changes=tuple(positions),
        block=(match.new or match.old)[0].block.kind,
        sections=tuple([first.section if first else () for first in firsts]),
    )


def _of_match(match: MatchedSentences, judged: dict[Revision, Decision]) -> Change | None:
    old, new = match.old, match.new
    decisions = {
        revision: judged.get(revision, _DEFINED)
        for revision in match.revisions
        if revision in judged or DEFINED in revision.settled.values()
    }
    is_changed = any(decision.changed for decision in decisions.values())
    facts = [fact for fact in match.facts if not (is_changed and fact.is_implied)]
    x, y = ([hidden for sentence in side for hidden in sentence.ignored] for side in (old, new))
    if x != y and not decisions and ((old and new) or not tokens_of(old + new)):
        facts.append(Fact((x + y)[0][1]))
    if decisions or facts:
        return _edited(match, decisions, facts)
    first = (new or old)[0]
    roles = {mark.role for mark in first.marks}
    counts = first.block.kind != WORDLESS or not roles.isdisjoint((UNREAD, LINK))
    if old and new:
        if match.moved and counts and MARGIN not in (old[0].block.kind, first.block.kind):
            return _change(
                "moved", match, f"It was moved from line {old[0].line}, with the same words."
            )
    elif counts:
        kind, version = ("removed", "old") if old else ("added", "new")
        change = _change(kind, match, f"Only the {version} version has this.")
        unread = [Difference(UNREAD, change.a_text, change.b_text)] * (first.block.kind == WORDLESS)
        return replace(change, differences=tuple(unread))
    elif REMARK in roles:
        return _edited(match, {}, [Fact("only one version has a comment or metadata")])
    return None


def _of_term(match: MatchedSentences, term: ReplacedTerm) -> Change:
    (revision, edit), decision, replacement = term
    count = len(replacement.lines)
    text = f"{quote(replacement.a_text)} became {quote(replacement.b_text)} in {count:,} places"
    text += "." if decision.changed else ", which keeps the meaning."
    change = _edited(match, {revision.with_only(edit): decision}, [])
    explanation = " ".join([text, *decision.remarks])
    return replace(change, explanation=explanation, moved=False, count=count, term=replacement)


def _edited(
    match: MatchedSentences, decisions: dict[Revision, Decision], facts: list[Fact]
) -> Change:
    """If anything changes the meaning, the explanation tells only that."""
    changed = any(x.changed for x in decisions.values()) or any(fact.difference for fact in facts)
    shown = {revision: x for revision, x in decisions.items() if x.changed == changed}
    differences = [one for decision in shown.values() for one in decision.differences]
    sentences = ["The meaning is the same"] * (not changed) + told(shown)
    sentences += clauses([fact.clause for fact in facts if bool(fact.difference) == changed])
    sentences = [f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences]
    sentences += [remark for decision in shown.values() for remark in decision.remarks]
    chances = [x.same_probability for x in decisions.values() if x.same_probability is not None]
    a_edits, b_edits = _spans(decisions, RENUMBERED, REPLACED)
    return replace(
        _change("changed" if changed else "reworded", match, " ".join(dict.fromkeys(sentences))),
        differences=(*differences, *[fact.difference for fact in facts if fact.difference]),
        a_edits=a_edits,
        b_edits=b_edits,
        same_probability=min(chances, default=None),
        substitutions=tuple([edit for revision in decisions for edit in substitutions(revision)]),
    )


def _change(kind: str, match: MatchedSentences, explanation: str) -> Change:
    (a_line, a_page), (b_line, b_page) = (
        (side[0].line, side[0].page) if side else (None, None) for side in (match.old, match.new)
    )
    first = (match.new or match.old)[0]
    above = first.block.context[-1] if first.block.context else ""
    return replace(
        Change(kind, text_of(match.old), text_of(match.new), a_line, b_line, explanation),
        moved=match.moved,
        a_page=a_page,
        b_page=b_page,
        section=first.section,
        clause=first.block.label if first.block.kind == STEP else "",
        lead_in=above if above.endswith(":") and first.block.kind in (ITEM, STEP) else "",
    )


def _spans(revisions: Iterable[Revision], *but: str) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    edits = [(revision, edit) for revision in revisions for edit in revision.edits_but(*but)]
    old = sorted([revision.old.span_of(x) for revision, (x, _) in edits if x])
    new = sorted([revision.new.span_of(y) for revision, (_, y) in edits if y])
    return tuple(old), tuple(new)
