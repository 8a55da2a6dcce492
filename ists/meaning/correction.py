"""Rules over an aligner's links and similarity."""

from ists.alignment import MAX_SCORE, NEGATION, OPPOSITE, ROLE, Alignment, Finding, Link, Positions
from ists.meaning.context import CANCELLED, EXACT, PASSIVE, SAME_NUMBER, UNSURE, Context
from ists.meaning.findings import differences_among, rule_findings
from ists.meaning.relinking import equivalent, fused, joined, relabelled
from ists.meaning.similarity import corrected_similarity
from ists.meaning.words import (
    AUXILIARY,
    DENIER,
    DETERMINER,
    HEDGE,
    NEGATOR,
    PUNCTUATION,
    Reading,
    Term,
    alike,
)

_OPPO_SCORE = 4.0  # as in nearly all of the task's gold links
_NUMBER_SCORE = 3.0


def correct(alignment: Alignment) -> Alignment:
    """The alignment with its differences, and links and similarity changed where a rule is surer.

    Chunks are kept as they are. docs/meaning.md lists the rules.
    """
    context = Context.of(alignment)
    findings = rule_findings(context)
    if twins := word_for_word(context, findings):
        return equivalent(alignment, twins)
    links = corrected_links(alignment, context, findings)
    similarity = corrected_similarity(context, links, {finding.kind for finding in findings})
    found = differences_among(findings, context, links)
    return Alignment(alignment.id, alignment.a, alignment.b, tuple(links), similarity, found)


def corrected_links(alignment: Alignment, context: Context, findings: list[Finding]) -> list[Link]:
    links = [link for link in alignment.links if link.a and link.b]
    links = [_unopposed(context, link, findings) for link in links]
    for finding in findings:
        if finding.kind in (NEGATION, OPPOSITE):
            links = _opposed(alignment, context, links, finding)
        elif finding.kind in EXACT:
            links = _unequal(alignment, links, finding)
        elif finding.kind == CANCELLED and all_else_shared(context, finding):
            links = joined(alignment, links, finding.a, finding.b, "EQUI", MAX_SCORE)
    if numbers := [finding for finding in findings if finding.kind in (SAME_NUMBER, *EXACT)]:
        links = [_respelt(context, link, numbers) for link in links]
    if (context.a.flags | context.b.flags) & HEDGE:
        links = [_hedged(context, link) for link in links]
    if findings:
        links.sort(key=lambda link: link.a)
    return links


def word_for_word(context: Context, findings: list[Finding]) -> list[tuple[Positions, Positions]]:
    """Each token with its twin, if only case, punctuation and numbers' spelling differ."""
    findings = [finding for finding in findings if finding.kind != UNSURE]
    if context.a.content != context.b.content and not findings:
        return []
    if any(finding.kind != SAME_NUMBER for finding in findings):
        return []
    findings = fused(findings)
    mine = _items(context.a, [finding.a for finding in findings])
    theirs = _items(context.b, [finding.b for finding in findings])
    if [key for key, _ in mine] != [key for key, _ in theirs]:
        return []
    return [(a, b) for (_, a), (_, b) in zip(mine, theirs, strict=True)]


def _items(reading: Reading, numbers: list[Positions]) -> list[tuple[str | int, Positions]]:
    items: list[tuple[str | int, Positions]] = []
    number_at = {i: n for n, positions in enumerate(numbers) for i in positions}
    for i, term in enumerate(reading.terms):
        if i in number_at:
            if i == numbers[number_at[i]][0]:
                items.append((number_at[i], numbers[number_at[i]]))
        elif not term.flags & PUNCTUATION or term.word == "?":
            items.append((_IN_FULL.get(term.word, term.word), (i,)))
    return items


_IN_FULL = {"n't": "not", "ca": "can", "wo": "will", "'ll": "will", "'re": "are", "'ve": "have"}


def _unopposed(context: Context, link: Link, findings: list[Finding]) -> Link:
    """Take OPPO off a link whose two sides agree."""
    if link.relation != "OPPO":
        return link
    kinds = {finding.kind for finding in findings if _touches(context, finding, link)}
    if kinds & {NEGATION, OPPOSITE}:
        return link
    if not kinds.isdisjoint(EXACT):
        return relabelled(link, "SIMI", _NUMBER_SCORE)
    if any(f.kind == SAME_NUMBER and _holds_bound(context, f, link) for f in findings):
        return relabelled(link, "EQUI", MAX_SCORE)
    if kinds & {CANCELLED, UNSURE}:
        return relabelled(link, "SIMI", 4.0)
    # Small words can turn a meaning too: to and from, on and off.
    mine, theirs = (
        [r.terms[i] for i in side if not r.terms[i].flags & (_SLIGHT | AUXILIARY)]
        for r, side in _sides(context, link)
    )
    if kinds & {PASSIVE, ROLE}:
        mine, theirs = ([term for term in terms if term.word != "by"] for terms in (mine, theirs))
    if mine and len(mine) == len(theirs) and all(map(alike, mine, theirs)):
        return relabelled(link, "EQUI", MAX_SCORE)
    # Exchanged parties are told as a swap, and "before" is not opposed to "prior to".
    if ROLE in kinds or _on_one_side(mine, theirs):
        return relabelled(link, "SIMI", 4.0)
    return link


def _holds_bound(context: Context, finding: Finding, link: Link) -> bool:
    """Whether a link's sides differ only within one value: "no more than 5", "at most 5"."""
    mine, theirs = (
        {r.terms[i].stem for i in side if i not in own}
        for (r, side), own in zip(_sides(context, link), finding[1:], strict=True)
    )
    return mine == theirs and _touches(context, finding, link)


def _on_one_side(mine: list[Term], theirs: list[Term]) -> bool:
    """Whether the words that differ are alike, or one side has none and the other no denial."""
    shared = {term.stem for term in mine} & {term.stem for term in theirs} | {"to", "of"}
    x, y = ([term for term in terms if term.stem not in shared] for terms in (mine, theirs))
    if not (mine and theirs):
        return not any(term.flags & (NEGATOR | DENIER) for term in mine + theirs)
    return len(x) == len(y) == 1 and alike(x[0], y[0])


def _touches(context: Context, finding: Finding, link: Link) -> bool:
    held = [context.a.terms[i] for i in finding.a if i in link.a]
    held += [context.b.terms[j] for j in finding.b if j in link.b]
    if finding.kind == UNSURE:  # only its "not" is in doubt
        return any(term.flags & (NEGATOR | DENIER) for term in held)
    return bool(held)


def all_else_shared(context: Context, finding: Finding) -> bool:
    mine = context.a.content - {context.a.terms[i].stem for i in finding.a}
    return mine == context.b.content - {context.b.terms[j].stem for j in finding.b}


def _sides(context: Context, link: Link) -> tuple[tuple[Reading, Positions], ...]:
    return (context.a, link.a), (context.b, link.b)


def _opposed(
    alignment: Alignment, context: Context, links: list[Link], finding: Finding
) -> list[Link]:
    """Make sure that an OPPO link holds the word that turns the meaning."""
    i, j = finding.a[0], finding.b[0]
    # A "not" turns whatever its own chunk is linked to.
    in_a = finding.kind == NEGATION and bool(context.a.terms[i].flags & (NEGATOR | DENIER))
    in_b = finding.kind == NEGATION and not in_a
    for n, link in enumerate(links):
        if (i in link.a or in_b) and (j in link.b or in_a):
            return [*links[:n], relabelled(link, "OPPO", _OPPO_SCORE), *links[n + 1 :]]
    return joined(alignment, links, finding.a, finding.b, "OPPO", _OPPO_SCORE)


def _unequal(alignment: Alignment, links: list[Link], finding: Finding) -> list[Link]:
    """No EQUI link may hold a number that has changed."""
    holds = [bool({*link.a} & {*finding.a} or {*link.b} & {*finding.b}) for link in links]
    if not any(holds):
        return joined(alignment, links, finding.a, finding.b, "SIMI", _NUMBER_SCORE)
    return [
        relabelled(link, "SIMI", _NUMBER_SCORE) if held and link.relation == "EQUI" else link
        for link, held in zip(links, holds, strict=True)
    ]


def _respelt(context: Context, link: Link, numbers: list[Finding]) -> Link:
    """A link that differs only in numbers is EQUI if they are equal, and SIMI if not."""
    held = [f for f in numbers if f.a[0] in link.a and f.b[0] in link.b]
    if link.relation == "EQUI" or not held:
        return link
    spelt = {i for f in held for i in f.a}, {j for f in held for j in f.b}
    mine, theirs = (
        [r.terms[i].stem for i in side if i not in own and not r.terms[i].flags & _SLIGHT]
        for (r, side), own in zip(_sides(context, link), spelt, strict=True)
    )
    if mine != theirs:
        return link
    changed = any(finding.kind in EXACT for finding in held)
    return relabelled(link, *(("SIMI", _NUMBER_SCORE) if changed else ("EQUI", MAX_SCORE)))


_SLIGHT = DETERMINER | PUNCTUATION


def _hedged(context: Context, link: Link) -> Link:
    """FACT: one side hedges what the other states."""
    mine, theirs = (
        any(r.terms[i].flags & HEDGE for i in side) for r, side in _sides(context, link)
    )
    other = context.b if mine else context.a
    if mine == theirs or "FACT" in link.tags or other.flags & HEDGE:
        return link
    return Link(link.a, link.b, link.relation, link.score, ("FACT", *link.tags), link.confidence)
