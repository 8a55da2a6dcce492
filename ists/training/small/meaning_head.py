"""The student's head for what `deep` teaches it, and its losses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ists.systems.neural.opinion import KINDS, STANCES
from ists.training.examples.example import Example
from ists.training.layers.batches import Batch, padded
from ists.training.layers.heads import WIDTH

# The teacher is very sure of the pairs that it was trained on. Softened, its logits say more.
_TEMPERATURE = 2.0
_NEVER = -1e4


class Judging(NamedTuple):
    """Logits, as in `Judged`, and what is to be added to the similarity."""

    stances: Tensor
    marks: Tensor
    changes_a: Tensor
    changes_b: Tensor
    similarity: Tensor


class MeaningHead(nn.Module):
    """Each word, with its chunk's best links; each sentence, against the other; each word again."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.word, self.linked = nn.Linear(size, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.alike = nn.Parameter(0.3 * torch.randn(WIDTH))
        self.whole, self.again = nn.Linear(4 * WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.scores = nn.Linear(WIDTH, len(STANCES) + 2)
        self.changes = nn.Linear(WIDTH, 1 + len(KINDS))
        with torch.no_grad():  # at first the similarity stays as it was, and few words change
            self.scores.weight[-1] = self.scores.bias[-1] = 0
            self.changes.bias[0] = -4

    def forward(
        self, a: Tensor, b: Tensor, likeness: Tensor, hidden: Tensor, batch: Batch
    ) -> Judging:
        words, pooled = [], []
        for states, chunks, others in ((a, batch.chunks_a, 2), (b, batch.chunks_b, 1)):
            own = self.word(states) + chunks.mT @ self.linked(hidden.amax(others))
            present = chunks.sum(1)[..., None]
            own = torch.relu(own + likeness.amax(others)[..., None] * self.alike) * present
            words.append(own)
            pooled.append(torch.cat([own.amax(1), own.sum(1) / present.sum(1)], -1))
        both = torch.stack([torch.cat(pooled, -1), torch.cat(pooled[::-1], -1)], 1)
        whole = torch.relu(self.whole(both))
        scores = self.scores(whole)
        first, second = (
            self.changes(torch.relu(self.again(own) + whole[:, side, None]))
            for side, own in enumerate(words)
        )
        return Judging(scores[..., :-2], scores[..., -2], first, second, scores[..., -1].sum(1))


def meaning_losses(said: Judging, examples: Sequence[Example]) -> dict[str, Tensor]:
    rows = [n for n, x in enumerate(examples) if x.judged]
    if not rows:
        return {}
    targets = [x.judged for x in examples if x.judged]
    device = said.stances.device
    stances, marks, *sides = (padded(column).to(device) for column in zip(*targets, strict=True))
    wanted = torch.cat(sides, 1)
    found = torch.cat([x[rows, : y.shape[1]] for x, y in zip(said[2:4], sides, strict=True)], 1)
    sizes = [[np.ones(len(x[side]), bool) for x in targets] for side in (2, 3)]
    absent = ~torch.cat([padded(side) for side in sizes], 1).to(device)
    words, taught = (x[..., 0].masked_fill(absent, _NEVER) for x in (found, wanted))
    # Only in a pair that has changed do the place and the kind of the change matter.
    changed, where = taught.logsumexp(1).sigmoid(), taught.softmax(1)
    kinds = _apart(found[..., 1:], wanted[..., 1:]) * where
    return {
        "stances": _apart(said.stances[rows], stances).mean(),
        "marks": 0.2 * _odds_apart(said.marks[rows], marks).mean(),
        "changed": _odds_apart(words.logsumexp(1), taught.logsumexp(1)).mean(),
        "place": 0.1 * (_odds_apart(words, taught).sum(1) * (0.25 + changed)).mean(),
        "kind": 0.2 * (kinds.sum(1) * changed).mean(),
    }


def _apart(logits: Tensor, taught: Tensor) -> Tensor:
    """The Kullback-Leibler divergence over the last axis."""
    found, wanted = ((x / _TEMPERATURE).log_softmax(-1) for x in (logits, taught))
    return _TEMPERATURE * functional.kl_div(found, wanted, reduction="none", log_target=True).sum(
        -1
    )


def _odds_apart(odds: Tensor, taught: Tensor) -> Tensor:
    return _apart(*(functional.pad(x[..., None], (0, 1)) for x in (odds, taught)))
