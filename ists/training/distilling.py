"""The students learn the teacher's labels. The small one is cut from the large, and imitates it."""

from collections.abc import Sequence
from itertools import chain, count, islice

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity, kl_div, mse_loss

from ists.training.batches import EncodedPairs, chunk_members, real_words
from ists.training.encoder import HEAD_SIZE, EncoderShape
from ists.training.fitting import (
    NEVER,
    Losses,
    LossHistory,
    binary_loss,
    fit,
    link_loss,
    masked_mean,
    parameter_groups,
)
from ists.training.network import SIMILARITY_SPREAD, Batch, Logits, Network
from ists.training.teacher import Labels

# For `deep`, and for `neural`: the passes over the labels, and the learning rate.
_PASSES, _RATES = (4.0, 2.9), (2e-4, 7e-4)
# For this share of its steps, the small student also imitates the large one's layers.
_GUIDED = 0.6


def distil(
    student: Network,
    pairs: EncodedPairs,
    weights: Tensor,
    labels: Sequence[Labels],
    seed: int,
    guide: Network | None = None,
) -> LossHistory:
    """`weights` has each pair's for the mark and for the links. `guide` has twice the layers."""
    rng, is_small = np.random.default_rng(seed), guide is not None
    order = chain.from_iterable(rng.permutation(len(labels)) for _ in count())
    steps = list(enumerate(islice(order, round(_PASSES[is_small] * len(labels)))))
    usual_size = float(np.mean([len(group.rows) for group in labels]))
    for network in filter(None, (student, guide)):
        network.to(pairs.device)

    def losses_of(step: tuple[int, int]) -> Losses:
        number, group = step[0], labels[step[1]]
        rows, swapped = group.rows.numpy(), bool(rng.random() < 0.5)
        wanted = Labels._make(x if x is None else x.to(pairs.device).float() for x in group)
        if swapped:
            wanted = wanted.swapped(int(pairs.words[rows, 0].max()))
        batch = pairs.batch(rows, swapped=swapped)
        layers = student.encode(batch)
        logits = student.read(batch, layers)
        mark_weight, link_weight = weights[rows].to(pairs.device).T
        losses = _losses(logits, batch, wanted)
        losses["mark"] = losses["mark"] * mark_weight[:, None]
        losses["starts"] = losses["starts"] * link_weight
        if wanted.classes is not None:
            classes = wanted.classes.square()
            links = student.links(logits, batch, *chunk_members(wanted.starts > 0, batch))
            classes = classes / classes.sum(-1, True).clamp(min=1)
            losses["links"] = link_weight * link_loss(links, classes)
        if guide and number < _GUIDED * len(steps):
            with torch.no_grad():
                guiding = guide.encode(batch)[3::4]
            imitated = zip(layers[1::2], guiding, strict=True)
            errors = sum(mse_loss(ours, theirs, reduction="none") for ours, theirs in imitated)
            losses["layers"] = 1.5 * masked_mean(torch.as_tensor(errors).mean(-1), batch.present)
        return {name: loss.sum() / usual_size for name, loss in losses.items()}

    return fit(parameter_groups(student, _RATES[is_small]), steps, losses_of, "Student")


def _losses(logits: Logits, batch: Batch, wanted: Labels) -> Losses:
    real = real_words(batch)
    ours, theirs = (x.changes[..., 0].masked_fill(~real, NEVER) for x in (logits, wanted))
    where = theirs.softmax(1) * theirs.logsumexp(1, True).sigmoid()
    return {
        "stance": 0.7 * _divergence(logits.stances, wanted.stances, 2),
        "similarity": ((logits.similarity - wanted.similarity) / SIMILARITY_SPREAD).square(),
        "mark": 0.5 * _binary_divergence(logits.marks, wanted.marks, 2),
        "changed": 0.7 * _binary_divergence(ours.logsumexp(1), theirs.logsumexp(1), 2),
        "place": 0.2 * _binary_divergence(ours, theirs, 1),
        "kind": 0.4 * where * _divergence(logits.changes[..., 1:], wanted.changes[..., 1:], 1),
        "starts": 2 * masked_mean(_binary_divergence(logits.starts, wanted.starts, 1), real),
        "vector": 0.25 * (1 - cosine_similarity(logits.vectors, wanted.vectors, -1)),
    }


def _divergence(logits: Tensor, wanted: Tensor, temperature: float) -> Tensor:
    ours, theirs = ((x / temperature).log_softmax(-1) for x in (logits, wanted))
    return temperature**2 * kl_div(ours, theirs, reduction="none", log_target=True).sum(-1)


def _binary_divergence(logits: Tensor, wanted: Tensor, temperature: float) -> Tensor:
    ours, theirs = logits / temperature, wanted / temperature
    entropy = binary_loss(theirs, theirs.sigmoid())
    return temperature**2 * (binary_loss(ours, theirs.sigmoid()) - entropy)


def pruned(network: Network, heads: int, inner: int) -> Network:
    """Half as many plain layers, evenly spaced, each with its weightiest heads and units."""
    large = network.shape
    heads, inner = min(heads, large.heads), min(inner, large.inner)
    shape = EncoderShape(large.size, heads, inner, large.layers // 2, plain=True)
    small = Network(shape, network.embedding)
    shared = {k: x for k, x in network.state_dict().items() if not k.startswith("layers.")}
    small.load_state_dict(shared, strict=False)
    chosen = np.linspace(0, large.layers - 1, shape.layers).round().astype(int)
    for number, layer in zip(chosen.tolist(), small.layers, strict=True):
        weights = network.layers[number].state_dict()
        of_rows = weights["value.weight"].norm(dim=1) * weights["merge.weight"].norm(dim=0)
        kept_heads = of_rows.view(-1, HEAD_SIZE).sum(1).topk(shape.heads).indices
        rows = (kept_heads[:, None] * HEAD_SIZE + torch.arange(HEAD_SIZE)).flatten()
        of_units = weights["up.weight"].norm(dim=1) * weights["down.weight"].norm(dim=0)
        units = of_units.topk(shape.inner).indices
        for part, kept in (("query", rows), ("key", rows), ("value", rows), ("up", units)):
            for name in (f"{part}.weight", f"{part}.bias"):
                weights[name] = weights[name][kept]
        for name, kept in (("merge.weight", rows), ("down.weight", units)):
            weights[name] = weights[name][:, kept]
        layer.load_state_dict(weights, strict=False)
    return small
