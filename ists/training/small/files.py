"""The small network on disk: where it starts from, and its checkpoint between stages."""

import json
import random
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import onnx
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from ists.alignment import Sentence
from ists.systems.neural.kinships import LEXICON_FILE, Lexicon
from ists.systems.neural.network import NETWORK_FILE, TOKENIZER_FILE, load_reader
from ists.training.examples.example import Example
from ists.training.layers.arithmetic import fast_arithmetic
from ists.training.layers.batches import collate, grouped
from ists.training.layers.graph import stored_ranges, stored_weights
from ists.training.layers.pretrained import load_pretrained
from ists.training.small.network import Shape, SmallNetwork
from ists.training.small.pruning import open_attention, thinned, whole_network

_WEIGHTS, _SHAPE, _RANGES = "small.safetensors", "shape.json", "ranges.json"
_PAIRS_TO_PRUNE_BY = 2000
# A small network forgets as it learns. On held-out pairs this share undid that, and kept the gains.
_SHARE_OF_START = 0.35


def pruned_network(
    name: str, lexicon: Lexicon, texts: Sequence[Sentence], heads: int, inner: int, folder: Path
) -> SmallNetwork:
    """Cut from a pretrained sentence encoder. The files that it reads with go into `folder`."""
    tokenizer, encoder = load_pretrained(name)
    backend = tokenizer.backend_tokenizer
    backend.no_padding()
    backend.no_truncation()
    backend.save(str(folder / TOKENIZER_FILE), pretty=False)
    lexicon.save(folder)
    reader, first, last = load_reader(folder)
    rng = random.Random(0)
    count = min(len(texts), _PAIRS_TO_PRUNE_BY)
    sample = [Example(rng.choice(texts), rng.choice(texts)) for _ in range(count)]
    batches = [
        collate([sample[n] for n in group], reader, ([first], [last]) * 2)
        for group in grouped(sample, reader, 1500)
    ]
    with fast_arithmetic(torch.device("cpu")):
        network = thinned(whole_network(encoder), batches, heads, inner)
    open_attention(network)
    return network


def network_in_model(model: Path, folder: Path) -> SmallNetwork:
    """That of a `neural` model, read back from its 8-bit weights so that it can be trained on.

    One of the first version has no head for meaning, and is given a new one. Before the third
    there was no word diff, whose weights start at zero.
    """
    copy_reader(model, folder)
    stored = stored_weights(onnx.load(model / NETWORK_FILE).graph)
    network = SmallNetwork(_shape_of(stored))
    for weight, value in _stored_parts(network, stored):
        weight.copy_(value)
    network.ranges = stored_ranges(stored)
    return network


def average_with(network: SmallNetwork, start: Path) -> None:
    """Move the weights part of the way back to those of an earlier model or checkpoint."""
    stored: Mapping[str, Any]
    if (start / _WEIGHTS).exists():
        stored = {name: value.numpy() for name, value in load_file(start / _WEIGHTS).items()}
    else:
        stored = stored_weights(onnx.load(start / NETWORK_FILE).graph)
    for weight, value in _stored_parts(network, stored):
        weight.lerp_(value, _SHARE_OF_START)


def _stored_parts(
    network: SmallNetwork, stored: Mapping[str, Any]
) -> Iterator[tuple[Tensor, Tensor]]:
    """Of each weight, the part that the graph has, and its value there."""
    for name, weight in network.state_dict().items():
        if name in stored:
            yield weight[..., : stored[name].shape[-1]], torch.tensor(stored[name])


def _shape_of(stored: Mapping[str, Any]) -> Shape:
    layers = [f"layers.{n}" for n in range(sum(name.endswith(".leanings") for name in stored))]
    heads = tuple(len(stored[f"{layer}.leanings"]) for layer in layers)
    inner = tuple(len(stored[f"{layer}.widen.bias"]) for layer in layers)
    head_size = len(stored["layers.0.attend.bias"]) // (3 * heads[0])
    vocabulary, (positions, size) = len(stored["pieces"]), stored["positions"].shape
    return Shape(vocabulary, positions, size, head_size, heads, inner)


def copy_reader(source: Path, folder: Path) -> None:
    for name in (TOKENIZER_FILE, LEXICON_FILE):
        shutil.copyfile(source / name, folder / name)


def save_network(network: SmallNetwork, folder: Path) -> None:
    weights = {name: value.cpu().contiguous() for name, value in network.state_dict().items()}
    save_file(weights, folder / _WEIGHTS)
    (folder / _SHAPE).write_text(json.dumps(asdict(network.shape)), encoding="utf-8")
    (folder / _RANGES).write_text(json.dumps(network.ranges), encoding="utf-8")


def load_network(folder: Path) -> SmallNetwork:
    shape = Shape(**json.loads((folder / _SHAPE).read_text(encoding="utf-8")))
    network = SmallNetwork(replace(shape, heads=(*shape.heads,), inner=(*shape.inner,)))
    network.load_state_dict(load_file(folder / _WEIGHTS))
    network.ranges = json.loads((folder / _RANGES).read_text(encoding="utf-8"))
    return network
