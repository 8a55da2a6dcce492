"""The large network as one ONNX graph, which reads a pair in both orders."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np

from ists.systems.deep.network import GRAPH_VERSION, NETWORK_FILE
from ists.systems.deep.reading import TOKENIZER_FILE
from ists.systems.neural.kinships import LEXICON_FILE, REVERSED
from ists.training.large import head_graphs as heads
from ists.training.large.encoder import EPSILON, REACH, SPECIAL, Shape, position_rows
from ists.training.large.network import MIDDLE, UNIT, LargeNetwork, load_network
from ists.training.layers.graph import BOOL, FLOAT, INT64, Graph, save_graph

# The first axis of 2 is the order: A before B, and B before A.
_INPUTS = {
    "pieces": (INT64, 2),
    "shapes": (INT64, 2),
    "words": (FLOAT, 3),  # for each word of A and then of B, 1 at its pieces
    "given": (FLOAT, 1),  # for each word: 1 starts a chunk, -1 does not, 0 is left to the network
    "kinships": (INT64, 2),
}


def export_network(checkpoint: Path, folder: Path) -> None:
    """The graph, with the tokenizer and the lexicon that it reads with."""
    save_graph(_graph(load_network(checkpoint)), GRAPH_VERSION, folder / NETWORK_FILE)
    for name in (TOKENIZER_FILE, LEXICON_FILE):
        shutil.copyfile(checkpoint / name, folder / name)


def _graph(network: LargeNetwork) -> Any:
    weights = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
    g = Graph(weights)
    embedded = _embedded(g, weights["encoder.steps"])
    kin = g.Min(
        g.MatMul(g.Transpose("words", perm=[0, 2, 1]), heads.kin_of_words(g, "kinships")), 1.0
    )
    hints = g.Add(
        g.Gather(g.weight("hints.shapes"), "shapes"), g.MatMul(kin, g.weight("hints.kin"))
    )
    states = _encoder(g, network.encoder.shape, embedded, hints)

    first = g.Gather(states, 0, axis=1)
    stances = g.linear(g.Gelu(g.linear(first, "pool")), "stances")
    both = g.Concat(first, g.ReduceMean(states, axes=[1], keepdims=0), axis=1)
    scores = g.linear(g.Concat(g.Gelu(g.linear(both, "whole")), stances, axis=1), "scores")
    scores = g.Add(g.Mul(scores, [UNIT, 1.0]), [MIDDLE, 0.0])
    word_states = g.MatMul(heads.averaging(g, "words"), states)
    setting = g.Unsqueeze(g.linear(first, "setting"), [1])
    changes = g.linear(g.Gelu(g.Add(g.linear(word_states, "word"), setting)), "changes")

    starts, ahead, back = _links(g, word_states, embedded)
    outputs = [
        ("starts", starts, (BOOL, 1)),
        ("ahead", ahead, (FLOAT, 3)),  # the classes of A's chunks with B's
        ("back", back, (FLOAT, 3)),  # and of B's with A's
        ("stances", stances, (FLOAT, 2)),
        ("scores", scores, (FLOAT, 2)),  # the similarity, and the logit of the mark
        ("changes", g.ReduceMean(changes, axes=[0], keepdims=0), (FLOAT, 2)),
    ]
    return g.finished("large", _INPUTS, outputs)


def _embedded(g: Graph, steps: Any) -> Any:
    """A byte holds two values of a piece's row."""
    packed = g.Cast(g.Gather(steps[:, ::2] << 4 | steps[:, 1::2], "pieces"), to=INT64)
    halves = np.stack(np.divmod(np.arange(256), 16), axis=1) - 7.5
    values = g.Reshape(g.Gather(halves, packed), [0, 0, -1])
    coarse = g.Mul(values, g.Gather(g.weight("encoder.scales"), "pieces"))
    remainders = g.Gather(g.weight("encoder.remainders"), g.Min("pieces", SPECIAL))
    return g.Mul(g.Add(coarse, remainders), g.weight("encoder.spread"))


def _encoder(g: Graph, shape: Shape, embedded: str, hints: str) -> Any:
    length = g.Gather(g.Shape("pieces"), 1)
    distances = g.Clip(g.Range(g.Sub(1, length), length, 1), -REACH, REACH)
    rows = position_rows(shape.buckets)
    rising, falling = (g.Gather(table, g.Add(distances, REACH)) for table in (rows, rows[::-1]))
    by_head, n = [shape.heads, shape.size // shape.heads], g.Unsqueeze(length, [0])
    width = g.Sub(g.Mul(n, 2), 2)
    skew = g.Sub(n, 1), g.Add(g.Sub(n, 1), g.Mul(n, width)), g.Concat([0, 0], n, width, axis=0)

    def with_places(content: str, projection: str, order: str) -> Any:
        """As `_skewed` in the encoder."""
        table = g.Mul(g.folded(g.weight("encoder.positions"), projection), shape.scale)
        places = g.Transpose(g.Gather(g.Reshape(table, [0, *by_head]), order), perm=[1, 2, 0])
        split = g.Transpose(g.Reshape(content, [0, 0, *by_head]), perm=[0, 2, 1, 3])
        flat = g.Slice(g.Reshape(g.MatMul(split, places), [0, 0, -1]), *skew[:2], [2])
        return g.Slice(g.Reshape(flat, skew[2]), [0], n, [3])

    states = g.norm(g.Add(embedded, g.weight("encoder.centre")), "encoder.norm", EPSILON)
    for number in range(shape.layers):
        layer = f"encoder.layers.{number}"
        if number == shape.frozen:
            states = g.Add(states, hints)
        query, key, value = (g.linear(states, f"{layer}.{x}") for x in ("query", "key", "value"))
        from_place = g.Transpose(with_places(key, f"{layer}.query", rising), perm=[0, 1, 3, 2])
        bias = g.Add(with_places(query, f"{layer}.key", falling), from_place)
        mixed = g.MultiHeadAttention(
            query, key, value, "", "", bias, num_heads=shape.heads, scale=shape.scale
        )
        states = g.after_attention(states, mixed, layer, EPSILON)
    return states


def _links(g: Graph, word_states: str, embedded: str) -> tuple[Any, Any, Any]:
    """Both orders have a say in the chunks, and then each links them."""
    size_a = g.Shape("kinships", end=1)
    one, other = (g.Gather(word_states, order) for order in (0, 1))
    logits = g.Add(heads.start_logits(g, one), heads.start_logits(g, other))
    starts = heads.starts_where(g, logits, "given")
    chunks = heads.chunk_members(g, starts, size_a)
    likeness = heads.word_likeness(g, g.Gather(g.MatMul("words", embedded), 0), size_a)
    ahead = heads.link_classes(g, one, "kinships", likeness, *chunks)[0]

    other, turned = (g.Concat(*heads.parted(g, x, size_a)[::-1], axis=0) for x in (other, starts))
    chunks = heads.chunk_members(g, turned, g.Shape("kinships", start=1))
    kinships = g.Transpose(g.Gather(REVERSED.astype(np.int64), "kinships"))
    return starts, ahead, heads.link_classes(g, other, kinships, g.Transpose(likeness), *chunks)[0]
