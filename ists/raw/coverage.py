"""How much of one text the other states, word by word."""

from ists.meaning.context import ROLE
from ists.meaning.words import CONTENT, NEGATOR, PUNCTUATION, Reading, Term, alike
from ists.raw.analysis import Analysis

# A word that the other text has, though outside the phrase that it is linked to.
_ELSEWHERE = 0.75
_REWORDED = 0.9


def credits(analysis: Analysis, first: bool = True) -> list[float]:
    """For each token of A (or of B), from 0 to 1, how far the other text states it."""
    own, other = (analysis.a, analysis.b) if first else (analysis.b, analysis.a)
    terms, stems = own.reading.terms, other.reading.stems
    near = _ELSEWHERE if len(other.reading.terms) <= 120 else 0.0
    credit = [near if term.stem in stems else 0.0 for term in terms]
    entailed = "SPE2" if first else "SPE1"
    for link in analysis.links:
        mine, theirs = (link.a, link.b) if first else (link.b, link.a)
        if link.relation == "EQUI":
            for i in mine:
                credit[i] = 1.0
            continue
        partners = [other.reading.terms[j] for j in theirs]
        said = {term.stem for term in partners}
        new = [t for t in partners if t.flags & CONTENT and t.stem not in own.reading.stems]
        for i in mine:
            if terms[i].stem in said:
                credit[i] = 1.0
            elif terms[i].flags & CONTENT and link.relation != "OPPO":
                share = _share(terms[i], new, link.score, link.relation == entailed)
                credit[i] = max(credit[i], share)
    for difference in analysis.differences:
        for i in difference.a if first else difference.b:
            credit[i] = min(credit[i], 0.5) if difference.kind == ROLE else 0.0
    return credit


def coverage(analysis: Analysis, first: bool = True) -> float:
    """The mean credit of A's (or B's) content words."""
    credit = credits(analysis, first)
    counted = counted_positions((analysis.a if first else analysis.b).reading)
    if not counted:
        return float(analysis.a.reading.words == analysis.b.reading.words)
    return sum([credit[i] for i in counted]) / len(counted)


def counted_positions(reading: Reading) -> list[int]:
    """The content words, or all words of a text that has none."""
    content = [i for i, term in enumerate(reading.terms) if term.flags & (CONTENT | NEGATOR)]
    return content or [i for i, term in enumerate(reading.terms) if not term.flags & PUNCTUATION]


def _share(term: Term, new: list[Term], score: float, entailed: bool) -> float:
    """The credit for a word that its partner phrase lacks, given the words only that one has."""
    if entailed:  # "a poodle" states "a dog"
        return 1.0 if score >= 4 else 0.25 * score
    if any(alike(term, other) for other in new):
        return _REWORDED
    return 0.125 * score if new else 0.0
