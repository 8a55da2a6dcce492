"""The training loop."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from ists.progress import track
from ists.training.layers.arithmetic import fast_arithmetic

logger = logging.getLogger(__name__)

T = TypeVar("T")

Curves = list[tuple[int, str, float]]  # a step, a loss's name, and its recent mean

_REPORTS = 20


def fit(
    rates: Sequence[tuple[Sequence[nn.Parameter], float]],
    steps: Sequence[Sequence[T]],
    losses_of: Callable[[Sequence[T]], dict[str, Tensor]],
    what: str,
) -> Curves:
    """AdamW with a short warm-up and a linear decay."""
    groups = [{"params": list(parameters), "lr": rate} for parameters, rate in rates]
    parameters = [parameter for group, _ in rates for parameter in group]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.98), fused=True)
    warm_up = max(1.0, min(0.08 * len(steps), 200))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda n: min((n + 1) / warm_up, 1 - n / max(len(steps), 1))
    )
    curves: Curves = []
    recent: dict[str, list[float]] = {}
    for step, examples in enumerate(track(steps, what, unit="step"), start=1):
        with fast_arithmetic(parameters[0].device):
            losses = losses_of(examples)
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        for name, loss in losses.items():
            recent.setdefault(name, []).append(loss.item())
        if step % max(1, len(steps) // _REPORTS) == 0 or step == len(steps):
            means = {name: round(float(np.mean(values)), 4) for name, values in recent.items()}
            logger.debug("%s %d/%d %.0f s %s", what, step, len(steps), time.process_time(), means)
            curves += [(step, name, mean) for name, mean in means.items()]
            recent.clear()
    return curves
