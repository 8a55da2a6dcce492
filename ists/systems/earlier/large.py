"""Versions 1 and 2 of `deep`'s graph, which reads both orders beside a small second reader."""

from pathlib import Path

import numpy as np

from ists.alignment import Sentence
from ists.systems.earlier.kinships import CONTEXT_PIECES, shape_of
from ists.systems.earlier.small import SmallNetwork, reads_context
from ists.systems.network.graph import NETWORK_FILE
from ists.systems.network.inputs import given_starts, words_shown
from ists.systems.network.labels import MIRRORED
from ists.systems.network.outputs import Outputs, chunked, with_unread
from ists.systems.network.reading import TOKENIZER_FILE, Reader, WordPieces
from ists.systems.network.runtime import open_session

_MAX_PIECES = 640
_SHARE = np.float32(2 / 3)  # of the links


class LargeNetwork:
    def __init__(self, folder: Path) -> None:
        self._small = SmallNetwork(folder / "second-reader")
        self._reader = Reader(folder / TOKENIZER_FILE, CONTEXT_PIECES)
        self._session = open_session(folder / NETWORK_FILE)

    def read(self, a: Sentence, b: Sentence, context: str | None) -> Outputs:
        reader, middle = self._reader, len(a.tokens)
        words, shown, hidden = words_shown(reader, a, b, _MAX_PIECES)
        # A value of B that is shown as A spells it has the shape and kinships of A's token too.
        of_a = {word.spelling: token for word, token in zip(words, a.tokens, strict=False)}
        tokens = [
            token if reader.word(token).spelling == word.spelling else of_a[word.spelling]
            for token, word in zip(a.tokens + b.tokens, words, strict=True)
        ]
        before = reader.context(context) if reads_context(self._session) else ()
        sides = range(middle), range(middle, len(words))
        orders = [self._encoded(x, shown, tokens, before) for x in (sides, sides[::-1])]
        pieces, shapes, owners = map(np.array, zip(*orders, strict=True))
        kinships = self._small.lexicon.kinships(tokens[:middle], tokens[middle:])
        feeds = {
            "pieces": pieces,
            "shapes": shapes,
            "words": owners,
            "given": np.array(given_starts(a) + given_starts(b), np.float32),
            "kinships": kinships.astype(np.int64),
        }
        starts, ahead, back, stances, scores, changes = self._session.run(None, feeds)
        a, b = chunked(a, starts[:middle].tolist()), chunked(b, starts[middle:].tolist())
        second = self._small.read(a, b, context)
        classes = (ahead + back.transpose(1, 0, 2)[..., MIRRORED]).reshape(-1, len(MIRRORED)) / 2
        classes = _SHARE * classes + (1 - _SHARE) * second.classes
        judged = float(scores[:, 0].mean()), stances.tolist(), scores[:, 1].tolist(), changes
        outputs = Outputs(a, b, classes, *judged, second.vectors, second=second)
        return with_unread(outputs, words, hidden)

    def _encoded(
        self,
        sides: tuple[range, ...],
        words: list[WordPieces],
        tokens: list[str],
        before: tuple[int, ...],
    ) -> tuple[np.ndarray, ...]:
        """One order's pieces, their shapes, and for each word 1 at its pieces."""
        pieces, spans = [self._reader.first], {}
        for side in sides:
            pieces += before
            for n in side:
                pieces += words[n].pieces
                spans[n] = slice(len(pieces) - max(len(words[n].pieces), 1), len(pieces))
            pieces.append(self._reader.last)
        shapes = np.zeros(len(pieces), np.int64)
        owners = np.zeros((len(words), len(pieces)), np.float32)
        for n, span in spans.items():
            owners[n, span] = 1
            if words[n].pieces:
                shapes[span] = shape_of(tokens[n])
        return np.array(pieces, np.int64), shapes, owners
