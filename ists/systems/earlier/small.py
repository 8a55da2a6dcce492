"""Versions 1 to 3 of `neural`'s graph, cut from MiniLM. Version 1 gives no verdict."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ists.alignment import Sentence
from ists.systems.earlier.kinships import CONTEXT_PIECES, KINSHIPS, REVERSED, Lexicon, shape_of
from ists.systems.earlier.word_diff import HINTS, TIES, word_diff
from ists.systems.network.graph import NETWORK_FILE
from ists.systems.network.inputs import MAX_PIECES, given_starts, words_shown
from ists.systems.network.outputs import Outputs, chunked, with_unread
from ists.systems.network.reading import TOKENIZER_FILE, Reader
from ists.systems.network.runtime import open_session

_SPECIAL = 4  # pieces of a pair that are no word's
_NO_WORD, _IN_CONTEXT = -1, -2
_PADDING = 2  # stands for a side


class _Reader(Reader):
    def _split(self, token: str) -> list[int]:
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text
        text = token.encode(errors="replace").decode()
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


def reads_context(session: Any) -> bool:
    """The graphs without metadata were never trained with one."""
    return bool(session.get_modelmeta().custom_metadata_map)


class SmallNetwork:
    def __init__(self, folder: Path) -> None:
        self.lexicon = Lexicon(folder)
        self._reader = _Reader(folder / TOKENIZER_FILE, CONTEXT_PIECES)
        self._session = open_session(folder / NETWORK_FILE)
        self._inputs = {given.name for given in self._session.get_inputs()}

    def read(self, a: Sentence, b: Sentence, context: str | None) -> Outputs:
        reader, middle = self._reader, len(a.tokens)
        words, shown, hidden = words_shown(reader, a, b, MAX_PIECES, equal_values=False)
        before = reader.context(context) if reads_context(self._session) else ()
        columns = []  # for each piece: its id, shape, word, side and position
        for side, (sentence, first) in enumerate(((a, 0), (b, middle))):
            pieces = [(reader.first, 0, _NO_WORD), *((x, 0, _IN_CONTEXT) for x in before)]
            for n, token in enumerate(sentence.tokens, first):
                pieces += [(x, shape_of(token), n) for x in shown[n].pieces]
            pieces.append((reader.last, 0, _NO_WORD))
            columns += [(*piece, side, position) for position, piece in enumerate(pieces)]
        text, kinships = np.array(columns, np.int64).T, self.lexicon.kinships(a.tokens, b.tokens)
        given = np.array(given_starts(a) + given_starts(b), np.float32)
        feeds = (_looped if "bounds" in self._inputs else _padded)(text, given, kinships)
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


def _looped(text: NDArray[Any], given: NDArray[Any], kinships: NDArray[Any]) -> dict[str, Any]:
    """Version 1 loops over pairs that lie end to end."""
    bounds = np.array(
        [[0, text.shape[1], 0, len(given), 0, kinships.size, len(kinships)]], np.int64
    )
    cells = kinships.ravel().astype(np.int64)
    return {"text": np.ascontiguousarray(text), "given": given, "kinships": cells, "bounds": bounds}


def _padded(text: NDArray[Any], given: NDArray[Any], kinships: NDArray[Any]) -> dict[str, Any]:
    """Later versions take a block of pairs, padded to a multiple of four pieces."""
    length = -(-text.shape[1] // 4) * 4
    width, a, b = length - _SPECIAL, slice(len(kinships)), slice(len(kinships), len(given))
    words = np.array([[_PADDING], [-1]], np.float32).repeat(width, 1)
    words[0, a], words[0, b], words[1, : len(given)] = 0, 1, given

    of_word = np.zeros(width + 2, np.uint8)  # the last two stand for no word
    of_word[a] = np.bitwise_or.reduce(kinships, 1)
    of_word[b] = np.bitwise_or.reduce(REVERSED[kinships], 0)
    columns = np.array([0, 0, _NO_WORD, _PADDING, 0, 0], np.int64)[:, None].repeat(length, 1)
    columns[:, : text.shape[1]] = *text, of_word[text[2]]

    hints = np.zeros((1, width, HINTS), np.float32)
    hints[0, a], hints[0, b], between = word_diff(kinships)
    both = np.zeros((1, KINSHIPS + TIES, width, width), np.float32)
    both[0, :, a, b] = *(kinships >> bit & 1 for bit in range(KINSHIPS)), *between
    kin, ties = np.split(both + both.swapaxes(2, 3), [KINSHIPS], 1)
    return {
        "text": columns[:, None],
        "words": words[:, None],
        "kin": kin,
        "hints": hints,
        "ties": ties,
    }
