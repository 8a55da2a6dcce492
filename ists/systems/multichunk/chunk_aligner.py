"""From token links to chunk links: 1:1 first, then leftover chunks join links by cosine."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from ists.alignment import Pair, Positions, Sentence, Word
from ists.systems.multichunk.dependencies import arcs_of, match
from ists.systems.multichunk.token_aligner import TokenLink
from ists.systems.multichunk.word_similarity import WordSimilarity, content_words_of
from ists.text.word_classes import is_content, is_punctuation, words_of

LinkSpan = tuple[Positions, Positions]
Matrix = NDArray[np.float64]

# Token evidence above the first links two chunks, and above the second adds one to a link.
LINKED, _LINKED_FIRMLY = 0.4, 0.7
# A link between function words says little about their chunks.
_STOP_WORD_WEIGHT = 0.1
# What a shared role, a linked neighbour or a like phrase adds to the cosine.
_CONTEXT_BONUS = 0.15


@dataclass(frozen=True)
class Proposal:
    """Chunks, by their numbers on each side, that may be a link."""

    chunks: tuple[tuple[int, ...], tuple[int, ...]]
    by_tokens: bool  # else both were left over, and paired by cosine
    cosine: float


@dataclass(frozen=True)
class Join:
    """A leftover chunk, and the link that suits it best."""

    side: int  # 0 for the first sentence
    chunk: int
    link: Proposal
    cosine: float


@dataclass(frozen=True)
class Thresholds:
    """Cosines of two chunks' mean vectors."""

    pair: float  # two leftover chunks need this much to become a link
    low: float  # a leftover chunk joins a link from this cosine with its other side...
    high: float  # ...up to this one, where it would only repeat what the link says

    def passing(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        return [p for p in proposals if p.by_tokens or p.cosine >= self.pair]

    def joining(self, joins: Sequence[Join]) -> list[Join]:
        return [join for join in joins if self.low <= join.cosine < self.high]


PAPER_THRESHOLDS = Thresholds(pair=0.3, low=0.3, high=0.7)


class ChunkedPair:
    """An annotated, chunked pair with its token links, and the evidence between its chunks."""

    def __init__(self, pair: Pair, tokens: Sequence[TokenLink], similar: WordSimilarity) -> None:
        self.pair, self.tokens, self.similar = pair, tokens, similar
        self.words = words_of(pair.a), words_of(pair.b)
        self.chunks = _linkable(pair.a), _linkable(pair.b)
        self._chunk_at = [{i: n for n, c in enumerate(side) for i in c} for side in self.chunks]

    def words_at(self, side: int, positions: Positions) -> list[Word]:
        return [self.words[side][i] for i in positions]

    @cached_property
    def cosines(self) -> Matrix:
        vectors = self.similar.lexicon.vectors
        a, b = (
            np.array(
                [vectors.mean(w.text for w in content_words_of(self.words_at(s, c))) for c in side]
            ).reshape(len(side), vectors.dimensions)
            for s, side in enumerate(self.chunks)
        )
        # Rounded, so that no tie depends on the order in which a BLAS adds.
        return np.round(a.astype(np.float64) @ b.T.astype(np.float64), 6)

    @cached_property
    def token_evidence(self) -> Matrix:
        """The summed similarity of the token links between each two chunks."""
        evidence = np.zeros(self.cosines.shape)
        for link in self.tokens:
            x, y = self._chunk_at[0].get(link.a), self._chunk_at[1].get(link.b)
            if x is not None and y is not None:
                both = self.words_at(0, self.chunks[0][x]) + self.words_at(1, self.chunks[1][y])
                tells = is_content(self.words[0][link.a]) or not any(map(is_content, both))
                evidence[x, y] += link.similarity if tells else _STOP_WORD_WEIGHT
        return evidence

    @cached_property
    def shared_roles(self) -> Matrix:
        """For each two chunks, how many linked words they depend on, or govern, in the same way."""
        roles = np.zeros(self.cosines.shape)
        arcs_a, arcs_b = map(arcs_of, self.words)
        at_a, at_b = self._chunk_at
        for link in self.tokens:
            for one, other in product(arcs_a[link.a], arcs_b[link.b]):
                x, y = at_a.get(one.other), at_b.get(other.other)
                outside = x != at_a.get(link.a) and y != at_b.get(link.b)
                if x is not None and y is not None and outside and match(one, other):
                    roles[x, y] += 1
        return roles

    @cached_property
    def linked_neighbours(self) -> Matrix:
        """For each two chunks, on how many sides the next chunks share words, or there are none."""
        linked = np.pad(self.token_evidence > LINKED, 1).astype(np.float64)
        linked[0, 0] = linked[-1, -1] = 1
        return linked[:-2, :-2] + linked[2:, 2:]

    def propose(self) -> list[Proposal]:
        """Links made by token links, and then the best 1:1 matching of the leftovers by cosine."""
        context = np.minimum(self.shared_roles, 1) + self.linked_neighbours + self._same_kind()
        likeness = np.maximum(self.cosines, 0) + _CONTEXT_BONUS * context + 0.01
        linked = self.token_evidence > LINKED
        cores = _best_matching(np.where(linked, self.token_evidence + 2 * likeness, 0))
        members = {(x, y): ([x], [y]) for x, y in cores}
        # A chunk goes where its linked tokens go, which is what makes a link 1:M.
        for side, evidence in enumerate((self.token_evidence, self.token_evidence.T)):
            for n in sorted(set(range(len(evidence))) - {core[side] for core in cores}):
                best = max(cores, key=lambda core: evidence[n, core[1 - side]], default=None)
                if best and evidence[n, best[1 - side]] > _LINKED_FIRMLY:
                    members[best][side].append(n)
        self._complete_verbs(members)
        for a, b in members.values():
            likeness[a, :] = likeness[:, b] = 0
        leftovers = {(x, y): ([x], [y]) for x, y in _best_matching(likeness)}
        return [
            Proposal((tuple(a), tuple(b)), core in members, float(self.cosines[core]))
            for core, (a, b) in sorted((members | leftovers).items())
        ]

    def joins(self, links: Sequence[Proposal]) -> list[Join]:
        """Each leftover chunk beside a link, and its cosine with that link's other side."""
        joins = []
        for side, cosines in enumerate((self.cosines, self.cosines.T)):
            link_of = {n: link for link in links for n in link.chunks[side]}
            for n, positions in enumerate(self.chunks[side]):
                if n in link_of or not any(map(is_content, self.words_at(side, positions))):
                    continue
                options = [
                    Join(side, n, link, float(cosines[n, list(link.chunks[1 - side])].max()))
                    for neighbour in (n - 1, n + 1)
                    if (link := link_of.get(neighbour))
                ]
                joins += sorted(options, key=lambda join: -join.cosine)[:1]
        return joins

    def span(self, link: Proposal, joins: Sequence[Join] = ()) -> LinkSpan:
        """The tokens of a link, with those of the chunks that join it."""
        a, b = (
            sorted(
                [*link.chunks[side], *(j.chunk for j in joins if (j.link, j.side) == (link, side))]
            )
            for side in (0, 1)
        )
        return (
            tuple(i for n in a for i in self.chunks[0][n]),
            tuple(j for n in b for j in self.chunks[1][n]),
        )

    def _same_kind(self) -> Matrix:
        """Verb phrases go with verb phrases, and noun phrases with noun phrases."""
        a, b = (
            np.array([self.words[side][chunk[-1]].tag[:1] for chunk in chunks], dtype=str)
            for side, chunks in enumerate(self.chunks)
        )
        return np.asarray(a[:, None] == b[None, :], dtype=np.float64)

    def _complete_verbs(self, members: dict[tuple[int, int], tuple[list[int], list[int]]]) -> None:
        """An adverb splits `[are] [still] [connected]`; the half that is left follows the other."""
        for side, words in enumerate(self.words):
            at = self._chunk_at[side]
            group_of = {n: groups[side] for groups in members.values() for n in groups[side]}
            for i, word in enumerate(words):
                if word.dependency.startswith("aux") and word.tag != "TO":
                    for half, other in permutations((at.get(i), at.get(word.head))):
                        if half in group_of and other is not None and other not in group_of:
                            group_of[other] = group_of[half]
                            group_of[half].append(other)


def _linkable(sentence: Sentence) -> list[Positions]:
    """Punctuation is left unaligned."""
    words = words_of(sentence)
    chunks = (chunk.positions for chunk in sentence.chunks or ())
    return [chunk for chunk in chunks if not all(is_punctuation(words[i]) for i in chunk)]


def _best_matching(weights: Matrix) -> list[tuple[int, int]]:
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(weights, maximize=True)
    return [(int(x), int(y)) for x, y in zip(rows, columns, strict=True) if weights[x, y] > 0]
