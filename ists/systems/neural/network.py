"""The exported network under onnxruntime, and what it says of a stream of pairs."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from ists.alignment import Sentence
from ists.errors import PairError
from ists.systems.neural import blocks, looped
from ists.systems.neural.kinships import Lexicon
from ists.systems.neural.opinion import wary_of
from ists.systems.neural.packing import Feeds, Prepared, Texts, Verdict, laid_out
from ists.systems.neural.reading import Reader
from ists.systems.neural.runtime import in_threads, open_session, reads_context

GRAPH_VERSION = 3
NETWORK_FILE, TOKENIZER_FILE = "network.onnx", "tokenizer.json"
# Attention takes memory by the square of this.
MAX_PIECES = 1400
# So many are sorted into blocks at a time: most blocks are then full, and results keep coming.
_PIECES_A_WINDOW = 3200
# About a window's worth, so that the threads have work while a window's results are used.
_CALLS_AHEAD = 12
_UNKNOWN = " "  # a token without pieces is given the unknown one


class _Window(NamedTuple):
    pairs: list[Prepared]
    error: PairError | None  # of the pair that follows these


class _Call(NamedTuple):
    window: _Window
    members: list[int]
    feeds: Feeds


def load_reader(folder: Path) -> tuple[Reader, int, int]:
    """A model's reader, and the pieces that open and close a sentence."""
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    first, last, unknown = tokenizer.encode("[CLS][SEP][UNK]", add_special_tokens=False).ids
    tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text

    def split(token: str) -> Sequence[int]:
        text = token.encode(errors="replace").decode()  # the tokenizer refuses lone surrogates
        return tokenizer.encode(text, add_special_tokens=False).ids or [unknown]

    return Reader(split, Lexicon.load(folder)), first, last


class Network:
    def __init__(self, folder: Path) -> None:
        self._reader, self._first, self._last = load_reader(folder)
        (self._unknown,) = self._reader.read(_UNKNOWN).pieces
        self.lexicon = self._reader.lexicon
        self._session = open_session(folder / NETWORK_FILE)
        self._reads_context = reads_context(self._session)
        inputs = {given.name for given in self._session.get_inputs()}
        self._pack = blocks.pack_with_diff if "hints" in inputs else blocks.pack
        self._unpack = blocks.unpack
        if "bounds" in inputs:
            self._pack, self._unpack = looped.pack, looped.unpack

    def read(self, pairs: Iterable[Texts]) -> Iterator[Verdict]:
        """Lazily and in order, some hundred pairs ahead. A `PairError` is raised in its turn."""
        calls = (call for window in self._windows(pairs) for call in self._calls(window))
        found: dict[int, Verdict] = {}
        for (window, members, _), outputs in in_threads(self._run, calls, _CALLS_AHEAD):
            if members:
                verdicts = self._unpack([window.pairs[n] for n in members], outputs)
                found.update(zip(members, verdicts, strict=True))
            if len(found) == len(window.pairs):
                yield from map(self._wary, window.pairs, map(found.pop, range(len(found))))
                if window.error:
                    raise window.error

    def _wary(self, pair: Prepared, verdict: Verdict) -> Verdict:
        hidden = [n for n, word in enumerate(pair.words) if self._unknown in word[0]]
        if not (hidden and verdict.opinion):
            return verdict
        return verdict._replace(opinion=wary_of(verdict.opinion, pair.words, hidden))

    def _windows(self, pairs: Iterable[Texts]) -> Iterator[_Window]:
        prepared: list[Prepared] = []
        pieces = 0
        for texts in pairs:
            try:
                prepared.append(self._prepared(*texts))
            except PairError as error:
                yield _Window(prepared, error)
                return
            pieces += prepared[-1].pieces
            if pieces >= _PIECES_A_WINDOW:
                yield _Window(prepared, None)
                prepared, pieces = [], 0
        if prepared:
            yield _Window(prepared, None)

    def _prepared(self, a: Sentence, b: Sentence, context: str | None) -> Prepared:
        require_words(a, b)
        words = list(map(self._reader.read, a.tokens + b.tokens))
        pieces = blocks.SPECIAL + sum([len(word[0]) for word in words])
        if pieces > MAX_PIECES:
            raise too_long(pieces, MAX_PIECES)
        before = self._reader.context(context) if self._reads_context else ()
        return Prepared(a, b, words, before, pieces + 2 * len(before))

    def _calls(self, window: _Window) -> Iterator[_Call]:
        if not window.pairs:
            yield _Call(window, [], {})
        for members in blocks.blocks_of(window.pairs):
            pairs = [window.pairs[n] for n in members]
            laid = laid_out(pairs, self._reader, self._first, self._last)
            yield _Call(window, members, self._pack(pairs, laid))

    def _run(self, call: _Call) -> tuple[_Call, Any]:
        return call, call.feeds and self._session.run(None, call.feeds)


def require_words(a: Sentence, b: Sentence) -> None:
    if not a.tokens or not b.tokens:
        raise PairError("empty", "One side has no words. Give two sentences.")


def too_long(pieces: int, limit: int) -> PairError:
    return PairError(
        "too_long",
        f"The two sentences make {pieces} word pieces, and the network takes {limit}. "
        "Split them into shorter sentences.",
    )
