"""All that the rules find in one alignment."""

from collections.abc import Sequence

from ists.alignment import (
    NEGATION,
    OPPOSITE,
    ROLE,
    Alignment,
    Finding,
    Link,
    Positions,
)
from ists.meaning.context import (
    CANCELLED,
    DIFFERENCES,
    EXACT,
    SAME_NUMBER,
    UNSURE,
    Context,
    end_of_phrase,
)
from ists.meaning.negation import with_negations
from ists.meaning.numbers import matched_values, number_findings
from ists.meaning.opposites import opposite_findings
from ists.meaning.roles import role_findings
from ists.meaning.words import AUXILIARY, DENIER, DETERMINER, NEGATOR, PUNCTUATION, Reading

_LONGEST_NEGATION = 6


def rule_findings(context: Context) -> list[Finding]:
    """Differences, and agreements that look like differences."""
    if context.a.words == context.b.words:  # but for case, as in mW and MW
        if context.a.tokens == context.b.tokens:
            return []
        return [f for f in number_findings(context, matched_values(context)) if f.kind in EXACT]
    found = with_negations(context, opposite_findings(context))
    if values := number_findings(context, matched_values(context)):
        # The "no" of "no more than 5" denies nothing if the other text has "at most 5".
        found = [f for f in found if not any(_in_value(context, f, value) for value in values)]
        found += values
    roles = role_findings(context)
    if roles and found:
        # A converse exchanges its parties by nature, and exchanged opposites or numbers are told.
        told = [f for f in found if f.kind in (CANCELLED, OPPOSITE, *EXACT)]
        if "than" in context.a.stems ^ context.b.stems:  # not as tall as, taller than
            told += [f for f in found if f.kind == UNSURE]
        roles = [
            role for role in roles if role.kind != ROLE or not any(_within(f, role) for f in told)
        ]
    return found + roles


def _in_value(context: Context, finding: Finding, value: Finding) -> bool:
    if value.kind != SAME_NUMBER or finding.kind not in (NEGATION, OPPOSITE):
        return False
    i, j = finding.a[0], finding.b[0]
    if finding.kind == OPPOSITE:
        return i in value.a and j in value.b
    return i in value.a if context.a.terms[i].flags & _DENIES else j in value.b


def _within(finding: Finding, role: Finding) -> bool:
    return finding.a[-1] in role.a and finding.b[-1] in role.b


def differences(alignment: Alignment) -> tuple[Finding, ...]:
    """The changes of meaning: those that the aligner gave, or else those that the rules find."""
    if alignment.findings is not None:
        return alignment.findings
    context = Context.of(alignment)
    links = () if context.a.words == context.b.words else alignment.links
    return differences_among(rule_findings(context), context, links)


def differences_among(
    findings: list[Finding], context: Context, links: Sequence[Link]
) -> tuple[Finding, ...]:
    """The findings that are differences, and every other OPPO link, in A's order."""
    a, b = context.a, context.b
    found = [finding for finding in findings if finding.kind in DIFFERENCES]
    opposed = [link for link in links if link.relation == "OPPO" and link.aligned]
    if not found and not opposed:
        return ()
    contradictions = [f for f in found if f.kind in (NEGATION, OPPOSITE)]
    for link in opposed:
        if not any({*f.a} & {*link.a} or {*f.b} & {*link.b} for f in contradictions):
            kind = NEGATION if _negators(a, link.a) != _negators(b, link.b) else OPPOSITE
            found.append(Finding(kind, link.a, link.b))
    told = []
    for finding in found:
        if finding.kind == NEGATION:
            finding = Finding(NEGATION, _phrase(a, finding.a), _phrase(b, finding.b))
        told.append(finding)
    return tuple(sorted(dict.fromkeys(told), key=lambda finding: finding.a[0]))


def _negators(reading: Reading, positions: Positions) -> int:
    return sum(bool(reading.terms[i].flags & NEGATOR) for i in positions)


_DENIES = NEGATOR | DENIER


def _phrase(reading: Reading, positions: Positions) -> Positions:
    """Enough around a negation to read well: "does not open" rather than "not open"."""
    start, end = min(positions), max(positions) + 1
    if end - start > _LONGEST_NEGATION and len(positions) <= 2:
        start, end = positions[0], positions[0] + 1
    while start and (
        reading.terms[start - 1].flags & (AUXILIARY | DETERMINER)
        or reading.words[start - 1] in ("with", "still", "always", "there")
    ):
        start -= 1
    if reading.words[start] in ("with", "without"):  # on to the noun: "without a valid warrant"
        end = end_of_phrase(reading, end - 1) + 1
    while end - 1 > start and reading.terms[end - 1].flags & PUNCTUATION:
        end -= 1
    return tuple(range(start, end))
