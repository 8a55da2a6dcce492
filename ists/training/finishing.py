"""The finishing round: a student learns links and chunks from the gold, and forgets nothing.

Only its top layers learn, so the lower layers' states are computed once. Its other outputs are held
to those that it started with, on the gold and on written pairs. The vectors come from a lower
layer, and so can't move.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import dropout

from ists.alignment import Alignment, Chunk
from ists.progress import track
from ists.systems.network.decoding import Decoder
from ists.systems.network.reading import Reader
from ists.training.batches import EncodedPairs, chunk_members, gold_targets, real_words
from ists.training.decoders import LinkClasses, fitted_decoder
from ists.training.examples import LOWERED_SHARE, Example, gold_example, sample
from ists.training.fitting import Losses, LossHistory, binary_loss, fit, link_loss, masked_mean
from ists.training.judged import written_examples
from ists.training.network import Batch, Logits, Network

_TOP_LAYERS = 4
_LAYER_RATE, _HEAD_RATE = 1e-4, 5e-4
_DROPOUT = 0.1
# The layers keep this share of their starting weights, as so small a gold is soon learnt by heart.
_KEPT_SHARE = 0.6
# The weight of holding the other outputs still, beside 1 for the links.
_HOLD = 0.1
# Pieces in a step: of the gold, and of the written pairs, of which there are so many.
_GOLD_PIECES, _WRITTEN_PIECES, _WRITTEN_PAIRS = 500, 200, 500


class _Step(NamedTuple):
    examples: list[Example]
    batch: Batch
    states: Tensor  # what the frozen layers give
    start: Logits  # what the network said before this round


def finish(
    network: Network,
    reader: Reader,
    gold: Sequence[Alignment],
    epochs: int,
    effort: float,
    seed: int,
) -> LossHistory:
    """An epoch has as many pairs as the gold, and two show each pair in both orders."""
    rng, frozen = random.Random(seed), _frozen_layers(network)
    examples = [x for pair in map(gold_example, gold) for x in (pair, pair.mirrored())]
    examples = [x.lowered() if rng.random() < LOWERED_SHARE / 2 else x for x in examples]
    written = sample(list(written_examples(effort / 4, rng)), max(1, _WRITTEN_PAIRS * effort), rng)
    gold_steps = list(_steps(network, reader, examples, _GOLD_PIECES, seed))
    written_steps = list(_steps(network, reader, written, _WRITTEN_PIECES, seed))

    def losses_of(steps: tuple[_Step, _Step]) -> Losses:
        step, other = steps
        batch = step.batch
        logits, others = (
            network.read(x.batch, network.encode(x.batch, [x.states.float()] * frozen))
            for x in steps
        )
        starts, classes, _ = gold_targets(step.examples, batch)
        noisy = logits._replace(states=dropout(logits.states, _DROPOUT))
        links = network.links(noisy, batch, *chunk_members(starts, batch))
        return {
            "links": link_loss(links, classes).mean(),
            "starts": 3 * masked_mean(binary_loss(logits.starts, starts), real_words(batch)).mean(),
            "held on gold": _HOLD * _drift(logits, step),
            "held on written": _HOLD * _drift(others, other),
        }

    count = -(-epochs * len(gold_steps) // 2)
    order = zip(
        _shuffled(gold_steps, count, rng), _shuffled(written_steps, count, rng), strict=True
    )
    heads = torch.nn.ModuleList([network.links, network.boundary, network.starts])
    rates = [(network.layers[frozen:].parameters(), _LAYER_RATE), (heads.parameters(), _HEAD_RATE)]
    return fit(rates, list(order), losses_of, "Finishing", _KEPT_SHARE)


@torch.no_grad()
def held_out_decoder(
    network: Network, reader: Reader, gold: Sequence[Alignment], default: Decoder
) -> Decoder:
    """A decoder fitted to the network's outputs on pairs that it has not learnt from."""
    examples = list(map(gold_example, gold))
    pairs = EncodedPairs((x.texts for x in examples), reader)
    read: list[Alignment] = []
    gold_track: list[LinkClasses] = []
    system_track: list[LinkClasses] = []
    for rows in pairs.length_buckets(_GOLD_PIECES, np.random.default_rng(0)):
        batch = pairs.batch(rows)
        logits, starts = network(batch), gold_targets([examples[n] for n in rows], batch)[0]
        read += [gold[n] for n in rows]
        gold_track += _classes(network, logits, batch, starts)
        system_track += _classes(network, logits, batch, logits.starts > 0)
    return fitted_decoder(read, gold_track, system_track, default)


def _frozen_layers(network: Network) -> int:
    """The number of layers that don't learn. They include the one that the vectors come from."""
    count = network.shape.layers
    return max(1, count // 3, count - _TOP_LAYERS)


@torch.no_grad()
def _steps(
    network: Network, reader: Reader, examples: Sequence[Example], pieces: int, seed: int
) -> Iterator[_Step]:
    pairs = EncodedPairs((x.texts for x in examples), reader)
    network.to(pairs.device)
    for rows in track(
        pairs.length_buckets(pieces, np.random.default_rng(seed)), "Reading", unit="step"
    ):
        batch = pairs.batch(rows)
        layers = network.encode(batch)
        start = network.read(batch, layers)._replace(states=torch.empty(0))
        states = layers[_frozen_layers(network) - 1].half()
        yield _Step([examples[n] for n in rows], batch, states, start)


def _shuffled(steps: Sequence[_Step], count: int, rng: random.Random) -> list[_Step]:
    passes = -(-count // len(steps))
    return [step for _ in range(passes) for step in rng.sample(steps, len(steps))][:count]


def _drift(logits: Logits, step: _Step) -> Tensor:
    """The mean squared distance of all but links and chunks from where they started."""
    start = step.start
    changes = (logits.changes - start.changes).square().mean(2)
    return (
        (logits.stances - start.stances).square().mean()
        + (logits.marks - start.marks).square().mean()
        + 4 * (logits.similarity - start.similarity).square().mean()
        + masked_mean(changes, real_words(step.batch)).mean()
    )


def _classes(
    network: Network, logits: Logits, batch: Batch, starts: Tensor
) -> Iterator[LinkClasses]:
    members = chunk_members(starts, batch)
    probabilities = network.links(logits, batch, *members).softmax(-1).cpu().numpy()
    for n, cells in enumerate(probabilities):
        a, b = (_chunks(side[n].sum(1).int().tolist()) for side in members)
        yield LinkClasses(cells[: len(a), : len(b)].reshape(len(a) * len(b), -1), a, b)


def _chunks(sizes: Sequence[int]) -> list[Chunk]:
    return [Chunk(*span) for span in pairwise(accumulate(filter(None, sizes), initial=0))]
