"""The two networks of a `deep` model under onnxruntime, and what they say of one pair."""

from itertools import chain
from pathlib import Path

import numpy as np

from ists.alignment import Sentence
from ists.meaning.numbers import same_values
from ists.systems.deep.reading import SECOND_READER, load_reader
from ists.systems.neural import network as small
from ists.systems.neural.kinships import Lexicon
from ists.systems.neural.labels import MIRRORED
from ists.systems.neural.opinion import Opinion, wary_of
from ists.systems.neural.packing import Feeds, chunked, given_starts
from ists.systems.neural.reading import Reading
from ists.systems.neural.runtime import open_session, reads_context
from ists.systems.neural.verdicts import signs

GRAPH_VERSION = 2
NETWORK_FILE = "network.onnx"
# Attention takes memory by the square of this: about 150 MB a thread at the limit.
MAX_PIECES = 640

# Of the links. The small network is less accurate, but errs in other places.
_LARGE_SHARE = np.float32(2 / 3)

Words = list[list[Reading]]  # of A and of B


class Network:
    def __init__(self, folder: Path) -> None:
        self._small = small.Network(folder / SECOND_READER)
        self._large = LargeAlone(folder, self._small.lexicon)

    def read(self, a: Sentence, b: Sentence, context: str | None = None) -> Opinion:
        """Safe in many threads at once."""
        opinion = self._large.read(a, b, context)
        (second,) = self._small.read([(opinion.a, opinion.b, context)])
        assert second.vectors is not None
        return opinion._replace(
            classes=_LARGE_SHARE * opinion.classes + (1 - _LARGE_SHARE) * second.classes,
            second_similarity=second.similarity,
            second_same=signs(second.opinion)[0] if second.opinion else 0.0,
            vectors=second.vectors,
        )


class LargeAlone:
    """The large network, which gives all but the sentences' vectors."""

    def __init__(self, folder: Path, lexicon: Lexicon) -> None:
        self._reader, (self._first, self._last, self._unknown) = load_reader(folder, lexicon)
        self._session = open_session(folder / NETWORK_FILE)
        self._reads_context = reads_context(self._session)

    def read(self, a: Sentence, b: Sentence, context: str | None = None) -> Opinion:
        """The pair is read in both orders, and in a call of its own."""
        small.require_words(a, b)
        words = self._words(a, b)
        shown = _shortened(words)
        feeds = self._feeds(
            a, b, shown, self._reader.context(context) if self._reads_context else ()
        )
        starts, ahead, back, stances, scores, changes = self._session.run(None, feeds)
        middle = len(a.tokens)
        a, b = chunked(a, starts[:middle].tolist()), chunked(b, starts[middle:].tolist())
        classes = (ahead + back.transpose(1, 0, 2)[..., MIRRORED]).reshape(-1, len(MIRRORED)) / 2
        similarity, vectors = float(scores[:, 0].mean()), np.zeros((2, 0), np.float32)
        opinion = Opinion(
            a, b, classes, stances, scores[:, 1], changes, similarity, similarity, vectors
        )
        whole = [*chain(*words)]
        hidden = [
            n
            for n, (word, seen) in enumerate(zip(whole, chain(*shown), strict=True))
            if word != seen or self._unknown in word.pieces
        ]
        return wary_of(opinion, whole, hidden)

    def _feeds(self, a: Sentence, b: Sentence, words: Words, context: tuple[int, ...]) -> Feeds:
        sizes = [len(context) + sum(len(word.pieces) for word in side) for side in words]
        length = sum(sizes) + 3
        pieces, shapes = np.full((2, length), self._last), np.zeros((2, length), np.int64)
        pieces[:, 0] = self._first
        members = np.zeros((2, len(a.tokens) + len(b.tokens), length), np.float32)
        for order, firsts in enumerate(((1, sizes[0] + 2), (sizes[1] + 2, 1))):
            spans = []
            for side, first in zip(words, firsts, strict=True):
                pieces[order, first : first + len(context)] = context
                spans += _spans(side, first + len(context))
            for n, (word, span) in enumerate(zip(chain(*words), spans, strict=True)):
                members[order, n, span] = 1
                if word.pieces:
                    pieces[order, span], shapes[order, span] = word.pieces, word.shape
        facts = [np.array([word[1:] for word in side]).T for side in words]
        return {
            "pieces": pieces.astype(np.int64),
            "shapes": shapes,
            "words": members,
            "given": given_starts([a, b]),
            "kinships": self._reader.kinships(facts[0][:, :, None], facts[1][:, None]).astype(
                np.int64
            ),
        }

    def _words(self, a: Sentence, b: Sentence) -> Words:
        """The network is not shown two spellings of one value."""
        words = [list(map(self._reader.read, side.tokens)) for side in (a, b)]
        for in_a, in_b in same_values(a.tokens, b.tokens):
            shown = [words[0][i] for i in in_a]
            for n, j in enumerate(in_b):
                own = shown[n:] if j == in_b[-1] else shown[n : n + 1]
                pieces = tuple(piece for word in own for piece in word.pieces)
                words[1][j] = shown[min(n, len(shown) - 1)]._replace(pieces=pieces)
        return words


def _shortened(words: Words) -> Words:
    """Where there are too many pieces, the longest words are shown by their beginnings."""
    sizes = np.array([len(word.pieces) for word in chain(*words)])
    if sizes.sum() + 3 <= MAX_PIECES:
        return words
    most = int(sizes.max())
    while most >= 2 and np.minimum(sizes, most).sum() + 3 > MAX_PIECES:
        most -= 1
    if most < 2:
        raise small.too_long(int(sizes.sum()) + 3, MAX_PIECES)
    return [[word._replace(pieces=word.pieces[:most]) for word in side] for side in words]


def _spans(words: list[Reading], first: int) -> list[slice]:
    """A word without pieces takes the piece before it."""
    ends = np.cumsum([len(word.pieces) for word in words]) + first
    return [slice(end - max(len(w.pieces), 1), end) for w, end in zip(words, ends, strict=True)]
