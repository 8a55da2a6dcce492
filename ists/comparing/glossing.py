"""Applies a glossary to one pair: the texts are respelt for the judge, and its result put back."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from ists.alignment import TERM, Finding, Link, Positions, relabelled
from ists.comparing.analysis import Analysis, Side
from ists.comparing.glossary import Glossary, Mention
from ists.comparing.judge import overruled
from ists.comparing.structure.inline import filled
from ists.comparing.text import Text, read_text
from ists.comparing.wording import listed, quote
from ists.comparison import Span
from ists.errors import PairError
from ists.text.edits import respelt

_NAMES = ("The first text", "The second text")
_SENTENCE_START = re.compile(r"(?:\A|[.!?]\s|\n)[\s*_#>(-]*\Z")
_WORD = re.compile(r"[^\W_]")


class GlossedPair:
    """A pair whose `texts` have one spelling for each thing, and no ignored difference."""

    def __init__(self, glossary: Glossary, a: Text, b: Text) -> None:
        self._originals = a, b
        self._index = glossary.index
        self._spellings: tuple[dict[Span, str], dict[Span, str]] = {}, {}
        self._notes: list[str] = []
        ignored = [glossary.ignored(text.raw) for text in (a, b)]
        for text, spans, name in zip((a, b), ignored, _NAMES, strict=True):
            if spans and a.raw != b.raw and not _WORD.search(filled(text.raw, list(spans), " ")):
                raise PairError(
                    "hidden",
                    f"{name} is wholly hidden by the glossary's patterns, so nothing is left to "
                    "compare. Make the patterns under ignore narrower.",
                )
        self._mentions = [
            [
                mention
                for mention in self._index.mentions(
                    text.raw, [text.spans[i] for i in text.literals]
                )
                if not any(start < mention.end and mention.start < end for start, end in spans)
            ]
            for text, spans in zip((a, b), ignored, strict=True)
        ]
        self._ignore(ignored)
        self._unify()
        self.texts = [a, b]
        self._origins: list[list[Span]] = [[], []]  # of the characters, on a side that is respelt
        for side, text in enumerate((a, b)):
            if spellings := self._spellings[side]:
                raw, self._origins[side] = respelt(text.raw, (0, len(text.raw)), spellings)
                self.texts[side] = read_text(raw, _NAMES[side])

    def restored(self, analysis: Analysis) -> Analysis:
        """Map the analysis of `texts` back to the originals, and add the glossary's differences."""
        a, b = map(_restored, (analysis.a, analysis.b), self._originals, self._origins)
        analysis, notes = analysis._replace(a=a, b=b), list(self._notes)
        for x, y in self._conflicts(analysis):
            finding = Finding(TERM, _under(a.text, x), _under(b.text, y))
            if not (finding.a and finding.b):  # it stands in a greeting
                continue
            analysis = _with_difference(analysis, finding)
            notes.append(f"By the glossary, {self._quoted([[x[:2]], [y[:2]]])} differ.")
        return analysis._replace(glossary=tuple(sorted(set(notes))))

    def _ignore(self, ignored: list[dict[Span, int]]) -> None:
        """Remove what is ignored. Equally many matches all get one spelling, to keep JSON valid."""
        changed: list[list[Span]] = [[], []]
        for pattern in sorted({*ignored[0].values(), *ignored[1].values()}):
            spans = [[span for span in side if side[span] == pattern] for side in ignored]
            mine, theirs = self._written(spans)
            if mine != theirs:
                spelling = min(mine + theirs) if len(mine) == len(theirs) else ""
                for side in (0, 1):
                    self._spellings[side].update(dict.fromkeys(spans[side], spelling))
                    changed[side] += spans[side]
        if any(changed):
            self._notes.append(f"The glossary ignores {self._quoted(changed)}.")

    def _unify(self) -> None:
        things: dict[str, tuple[list[Mention], list[Mention]]] = defaultdict(lambda: ([], []))
        for side, mentions in enumerate(self._mentions):
            for mention in mentions:
                things[mention.entry.thing][side].append(mention)
        for _, sides in sorted(things.items()):
            mine, theirs = ([mention.entry.phrase for mention in side] for side in sides)
            if not (mine and theirs) or mine == theirs or len({*mine, *theirs}) == 1:
                continue
            chosen = min([m.entry for m in sides[0] + sides[1]], key=lambda entry: entry.rank)
            for text, mentions, spelt in zip(self._originals, sides, self._spellings, strict=True):
                for start, end, entry in mentions:
                    spelling = chosen._replace(plural=entry.plural).spelling
                    if _SENTENCE_START.search(text.raw[max(0, start - 40) : start]):
                        spelling = spelling[0].upper() + spelling[1:]
                    spelt[start, end] = spelling
            names = listed(sorted(map(quote, {*mine, *theirs})))
            self._notes.append(f"By the glossary, {names} are the same.")

    def _conflicts(self, analysis: Analysis) -> Iterator[tuple[Mention, Mention]]:
        """Yield mentions that must differ. Linked ones pair first, and equals before rivals."""
        mine = self._links_of(0, analysis.a.text, [link.a for link in analysis.links])
        theirs = self._links_of(1, analysis.b.text, [link.b for link in analysis.links])
        pairs = [
            (mine[x].isdisjoint(theirs[y]), rivals, x, y)
            for x, y in product(mine, theirs)
            if (rivals := self._index.differ(x.entry, y.entry)) or x.entry.thing == y.entry.thing
        ]
        paired_a, paired_b = set(), set()
        for _, rivals, x, y in sorted(pairs):
            if x not in paired_a and y not in paired_b:
                paired_a.add(x)
                paired_b.add(y)
                if rivals:
                    yield x, y

    def _links_of(self, side: int, text: Text, links: list[Positions]) -> dict[Mention, set[int]]:
        """For each mention that has rivals in the glossary, the numbers of its links."""
        link_at = {i: number for number, positions in enumerate(links) for i in positions}
        return {
            mention: {link_at[i] for i in _under(text, mention) if i in link_at}
            for mention in self._mentions[side]
            if self._index.has_rivals(mention.entry)
        }

    def _written(self, spans: list[list[Span]]) -> list[list[str]]:
        sides = zip(self._originals, spans, strict=True)
        return [[text.raw[start:end] for start, end in side] for text, side in sides]

    def _quoted(self, spans: list[list[Span]]) -> str:
        return listed(sorted({quote(x.strip()) for side in self._written(spans) for x in side}))


def _restored(side: Side, original: Text, origins: list[Span]) -> Side:
    """Map spans back to the original. A respelt phrase's tokens each get its whole span."""
    spans = side.text.spans
    if origins:
        spans = [(origins[start][0], origins[end - 1][1]) for start, end in spans]
    text = original._replace(spans=spans, tokens=side.text.tokens, literals=side.text.literals)
    return side._replace(text=text)


def _under(text: Text, mention: Mention) -> Positions:
    """The tokens of a mention. A JSON value's token starts before it, at its quotation mark."""
    first = bisect_right(text.spans, mention.start, key=lambda span: span[1])
    return tuple(range(first, bisect_left(text.spans, (mention.end,))))


def _joins(link: Link | Finding, finding: Finding) -> bool:
    return not ({*link.a}.isdisjoint(finding.a) or {*link.b}.isdisjoint(finding.b))


def _with_difference(analysis: Analysis, finding: Finding) -> Analysis:
    """Add a proven difference, or only confirm it if the judge has found it already."""
    differences, similarity = analysis.differences, analysis.similarity
    if known := [other for other in differences if _joins(other, finding)]:
        finding = known[0]
    else:
        others = [x for x in differences if not ({*x.a} <= {*finding.a} and {*x.b} <= {*finding.b})]
        differences = sorted([*others, finding], key=lambda x: (x.a[:1], x.b[:1]))
        size = len(analysis.a.text.tokens) + len(analysis.b.text.tokens)
        similarity *= 1 - (len(finding.a) + len(finding.b)) / (2 * size)
    return analysis._replace(
        links=[
            relabelled(link, "SIMI", 3.0)
            if link.relation == "EQUI" and _joins(link, finding)
            else link
            for link in analysis.links
        ],
        differences=differences,
        similarity=similarity,
        judgement=overruled(analysis.judgement, [finding]),
        proven=analysis.proven | {finding},
    )
