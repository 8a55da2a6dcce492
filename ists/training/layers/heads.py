"""The layers that teachers and student share: hints going in, chunks and links coming out."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ists.alignment import NOALI, RELATIONS
from ists.systems.neural.kinships import BITS, KINSHIPS, REVERSED
from ists.systems.neural.labels import LABELS
from ists.systems.neural.reading import SHAPES
from ists.training.layers.batches import Batch

WIDTH = 192
# Both ways for each kinship and for the likeness of word vectors; two lengths; two of position.
FEATURES = 2 * (KINSHIPS + 1) + 4
# A class's logit is the sum of its own, its relation's, its score's and one for any link.
FACTORS = torch.tensor(
    [
        [label == other for other in LABELS]
        + [label[0] == relation for relation in RELATIONS]
        + [label[1] == score for score in (1, 2, 3, 4)]
        + [label[0] != NOALI]
        for label in LABELS
    ]
).T.float()


def mean_by(members: Tensor, values: Tensor) -> Tensor:
    return members / members.sum(-1, keepdim=True).clamp(min=1) @ values


def bits_of(kinships: Tensor) -> Tensor:
    return torch.from_numpy(BITS).to(kinships.device)[kinships]


def reversed_kinships(kinships: Tensor) -> Tensor:
    return torch.from_numpy(REVERSED).to(kinships.device).long()[kinships].transpose(1, 2)


class Hints(nn.Module):
    """Added to a piece's embedding: its word's shape, and what kin it has in the other sentence."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.shapes = nn.Parameter(torch.zeros(SHAPES, size))
        self.kin = nn.Parameter(torch.zeros(KINSHIPS, size))

    def forward(self, batch: Batch) -> Tensor:
        a = bits_of(batch.kinships).amax(2)
        b = bits_of(reversed_kinships(batch.kinships)).amax(2)
        kin = batch.words_a.mT @ a + batch.words_b.mT @ b
        return functional.embedding(batch.shapes, self.shapes) + kin @ self.kin


class StartHead(nn.Module):
    """For each word, the logit that a chunk starts with it, from its state and the one before."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.both = nn.Linear(size, WIDTH)
        self.out = nn.Linear(WIDTH // 2, 1)

    def forward(self, words: Tensor) -> Tensor:
        own, for_next = self.both(words).chunk(2, -1)
        before = functional.pad(for_next, (0, 0, 1, 0))[:, :-1]
        logits: Tensor = self.out(torch.relu(own + before))[..., 0]
        return logits


class LinkHead(nn.Module):
    """Class logits for each chunk pair, which also sees its best rivals in its row and column."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.chunk = nn.Linear(size, WIDTH * 3)
        self.pair = nn.Linear(2 * WIDTH, WIDTH)
        self.features = nn.Linear(FEATURES, WIDTH)
        self.again = nn.Linear(WIDTH, WIDTH)
        self.row = nn.Linear(WIDTH, WIDTH)
        self.column = nn.Linear(WIDTH, WIDTH)
        self.out = nn.Linear(WIDTH, len(FACTORS))
        nn.init.normal_(self.features.weight, std=0.3)

    def forward(
        self, a: Tensor, b: Tensor, likeness: Tensor, batch: Batch
    ) -> tuple[Tensor, Tensor]:
        """From word states and their likeness: the logits, and the hidden states behind them."""
        left, as_first, _ = self.chunk(mean_by(batch.chunks_a, a))[:, :, None].chunk(3, -1)
        right, _, as_second = self.chunk(mean_by(batch.chunks_b, b))[:, None].chunk(3, -1)
        mask = cell_mask(batch)[..., None]
        hidden = self.pair(torch.cat([left * right, (left - right).abs()], -1))
        hidden = hidden + as_first + as_second + self.features(_features(likeness, batch))
        hidden = torch.relu(hidden) * mask
        rivals = self.row(hidden.amax(2, True)) + self.column(hidden.amax(1, True))
        hidden = (hidden + torch.relu(self.again(hidden) + rivals)) * mask
        return self.out(hidden) @ FACTORS.to(a.device), hidden


def cell_mask(batch: Batch) -> Tensor:
    return batch.chunks_a.any(2)[:, :, None] & batch.chunks_b.any(2)[:, None]


def word_likeness(embedded: Tensor, batch: Batch) -> Tensor:
    """The cosine of each two words' input embeddings, squared so that weak likeness fades."""
    a, b = (functional.normalize(m @ embedded, dim=-1) for m in (batch.words_a, batch.words_b))
    return torch.relu(a @ b.mT).square()


def _features(likeness: Tensor, batch: Batch) -> Tensor:
    a, b = batch.chunks_a, batch.chunks_b
    kin = torch.cat([bits_of(batch.kinships).permute(0, 3, 1, 2), likeness[:, None]], 1)
    # The share of one chunk's words that have such kin in the other.
    of_a = mean_by(a[:, None], (kin @ b[:, None].mT).clamp(max=1))
    of_b = mean_by(b[:, None], (kin.mT @ a[:, None].mT).clamp(max=1)).mT
    size_a, size_b = a.sum(2), b.sum(2)
    place_a, place_b = ((s.cumsum(1) - s / 2) / s.sum(1, True) for s in (size_a, size_b))
    apart = place_a[:, :, None] - place_b[:, None]
    inverse_a, inverse_b = 1 / size_a.clamp(min=1)[:, :, None], 1 / size_b.clamp(min=1)[:, None]
    rest = torch.stack([x.expand_as(apart) for x in (inverse_a, inverse_b, apart, apart.abs())], 1)
    return torch.cat([of_a, of_b, rest], 1).permute(0, 2, 3, 1)
