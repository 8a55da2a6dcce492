"""The small network's head for meaning, and its losses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ists.systems.neural.opinion import KINDS, STANCES
from ists.systems.neural.word_diff import HINTS
from ists.training.examples.example import Example
from ists.training.layers import losses
from ists.training.layers.batches import Batch, padded
from ists.training.layers.heads import WIDTH

# The teacher is very sure of the pairs that it was trained on. Softened, its logits say more.
_TEMPERATURE = 2.0
_NEVER = -1e4


class Meaning(NamedTuple):
    """Logits, as in `Logits`, and what is to be added to the similarity."""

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
        self.diffed = nn.Parameter(torch.zeros(HINTS, WIDTH))
        self.whole, self.again = nn.Linear(4 * WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.scores = nn.Linear(WIDTH, len(STANCES) + 2)
        self.changes = nn.Linear(WIDTH, 1 + len(KINDS))
        with torch.no_grad():  # at first the similarity stays as it was, and few words change
            self.scores.weight[-1] = self.scores.bias[-1] = 0
            self.changes.bias[0] = -4

    def forward(
        self,
        states: Sequence[Tensor],
        hints: Sequence[Tensor],
        likeness: Tensor,
        hidden: Tensor,
        batch: Batch,
    ) -> Meaning:
        words, pooled = [], []
        for side, chunks, others in ((0, batch.chunks_a, 2), (1, batch.chunks_b, 1)):
            own = self.word(states[side]) + hints[side] @ self.diffed
            own = own + chunks.mT @ self.linked(hidden.amax(others))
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
        return Meaning(scores[..., :-2], scores[..., -2], first, second, scores[..., -1].sum(1))


def label_losses(meaning: Meaning, examples: Sequence[Example]) -> dict[str, Tensor]:
    """Against what people judged or rules know."""
    allowed = [stance for x in examples for stance in (x.forward, x.backward)]
    marks = [mark for x in examples for mark in (x.mark_a, x.mark_b)]
    return {
        "stance": losses.stance_loss(meaning.stances.flatten(0, 1), allowed) / 2,
        "mark": losses.mark_loss(meaning.marks.flatten(), marks),
        **losses.change_losses(meaning.changes_a, meaning.changes_b, examples),
    }


def distillation_losses(meaning: Meaning, examples: Sequence[Example]) -> dict[str, Tensor]:
    """Against the large network's logits."""
    rows = [n for n, x in enumerate(examples) if x.logits]
    if not rows:
        return {}
    targets = [x.logits for x in examples if x.logits]
    device = meaning.stances.device
    stances, marks, *sides = (padded(column).to(device) for column in zip(*targets, strict=True))
    wanted = torch.cat(sides, 1)
    predicted = torch.cat(
        [x[rows, : y.shape[1]] for x, y in zip(meaning[2:4], sides, strict=True)], 1
    )
    sizes = [[np.ones(len(x[side]), bool) for x in targets] for side in (2, 3)]
    absent = ~torch.cat([padded(side) for side in sizes], 1).to(device)
    words, taught = (x[..., 0].masked_fill(absent, _NEVER) for x in (predicted, wanted))
    # Only in a pair that has changed do the place and the kind of the change matter.
    changed, where = taught.logsumexp(1).sigmoid(), taught.softmax(1)
    unnamed = torch.tensor([not x.kind for x in examples if x.logits], device=device)
    kinds = _apart(predicted[..., 1:], wanted[..., 1:]) * where
    return {
        "distilled stance": _apart(meaning.stances[rows], stances).sum() / 2,
        "distilled mark": 0.2 * _odds_apart(meaning.marks[rows], marks).sum(),
        "distilled change": _odds_apart(words.logsumexp(1), taught.logsumexp(1)).sum(),
        "distilled place": 0.1 * (_odds_apart(words, taught).sum(1) * (0.25 + changed)).sum(),
        "distilled kind": 0.2 * (kinds.sum(1) * changed)[unnamed].sum(),
    }


def _apart(logits: Tensor, taught: Tensor) -> Tensor:
    """The Kullback-Leibler divergence over the last axis."""
    predicted, wanted = ((x / _TEMPERATURE).log_softmax(-1) for x in (logits, taught))
    return _TEMPERATURE * functional.kl_div(
        predicted, wanted, reduction="none", log_target=True
    ).sum(-1)


def _odds_apart(odds: Tensor, taught: Tensor) -> Tensor:
    return _apart(*(functional.pad(x[..., None], (0, 1)) for x in (odds, taught)))
