"""The training loop."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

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
    """AdamW with a short warm-up and a linear decay. The losses are sums over examples.

    Each half of a step has a thread, which keeps two cores busier than dividing each small product
    does. Two gradients add up alike in either order, so the result is repeatable as long as
    `losses_of` draws no random numbers.
    """
    groups = [{"params": list(parameters), "lr": rate} for parameters, rate in rates]
    parameters = [parameter for group, _ in rates for parameter in group]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.98), fused=True)
    warm_up = max(1.0, min(0.08 * len(steps), 200))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda n: min((n + 1) / warm_up, 1 - n / max(len(steps), 1))
    )

    def differentiate(examples: Sequence[T]) -> dict[str, float]:
        with fast_arithmetic(parameters[0].device):
            losses = losses_of(examples)
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        return {name: loss.item() for name, loss in losses.items()}

    curves: Curves = []
    totals: defaultdict[str, float] = defaultdict(float)
    with _two_threads() as threads:
        for step, examples in enumerate(track(steps, what, unit="step"), start=1):
            for losses in threads.map(differentiate, filter(None, (examples[::2], examples[1::2]))):
                for name, loss in losses.items():
                    totals[name] += loss
            nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            if step % max(1, len(steps) // _REPORTS) == 0 or step == len(steps):
                count = step - (curves[-1][0] if curves else 0)
                means = {name: round(total / count, 4) for name, total in totals.items()}
                logger.debug("%s %d/%d %s", what, step, len(steps), means)
                curves += [(step, name, mean) for name, mean in means.items()]
                totals.clear()
    return curves


@contextmanager
def _two_threads() -> Iterator[ThreadPoolExecutor]:
    """Each computes with half of torch's threads."""
    count = torch.get_num_threads()
    torch.set_num_threads(max(1, count // 2))
    try:
        with ThreadPoolExecutor(2) as threads:
            yield threads
    finally:
        torch.set_num_threads(count)
