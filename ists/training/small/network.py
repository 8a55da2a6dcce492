"""The small network: a transformer over both sentences, with heads for all that a model says.

`export.py` writes the same computation as an ONNX graph; a test holds the two together.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ists.systems.neural.kinships import ANTONYM, FORM, OTHER_NUMBER, SAME, SYNONYM
from ists.systems.neural.word_diff import HINTS, TIES, word_diff
from ists.training.layers.arithmetic import feed_forward
from ists.training.layers.batches import Batch
from ists.training.layers.heads import (
    WIDTH,
    Hints,
    LinkHead,
    StartHead,
    cell_mask,
    mean_by,
    word_likeness,
)
from ists.training.small.meaning_head import Meaning, MeaningHead

# An attention head has a bias towards the other sentence, one towards kin of each of these, and one
# for each tie of the word diff.
ATTENDED = (SAME | FORM, SYNONYM, ANTONYM | OTHER_NUMBER)
EPSILON = 1e-12
# The cosine of the sentence vectors and its square, and the mean, gap and product of two coverages.
SCALARS = 8
# The share of batches that a range holds whole. Finer steps are worth clipping a rare value.
_COVERED = 0.75

Diff = tuple[Tensor, ...]  # as a `WordDiff`


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    positions: int
    size: int
    head_size: int
    heads: tuple[int, ...]  # for each layer
    inner: tuple[int, ...]  # for each layer, its feed-forward width


@dataclass(frozen=True)
class Outputs:
    starts: tuple[Tensor, Tensor]  # logits
    classes: Tensor  # logits
    vectors: Tensor  # examples × 2 × size, of length one
    similarity: Tensor  # not yet bounded
    meaning: Meaning


class Layer(nn.Module):
    def __init__(self, size: int, head_size: int, heads: int, inner: int) -> None:
        super().__init__()
        self.heads = heads
        self.attend = nn.Linear(size, 3 * heads * head_size)
        self.leanings = nn.Parameter(torch.zeros(heads, 1 + len(ATTENDED) + TIES))
        self.merge = nn.Linear(heads * head_size, size)
        self.first_norm = nn.LayerNorm(size, EPSILON)
        self.widen = nn.Linear(size, inner)
        self.narrow = nn.Linear(inner, size)
        self.second_norm = nn.LayerNorm(size, EPSILON)

    def attended(self, states: Tensor, ties: Tensor, padding: Tensor) -> Tensor:
        examples, pieces, _ = states.shape
        parts = self.attend(states).view(examples, pieces, 3, self.heads, -1).unbind(2)
        query, key, value = (part.transpose(1, 2) for part in parts)
        bias = (self.leanings @ ties.flatten(2)).view(examples, self.heads, pieces, pieces)
        scores = torch.add(bias + padding, query @ key.mT, alpha=query.shape[-1] ** -0.5)
        mixed: Tensor = scores.softmax(-1) @ value
        return mixed.transpose(1, 2).flatten(2)

    def forward(self, states: Tensor, ties: Tensor, padding: Tensor) -> Tensor:
        states = self.first_norm(states + self.merge(self.attended(states, ties, padding)))
        out: Tensor = self.second_norm(states + feed_forward(states, self.widen, self.narrow))
        return out


class SimilarityHead(nn.Module):
    """A sentence encoder's cosine and word coverage, corrected by what the links show."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.weigh = nn.Linear(size, 1)
        self.vector = nn.Linear(size, size)
        self.scalars = nn.Linear(SCALARS, 64)
        self.links = nn.Linear(2 * WIDTH, 64)
        self.out = nn.Linear(64, 1)
        self.direct = nn.Linear(SCALARS, 1, bias=False)
        with torch.no_grad():
            self.weigh.weight.zero_()
            self.vector.weight.copy_(torch.eye(size))
            self.vector.bias.zero_()
            self.direct.weight.copy_(4.5 * torch.eye(1, SCALARS))

    def forward(
        self, states: Tensor, likeness: Tensor, hidden: Tensor, linked: Tensor, batch: Batch
    ) -> tuple[Tensor, Tensor]:
        own = torch.stack([batch.sides == 0, batch.sides == 1], 1)
        own &= (batch.present & ~batch.in_context)[:, None]
        weights = self.weigh(states).mT.masked_fill(~own, -1e4).softmax(-1)
        vectors = functional.normalize(self.vector(weights @ states), dim=-1)
        cosine = (vectors[:, 0] * vectors[:, 1]).sum(-1, keepdim=True)
        sides = [
            (batch.words_a, likeness.amax(2), linked.amax(2)[:, None] @ batch.chunks_a),
            (batch.words_b, likeness.amax(1), linked.amax(1)[:, None] @ batch.chunks_b),
        ]
        covered = []
        for side, (words, alike, in_link) in enumerate(sides):
            weight = (words @ weights[:, side, :, None].detach())[..., 0]
            each = torch.stack([alike, in_link[:, 0]], 1)
            covered.append((each * weight[:, None]).sum(-1) / weight.sum(-1, keepdim=True))
        a, b = covered
        scalars = torch.cat([cosine, cosine.square(), (a + b) / 2, (a - b).abs(), a * b], -1)
        shown = (hidden * linked[..., None]).flatten(1, 2)
        mean = shown.sum(1) / (linked.sum((1, 2))[:, None] + 1)
        mixed = torch.relu(self.scalars(scalars) + self.links(torch.cat([mean, shown.amax(1)], -1)))
        return vectors, (self.out(mixed) + self.direct(scalars))[:, 0]


class SmallNetwork(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.pieces = nn.Parameter(torch.zeros(shape.vocabulary, shape.size), requires_grad=False)
        self.centre = nn.Parameter(torch.zeros(shape.size), requires_grad=False)
        self.positions = nn.Parameter(torch.zeros(shape.positions, shape.size), requires_grad=False)
        self.sides = nn.Parameter(torch.zeros(2, shape.size))
        self.hints = Hints(shape.size)
        self.diffed = nn.Parameter(torch.zeros(HINTS, shape.size))
        self.norm = nn.LayerNorm(shape.size, EPSILON)
        self.layers = nn.ModuleList(
            Layer(shape.size, shape.head_size, heads, inner)
            for heads, inner in zip(shape.heads, shape.inner, strict=True)
        )
        self.starts = StartHead(shape.size)
        self.links = LinkHead(shape.size)
        self.similarity = SimilarityHead(shape.size)
        self.meaning = MeaningHead(shape.size)
        self.ranges: dict[str, tuple[float, float]] = {}  # of the inputs of its linear layers

    @torch.no_grad()
    def measure_ranges(self, batches: Iterable[Batch]) -> None:
        """The exported graph scales to 8 bits by these, and not by the pairs that it is given."""
        names = {m: name for name, m in self.named_modules() if isinstance(m, nn.Linear)}
        seen = defaultdict(list)

        def note(module: Any, inputs: Any) -> None:
            seen[names[module]].append([float(x) for x in inputs[0].aminmax()])

        with ExitStack() as hooks:
            for module in names:
                hooks.enter_context(module.register_forward_pre_hook(note))
            for batch in batches:
                self(batch)
        for name, extremes in seen.items():
            lows, highs = torch.tensor(extremes).T
            self.ranges[name] = float(lows.quantile(1 - _COVERED)), float(highs.quantile(_COVERED))

    def embedded(self, batch: Batch, diff: Diff | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """What the first layer takes."""
        hints_a, hints_b, tied = diff or _diff(batch)
        states = self.pieces[batch.pieces] + self.hints(batch)
        states = states + (batch.words_a.mT @ hints_a + batch.words_b.mT @ hints_b) @ self.diffed
        states = states + self.positions[batch.positions.clamp(max=len(self.positions) - 1)]
        states = self.norm(states + functional.embedding(batch.sides, self.sides))
        kin = torch.stack([batch.kinships & bits > 0 for bits in ATTENDED], 1).float()
        kin = batch.words_a.mT[:, None] @ torch.cat([kin, tied], 1) @ batch.words_b[:, None]
        across = batch.sides[:, None, :, None] != batch.sides[:, None, None]
        ties = torch.cat([across.to(kin.dtype), kin + kin.mT], 1)
        return states, ties, ~batch.present[:, None, None] * -1e4

    def forward(self, batch: Batch) -> Outputs:
        diff = _diff(batch)
        states, ties, padding = self.embedded(batch, diff)
        for layer in self.layers:
            states = layer(states, ties, padding)
        a, b = mean_by(batch.words_a, states), mean_by(batch.words_b, states)
        likeness = word_likeness(self.pieces[batch.pieces] - self.centre, batch)
        starts = self.starts(a), self.starts(b)
        batch = replace(
            batch,
            chunks_a=_chunks(batch.chunks_a, starts[0], batch.words_a),
            chunks_b=_chunks(batch.chunks_b, starts[1], batch.words_b),
        )
        classes, hidden = self.links(a, b, likeness, batch)
        linked = (1 - classes.detach().softmax(-1)[..., 0]) * cell_mask(batch)
        vectors, similarity = self.similarity(states, likeness, hidden, linked, batch)
        meaning = self.meaning((a, b), diff[:2], likeness, hidden, batch)
        return Outputs(starts, classes, vectors, similarity + meaning.similarity, meaning)


def _diff(batch: Batch) -> Diff:
    sizes = (words.any(2).sum(1).cpu().numpy() for words in (batch.words_a, batch.words_b))
    diff = word_diff(batch.kinships.byte().cpu().numpy(), *sizes)
    return tuple(torch.from_numpy(part).float().to(batch.pieces.device) for part in diff)


def _chunks(given: Tensor, start_logits: Tensor, words: Tensor) -> Tensor:
    """The given chunks, and the network's own for a text that has none."""
    present = words.any(2)
    starts = (start_logits > 0) & present & ~given.any((1, 2))[:, None]
    starts[:, 0] = ~given.any((1, 2))
    numbers = (starts.cumsum(1) - 1).masked_fill(~present, -1)
    count = max(given.shape[1], int(numbers.max()) + 1)
    predicted = numbers[:, None] == torch.arange(count, device=given.device)[:, None]
    return functional.pad(given, (0, 0, 0, count - given.shape[1])) + predicted
