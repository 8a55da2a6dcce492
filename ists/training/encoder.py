"""The encoder's parts: the word pieces' embeddings, and two kinds of transformer layer."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

HEAD_SIZE = 64
# DeBERTa's relative positions: the furthest distance, and the buckets on each side of zero.
MAX_DISTANCE, BUCKETS = 512, 256
# A plain layer tells distances apart up to this.
NEAR = 16
NORM_EPSILON = 1e-7
ATTENTION_SCALE = (3 * HEAD_SIZE) ** -0.5

# The first pieces are special ones, which every pair has, so they are stored exactly.
_SPECIAL_PIECES = 4
# It lets an attention bias learn faster than the weights.
_BIAS_GAIN = 10


class EncoderShape(NamedTuple):
    size: int
    heads: int
    inner: int  # feed-forward units
    layers: int
    plain: bool = False  # of `PlainLayer`s


class FourBitEmbedding(nn.Module):
    """An embedding table that is never trained, with two values in a byte."""

    steps: Tensor
    scales: Tensor
    spread: Tensor
    remainders: Tensor
    halves: Tensor

    def __init__(self, pieces: Mapping[str, Tensor]) -> None:
        """`pieces` is what `in_four_bits` gives."""
        super().__init__()
        byte = torch.arange(256)
        derived = {
            "remainders": functional.pad(pieces["remainders"], (0, 0, 0, 1)),
            "halves": torch.stack([byte // 16, byte % 16], 1) - 7.5,
        }
        for name, values in {**pieces, **derived}.items():
            self.register_buffer(name, values, persistent=False)

    def forward(self, pieces: Tensor) -> Tensor:
        coarse = self.halves[self.steps[pieces].long()].flatten(-2) * self.scales[pieces]
        return (coarse + self.remainders[pieces.clamp(max=_SPECIAL_PIECES)]) * self.spread


def in_four_bits(table: Tensor) -> dict[str, Tensor]:
    """Each row takes the best of four scales, since clipping its largest values may pay."""

    def rounded(scales: Tensor) -> Tensor:
        return (table / scales + 7.5).round().clamp(0, 15)

    spread = table.std(0)
    table = table / spread
    tried = table.abs().amax(1, True) / 7.5 * table.new_tensor([1.0, 0.9, 0.8, 0.7])
    errors = [((rounded(x) - 7.5) * x - table).square().sum(1) for x in tried.T[..., None]]
    scales = tried.gather(1, torch.stack(errors, 1).argmin(1, True))
    steps = rounded(scales).to(torch.uint8)
    return {
        "steps": steps[:, ::2] << 4 | steps[:, 1::2],
        "scales": scales,
        "spread": spread,
        "remainders": (table - (steps - 7.5) * scales)[:_SPECIAL_PIECES].contiguous(),
    }


def position_buckets() -> Tensor:
    """DeBERTa's row of the position table for each distance, from the most negative up."""
    distance, near = np.arange(-MAX_DISTANCE, MAX_DISTANCE + 1), BUCKETS // 2
    ratio = np.log(np.maximum(abs(distance), near) / near) / np.log((MAX_DISTANCE - 1) / near)
    far = np.sign(distance) * (np.ceil(ratio * (near - 1)) + near)
    buckets = np.where(abs(distance) <= near, distance, far) + BUCKETS
    return torch.tensor(buckets.clip(0, 2 * BUCKETS - 1)).long()


class Layer(nn.Module):
    """DeBERTa's: an attention score also has the product of each content with the other's place."""

    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        size, width = shape.size, shape.heads * HEAD_SIZE
        self.heads = shape.heads
        self.query, self.key, self.value = (nn.Linear(size, width) for _ in range(3))
        self.merge = nn.Linear(width, size)
        self.up, self.down = nn.Linear(size, shape.inner), nn.Linear(shape.inner, size)
        self.first_norm, self.second_norm = (nn.LayerNorm(size, NORM_EPSILON) for _ in range(2))

    def forward(self, states: Tensor, padding: Tensor, places: tuple[Tensor, ...]) -> Tensor:
        count, length, _ = states.shape
        query, key, value = (
            x(states).view(count, length, self.heads, HEAD_SIZE).permute(2, 0, 1, 3).contiguous()
            for x in (self.query, self.key, self.value)
        )
        bias = (self.attention_bias(query, key, places) + padding).to(query.dtype)
        mixed = functional.scaled_dot_product_attention(
            query, key, value, bias.contiguous(), scale=ATTENTION_SCALE
        )
        return self.after_attention(states, mixed.permute(1, 2, 0, 3).flatten(2))

    def after_attention(self, states: Tensor, mixed: Tensor) -> Tensor:
        states = self.first_norm(states + self.merge(mixed))
        output: Tensor = self.second_norm(states + self.down(functional.gelu(self.up(states))))
        return output

    def attention_bias(self, query: Tensor, key: Tensor, places: tuple[Tensor, ...]) -> Tensor:
        """`places` are the position embeddings, and their rows for rising and falling distances."""
        embeddings, rising, falling = places
        n = rising.shape[0] // 2

        def by_distance(content: Tensor, positions: Tensor) -> Tensor:
            # In eight parts for training, or the gradient of `positions` leaves a GPU mostly idle.
            parts = 8 if content.is_cuda and torch.is_grad_enabled() else 1
            by_head = positions.view(2 * n, self.heads, HEAD_SIZE).permute(1, 2, 0)
            table = content.view(self.heads, parts, -1, HEAD_SIZE) @ by_head[:, None]
            # Viewing the rows as one shorter shifts each by one, which needs no gather.
            flat = table.view(self.heads, -1, 2 * n * n)[..., n - 1 : 2 * n * n - 1]
            return flat.view(self.heads, -1, n, 2 * n - 1)[..., :n]

        # All rows are projected before some are taken, so that the runtime does it once, at load.
        keys, queries = (
            functional.linear(embeddings, x.weight, x.bias) * ATTENTION_SCALE
            for x in (self.key, self.query)
        )
        return by_distance(query, keys[falling]) + by_distance(key, queries[rising]).transpose(2, 3)


class PlainLayer(Layer):
    """Cheaper: a head has a bias for each distance, for twin words, and for pieces of one text."""

    def __init__(self, shape: EncoderShape) -> None:
        super().__init__(shape)
        # At first one head in three is local, one is wide, and one looks at twins.
        roles = torch.arange(shape.heads) % 3
        distances = torch.arange(-NEAR, NEAR + 1).abs().log1p()
        slopes = torch.tensor([[1.5], [0.6], [0.0]])
        relations = torch.tensor([[0.0, 1.0], [0.0, 0.0], [3.0, -1.0]])
        self.by_distance = nn.Parameter(-distances * slopes[roles] / _BIAS_GAIN)
        self.by_relation = nn.Parameter(relations[roles] / _BIAS_GAIN)

    def attention_bias(self, query: Tensor, key: Tensor, places: tuple[Tensor, ...]) -> Tensor:
        """`places` say of any two pieces: their distance, if they are twins, if in one text."""
        distances, twins, together = places
        by_relation = _BIAS_GAIN * self.by_relation[..., None, None, None]
        by_distance = (_BIAS_GAIN * self.by_distance)[:, distances][:, None]
        return by_distance + by_relation[:, 0] * twins + by_relation[:, 1] * together
