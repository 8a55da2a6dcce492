"""Turns an analysis, which is in token positions, into the finished `Comparison`."""

from ists.alignment import ORDER, OTHER, ROLE, Link, Positions
from ists.comparing.analysis import Analysis, Side, trimmed
from ists.comparing.explanation import explain
from ists.comparing.literals import is_foreign
from ists.comparing.text import Text
from ists.comparison import Comparison, Difference, Phrase, Span, TextLink
from ists.text.word_lists import synonyms_of
from ists.text.words import CONTENT, NEGATOR, PRONOUN, PUNCTUATION, Tagged, Term

# The credit for a word that the other text has outside the linked phrase, and for a synonym.
_ELSEWHERE, _REWORDED = 0.75, 0.9
_LONGEST_FOR_ELSEWHERE = 120  # tokens; a longer text has most words somewhere


def comparison_of(analysis: Analysis, model: str) -> Comparison:
    a, b = analysis.a.text, analysis.b.text
    links = []
    for link in analysis.links:
        (a_spans, a_text), (b_spans, b_text) = _quoted(a, link.a), _quoted(b, link.b)
        confidence = None if link.confidence is None else round(link.confidence, 3)
        score = round(link.score, 2)
        links.append(
            TextLink(a_spans, b_spans, a_text, b_text, link.relation, link.tags, score, confidence)
        )
    only_a = _unlinked(analysis.a, {i for link in analysis.links for i in link.a})
    only_b = _unlinked(analysis.b, {j for link in analysis.links for j in link.b})
    differences = []
    for kind, x, y in analysis.differences:
        (a_spans, a_text), (b_spans, b_text) = _quoted(a, x), _quoted(b, y)
        differences.append(Difference(kind, a_text, b_text, a_spans, b_spans))
    warnings = [
        f"The {name} text does not look like English. The model knows only English, "
        "so this result may be wrong."
        for name, side in (("first", analysis.a), ("second", analysis.b))
        if is_foreign(side.tagged, side.text.tokens)
    ]
    return Comparison(
        a.raw,
        b.raw,
        round(analysis.similarity, 3),
        round(_coverage(analysis, first=True), 3),
        round(_coverage(analysis, first=False), 3),
        tuple(links),
        tuple([Phrase(*_quoted(a, positions)) for positions in only_a]),
        tuple([Phrase(*_quoted(b, positions)) for positions in only_b]),
        tuple(differences),
        " ".join([explain(analysis, only_a, only_b), *analysis.glossary]),
        tuple(warnings),
        model,
        analysis.judgement.verdict,
        round(analysis.judgement.same_probability, 3),
        analysis.glossary,
    )


def _quoted(text: Text, positions: Positions) -> tuple[tuple[Span, ...], str]:
    """A span for each run of tokens, and their texts joined by a space."""
    if not positions:
        return (), ""
    first, last = positions[0], positions[-1]
    if last - first + 1 == len(positions):
        start, end = text.spans[first][0], text.spans[last][1]
        return ((start, end),), text.raw[start:end]
    held = set(positions)
    starts = [text.spans[i][0] for i in sorted(held) if i - 1 not in held]
    ends = [text.spans[i][1] for i in sorted(held) if i + 1 not in held]
    spans = tuple(zip(starts, ends, strict=True))
    return spans, " ".join([text.raw[start:end] for start, end in spans])


def _unlinked(side: Side, linked: set[int]) -> list[Positions]:
    """What is left of each chunk, if that is more than punctuation."""
    phrases = []
    for chunk in side.chunks:
        if linked.issuperset(chunk):
            continue
        if rest := trimmed(side.tagged, tuple([i for i in chunk if i not in linked])):
            phrases.append(rest)
    return phrases


def _coverage(analysis: Analysis, first: bool) -> float:
    """How far the other text states A's (or B's) content words, or all words if it has none."""
    tagged, other = analysis.a.tagged, analysis.b.tagged
    if not first:
        tagged, other = other, tagged
    terms, stems = tagged.terms, other.stems
    counted = [i for i, term in enumerate(terms) if term.flags & (CONTENT | NEGATOR)]
    counted = counted or [i for i, term in enumerate(terms) if not term.flags & PUNCTUATION]
    if not counted:
        return float(tagged.words == other.words)
    elsewhere = _ELSEWHERE if len(other.terms) <= _LONGEST_FOR_ELSEWHERE else 0.0
    credit = {i: elsewhere if terms[i].stem in stems else 0.0 for i in counted}
    entailed = "SPE2" if first else "SPE1"
    for link in analysis.links:
        mine, theirs = (link.a, link.b) if first else (link.b, link.a)
        partners = [other.terms[j] for j in theirs]
        partner_stems = [term.stem for term in partners]
        for i in credit.keys() & mine:
            if terms[i].stem in partner_stems or not terms[i].flags & (CONTENT | NEGATOR):
                credit[i] = 1.0
            elif link.relation != "OPPO":
                share = _credit(terms[i], partners, tagged, link, link.relation == entailed)
                credit[i] = max(credit[i], share)
    is_entailed = analysis.judgement.verdict == ("second_says_more" if first else "first_says_more")
    for difference in [x for x in analysis.differences if x.kind != OTHER or not is_entailed]:
        for i in credit.keys() & (difference.a if first else difference.b):
            credit[i] = min(credit[i], 0.5) if difference.kind in (ROLE, ORDER) else 0.0
    return sum(credit.values()) / len(credit)


def _credit(term: Term, partners: list[Term], tagged: Tagged, link: Link, entailed: bool) -> float:
    """The credit, from 0 to 1, for a word that its linked phrase lacks."""
    new = [other for other in partners if other.stem not in tagged.stems]
    if not any(other.flags & (CONTENT | PRONOUN) for other in new):
        # No word there could be standing for this one.
        return 0.5 if link.relation == "EQUI" else 0.0
    if link.relation == "EQUI" or (entailed and link.score >= 4):  # "a poodle" states "a dog"
        return 1.0
    if any(other.stem in synonyms_of(term.word) for other in new):
        return 1.0 if entailed else _REWORDED
    return link.score * (0.25 if entailed else 0.125)
