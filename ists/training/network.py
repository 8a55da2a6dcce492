"""One network at three sizes: the teacher, `deep` and `neural`.

A student reads `[CLS] context A [SEP] B [SEP]` once, and gives both directions. The teacher reads
the context before each text, and each order in a pass of its own. Sizes are given in examples E,
pieces P, and the words of each text, A and B.
"""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize, pad

from ists.alignment import NOALI, RELATIONS
from ists.systems.network.labels import KINDS, LABELS, STANCES
from ists.systems.network.reading import PIECES_FILE, TOKENIZER_FILE
from ists.training.encoder import (
    BUCKETS,
    HEAD_SIZE,
    MAX_DISTANCE,
    NEAR,
    NORM_EPSILON,
    EncoderShape,
    FourBitEmbedding,
    Layer,
    PlainLayer,
    position_buckets,
)

VECTOR_SIZE = 384
# The similarity is learnt in units of this spread about this middle.
SIMILARITY_MIDDLE, SIMILARITY_SPREAD = 3, 1.25

_WIDTH = 192  # of the heads' hidden layers


class Batch(NamedTuple):
    """Padding is zero."""

    pieces: Tensor  # E P
    present: Tensor  # E P
    words_a: Tensor  # E A P: 1 where the piece is the word's
    words_b: Tensor  # E B P
    same: Tensor  # E A B: 1 where two words are twins, with one spelling


class Logits(NamedTuple):
    """Where an axis has two rows, they are A's and B's."""

    stances: Tensor  # E 2 STANCES, to the other text
    marks: Tensor  # E 2
    similarity: Tensor  # E: no logit, but from 0 to 5
    changes: Tensor  # E A+B 1+KINDS: that the meaning changes at a word, and how
    starts: Tensor  # E A+B: that a chunk starts here; a text's first word always does
    vectors: Tensor  # E 2 VECTOR_SIZE, not normalised
    states: Tensor  # E A+B size, for the link head
    likeness: Tensor  # E A B, of the words' embeddings, for the link head


class LinkHead(nn.Module):
    """Class logits for each chunk pair, which also sees its best rivals in its row and column."""

    factors: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("factors", _factors(), persistent=False)
        self.chunk = nn.Linear(size, 3 * _WIDTH)
        self.pair, self.features = nn.Linear(2 * _WIDTH, _WIDTH), nn.Linear(8, _WIDTH)
        self.again, self.row, self.column = (nn.Linear(_WIDTH, _WIDTH) for _ in range(3))
        self.out = nn.Linear(_WIDTH, len(self.factors))
        nn.init.normal_(self.features.weight, std=0.3)

    def forward(self, logits: Logits, batch: Batch, a: Tensor, b: Tensor) -> Tensor:
        """`a` and `b` are E × chunks × words, and 1 where the word is the chunk's."""
        states_a, states_b = logits.states[:, : a.shape[2]], logits.states[:, a.shape[2] :]
        left, as_first, _ = self.chunk(_mean_by(a, states_a))[:, :, None].chunk(3, -1)
        right, _, as_second = self.chunk(_mean_by(b, states_b))[:, None].chunk(3, -1)
        features = _chunk_features(torch.stack([batch.same, logits.likeness.float()], 1), a, b)
        hidden = self.pair(torch.cat([left * right, (left - right).abs()], -1))
        hidden = (hidden + as_first + as_second + self.features(features)).relu()
        hidden = hidden * ((a.sum(2) > 0)[:, :, None] & (b.sum(2) > 0)[:, None])[..., None]
        rivals = self.row(hidden.amax(2, True)) + self.column(hidden.amax(1, True))
        factors: Tensor = self.out(hidden + (self.again(hidden) + rivals).relu())
        return (factors @ self.factors).float()


class Network(nn.Module):
    """Links are a second call, `network.links(logits, batch, a, b)`, as they need the chunks."""

    centre: Tensor
    positions: Tensor
    buckets: Tensor

    def __init__(self, shape: EncoderShape, embedding: nn.Module) -> None:
        """`embedding` gives a piece's vector less `centre`, the mean of all. It is not trained."""
        super().__init__()
        self.shape, self.embedding, size = shape, embedding, shape.size
        self.register_buffer("centre", torch.zeros(size))
        self.register_buffer("positions", torch.zeros(2 * BUCKETS, size))
        self.register_buffer("buckets", position_buckets(), persistent=False)
        self.norm, self.hints = nn.LayerNorm(size, NORM_EPSILON), nn.Linear(8, size, bias=False)
        kind = PlainLayer if shape.plain else Layer
        self.layers = nn.ModuleList(kind(shape) for _ in range(shape.layers))
        self.pool, self.stances = nn.Linear(size, size), nn.Linear(size, len(STANCES))
        self.whole = nn.Linear(3 * size, 2 * _WIDTH)
        self.scores = nn.Linear(2 * _WIDTH, 2 * len(STANCES) + 3)
        self.word, self.setting = nn.Linear(size, _WIDTH), nn.Linear(size, _WIDTH)
        self.changes = nn.Linear(_WIDTH, 1 + len(KINDS))
        self.boundary, self.starts = nn.Linear(size, _WIDTH), nn.Linear(_WIDTH // 2, 1)
        self.vector, self.links = nn.Linear(2 * size, VECTOR_SIZE), LinkHead(size)
        with torch.no_grad():
            self.hints.weight.zero_()
            self.scores.weight.mul_(0.1)
            self.changes.bias[0] = -4

    def forward(self, batch: Batch) -> Logits:
        return self.read(batch, self.encode(batch))

    def encode(self, batch: Batch, known: Sequence[Tensor] = ()) -> list[Tensor]:
        """Each layer's output, E × P × size. Those of the first layers may be `known` already."""
        outputs = list(known)
        if outputs:
            states = outputs[-1]
        else:
            embedded = self.embedding(batch.pieces)
            states = self.norm(embedded + self.centre) + self.hints(_twin_hints(batch))
        padding, places = (batch.present.float()[None, :, None] - 1) * 1e4, self._places(batch)
        for layer in list(self.layers)[len(outputs) :]:
            outputs.append(states := layer(states, padding, places))
        return outputs

    def read(self, batch: Batch, outputs: Sequence[Tensor]) -> Logits:
        """The heads, on what `encode` gives."""
        embedded, states, sides = self.embedding(batch.pieces), outputs[-1], _sides(batch)
        first = states[:, 0]
        whole = torch.cat([first, _mean_by(sides, states).flatten(1)], 1)
        scores = self.scores(gelu(self.whole(whole))).float()
        # The pretrained entailment head speaks only of A to B.
        pretrained = pad(self.stances(gelu(self.pool(first)))[:, None], (0, 0, 0, 1))
        stances = scores[:, :6].reshape(-1, 2, 3) + pretrained
        marks = scores[:, 6:8] + 0.3 * stances[..., 1] - 0.15 * (stances[..., 0] + stances[..., 2])
        similarity = SIMILARITY_MIDDLE + SIMILARITY_SPREAD * scores[:, 8]

        words = _mean_by(torch.cat([batch.words_a, batch.words_b], 1), states)
        changes = self.changes(gelu(self.word(words) + self.setting(first)[:, None])).float()
        here, for_next = self.boundary(words).chunk(2, -1)
        starts = self.starts((here + pad(for_next, (0, 0, 1, 0))[:, :-1]).relu())[..., 0].float()

        early = outputs[len(outputs) // 3 - 1]
        pooled = torch.cat([10 * _mean_by(sides, embedded), _mean_by(sides, early)], -1)
        vectors = self.vector(pooled).float()
        a, b = (normalize(side @ embedded, dim=-1) for side in (batch.words_a, batch.words_b))
        likeness = (a @ b.transpose(-1, -2)).relu().square()
        return Logits(stances, marks, similarity, changes, starts, vectors, words, likeness)

    def _places(self, batch: Batch) -> tuple[Tensor, ...]:
        """What the layers' `attention_bias` takes."""
        n, device = batch.pieces.shape[1], batch.pieces.device
        if self.shape.plain:
            steps, sides = torch.arange(n, device=device), _sides(batch)
            distances = (steps[:, None] - steps).clamp(-NEAR, NEAR) + NEAR
            twins = batch.words_a.transpose(-1, -2) @ batch.same @ batch.words_b
            return distances, twins + twins.transpose(-1, -2), sides.transpose(-1, -2) @ sides
        rising = (torch.arange(2 * n, device=device) + 1 - n).clamp(-MAX_DISTANCE, MAX_DISTANCE)
        rows = [self.buckets[MAX_DISTANCE + x] for x in (rising, -rising)]
        if torch.jit.is_tracing():  # type: ignore[attr-defined,no-untyped-call]
            return self.positions, *rows
        first = max(0, BUCKETS - n)  # projecting rows that no distance has would only cost time
        return self.positions[first : BUCKETS + n + 1], *(x - first for x in rows)


def network_of(weights: Mapping[str, Tensor], embedding: nn.Module) -> Network:
    """The shape is read from the weights."""
    inner, size = weights["layers.0.up.weight"].shape
    heads = len(weights["layers.0.query.bias"]) // HEAD_SIZE
    layers = sum(name.endswith(".up.bias") for name in weights)
    shape = EncoderShape(size, heads, inner, layers, "layers.0.by_distance" in weights)
    network = Network(shape, embedding)
    network.load_state_dict({**weights, **embedding.state_dict(prefix="embedding.")})
    return network.eval()


def save_network(network: Network, path: Path) -> None:
    """All weights but the embedding, which the students share."""
    weights = {k: x for k, x in network.state_dict().items() if not k.startswith("embedding.")}
    save_file({k: x.half().contiguous().cpu() for k, x in weights.items()}, path)


def load_network(path: Path, embedding: nn.Module) -> Network:
    # The distilled weights are kept as they were made, with other names for the feed-forward.
    weights = {
        name.replace(".widen.", ".up.").replace(".narrow.", ".down."): values
        for name, values in load_file(path).items()
    }
    return network_of(weights, embedding)


def load_student(weights: Path, word_pieces: Path) -> Network:
    return load_network(weights, FourBitEmbedding(load_file(word_pieces / PIECES_FILE)))


def copy_word_pieces(source: Path, destination: Path) -> None:
    for name in (TOKENIZER_FILE, PIECES_FILE):
        shutil.copyfile(source / name, destination / name)


def _factors() -> Tensor:
    """A class's logit is the sum of its own, its relation's, its score's and one for any link."""
    rows = [
        [label == other for other in LABELS]
        + [label[0] == relation for relation in RELATIONS]
        + [label[1] == score for score in (1, 2, 3, 4)]
        + [label[0] != NOALI]
        for label in LABELS
    ]
    return torch.tensor(rows).T.float()


def _mean_by(members: Tensor, values: Tensor) -> Tensor:
    return members / members.sum(-1, keepdim=True).clamp(min=1) @ values


def _sides(batch: Batch) -> Tensor:
    """E × 2 × P: 1 where the piece is A's, and B's."""
    return torch.stack([batch.words_a.sum(1), batch.words_b.sum(1)], 1)


def _twin_hints(batch: Batch) -> Tensor:
    """Four flags a word: it exists, has a twin, and does so with the previous or next word."""
    same = batch.same
    twos = same[:, 1:, 1:] * same[:, :-1, :-1]
    tables = [torch.ones_like(same), same, pad(twos, (1, 0, 1, 0)), pad(twos, (0, 1, 0, 1))]
    stacked = torch.stack(tables, -1)
    of_a = batch.words_a.transpose(-1, -2) @ stacked.amax(2)
    return torch.cat([of_a, batch.words_b.transpose(-1, -2) @ stacked.amax(1)], -1)


def _chunk_features(kinship: Tensor, a: Tensor, b: Tensor) -> Tensor:
    """For each chunk pair: how much of each the other covers, their sizes, and their distance."""
    in_b = (kinship @ b[:, None].transpose(-1, -2)).clamp(max=1)
    in_a = (kinship.transpose(-1, -2) @ a[:, None].transpose(-1, -2)).clamp(max=1)
    covered = [_mean_by(a[:, None], in_b), _mean_by(b[:, None], in_a).transpose(-1, -2)]
    size_a, size_b = a.sum(2), b.sum(2)
    place_a, place_b = ((x.cumsum(1) - x / 2) / x.sum(1, True) for x in (size_a, size_b))
    apart = place_a[:, :, None] - place_b[:, None]
    sizes = [1 / size_a.clamp(min=1)[:, :, None], 1 / size_b.clamp(min=1)[:, None]]
    rest = torch.stack([x.expand_as(apart) for x in (*sizes, apart, apart.abs())], 1)
    return torch.cat([*covered, rest], 1).permute(0, 2, 3, 1)
