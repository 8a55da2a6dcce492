"""The explanation: a few English sentences, built from the links and differences alone.

It says what both texts say, where they differ, and what only one of them mentions.
"""

from collections.abc import Sequence

from ists.alignment import Link
from ists.explain.sentences_wording import listed, quote
from ists.meaning.context import NEGATION, NUMBER, OPPOSITE, ROLE, Finding, Positions
from ists.meaning.words import CONTENT, FUNCTION, NEGATOR, PRONOUN, PUNCTUATION
from ists.raw.analysis import Analysis, Side

_UNRELATED = 1.0
_LONG = 60  # tokens, past which shared phrases are too many to list
_LOOSE_END = FUNCTION | PUNCTUATION


def explain(analysis: Analysis, only_a: list[Positions], only_b: list[Positions]) -> str:
    """`only_a` and `only_b` are the phrases in no link."""
    a, b = analysis.a, analysis.b
    if a.reading.words == b.reading.words:
        return "The two texts are the same." if a.text.raw == b.text.raw else _SAME_WORDS
    told_a = {i for each in analysis.differences for i in each.a}
    told_b = {j for each in analysis.differences for j in each.b}
    extra_a, extra_b = _extras(a, only_a, told_a), _extras(b, only_b, told_b)
    unequal = [
        link
        for link in analysis.links
        if (link.relation != "EQUI" or link.tags) and _says_more(analysis, link, told_a, told_b)
    ]
    if not (analysis.differences or unequal or extra_a or extra_b) and analysis.links:
        return _equivalent(analysis)
    shared = _shared(analysis, told_a, told_b)
    if analysis.similarity < _UNRELATED and not analysis.differences:
        return _unrelated(analysis, shared, unequal)
    sentences = [_common_ground(analysis, shared, told_a)]
    if analysis.differences:
        sentences += _differences(analysis)
    if unequal:
        sentences += _unequal(analysis, unequal)
    if extra_a or extra_b:
        sentences.append(_only(extra_a, extra_b))
    return " ".join([sentence for sentence in sentences if sentence]) or _NOTHING_MATCHES


_SAME_WORDS = "Both say the same thing in the same words."
_NOTHING_MATCHES = "No phrase of one text matches a phrase of the other."


def _said(side: Side, positions: Sequence[int]) -> str:
    first, last = positions[0], positions[-1]
    if last - first < len(positions) + 2:
        return quote(side.text.between(first, last))
    held = set(positions)
    starts = [i for i in positions if i - 1 not in held]
    ends = [i for i in positions if i + 1 not in held]
    return quote(" … ".join(map(side.text.between, starts, ends)))


def _against(analysis: Analysis, pair: Link | Finding) -> str:
    return f"{_said(analysis.a, pair.a)} against {_said(analysis.b, pair.b)}"


def _content(side: Side, positions: Sequence[int]) -> list[str]:
    terms = side.reading.terms
    return [terms[i].stem for i in positions if terms[i].flags & CONTENT]


def _says_more(analysis: Analysis, link: Link, told_a: set[int], told_b: set[int]) -> bool:
    """Whether a link has something to tell that no difference tells already."""
    if told_a.isdisjoint(link.a) and told_b.isdisjoint(link.b):
        words_a, words_b = analysis.a.reading.words, analysis.b.reading.words
        return [words_a[i] for i in link.a] != [words_b[j] for j in link.b]
    mine = set(_content(analysis.a, [i for i in link.a if i not in told_a]))
    theirs = set(_content(analysis.b, [j for j in link.b if j not in told_b]))
    unshared = mine - analysis.b.reading.content or theirs - analysis.a.reading.content
    return link.relation != "OPPO" and mine != theirs and bool(unshared)


def _equivalent(analysis: Analysis) -> str:
    rewordings = _rewordings(analysis, set())
    opening = "Both say the same thing" if analysis.similarity >= 4 else "Their phrases all match"
    if rewordings:
        return f"{opening}, with {listed(rewordings)}."
    order = [link.b[0] for link in analysis.links]
    if order != sorted(order):
        return f"{opening}, in a different order."
    return f"{opening}, in nearly the same words."


def _rewordings(analysis: Analysis, told: set[int]) -> list[str]:
    a, b = analysis.a, analysis.b
    return [
        f"{_said(b, link.b)} for {_said(a, link.a)}"
        for link in analysis.links
        if link.relation == "EQUI"
        and not link.tags
        and told.isdisjoint(link.a)
        and set(_content(a, link.a)) != set(_content(b, link.b))
    ]


def _shared(analysis: Analysis, told_a: set[int], told_b: set[int]) -> list[list[int]]:
    """Runs of A's tokens that B has too, linked and in the same order."""
    terms_a, terms_b = analysis.a.reading.terms, analysis.b.reading.terms
    partner: dict[int, int] = {}
    for link in analysis.links:
        places = {terms_b[j].stem: j for j in link.b if j not in told_b}
        own = {i: places[terms_a[i].stem] for i in link.a if terms_a[i].stem in places}
        if link.relation != "EQUI" or _content(analysis.a, link.a) == _content(analysis.b, link.b):
            partner.update(own)
    runs: list[list[int]] = []
    for i in sorted(partner.keys() - told_a):
        last = runs[-1][-1] if runs else -9
        near = i - last == 1 or (i - last == 2 and not terms_a[i - 1].flags & (CONTENT | NEGATOR))
        if near and 0 < partner[i] - partner[last] <= 2 and partner[i] - 1 not in told_b:
            runs[-1].append(i)
        else:
            runs.append([i])
    for run in runs:
        while run and terms_a[run[-1]].flags & _LOOSE_END and not terms_a[run[-1]].flags & PRONOUN:
            run.pop()
    return [run for run in runs if any(terms_a[i].flags & CONTENT for i in run)]


def _common_ground(analysis: Analysis, shared: list[list[int]], told: set[int]) -> str:
    a = analysis.a
    if len(a.text.tokens) > _LONG or len(analysis.b.text.tokens) > _LONG:
        return _long_common_ground(analysis)
    rewordings = _rewordings(analysis, told)
    if not shared:
        return f"The second has {listed(rewordings)}, meaning the same." if rewordings else ""
    both = f"Both mention {listed([_said(a, run) for run in shared])}"
    if rewordings:
        return f"{both}, and the second has {listed(rewordings, 2)}, meaning the same."
    return f"{both}."


def _long_common_ground(analysis: Analysis) -> str:
    same = [link for link in analysis.links if link.relation == "EQUI"]
    shares = [
        len(_content(side, held)) / max(1, len(_content(side, range(len(side.text.tokens)))))
        for side, held in (
            (analysis.a, [i for link in same for i in link.a]),
            (analysis.b, [j for link in same for j in link.b]),
        )
    ]
    if min(shares) >= 0.9:
        return "The two texts say the same nearly throughout."
    if min(shares) >= 0.55:
        return "The two texts mostly say the same."
    if max(shares) >= 0.75:
        short, long = ("first", "second") if shares[0] > shares[1] else ("second", "first")
        return f"Most of what the {short} says is in the {long}, which says much more."
    longest = sorted(same, key=lambda link: -len(_content(analysis.a, link.a)))[:3]
    phrases = [_said(analysis.a, link.a) for link in longest if _content(analysis.a, link.a)]
    return f"The texts agree in places, such as {listed(phrases)}." if phrases else ""


def _unrelated(analysis: Analysis, shared: list[list[int]], unequal: list[Link]) -> str:
    opening = "The two texts are about different things"
    if shared:
        return (
            f"{opening}, though both mention {listed([_said(analysis.a, r) for r in shared], 2)}."
        )
    if not analysis.links:
        return f"{opening}: no phrase of one matches a phrase of the other."
    closest = max(unequal or analysis.links, key=lambda link: link.score)
    return (
        f"{opening}. They come closest in {_said(analysis.a, closest.a)} and "
        f"{_said(analysis.b, closest.b)}."
    )


_OPENINGS = {
    OPPOSITE: "They say opposite things",
    NEGATION: "One denies what the other says",
    ROLE: "The roles are swapped",
    NUMBER: "They differ in number",
}


def _differences(analysis: Analysis) -> list[str]:
    sentences = []
    seen = set()  # "legal" against "illegal" is of two kinds, and is told once
    for kind, opening in _OPENINGS.items():
        own = [f for f in analysis.differences if f.kind == kind and (f.a, f.b) not in seen]
        if not own:
            continue
        seen.update([(f.a, f.b) for f in own])
        if kind == NEGATION:
            opening = _denial(analysis, own) or opening
        pairs = list(dict.fromkeys([_against(analysis, finding) for finding in own]))
        sentences.append(f"{opening}: {_pairs(pairs, 5)}.")
    return sentences


def _denial(analysis: Analysis, negations: list[Finding]) -> str:
    """Name the text that denies, if it is always the same one."""
    leads = {
        sum([bool(analysis.a.reading.terms[i].flags & NEGATOR) for i in finding.a])
        - sum([bool(analysis.b.reading.terms[j].flags & NEGATOR) for j in finding.b])
        for finding in negations
    }
    if min(leads) > 0:
        return "The first denies what the second says"
    return "The second denies what the first says" if max(leads) < 0 else ""


def _pairs(pairs: list[str], most: int) -> str:
    """Like `listed`, with a comma that keeps two pairs apart."""
    return f"{pairs[0]}, and {pairs[1]}" if len(pairs) == 2 else listed(pairs, most)


def _unequal(analysis: Analysis, links: list[Link]) -> list[str]:
    a, b = analysis.a, analysis.b
    groups: dict[str, list[str]] = {}
    for link in links:
        x, y = _said(a, link.a), _said(b, link.b)
        if link.relation == "EQUI":
            kind = "They differ in certainty" if "FACT" in link.tags else "They differ in attitude"
            told = f"{x} against {y}"
        elif link.relation == "SPE1":
            kind, told = "The first is more specific", f"{x} rather than {y}"
        elif link.relation == "SPE2":
            kind, told = "The second is more specific", f"{y} rather than {x}"
        else:
            kind, told = "", f"{x} against {y}"
        groups.setdefault(kind, []).append(told)
    other = "They also differ in" if analysis.differences else "They differ in"
    sentences = [f"{other} {_pairs(groups.pop(''), 3)}."] if "" in groups else []
    return sentences + [f"{kind}: {_pairs(told, 3)}." for kind, told in groups.items()]


def _extras(side: Side, phrases: list[Positions], told: set[int]) -> list[str]:
    """The unlinked phrases that carry meaning, with neighbours run together."""
    runs: list[list[int]] = []
    terms = side.reading.terms
    for phrase in phrases:
        if told.issuperset(phrase):
            continue
        if runs and phrase[0] - runs[-1][-1] == 1:
            runs[-1] += phrase
        else:
            runs.append(list(phrase))
    return [
        _said(side, run) for run in runs if any(terms[i].flags & (CONTENT | NEGATOR) for i in run)
    ]


def _only(first: list[str], second: list[str]) -> str:
    if first and second:
        return f"Only the first says {listed(first)}, and only the second says {listed(second)}."
    return f"Only the {'first' if first else 'second'} says {listed(first or second)}."
