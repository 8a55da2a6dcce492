"""A small network's first weights: a pretrained BERT encoder, made thin.

Every layer stays, since depth is what tells "A bit B" from "B was bitten by A". Each loses the
attention heads and feed-forward units that are easiest to do without, and least squares refits
what remains to give the whole encoder's states on some sample text.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ists.errors import IstsError
from ists.progress import track
from ists.training.layers.batches import Batch
from ists.training.small.network import Layer, Shape, SmallNetwork

_APART = -30.0
_RIDGE = 0.01


def whole_network(encoder: Any) -> SmallNetwork:
    """The encoder in the small network's form, each sentence attending only to itself."""
    config = encoder.config
    if config.model_type != "bert":
        raise IstsError(
            f"The small network can't start from a {config.model_type} encoder. Give --encoder a "
            "BERT sentence encoder, such as sentence-transformers/all-MiniLM-L6-v2."
        )
    heads, depth = config.num_attention_heads, config.num_hidden_layers
    network = SmallNetwork(
        Shape(
            config.vocab_size,
            config.max_position_embeddings,
            config.hidden_size,
            config.hidden_size // heads,
            (heads,) * depth,
            (config.intermediate_size,) * depth,
        )
    )
    embeddings = encoder.embeddings
    with torch.no_grad():
        network.pieces.copy_(embeddings.word_embeddings.weight)
        network.centre.copy_(network.pieces.mean(0))
        network.positions.copy_(embeddings.position_embeddings.weight)
        network.sides.copy_(embeddings.token_type_embeddings.weight[0])
        network.norm.load_state_dict(embeddings.LayerNorm.state_dict())
        for ours, theirs in zip(layers_of(network), encoder.encoder.layer, strict=True):
            parts = [getattr(theirs.attention.self, name) for name in ("query", "key", "value")]
            ours.attend.weight.copy_(torch.cat([part.weight for part in parts]))
            ours.attend.bias.copy_(torch.cat([part.bias for part in parts]))
            ours.leanings[:, 0] = _APART
            ours.merge.load_state_dict(theirs.attention.output.dense.state_dict())
            ours.first_norm.load_state_dict(theirs.attention.output.LayerNorm.state_dict())
            ours.widen.load_state_dict(theirs.intermediate.dense.state_dict())
            ours.narrow.load_state_dict(theirs.output.dense.state_dict())
            ours.second_norm.load_state_dict(theirs.output.LayerNorm.state_dict())
    return network


def layers_of(network: SmallNetwork) -> list[Layer]:
    return [layer for layer in network.layers if isinstance(layer, Layer)]


@torch.no_grad()
def thinned(whole: SmallNetwork, batches: Sequence[Batch], heads: int, inner: int) -> SmallNetwork:
    """A copy with at most `heads` heads and `inner` feed-forward units in a layer."""
    network, shape = deepcopy(whole), whole.shape
    states, ties, padding = zip(*map(whole.embedded, batches), strict=True)
    present = torch.cat([batch.present.flatten() for batch in batches])

    def attended(layer: Layer, rows: Tensor) -> Tensor:
        parts = torch.split(rows, [batch.present.numel() for batch in batches])
        inputs = zip(
            (p.view_as(s) for p, s in zip(parts, states, strict=True)), ties, padding, strict=True
        )
        return torch.cat([layer.attended(*given).flatten(0, 1) for given in inputs])

    wanted = found = torch.cat([x.flatten(0, 1) for x in states])
    for full, thin in track(
        list(zip(layers_of(whole), layers_of(network), strict=True)), "Pruning"
    ):
        wanted = wanted + full.merge(attended(full, wanted))
        mixed = attended(thin, found)
        kept, thin.merge = _refit(mixed[present], (wanted - found)[present], shape.head_size, heads)
        thin.attend = _rows(thin.attend, torch.cat([kept + n * shape.size for n in range(3)]))
        thin.heads = len(kept) // shape.head_size
        thin.leanings = nn.Parameter(thin.leanings[: thin.heads].clone())
        wanted, found = full.first_norm(wanted), thin.first_norm(found + thin.merge(mixed[:, kept]))

        wanted = wanted + full.narrow(functional.gelu(full.widen(wanted)))
        units = functional.gelu(thin.widen(found))
        kept, thin.narrow = _refit(units[present], (wanted - found)[present], 1, inner)
        thin.widen = _rows(thin.widen, kept)
        wanted = full.second_norm(wanted)
        found = thin.second_norm(found + thin.narrow(units[:, kept]))
    network.shape = replace(
        shape,
        heads=tuple(min(heads, n) for n in shape.heads),
        inner=tuple(min(inner, n) for n in shape.inner),
    )
    return network


def open_attention(network: SmallNetwork) -> None:
    """Let some heads of a pruned encoder look at the other sentence, and at kin there above all."""
    with torch.no_grad():
        for depth, layer in enumerate(layers_of(network)):
            layer.leanings[:, 0] = -6.0
            if depth:
                layer.leanings[-2:] = torch.tensor([-3.0, 2.0, 3.0, 3.0, 2.0, 3.0])


def _refit(inputs: Tensor, targets: Tensor, group: int, keep: int) -> tuple[Tensor, nn.Linear]:
    """The best `keep` groups of `group` input columns, and the map from them to the targets."""
    centre, offset = inputs.mean(0), targets.mean(0)
    centred = (inputs - centre).numpy()
    gram = torch.from_numpy(centred.T @ centred).double()
    cross = torch.from_numpy(centred.T @ targets.numpy()).double()
    inverse = torch.linalg.inv(gram + (_RIDGE * gram.diag().mean() + 1e-6) * torch.eye(len(gram)))
    weights, kept = inverse @ cross, torch.arange(len(gram))
    while (groups := len(kept) // group) > keep:
        # The error that removing a group adds once the others are refitted (optimal brain surgeon).
        blocks = inverse.view(groups, group, groups, group).diagonal(0, 0, 2).permute(2, 0, 1)
        rows = weights.view(groups, group, -1)
        costs = (rows * (torch.linalg.inv(blocks) @ rows)).sum((1, 2))
        gone = torch.zeros(groups, dtype=torch.bool)
        gone[costs.argsort()[: min(groups - keep, max(1, groups // 24))]] = True
        gone = gone.repeat_interleave(group)
        passed_on = inverse[~gone][:, gone] @ torch.linalg.inv(inverse[gone][:, gone])
        weights = weights[~gone] - passed_on @ weights[gone]
        inverse = inverse[~gone][:, ~gone] - passed_on @ inverse[gone][:, ~gone]
        kept = kept[~gone]
    return kept, _linear(weights.T.float(), offset - centre[kept] @ weights.float())


def _rows(layer: nn.Linear, kept: Tensor) -> nn.Linear:
    return _linear(layer.weight[kept], layer.bias[kept])


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0])
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer
