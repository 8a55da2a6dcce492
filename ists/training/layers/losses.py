"""The losses that both networks share. Each is a sum over the examples that have its target."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ists.alignment import Sentence
from ists.systems.neural.labels import LABELS, SAME_RELATION
from ists.systems.neural.opinion import KINDS, STANCES
from ists.training.examples.example import HERE, MAYBE, NOT_HERE, Example
from ists.training.layers.batches import padded

_ABSENT = " "


def known(values: Sequence[float | None], device: torch.device) -> tuple[Tensor, Tensor]:
    """The values with 0 for None, and where they are not None."""
    column = torch.tensor(np.array(values, np.float32), device=device)
    return column.nan_to_num(), ~column.isnan()


def stance_loss(logits: Tensor, allowed: Sequence[str]) -> Tensor:
    """Any of the stances whose initials are allowed is right."""
    right = [[stance[0] in (initials or "cen") for stance in STANCES] for initials in allowed]
    wrong = ~torch.tensor(right, device=logits.device)
    return -logits.log_softmax(1).masked_fill(wrong, -1e4).logsumexp(1).sum()


def mark_loss(logits: Tensor, marks: Sequence[float | None]) -> Tensor:
    wanted, marked = known(marks, logits.device)
    return _cross_entropy(logits, wanted)[marked].sum()


def change_losses(a: Tensor, b: Tensor, examples: Sequence[Example]) -> dict[str, Tensor]:
    """A pair has changed if any of its words has, so a label for the pair teaches the place too."""
    changes = torch.cat([a, b], 1)
    changed, labelled = known([x.changed for x in examples], a.device)
    table = np.array([list(_places(x, a.shape[1], b.shape[1])) for x in examples])
    here, not_here, absent = (
        torch.from_numpy(table == mark).to(a.device) for mark in (HERE, NOT_HERE, _ABSENT)
    )
    logits = changes[..., 0]
    possible = logits.masked_fill(absent | not_here & changed.bool()[:, None], -30)
    errors = _cross_entropy(logits, here.float())
    # Where the place is not given, the kind is learnt at the words that the network suspects.
    where = torch.where(here.any(1, True), here / here.sum(1, True), possible.detach().softmax(1))
    kinds = torch.tensor([[x.kind == kind for kind in KINDS] for x in examples], device=a.device)
    of_kind = (changes[..., 1:].log_softmax(2) * kinds[:, None]).sum(2)
    return {
        "changed": _cross_entropy(possible.logsumexp(1), changed)[labelled].sum(),
        "place": 0.4 * ((errors * here).sum(1) / here.sum(1).clamp(min=1).sqrt()).sum()
        + 0.2 * (errors * not_here).sum(),
        "kind": -0.5 * (where.nan_to_num() * of_kind).sum(),
    }


def link_losses(
    classes: Tensor, starts: Sequence[Tensor], examples: Sequence[Example]
) -> dict[str, Tensor]:
    """`starts` are the logits for the first sentences and for the second."""
    count = sum(x.classes is not None for x in examples)
    sides = [[side if x.classes is not None else None for side in (x.a, x.b)] for x in examples]
    start_losses = map(_start_loss, starts, zip(*sides, strict=True))
    return {
        "links": count * _link_loss(classes, examples),
        "starts": count * torch.stack(list(start_losses)).sum(),
    }


def _link_loss(logits: Tensor, examples: Sequence[Example]) -> Tensor:
    """Cross-entropy of the class and, once more, of its relation alone; per chunk."""
    unknown = np.zeros((1, 1, len(LABELS)), np.float32)
    wanted = padded([unknown if x.classes is None else x.classes for x in examples])
    wanted = wanted.to(logits.device)
    classes = logits[:, : wanted.shape[1], : wanted.shape[2]].log_softmax(-1)
    relations = (classes.exp() @ torch.from_numpy(SAME_RELATION).to(logits.device) + 1e-8).log()
    total = -(wanted * classes).sum() - (wanted * relations)[..., 1:].sum()
    chunks = sum(sum(x.classes.shape[:2]) for x in examples if x.classes is not None)
    return total / max(chunks, 1)


def _start_loss(logits: Tensor, sentences: Sequence[Sentence | None]) -> Tensor:
    """Per word."""
    wanted, counted = torch.zeros_like(logits), torch.zeros_like(logits)
    for row, sentence in enumerate(sentences):
        if sentence:
            counted[row, : len(sentence.tokens)] = 1
            wanted[row, [chunk.start for chunk in sentence.chunks or ()]] = 1
    return (_cross_entropy(logits, wanted) * counted).sum() / counted.sum().clamp(min=1)


def _places(example: Example, width_a: int, width_b: int) -> str:
    a = example.places_a or MAYBE * len(example.a.tokens)
    b = example.places_b or MAYBE * len(example.b.tokens)
    return a.ljust(width_a, _ABSENT) + b.ljust(width_b, _ABSENT)


def _cross_entropy(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
