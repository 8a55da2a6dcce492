"""The explanation: the verdict, each difference, and then what else the links show.

It claims nothing of its own. Only words in no link are said to be in one text alone, a link of the
same meaning is at most a rewording, and nothing is told that goes against the verdict.
"""

from collections import Counter
from collections.abc import Sequence, Set

from ists.alignment import Finding, Link, Positions
from ists.comparing.analysis import Analysis, Side
from ists.comparing.text import place_in
from ists.comparing.wording import Quoted, describe, listed, quote_tokens
from ists.text.words import (
    CONTENT,
    COORDINATOR,
    DETERMINER,
    FUNCTION,
    NEGATOR,
    PRONOUN,
    PUNCTUATION,
    Tagged,
)

_MEANINGFUL = CONTENT | NEGATOR
_DANGLING = ("'s", "<", ">")
_UNRELATED = 1.0
_SURE = 0.75
_LONG, _TIMES_LONGER, _SHARED = 100, 3, 0.4  # tokens; their ratio; a share of content words
_LEADS = {
    "first_says_more": "The first text says more than the second",
    "second_says_more": "The second text says more than the first",
    "conflict": "The two texts conflict",
    "different": "The two texts say different things",
}


def explain(analysis: Analysis, only_a: list[Positions], only_b: list[Positions]) -> str:
    """Explain an analysis in English. `only_a` and `only_b` are the phrases in no link."""
    verdict = analysis.judgement.verdict
    if verdict == "same":
        return _explain_same(analysis)
    sentences = [_LEADS[verdict]]
    is_summary = _is_summary(analysis)
    if verdict == "different" and is_summary:
        sentences = ["The shorter text is on the longer one's subject, but may not say the same"]
    elif verdict == "different" and analysis.similarity < _UNRELATED and not analysis.differences:
        return "The two texts are about different things."
    sentences += describe([_quoted(analysis, finding) for finding in analysis.differences])
    sentences += _remainder(analysis, only_a, only_b)
    if is_summary:
        sentences.append("This matches wording, and is no check of facts")
    return ". ".join(sentences) + "."


def _explain_same(analysis: Analysis) -> str:
    a, b = analysis.a, analysis.b
    if a.text.raw == b.text.raw:
        return "The two texts are the same."
    probably = "" if analysis.judgement.same_probability >= _SURE else " probably"
    lead = f"The two texts{probably} mean the same"
    if a.tagged.words == b.tagged.words and not analysis.glossary:
        return f"{lead}, and have the same words."
    if links := _reworded_links(analysis):
        return f"{lead}. {_rewordings(analysis, links)}."
    order = [link.b[0] for link in analysis.links]
    return f"{lead}, in a different order." if order != sorted(order) else f"{lead}."


def _is_summary(analysis: Analysis) -> bool:
    """Whether one text is far shorter, and on the other's subject, however low the similarity."""
    short, long = analysis.a.tagged, analysis.b.tagged
    if len(short.terms) > len(long.terms):
        short, long = long, short
    if len(long.terms) < max(_LONG, _TIMES_LONGER * len(short.terms)):
        return False
    return len(short.content & long.content) >= max(2, _SHARED * len(short.content))


def _quoted(analysis: Analysis, finding: Finding) -> Quoted:
    side, positions = (analysis.a, finding.a) if finding.a else (analysis.b, finding.b)
    mine, theirs = _quoted_sides(analysis, finding)
    return Quoted(finding.kind, mine, theirs, place_in(side.text, positions[-1]))


def _quoted_sides(analysis: Analysis, pair: Finding | Link) -> list[str]:
    sides = (analysis.a.text, pair.a), (analysis.b.text, pair.b)
    return [quote_tokens(text, positions) if positions else "" for text, positions in sides]


def _remainder(analysis: Analysis, only_a: list[Positions], only_b: list[Positions]) -> list[str]:
    """Describe what the links show, unless a difference has been given and they only reword.

    A single word in no link is mostly noise, so it is told only if nothing else is.
    """
    a, b, verdict = analysis.a, analysis.b, analysis.judgement.verdict
    links = [] if analysis.differences else _reworded_links(analysis)
    sentences = _unequal_links(analysis, links)
    pairs: list[Finding | Link] = [*analysis.differences, *analysis.links]
    told_a, told_b = {i for x in pairs for i in x.a}, {j for x in pairs for j in x.b}
    first = _extras(a, only_a, b, told_a) if verdict != "second_says_more" else []
    second = _extras(b, only_b, a, told_b) if verdict != "first_says_more" else []
    if analysis.differences:
        first = [run for run in first if _is_new(a.tagged, run, b.tagged)]
        second = [run for run in second if _is_new(b.tagged, run, a.tagged)]
    for fewest_words in (2,) if sentences else (2, 1):
        mine = _quoted_phrases(a, first, fewest_words, told_a)
        theirs = _quoted_phrases(b, second, fewest_words, told_b)
        if mine and theirs:
            return [*sentences, f"Only the first says {mine}, and only the second says {theirs}"]
        if mine or theirs:
            return [*sentences, f"Only the {'first' if mine else 'second'} says {mine or theirs}"]
    return sentences or ([_rewordings(analysis, links)] if links else [])


def _is_new(tagged: Tagged, run: Sequence[int], other: Tagged) -> bool:
    """Whether a run has several content words, most of which the other text lacks."""
    stems = {tagged.terms[i].stem for i in run} & tagged.content
    return len(stems - other.stems) >= max(3, 0.75 * len(stems))


def _reworded_links(analysis: Analysis) -> list[Link]:
    """The links whose sides differ in a word that may matter."""
    a, b = analysis.a.tagged.terms, analysis.b.tagged.terms
    links = []
    for link in analysis.links:
        mine, theirs = [a[i] for i in link.a], [b[j] for j in link.b]
        if mine == theirs:
            continue
        # Where the link says that something differs, a small word may be the one: to, from.
        slight = DETERMINER | PUNCTUATION if link.relation != "EQUI" else FUNCTION | PUNCTUATION
        if {x.stem for x in mine if not x.flags & slight} != {
            y.stem for y in theirs if not y.flags & slight
        }:
            links.append(link)
    return links


def _rewordings(analysis: Analysis, links: list[Link]) -> str:
    pairs = [f"{y} for {x}" for x, y in [_quoted_sides(analysis, link) for link in links[:3]]]
    return f"The second has {_pairs(pairs, len(links) > 3)}"


def _unequal_links(analysis: Analysis, links: list[Link]) -> list[str]:
    """Describe the links that are not EQUI. A type is a guess, so it must fit the verdict."""
    more = {"first_says_more": ("SPE1", "first", 1), "second_says_more": ("SPE2", "second", -1)}
    if analysis.judgement.verdict in more:
        relation, name, order = more[analysis.judgement.verdict]
        if links := [link for link in links if link.relation == relation]:
            pairs = [" rather than ".join(_quoted_sides(analysis, x)[::order]) for x in links[:2]]
            return [f"The {name} is more specific: {_pairs(pairs, len(links) > 2)}"]
        return []
    links = [link for link in links if link.relation != "EQUI"]
    least_alike = sorted(sorted(links, key=lambda link: link.score)[:2], key=lambda link: link.a)
    pairs = [
        f" where {who} has ".join(_quoted_sides(analysis, link))
        for link, who in zip(least_alike, ("the second", "it"), strict=False)
    ]
    return [f"The first has {_pairs(pairs, len(links) > 2)}"] if pairs else []


def _extras(
    side: Side, phrases: list[Positions], other: Side, told: Set[int]
) -> list[Sequence[int]]:
    """Find unlinked phrases with a word that the other text has less often, and join neighbours."""
    if not phrases:
        return []
    terms, words = side.tagged.terms, side.tagged.words
    surplus = Counter(words) - Counter(other.tagged.words)
    phrases = [phrase for phrase in phrases if any(words[i] in surplus for i in phrase)]
    runs: list[list[int]] = []
    for i in [i for phrase in phrases for i in phrase if i not in told]:
        gap = range(runs[-1][-1] + 1, i) if runs else range(0)
        if runs and all(terms[j].flags & PUNCTUATION and words[j] not in ".!?;" for j in gap):
            runs[-1] += [*gap, i]
        else:
            runs.append([i])
    return [
        _trimmed(side.tagged, run) for run in runs if any(terms[i].flags & _MEANINGFUL for i in run)
    ]


def _trimmed(tagged: Tagged, run: Sequence[int]) -> Sequence[int]:
    """A run less the small words that dangle at its ends."""
    terms = tagged.terms
    while (flags := terms[run[-1]].flags) & (FUNCTION | PUNCTUATION):
        if flags & (PRONOUN | _MEANINGFUL):
            break
        run = run[:-1]
    while (term := terms[run[0]]).flags & (COORDINATOR | PUNCTUATION) or term.word in _DANGLING:
        if term.flags & _MEANINGFUL:
            break
        run = run[1:]
    return run


def _quoted_phrases(
    side: Side, runs: list[Sequence[int]], fewest_words: int, told: Set[int]
) -> str:
    quoted = [quote_tokens(side.text, run, told) for run in runs if len(run) >= fewest_words]
    return listed(quoted) if quoted else ""


def _pairs(pairs: list[str], more: bool) -> str:
    return listed(pairs, comma=True) + ", among other changes" * more
