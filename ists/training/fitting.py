"""The training loop, and the losses that more than one round uses."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ists.progress import track
from ists.systems.network.labels import SAME_RELATION
from ists.training.batches import training_device
from ists.training.network import Network

T = TypeVar("T")

LossHistory = list[tuple[int, str, float]]  # a step, a loss's name, and its recent mean
Losses = dict[str, Tensor]
ParameterGroups = Sequence[tuple[Iterable[nn.Parameter], float]]

NEVER = -30  # as a logit
_REPORTS = 20
_SMALLEST_STEP = 400  # pieces
_WARM_UP = 0.05  # of the steps


def mixed_precision() -> torch.autocast:
    """bfloat16 on a GPU. A processor that lacks it would be 80 times slower with it."""
    device = training_device().type
    return torch.autocast(device, torch.bfloat16, enabled=device == "cuda")


def pieces_per_batch(pieces: int, effort: float) -> int:
    """At a tiny effort the steps shrink too, so that there are still enough of them."""
    return max(_SMALLEST_STEP, round(pieces * min(1, 20 * effort)))


def parameter_groups(network: Network, rate: float) -> ParameterGroups:
    """The pretrained parts learn at `rate`, and the new ones faster."""
    old: list[nn.Parameter] = []
    new: list[nn.Parameter] = []
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            is_pretrained = name.partition(".")[0] in ("norm", "layers", "pool", "stances")
            (old if is_pretrained else new).append(parameter)
    return [(old, rate), (new, 1e-3)]


def fit(
    rates: ParameterGroups,
    steps: Sequence[T],
    losses_of: Callable[[T], Losses],
    what: str,
    kept_share: float = 0.0,
) -> LossHistory:
    """AdamW, with a warm-up and a linear decay. Only the parameters in `rates` change.

    In the end the first group of them goes back towards its start, by the `kept_share` of the way.
    """
    groups = [{"params": list(parameters), "lr": rate} for parameters, rate in rates]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
    parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    starts = [(x, x.detach().clone()) for x in optimiser.param_groups[0]["params"]]
    count = max(len(steps), 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda n: min((n + 1) / (_WARM_UP * count), 1 - n / count)
    )
    history: LossHistory = []
    recent: dict[str, list[Tensor]] = {}
    for number, step in enumerate(track(steps, what, unit="step"), start=1):
        with mixed_precision():
            losses = losses_of(step)
        torch.autograd.backward(torch.stack(list(losses.values())).sum(), inputs=parameters)
        if nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True).isfinite():
            optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        for name, loss in losses.items():
            recent.setdefault(name, []).append(loss.detach())
        if number % max(1, count // _REPORTS) == 0 or number == count:
            history += [(number, name, float(torch.stack(x).mean())) for name, x in recent.items()]
            recent.clear()
    for parameter, start in starts:
        parameter.data.lerp_(start, kept_share)
    return history


def binary_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, wanted.float(), reduction="none")


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    """The mean over each example's second axis, where the mask is set."""
    return (values * mask).sum(1) / mask.sum(1).clamp(min=1)


def link_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    """For each pair, per chunk: the cross-entropy of the class and, once more, of its relation."""
    classes, cells = logits.log_softmax(-1), wanted.sum(-1) > 0
    with torch.autocast(logits.device.type, enabled=False):
        relations = (classes.exp() @ logits.new_tensor(SAME_RELATION) + 1e-8).log()
    total = -(wanted * classes).sum((1, 2, 3)) - (wanted * relations)[..., 1:].sum((1, 2, 3))
    return total / (cells.any(2).sum(1) + cells.any(1).sum(1)).clamp(min=1)
