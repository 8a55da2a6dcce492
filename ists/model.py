"""An aligner that takes raw text and gives finished comparisons."""

from collections.abc import Iterable, Iterator
from typing import Literal, overload

from ists.alignment import Pair, Sentence
from ists.comparison import Comparison, Phrase, TextLink
from ists.errors import PairError
from ists.raw.tokens import token_texts, tokenize
from ists.systems import Aligner


class Model:
    def __init__(self, aligner: Aligner) -> None:
        self._aligner = aligner

    @property
    def name(self) -> str:
        return self._aligner.name

    def compare(self, a: str, b: str) -> Comparison:
        sa, sb = tokenize(a), tokenize(b)
        if not sa or not sb:
            raise PairError("empty", "A text is empty.")
        if max(len(sa), len(sb)) > 2000:
            raise PairError("too_long", "A text is too long.")
        pair = Pair("1", Sentence(token_texts(a, sa)), Sentence(token_texts(b, sb)))
        (found,) = self._aligner.align([pair])
        links, only_a, only_b = [], [], []
        for link in found.with_unaligned().links:
            x = (sa[link.a[0]][0], sa[link.a[-1]][1]) if link.a else (0, 0)
            y = (sb[link.b[0]][0], sb[link.b[-1]][1]) if link.b else (0, 0)
            ta, tb = a[x[0] : x[1]], b[y[0] : y[1]]
            if link.aligned:
                links.append(
                    TextLink(
                        (x,), (y,), ta, tb, link.relation, link.tags, link.score, link.confidence
                    )
                )
            elif link.a:
                only_a.append(Phrase((x,), ta))
            else:
                only_b.append(Phrase((y,), tb))
        return Comparison(
            a,
            b,
            round(found.similarity or 0.0, 2),
            len(links) / (len(links) + len(only_a)),
            len(links) / (len(links) + len(only_b)),
            tuple(links),
            tuple(only_a),
            tuple(only_b),
            (),
            f"They share {len(links)} phrases.",
            (),
            self.name,
        )

    @overload
    def compare_many(
        self, pairs: Iterable[tuple[str, str]], errors: Literal["raise"] = ...
    ) -> Iterator[Comparison]: ...

    @overload
    def compare_many(
        self, pairs: Iterable[tuple[str, str]], errors: Literal["return"]
    ) -> Iterator[Comparison | PairError]: ...

    def compare_many(
        self, pairs: Iterable[tuple[str, str]], errors: str = "raise"
    ) -> Iterator[Comparison | PairError]:
        for a, b in pairs:
            try:
                yield self.compare(a, b)
            except PairError as error:
                if errors == "raise":
                    raise
                yield error
