"""Training the large network on all its tasks at once, so that none is forgotten."""

import random
from collections.abc import Sequence
from functools import partial

from torch import Tensor

from ists.training.examples.example import Example
from ists.training.large.network import MIDDLE, UNIT, LargeNetwork, Outputs
from ists.training.layers import losses
from ists.training.layers.arithmetic import best_device
from ists.training.layers.batches import grouped
from ists.training.layers.fitting import Curves, fit

_PIECES_A_STEP = 896
# For pretrained weights and for new ones. A network that is trained already takes smaller steps.
_RATES, _CONTINUING_RATES = (7e-5, 1e-3), (6e-5, 3e-4)
# A step's losses are sums over its examples, divided by about the number that it has.
_USUAL_EXAMPLES = 20
_GOLD_WEIGHT = 1.5
_LOWERED_GOLD = 0.15


def learn(
    network: LargeNetwork,
    gold: Sequence[Example],
    examples: Sequence[Example],
    epochs: int,
    seed: int,
    *,
    continuing: bool,
) -> Curves:
    """One pass over the examples, spread among `epochs` over the gold."""
    rng = random.Random(seed)
    examples = rng.sample(examples, len(examples))
    steps: list[list[Example]] = []
    for epoch in range(epochs):
        turned = [x.mirrored() if (n + epoch) % 2 else x for n, x in enumerate(gold)]
        items = [x.lowered() if rng.random() < _LOWERED_GOLD else x for x in turned]
        items += [
            x.mirrored() if x.reversible and rng.random() < 0.5 else x
            for x in examples[epoch::epochs]
        ]
        groups = grouped(items, network.reader, _PIECES_A_STEP, rng)
        steps += [[items[n] for n in sorted(group)] for group in groups]  # gold comes first
    network.to(best_device()).train()
    parts = network.encoder, network.pool, network.stances
    old = [p for part in parts for p in part.parameters()]
    new = [p for p in network.parameters() if not any(p is other for other in old)]
    rates = _CONTINUING_RATES if continuing else _RATES
    groups_of_weights = zip(([p for p in old if p.requires_grad], new), rates, strict=True)
    return fit(list(groups_of_weights), steps, partial(_losses, network), "Large network")


def _losses(network: LargeNetwork, examples: Sequence[Example]) -> dict[str, Tensor]:
    batch = network.batch(examples)
    out: Outputs = network(batch)
    scores, scored = losses.known([x.similarity for x in examples], out.stances.device)
    middle = out.a.shape[1]
    sums = {
        "stance": losses.stance_loss(out.stances, [x.forward for x in examples]),
        "similarity": (out.similarity - (scores - MIDDLE) / UNIT).square()[scored].sum(),
        "mark": losses.mark_loss(out.mark, [x.mark_a for x in examples]),
        **losses.change_losses(out.changes[:, :middle], out.changes[:, middle:], examples),
    }
    if gold := [x for x in examples if x.classes is not None]:
        starts = [network.starts(side[: len(gold)]) for side in (out.a, out.b)]
        of_links = losses.link_losses(network.link_logits(out, batch, len(gold)), starts, gold)
        sums |= {name: _GOLD_WEIGHT * loss for name, loss in of_links.items()}
    return {name: loss / _USUAL_EXAMPLES for name, loss in sums.items()}
