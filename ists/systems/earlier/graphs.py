"""Running the stored graphs of `neural` and `deep`."""

from pathlib import Path
from typing import Any

import numpy as np

from ists.alignment import Sentence
from ists.systems.earlier.inputs import NO_WORD, KinshipTable, looped, padded, shape_of
from ists.systems.network.graph import NETWORK_FILE
from ists.systems.network.inputs import MAX_PIECES, given_starts, words_shown
from ists.systems.network.labels import MIRRORED
from ists.systems.network.outputs import Outputs, chunked, with_unread
from ists.systems.network.reading import TOKENIZER_FILE, Reader, WordPieces
from ists.systems.network.runtime import open_session

_CONTEXT_PIECES = 32
_IN_CONTEXT = -2  # in place of a word's number
_LARGE_PIECES = 640
_LARGE_SHARE = np.float32(2 / 3)  # of the links


class _BertReader(Reader):
    def _split(self, token: str) -> list[int]:
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text
        text = token.encode(errors="replace").decode()
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


def _reads_context(session: Any) -> bool:
    """The graphs without metadata were never trained with one."""
    return bool(session.get_modelmeta().custom_metadata_map)


class SmallNetwork:
    """Versions 1 to 3 of `neural`'s graph, cut from MiniLM. Version 1 gives no verdict."""

    def __init__(self, folder: Path) -> None:
        self.lexicon = KinshipTable(folder)
        self._reader = _BertReader(folder / TOKENIZER_FILE, _CONTEXT_PIECES)
        self._session = open_session(folder / NETWORK_FILE)
        self._inputs = {given.name for given in self._session.get_inputs()}

    def read(self, a: Sentence, b: Sentence, context: str | None) -> Outputs:
        reader, middle = self._reader, len(a.tokens)
        words, shown, hidden = words_shown(reader, a, b, MAX_PIECES, equal_values=False)
        before = reader.context(context) if _reads_context(self._session) else ()
        columns = []  # for each piece: its id, shape, word, side and position
        for side, (sentence, first) in enumerate(((a, 0), (b, middle))):
            pieces = [(reader.first, 0, NO_WORD), *((x, 0, _IN_CONTEXT) for x in before)]
            for n, token in enumerate(sentence.tokens, first):
                pieces += [(x, shape_of(token), n) for x in shown[n].pieces]
            pieces.append((reader.last, 0, NO_WORD))
            columns += [(*piece, side, position) for position, piece in enumerate(pieces)]
        text, kinships = np.array(columns, np.int64).T, self.lexicon.kinships(a.tokens, b.tokens)
        given = np.array(given_starts(a) + given_starts(b), np.float32)
        feeds = (looped if "bounds" in self._inputs else padded)(text, given, kinships)
        starts, classes, similarity, *rest = self._session.run(
            None, {name: feeds[name] for name in self._inputs}
        )
        starts = starts.ravel().tolist()
        a, b = chunked(a, starts[:middle]), chunked(b, starts[middle : len(words)])
        classes = classes[: len(a.chunks or ()) * len(b.chunks or ())]
        nothing = np.zeros((2, 0), np.float32)
        vectors = rest[0][0] if rest else nothing
        outputs = Outputs(a, b, classes, float(similarity[0]), (), (), nothing, vectors)
        if len(rest) < 2:
            return outputs
        stances, marks, changes = (x[0] for x in rest[1:])
        judged = {"stances": stances.tolist(), "marks": marks.tolist()}
        return with_unread(outputs._replace(**judged, changes=changes[: len(words)]), words, hidden)


class LargeNetwork:
    """Versions 1 and 2 of `deep`'s graph, which reads both orders beside a small second reader."""

    def __init__(self, folder: Path) -> None:
        self._small = SmallNetwork(folder / "second-reader")
        self._reader = Reader(folder / TOKENIZER_FILE, _CONTEXT_PIECES)
        self._session = open_session(folder / NETWORK_FILE)

    def read(self, a: Sentence, b: Sentence, context: str | None) -> Outputs:
        reader, middle = self._reader, len(a.tokens)
        words, shown, hidden = words_shown(reader, a, b, _LARGE_PIECES)
        # A value of B that is shown as A spells it has the shape and kinships of A's token too.
        of_a = {word.spelling: token for word, token in zip(words, a.tokens, strict=False)}
        tokens = [
            token if reader.word(token).spelling == word.spelling else of_a[word.spelling]
            for token, word in zip(a.tokens + b.tokens, words, strict=True)
        ]
        before = reader.context(context) if _reads_context(self._session) else ()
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
        classes = _LARGE_SHARE * classes + (1 - _LARGE_SHARE) * second.classes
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
