"""Examples as padded tensors, in batches of like length."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ists.alignment import Sentence
from ists.systems.neural.reading import IN_CONTEXT, Reader
from ists.training.examples.example import Example

# The special pieces before and after the first sentence, and before and after the second.
Frame = tuple[Sequence[int], Sequence[int], Sequence[int], Sequence[int]]

# Lengths are rounded up to a multiple of this, since a CPU compiles a kernel for each new shape.
ROUND = 4


@dataclass(frozen=True)
class Batch:
    """Shapes are in examples E, pieces P, words A and B, and chunks. Padding is zero."""

    pieces: Tensor  # E P
    present: Tensor  # E P
    in_context: Tensor  # E P
    sides: Tensor  # E P: 1 in the second sentence
    positions: Tensor  # E P, counted within each sentence
    shapes: Tensor  # E P
    words_a: Tensor  # E A P: 1 where the piece is the word's
    words_b: Tensor  # E B P
    kinships: Tensor  # E A B
    chunks_a: Tensor  # E chunks A: 1 where the word is the chunk's
    chunks_b: Tensor  # E chunks B

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(getattr(self, field.name).to(device) for field in fields(self)))


def collate(examples: Sequence[Example], reader: Reader, frame: Frame) -> Batch:
    columns: list[list[NDArray[Any]]] = [[] for _ in range(9)]
    for example in examples:
        rows: list[tuple[int, ...]] = []
        facts = []
        for side, sentence in enumerate((example.a, example.b)):
            words = [reader.read(token) for token in sentence.tokens]
            own = [(piece, 0, -1) for piece in frame[2 * side]]
            own += [(piece, 0, IN_CONTEXT) for piece in reader.context(example.context)]
            own += [(piece, w.shape, n) for n, w in enumerate(words) for piece in w.pieces]
            own += [(piece, 0, -1) for piece in frame[2 * side + 1]]
            rows += [(*row, side, position) for position, row in enumerate(own)]
            facts.append(np.array([word[1:] for word in words]).T)
        pieces, shapes, word, sides, positions = np.array(rows).T
        members = [
            ((word == np.arange(f.shape[1])[:, None]) & (sides == side)).astype(np.float32)
            for side, f in enumerate(facts)
        ]
        kinships = reader.kinships(facts[0][:, :, None], facts[1][:, None, :]).astype(np.int64)
        present, in_context = np.ones(len(rows), bool), word == IN_CONTEXT
        arrays = (pieces, present, in_context, sides, positions, shapes, *members, kinships)
        for column, array in zip(columns, arrays, strict=True):
            column.append(array)
    *by_piece, kinship_tables = map(padded, columns)
    spare = -by_piece[0].shape[-1] % ROUND
    by_piece = [functional.pad(values, (0, spare)) for values in by_piece]
    return Batch(*(*by_piece, kinship_tables, *_memberships(examples)))


def padded(arrays: Sequence[NDArray[Any]]) -> Tensor:
    stacked = np.zeros((len(arrays), *np.max([x.shape for x in arrays], axis=0)), arrays[0].dtype)
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked)


def grouped(
    examples: Sequence[Example], reader: Reader, pieces: int, rng: random.Random | None = None
) -> list[list[int]]:
    """Indices in even groups of about `pieces` word pieces with padding; shuffled by `rng`."""
    lengths = [_length(example, reader) for example in examples]
    jitter = [n * rng.uniform(0.93, 1.07) for n in lengths] if rng else lengths
    groups: list[list[int]] = []
    for index in sorted(range(len(examples)), key=jitter.__getitem__):
        size = len(groups[-1]) if groups else 0
        if not size or (size % 2 == 0 and (size + 1) * lengths[index] > pieces):
            groups.append([])
        groups[-1].append(index)
    if rng:
        rng.shuffle(groups)
    return groups


def in_blocks(
    examples: Sequence[Example], reader: Reader, pieces: int, rng: random.Random
) -> list[list[Example]]:
    """For plenty of examples: shuffled groups in few shapes, with hardly any padding."""
    by_length = defaultdict(list)
    for example in rng.sample(examples, len(examples)):
        by_length[-(-_length(example, reader) // ROUND) * ROUND].append(example)
    groups = []
    for length, alike in sorted(by_length.items()):
        size = max(1, round(pieces / length / ROUND)) * ROUND
        groups += [alike[first : first + size] for first in range(0, len(alike), size)]
    return rng.sample(groups, len(groups))


def _length(example: Example, reader: Reader) -> int:
    tokens = (*example.a.tokens, *example.b.tokens)
    return (
        4
        + 2 * len(reader.context(example.context))
        + sum(len(reader.read(token).pieces) for token in tokens)
    )


def _memberships(examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    return padded([_members(x.a) for x in examples]), padded([_members(x.b) for x in examples])


def _members(sentence: Sentence) -> NDArray[np.float32]:
    members = np.zeros((len(sentence.chunks or ()), len(sentence.tokens)), np.float32)
    for row, chunk in zip(members, sentence.chunks or (), strict=True):
        row[chunk.start : chunk.end] = 1
    return members
