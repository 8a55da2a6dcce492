"""The small network as one ONNX graph, which takes a block of pairs that are padded to one length.

No pair affects another, to the last bit. Activations are scaled to 8 bits by fixed ranges, and a
sum either has a length that the block's other pairs don't change, or is exact in any order.
Shapes are in pairs N, pieces P and words W; the words of B follow those of A.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ists.systems.neural.blocks import PADDING
from ists.systems.neural.kinships import BITS, KINSHIPS
from ists.systems.neural.network import GRAPH_VERSION, NETWORK_FILE
from ists.systems.neural.reading import IN_CONTEXT
from ists.training.layers.graph import BOOL, FLOAT, INT64, Graph, save_graph
from ists.training.layers.heads import WIDTH
from ists.training.small.files import average_with, copy_reader, load_network
from ists.training.small.link_graph import Linked, linked
from ists.training.small.network import ATTENDED, EPSILON, Shape, SmallNetwork

_INPUTS = {
    "text": (INT64, 3),  # id, shape, word (or below 0), side, position and its kinships: N P
    "words": (FLOAT, 3),  # the side; 1 to start a chunk, -1 not to, 0 to leave it open: N W
    "kin": (FLOAT, 4),  # N, a kinship, W W: 1 at both places of two words that have it
    "hints": (FLOAT, 3),  # the word diff's: N W, a hint
    "ties": (FLOAT, 4),  # N, a tie of the word diff, W W
}
_NEVER = -1e4


class _Words(NamedTuple):
    pieces: str  # N W P: 1 where the piece is the word's
    sides: str  # N 2 W: 1 where the word is the side's
    states: str
    alike: str  # N W 1: its best likeness to a word of the other side


def export_network(checkpoint: Path, start: Path | None, folder: Path) -> None:
    """All of a model but its `model.json`, which waits for the calibration.

    `start` is the model or checkpoint that the network was trained on from, if any.
    """
    network = load_network(checkpoint)
    if start:
        average_with(network, start)
    write_network(network, folder / NETWORK_FILE)
    copy_reader(checkpoint, folder)


def write_network(network: SmallNetwork, path: Path) -> None:
    weights = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
    g = Graph(weights, network.ranges)
    ids, shapes, word, sides, positions, kin = (g.Gather("text", row) for row in range(6))
    numbers = g.Unsqueeze(g.Range(0, g.Gather(g.Shape("words"), 2), 1), [1])
    members = g.Cast(g.Equal(numbers, g.Unsqueeze(word, [1])), to=FLOAT)
    word_sides, given = g.Split("words", outputs=2)
    word_sides = g.Equal(g.Transpose(word_sides, perm=[1, 0, 2]), [[0.0], [1.0]])
    word_sides = g.Cast(word_sides, to=FLOAT)

    embedded = g.lookup("pieces", ids)
    states = g.Sum(
        embedded,
        g.Gather(g.weight("hints.shapes"), shapes),
        g.Gather(g.MatMul(BITS, g.weight("hints.kin")), kin),
        g.MatMul(g.FusedMatMul(members, "hints", transA=1), g.weight("diffed")),
        g.Gather(g.weight("positions"), g.Min(positions, network.shape.positions - 1)),
        g.Gather(g.weight("sides"), g.Min(sides, 1)),
    )
    states = _encoder(g, network.shape, states, _ties(g, members, sides))

    likeness = _likeness(g, g.Sub(embedded, g.weight("centre")), members, word_sides)
    word_states = g.MatMul(g.LpNormalization(members, p=1), states)
    words = _Words(members, word_sides, word_states, g.ReduceMax(likeness, axes=[2]))
    starts = g.Greater(g.Add(_start_logits(g, word_states), g.Mul(g.Squeeze(given, [0]), 1e6)), 0.0)
    links = linked(g, starts, word_sides, word_states, likeness)
    pooled_sides = g.Where(g.Equal(word, IN_CONTEXT), PADDING, sides)
    similarity, vectors = _similarity(g, states, pooled_sides, words, links)
    scores, changes = _meaning(g, words, links)
    stances, marks, more = g.Split(scores, [3, 1, 1], axis=2, outputs=3)
    similarity = g.Add(similarity, g.Reshape(g.Add(*g.Split(more, axis=1, outputs=2)), [-1]))
    outputs = [
        ("starts", starts, (BOOL, 2)),
        ("classes", links.classes, (FLOAT, 2)),  # the pairs' cells, end to end
        ("similarity", similarity, (FLOAT, 1)),
        ("vectors", vectors, (FLOAT, 3)),
        ("stances", stances, (FLOAT, 3)),
        ("marks", g.Squeeze(marks, [2]), (FLOAT, 2)),
        ("changes", changes, (FLOAT, 3)),
    ]
    save_graph(g.finished("small", _INPUTS, outputs), GRAPH_VERSION, path)


def _ties(g: Graph, members: str, sides: str) -> Any:
    """N, a tie, P P. After the small network's own ties comes one that hides the padding."""
    table = [[bits >> bit & 1 for bit in range(KINSHIPS)] for bits in ATTENDED]
    kin = g.MatMul(np.array(table, np.float32), g.Reshape("kin", [0, 0, -1]))
    kin = g.Reshape(g.Clip(kin, "", 1.0), g.Concat([0, -1], g.Shape("kin", start=2), axis=0))
    kin, members = g.Concat(kin, "ties", axis=1), g.Unsqueeze(members, [1])
    kin = g.FusedMatMul(members, g.MatMul(kin, members), transA=1)
    side = g.Unsqueeze(g.Cast(sides, to=FLOAT), [1, 2])
    across = g.Abs(g.Sub(g.Transpose(side, perm=[0, 1, 3, 2]), side))
    padding = g.Expand(g.Cast(g.Equal(side, float(PADDING)), to=FLOAT), g.Shape(across))
    return g.Concat(across, kin, padding, axis=1)


def _encoder(g: Graph, shape: Shape, states: str, ties: str) -> Any:
    square = g.Concat([0, 0], g.Shape(ties, start=2), axis=0)
    ties = g.Reshape(ties, [0, 0, -1])
    states = g.norm(states, "norm", EPSILON)
    for n, heads in enumerate(shape.heads):
        layer = f"layers.{n}"
        leanings = g.Concat(g.weight(f"{layer}.leanings"), np.full((heads, 1), _NEVER), axis=1)
        bias = g.Reshape(g.MatMul(leanings, ties), square)
        query, key, value = g.Split(g.linear(states, f"{layer}.attend"), axis=2, outputs=3)
        mixed = g.MultiHeadAttention(query, key, value, "", "", bias, num_heads=heads)
        states = g.after_attention(states, mixed, layer, EPSILON)
    return states


def _likeness(g: Graph, embedded: str, members: str, word_sides: str) -> Any:
    """N W W, as `word_likeness`; 0 within a side."""
    products = g.MatMul(members, g.FusedMatMul(embedded, embedded, transB=1))
    products = g.Relu(g.FusedMatMul(products, members, transB=1))
    own = g.Mul(products, g.EyeLike(g.Gather(products, 0)))
    norms = g.Mul(g.ReduceMax(own, axes=[1]), g.ReduceMax(own, axes=[2]))
    across = g.FusedMatMul(word_sides, g.Gather(word_sides, [1, 0], axis=1), transA=1)
    return g.Div(g.Mul(g.Mul(products, products), across), g.Add(norms, 1e-12))


def _start_logits(g: Graph, word_states: str) -> Any:
    """A sentence's first word is always given as a start, so what precedes it can't matter."""
    own, for_next = g.Split(g.linear(word_states, "starts.both"), axis=2, outputs=2)
    before = g.Pad(for_next, [0, 1, 0, 0, -1, 0])
    return g.Squeeze(g.linear(g.Relu(g.Add(own, before)), "starts.out"), [2])


def _similarity(g: Graph, states: str, sides: str, words: _Words, links: Linked) -> tuple[Any, Any]:
    others = g.Gather(np.array([[0, _NEVER], [_NEVER, 0], [_NEVER, _NEVER]]), sides)
    weights = g.Add(g.linear(states, "similarity.weigh"), others)
    weights = g.Softmax(g.Transpose(weights, perm=[0, 2, 1]))
    vectors = g.LpNormalization(g.linear(g.MatMul(weights, states), "similarity.vector"))
    cosine = g.Gather(g.Flatten(g.FusedMatMul(vectors, vectors, transB=1)), [1], axis=1)
    word_weights = g.LpNormalization(g.FusedMatMul(weights, words.pieces, transB=1), p=1)
    covered = g.Concat(words.alike, g.Gather(links.strongest, links.chunk_of), axis=2)
    a, b = g.Split(g.Flatten(g.MatMul(word_weights, covered)), axis=1, outputs=2)
    coverage = g.Mul(g.Add(a, b), 0.5), g.Abs(g.Sub(a, b)), g.Mul(a, b)
    scalars = g.Concat(cosine, g.Mul(cosine, cosine), *coverage, axis=1)
    of_links = g.linear(links.summary, "similarity.links")
    mixed = g.Relu(g.Add(g.linear(scalars, "similarity.scalars"), of_links))
    score = g.Add(g.linear(mixed, "similarity.out"), g.linear(scalars, "similarity.direct"))
    return g.Reshape(score, [-1]), vectors


def _meaning(g: Graph, words: _Words, links: Linked) -> tuple[Any, Any]:
    own = g.Sum(
        g.linear(words.states, "meaning.word"),
        g.MatMul("hints", g.weight("meaning.diffed")),
        g.Gather(g.linear(links.best, "meaning.linked"), links.chunk_of),
        g.MatMul(words.alike, g.Reshape(g.weight("meaning.alike"), [1, WIDTH])),
    )
    own = g.Relu(own)
    most = g.Mul(g.Unsqueeze(own, [1]), g.Unsqueeze(words.sides, [3]))
    most = g.ReduceMax(most, axes=[2], keepdims=0)
    pooled = g.Concat(most, g.MatMul(g.LpNormalization(words.sides, p=1), own), axis=2)
    both = g.Concat(pooled, g.Gather(pooled, [1, 0], axis=1), axis=2)
    whole = g.Relu(g.linear(both, "meaning.whole"))
    again = g.Add(g.linear(own, "meaning.again"), g.FusedMatMul(words.sides, whole, transA=1))
    return g.linear(whole, "meaning.scores"), g.linear(g.Relu(again), "meaning.changes")
