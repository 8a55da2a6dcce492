"""Training the small network on the gold links, the examples' labels and the large one's logits."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ists.systems.neural.kinships import ANTONYM, SYNONYM
from ists.systems.neural.reading import Reader
from ists.training.examples.drawing import drawn
from ists.training.examples.example import Example
from ists.training.layers import losses
from ists.training.layers.arithmetic import best_device
from ists.training.layers.batches import Frame, collate, in_blocks
from ists.training.layers.fitting import Curves, fit
from ists.training.small.joining import joined
from ists.training.small.meaning_head import distillation_losses, label_losses
from ists.training.small.network import Outputs, SmallNetwork
from ists.training.small.renaming import Renamer

_PIECES_A_STEP = 1200
_MEASURED = 100  # steps
_ENCODER_RATE, _HEAD_RATE, _LEANING_RATE = 3e-4, 1.5e-3, 1e-2
_CONTINUING_PACE = 0.3
# A step's losses are sums over its examples, divided by about the number that it has.
_USUAL_EXAMPLES = 30
_LINK_WEIGHT, _VECTOR_WEIGHT, _SIMILARITY_WEIGHT, _LABEL_WEIGHT = 1.5, 8.0, 0.7, 0.5
# Hiding the lexicon now and then makes the network learn opposites that WordNet lacks.
_HIDDEN_KIN = 0.3
# For each pass over the gold: the passes over what the large network has read, and over the rest.
_PASSES_IF_READ, _PASSES_IF_UNREAD = 0.3, 0.1
_LOWERED, _JOINED, _LONGEST_JOINED = 0.08, 0.012, 36
# These have few texts, each of which comes many times.
_RENAMED = dict.fromkeys(("demetr", "summedits", "swords", "paws", "written"), 0.5)
_RENAMED |= {"gold": 0.3, "sts": 0.3}

# An example, and whether the lexicon is hidden for it.
Step = Sequence[tuple[Example, bool]]


def steps_of(
    gold: Sequence[Example], examples: Sequence[Example], reader: Reader, epochs: int, seed: int
) -> list[Step]:
    """`epochs` passes over the gold, and fewer over the examples, each varied afresh."""
    rng = random.Random(seed)
    read = [x for x in examples if x.logits]
    unread = [x for x in examples if not x.logits]
    seen = [*gold] * epochs
    for pool, share in ((read, _PASSES_IF_READ), (unread, _PASSES_IF_UNREAD)):
        seen += drawn(pool, round(share * epochs * len(pool)), rng)
    renamer = Renamer([*gold, *examples], rng)
    seen = [
        renamer.renamed(x) if rng.random() < _RENAMED.get(x.source.partition("/")[0], 0) else x
        for x in seen
    ]
    short = [x for x in seen if x.classes is not None and x.words <= _LONGEST_JOINED]
    for _ in range(round(_JOINED * len(short))):
        seen.append(joined(rng.choices(short, k=rng.randint(2, 5)), rng))
    seen = [x.lowered() if rng.random() < _LOWERED else x for x in seen]
    seen = [x.mirrored() if rng.random() < 0.5 else x for x in seen]
    blocks = in_blocks(seen, reader, _PIECES_A_STEP, rng)
    return [[(x, rng.random() < _HIDDEN_KIN) for x in block] for block in blocks]


def distil(
    network: SmallNetwork, reader: Reader, frame: Frame, steps: Sequence[Step], *, continuing: bool
) -> Curves:
    """Trains the network in place."""
    device = best_device()
    network.to(device)

    def losses_of(step: Step) -> dict[str, Tensor]:
        block, hidden = zip(*step, strict=True)
        batch = collate(block, reader, frame)
        batch.kinships[torch.tensor(hidden)] &= ~(ANTONYM | SYNONYM)
        sums = _losses(network(batch.to(device)), block)
        return {name: loss / _USUAL_EXAMPLES for name, loss in sums.items()}

    groups = defaultdict(list)
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            groups[_rate(name) * (_CONTINUING_PACE if continuing else 1)].append(parameter)
    curves = fit(
        [(group, rate) for rate, group in groups.items()], steps, losses_of, "Small network"
    )
    blocks = ([x for x, _ in step] for step in steps[:_MEASURED])
    network.measure_ranges(collate(block, reader, frame).to(device) for block in blocks)
    return curves


def _losses(out: Outputs, examples: Sequence[Example]) -> dict[str, Tensor]:
    device = out.similarity.device
    scores, scored = losses.known([x.similarity for x in examples], device)
    errors = functional.huber_loss(out.similarity, scores, reduction="none")
    of_links = losses.link_losses(out.classes, out.starts, examples)
    sums = {
        "similarity": _SIMILARITY_WEIGHT * errors[scored].sum(),
        **{name: _LINK_WEIGHT * loss for name, loss in of_links.items()},
        **{name: _LABEL_WEIGHT * x for name, x in label_losses(out.meaning, examples).items()},
        **distillation_losses(out.meaning, examples),
    }
    if encoded := [n for n, x in enumerate(examples) if x.vectors is not None]:
        vectors = torch.from_numpy(np.array([examples[n].vectors for n in encoded])).to(device)
        cosines = (out.vectors[encoded] * vectors).sum(-1).mean(1)
        sums["vectors"] = _VECTOR_WEIGHT * (1 - cosines).sum()
    return sums


def _rate(name: str) -> float:
    if name.endswith(("leanings", "meaning.diffed")):
        return _LEANING_RATE
    pretrained = name.startswith(
        ("layers", "norm", "sides", "similarity.vector", "similarity.weigh")
    )
    return _ENCODER_RATE if pretrained else _HEAD_RATE
