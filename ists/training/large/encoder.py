"""DeBERTa-v3's encoder, written out so that it trains quickly on a CPU and can be exported.

The published code projects all 512 relative positions at every step. This one projects the few
that a batch has, and finds each pair's by a change of shape instead of a lookup.
"""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ists.errors import ResourceError
from ists.training.layers.arithmetic import feed_forward

EPSILON = 1e-7
# Distances beyond this all share one position.
REACH = 512
# The first pieces, such as [CLS], have values far out, and so are kept exactly.
SPECIAL = 4

_PUBLISHED_NAMES = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "merge": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "second_norm": "output.LayerNorm",
}


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    size: int
    heads: int
    inner: int
    layers: int
    buckets: int  # relative positions on either side

    @property
    def frozen(self) -> int:
        """The lowest layers stay as they were pretrained, which saves a fifth of the time."""
        return self.layers // 3

    @property
    def scale(self) -> float:
        """Of an attention score, which is the sum of three products."""
        return 1 / sqrt(3 * self.size // self.heads)


def position_rows(buckets: int) -> NDArray[np.int64]:
    """The row of each distance from -REACH to REACH: exact when near, logarithmic when far."""
    distance, near = np.arange(-REACH, REACH + 1), buckets // 2
    ratio = np.log(np.maximum(abs(distance), near) / near) / np.log((REACH - 1) / near)
    far = np.sign(distance) * (np.ceil(ratio * (near - 1)) + near)
    rows = np.where(abs(distance) <= near, distance, far) + buckets
    return rows.clip(0, 2 * buckets - 1).astype(np.int64)


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, size = shape, shape.size
        self.query, self.key = nn.Linear(size, size), nn.Linear(size, size)
        self.value, self.merge = nn.Linear(size, size), nn.Linear(size, size)
        self.widen, self.narrow = nn.Linear(size, shape.inner), nn.Linear(shape.inner, size)
        self.first_norm, self.second_norm = (nn.LayerNorm(size, EPSILON) for _ in range(2))

    def forward(self, states: Tensor, positions: Tensor, padding: Tensor) -> Tensor:
        """`positions` has a row for each distance, from the most negative up."""
        query, key, value = (self._by_head(x(states)) for x in (self.query, self.key, self.value))
        to_place = _skewed(query @ self._by_head(self.key(positions.flip(0))).mT)
        from_place = _skewed(key @ self._by_head(self.query(positions)).mT).mT
        scores = (query @ key.mT + to_place + from_place) * self.shape.scale + padding
        mixed = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        states = self.first_norm(states + self.merge(mixed))
        output: Tensor = self.second_norm(states + feed_forward(states, self.widen, self.narrow))
        return output

    def _by_head(self, rows: Tensor) -> Tensor:
        return rows.view(*rows.shape[:-1], self.shape.heads, -1).transpose(-2, -3)


def _skewed(table: Tensor) -> Tensor:
    """From n rows of 2n - 1 to n rows of n, where row i starts at its column n - 1 - i."""
    n = table.shape[-2]
    flat = table.flatten(-2)[..., n - 1 : n - 1 + n * (2 * n - 2)]
    return flat.view(*table.shape[:-2], n, 2 * n - 2)[..., :n]


class Encoder(nn.Module):
    """The word pieces are kept at four bits from the start, so training makes up for the loss."""

    steps: Tensor
    scales: Tensor
    centre: Tensor
    spread: Tensor
    positions: Tensor
    remainders: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.register_buffer("steps", torch.zeros(shape.vocabulary, shape.size, dtype=torch.uint8))
        self.register_buffer("scales", torch.zeros(shape.vocabulary, 1))
        self.register_buffer("centre", torch.zeros(shape.size))
        self.register_buffer("spread", torch.zeros(shape.size))
        self.register_buffer("positions", torch.zeros(2 * shape.buckets, shape.size))
        self.register_buffer("remainders", torch.zeros(SPECIAL + 1, shape.size))
        self.norm = nn.LayerNorm(shape.size, EPSILON)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        for part in (self.norm, *list(self.layers)[: shape.frozen]):
            part.requires_grad_(False)
        self._rows = torch.from_numpy(position_rows(shape.buckets))

    def embedded(self, pieces: Tensor) -> Tensor:
        """Less the mean of all pieces."""
        coarse = (self.steps[pieces] - 7.5) * self.scales[pieces]
        return (coarse + self.remainders[pieces.clamp(max=SPECIAL)]) * self.spread

    def forward(self, embedded: Tensor, hints: Tensor, present: Tensor) -> Tensor:
        length = embedded.shape[1]
        distances = torch.arange(1 - length, length).clamp(-REACH, REACH)
        positions = self.positions[self._rows[distances + REACH]]
        padding = (present.float()[:, None, None] - 1) * 1e4
        states: Tensor = self.norm(embedded + self.centre)
        for n, layer in enumerate(self.layers):
            if n == self.shape.frozen:
                states = states + hints
            states = layer(states, positions, padding)
        return states

    @classmethod
    def of(cls, published: Any, vocabulary: int) -> "Encoder":
        """From transformers' model, with the first and so the commonest of its word pieces."""
        config = published.config
        usual = {"model_type": "deberta-v2", "share_att_key": True, "position_biased_input": False}
        if any(getattr(config, name, None) != value for name, value in usual.items()):
            raise ResourceError(f"{config.name_or_path} is not a DeBERTa-v3 encoder. Name one.")
        sizes = config.hidden_size, config.num_attention_heads, config.intermediate_size
        encoder = cls(Shape(vocabulary, *sizes, config.num_hidden_layers, config.position_buckets))
        table = published.embeddings.word_embeddings.weight.detach()[:vocabulary]
        encoder.centre, encoder.spread = table.mean(0), table.std(0)
        table = (table - encoder.centre) / encoder.spread
        encoder.steps, encoder.scales = _in_four_bits(table)
        encoder.remainders[:SPECIAL] = (table - (encoder.steps - 7.5) * encoder.scales)[:SPECIAL]
        encoder.positions = published.encoder.get_rel_embedding().detach()
        encoder.norm.load_state_dict(published.embeddings.LayerNorm.state_dict())
        for own, theirs in zip(encoder.layers, published.encoder.layer, strict=True):
            for name, path in _PUBLISHED_NAMES.items():
                own.get_submodule(name).load_state_dict(theirs.get_submodule(path).state_dict())
        return encoder


def _in_four_bits(table: Tensor) -> tuple[Tensor, Tensor]:
    """Sixteen even steps for each row, and the size of step with which it loses least."""

    def steps(scales: Tensor) -> Tensor:
        return (table / scales + 7.5).round().clamp(0, 15)

    sizes = table.abs().amax(1, True) / 7.5 * torch.tensor([1.0, 0.9, 0.8, 0.7])
    errors = [((steps(s) - 7.5) * s - table).square().sum(1) for s in sizes.T[..., None]]
    best = sizes.gather(1, torch.stack(errors, 1).argmin(1, True))
    return steps(best).to(torch.uint8), best
