"""Pairs of texts as word pieces in flat tensors, from which a batch is gathered on the device."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ists.systems.network.reading import Reader
from ists.training.examples import Example
from ists.training.network import Batch

Rows = NDArray[np.int64]
PairTokens = tuple[Sequence[str], Sequence[str], str | None]  # A, B and their context

MAX_PIECES = 384  # in a pair, with its context once

# The numbers of three texts that every table has: no context, `[CLS]` and `[SEP]`.
_EMPTY, _FIRST, _LAST = range(3)
# Where A and B stand among the seven texts that make up an input.
_A, _B = 2, 5


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class EncodedPairs:
    """Each distinct text is stored once. A row is a pair's position in what was given."""

    def __init__(self, pairs: Iterable[PairTokens], reader: Reader) -> None:
        self.device = training_device()
        pieces, owners = array("i", [reader.first, reader.last]), array("i", [0, 0])
        spellings, sizes = array("q"), [(0, 0), (1, 0), (1, 0)]
        numbers: dict[tuple[str, ...] | str | None, int] = {None: _EMPTY}

        def number_of(text: tuple[str, ...] | str | None) -> int:
            if text not in numbers:
                numbers[text], before = len(sizes), len(pieces)
                if isinstance(text, tuple):
                    for position, word in enumerate(map(reader.word, text)):
                        pieces.extend(word.pieces)
                        owners.extend([position] * len(word.pieces))
                        spellings.append(word.spelling)
                else:
                    pieces.extend(reader.context(text))
                    owners.extend([0] * (len(pieces) - before))
                sizes.append((len(pieces) - before, len(text) if isinstance(text, tuple) else 0))
            return numbers[text]

        numbered = [
            [number_of(x) for x in (tuple(a), tuple(b), context)] for a, b, context in pairs
        ]
        self._texts = np.array(numbered, np.int64).reshape(-1, 3)
        self._sizes = np.array(sizes)  # of each text, in pieces and in words
        self._pieces, self._owners, self._spellings, self._sizes_there = (
            torch.from_numpy(np.asarray(x)).to(self.device)
            for x in (pieces, owners, spellings, self._sizes)
        )
        self._firsts = self._sizes_there.cumsum(0) - self._sizes_there
        self.lengths: Rows = self._sizes[self._texts, 0].sum(1) + 3
        self.words: Rows = self._sizes[self._texts[:, :2], 1]
        self.usable = (self.lengths <= MAX_PIECES) & (self.words > 0).all(1)

    def length_buckets(self, pieces: int, rng: np.random.Generator) -> list[Rows]:
        """The usable rows, in shuffled groups of like length that have about so many pieces."""
        rows = rng.permutation(np.flatnonzero(self.usable))
        rows = rows[np.argsort(self.lengths[rows] + 2 * rng.random(len(rows)))]
        numbers = self.lengths[rows].cumsum() // pieces
        groups = np.split(rows, np.flatnonzero(np.diff(numbers)) + 1)
        return [groups[n] for n in rng.permutation(len(groups)) if len(groups[n])]

    def batch(self, rows: Rows, *, swapped: bool = False, context_twice: bool = False) -> Batch:
        a, b, context = self._texts[rows].T
        a, b = (b, a) if swapped else (a, b)
        again = context if context_twice else _EMPTY
        texts = np.stack(np.broadcast_arrays(_FIRST, context, a, _LAST, again, b, _LAST), 1)
        length = int(self._sizes[texts, 0].sum(1).max())
        if self.device.type == "cuda":  # its kernels, and `Layer`, want a multiple of eight
            length += -length % 8
        there = torch.from_numpy(texts).to(self.device, non_blocking=True)
        sizes, firsts = self._sizes_there[there], self._firsts[there]
        ends = sizes[..., 0].cumsum(1)
        places = torch.arange(length, device=self.device).expand(len(rows), -1).contiguous()
        present = places < ends[:, -1:]
        text_at = torch.searchsorted(ends, places, right=True).clamp(max=texts.shape[1] - 1)
        stored_at = ((firsts[..., 0] - ends + sizes[..., 0]).gather(1, text_at) + places) * present

        def words_of(side: int) -> tuple[Tensor, Tensor]:
            words = torch.arange(int(self._sizes[texts[:, side], 1].max()), device=self.device)
            owned = self._owners[stored_at][:, None] == words[:, None]
            real = words < sizes[:, side, 1:]
            spellings = self._spellings[(firsts[:, side, 1:] + words) * real]
            # Padding is spelt differently on each side, so it has no twin.
            return ((text_at == side)[:, None] & owned).float(), spellings.where(real, -side)

        (words_a, spellings_a), (words_b, spellings_b) = words_of(_A), words_of(_B)
        same = (spellings_a[:, :, None] == spellings_b[:, None]).float()
        return Batch(self._pieces[stored_at].long() * present, present, words_a, words_b, same)


def real_words(batch: Batch) -> Tensor:
    """E × A+B: which words are not padding."""
    return torch.cat([batch.words_a.any(2), batch.words_b.any(2)], 1)


def chunk_members(starts: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """From the words that start a chunk, E × A+B, to E × chunks × words for A and for B."""

    def members(starts: Tensor, real: Tensor) -> Tensor:
        numbers = (starts & real)[:, 1:].cumsum(1)  # a text's first word always starts one
        numbers = torch.nn.functional.pad(numbers, (1, 0))
        chunks = torch.arange(int(numbers.max()) + 1, device=starts.device)
        return ((numbers[:, None] == chunks[:, None]) & real[:, None]).float()

    middle, real = batch.words_a.shape[1], real_words(batch)
    return members(starts[:, :middle], real[:, :middle]), members(
        starts[:, middle:], real[:, middle:]
    )


def gold_targets(examples: Sequence[Example], batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    """The words that start a chunk, the classes of chunk pairs, and which examples have them."""
    words_a, words_b = batch.same.shape[1:]
    starts = np.zeros((len(examples), words_a + words_b), bool)
    shapes = [x.classes.shape for x in examples if x.classes is not None]
    classes = np.zeros((len(examples), *np.max(shapes, 0)), np.float32)
    for n, x in enumerate(examples):
        if x.classes is not None:
            starts[n, [chunk.start for chunk in x.a.chunks or ()]] = True
            starts[n, [words_a + chunk.start for chunk in x.b.chunks or ()]] = True
            classes[n, : x.classes.shape[0], : x.classes.shape[1]] = x.classes
    starts_there, classes_there = (
        torch.from_numpy(x).to(batch.same.device) for x in (starts, classes)
    )
    return starts_there, classes_there, starts_there.any(1)
