"""An exported network under onnxruntime, and what it says of a stream of pairs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from safetensors.numpy import load_file

from ists.errors import PairError
from ists.systems.network.inputs import Encoded, encode, feeds_of
from ists.systems.network.labels import LABELS
from ists.systems.network.outputs import Outputs, PairInput, chunked, with_unread
from ists.systems.network.reading import PIECES_FILE, TOKENIZER_FILE, Reader, word_pieces_of
from ists.systems.network.runtime import in_threads, open_session

NETWORK_FILE = "network.onnx"
# A graph's metadata has this if no pair of a call can affect another.
BATCHED = "batched"

# Enough to share the cost of a call, and few enough for the processor's cache.
_PIECES_A_CALL = 320
# So many are sorted by length at a time: most calls then have several pairs.
_PIECES_A_WINDOW, _MOST_PAIRS = 12_000, 220
# Over more terms than this, onnxruntime sums a matrix product in parts. Their size changes at
# multiples of the second figure in the product's width, which is at most B's words.
_LONGEST_IN_COMPANY, _LIKE_WIDTHS = 128, 32


class _Window(NamedTuple):
    pairs: list[Encoded]
    error: PairError | None = None  # of the pair that follows these


class _Call(NamedTuple):
    window: _Window
    members: list[int]
    feeds: dict[str, Any]


class OnnxNetwork:
    def __init__(self, folder: Path) -> None:
        word_pieces = word_pieces_of(folder)
        self._reader = Reader(word_pieces / TOKENIZER_FILE)
        self._embeddings = load_file(word_pieces / PIECES_FILE)
        self._session = open_session(folder / NETWORK_FILE)
        batched = BATCHED in self._session.get_modelmeta().custom_metadata_map
        self._window_size = _MOST_PAIRS if batched else 1

    def read(self, pairs: Iterable[PairInput]) -> Iterator[Outputs]:
        """Lazily and in order, reading ahead. A `PairError` is raised in its pair's turn."""
        calls = (call for window in self._windows(pairs) for call in self._calls(window))
        done: dict[int, Outputs] = {}
        # Most of a window ahead, so that the threads have work while the last results are used.
        ahead = max(1, self._window_size * 3 // 4)
        results = in_threads(self._run, calls, ahead, lambda call: len(call.members))
        for (window, members, _), arrays in results:
            if members:
                outputs = _unpacked([window.pairs[n] for n in members], arrays)
                done.update(zip(members, outputs, strict=True))
            if len(done) == len(window.pairs):
                yield from map(done.pop, range(len(done)))
                if window.error:
                    raise window.error

    def _windows(self, pairs: Iterable[PairInput]) -> Iterator[_Window]:
        encoded: list[Encoded] = []
        pieces = 0
        for texts in pairs:
            try:
                encoded.append(encode(self._reader, *texts))
            except PairError as error:
                yield _Window(encoded, error)
                return
            pieces += len(encoded[-1].pieces)
            if pieces >= _PIECES_A_WINDOW or len(encoded) == self._window_size:
                yield _Window(encoded)
                encoded, pieces = [], 0
        if encoded:
            yield _Window(encoded)

    def _calls(self, window: _Window) -> Iterator[_Call]:
        """Only pairs of one length share a call, so their sums are the same in any company."""
        if not window.pairs:
            yield _Call(window, [], {})
        by_length = defaultdict(list)
        for n, pair in enumerate(window.pairs):
            by_length[len(pair.pieces), (len(pair.b.tokens) - 1) // _LIKE_WIDTHS].append(n)
        for (length, _), alike in by_length.items():
            count = -(-len(alike) * length // _PIECES_A_CALL)
            count = len(alike) if length > _LONGEST_IN_COMPANY else count
            for members in (alike[first::count] for first in range(count)):
                yield _Call(window, members, feeds_of([window.pairs[n] for n in members]))

    def _run(self, call: _Call) -> tuple[_Call, Any]:
        return call, call.feeds and self._session.run(None, call.feeds | self._embeddings)


def _unpacked(pairs: list[Encoded], arrays: list[Any]) -> Iterator[Outputs]:
    *lists, classes, changes, vectors = arrays
    for n, (pair, starts, similarity, stances, marks) in enumerate(
        zip(pairs, *[array.tolist() for array in lists], strict=True)
    ):
        middle, end = len(pair.a.tokens), len(pair.words)
        a, b = chunked(pair.a, starts[:middle]), chunked(pair.b, starts[middle:end])
        rows = classes[n, : len(a.chunks or ()), : len(b.chunks or ())].reshape(-1, len(LABELS))
        outputs = Outputs(a, b, rows, similarity, stances, marks, changes[n, :end], vectors[n])
        yield with_unread(outputs, pair.words, pair.hidden) if pair.hidden else outputs
