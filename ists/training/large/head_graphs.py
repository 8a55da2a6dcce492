"""The layers of `heads.py` as pieces of an ONNX graph, for `deep`, which reads one pair a call.

The words of both sentences, and then their chunks, lie in one array and are parted when needed.
"""

from typing import Any

import numpy as np

from ists.systems.neural.kinships import BITS, REVERSED
from ists.training.layers.graph import FLOAT, INT64, Graph
from ists.training.layers.heads import FACTORS, WIDTH

_END = np.iinfo(np.int64).max


def members(g: Graph, numbers: str, total: str) -> Any:
    """Row n is 1 where `numbers` is n."""
    return g.Cast(g.Equal(g.Unsqueeze(g.Range(0, total, 1), [1]), numbers), to=FLOAT)


def averaging(g: Graph, rows: str) -> Any:
    return g.LpNormalization(rows, p=1)


def parted(g: Graph, rows: str, at: str) -> tuple[Any, Any]:
    return g.Slice(rows, [0], at), g.Slice(rows, at, [_END])


def kin_of_words(g: Graph, kinships: str) -> Any:
    """For each word, the kinships that it has with any word of the other sentence."""
    of_a = g.ReduceMax(g.Gather(BITS, kinships), axes=[1], keepdims=0)
    of_b = g.ReduceMax(g.Gather(BITS[REVERSED], kinships), axes=[0], keepdims=0)
    return g.Concat(of_a, of_b, axis=0)


def start_logits(g: Graph, word_states: str) -> Any:
    """A sentence's first word is always given as a start, so what precedes it can't matter."""
    own, for_next = g.Split(g.linear(word_states, "starts.both"), axis=1, outputs=2)
    before = g.Concat(np.zeros((1, WIDTH // 2)), g.Slice(for_next, [0], [-1]), axis=0)
    return g.Reshape(g.linear(g.Relu(g.Add(own, before)), "starts.out"), [-1])


def starts_where(g: Graph, logits: str, given: str) -> Any:
    return g.Greater(g.Add(logits, g.Mul(given, 1e6)), 0.0)


def chunk_members(g: Graph, starts: str, size_a: str) -> tuple[Any, Any, Any]:
    """Which words each chunk has: over both sentences, within the first and within the second."""
    numbers = g.Sub(g.CumSum(g.Cast(starts, to=INT64), 0), 1)
    chunks = members(g, numbers, g.Add(g.Gather(numbers, -1), 1))
    corner = g.Concat(g.Gather(numbers, size_a), size_a, axis=0)
    return chunks, g.Slice(chunks, [0, 0], corner), g.Slice(chunks, corner, [_END, _END])


def word_likeness(g: Graph, embedded_words: str, size_a: str) -> Any:
    a, b = parted(g, g.LpNormalization(embedded_words), size_a)
    likeness = g.Relu(g.MatMul(a, g.Transpose(b)))
    return g.Mul(likeness, likeness)


def link_classes(
    g: Graph, word_states: str, kinships: str, likeness: str, chunks: str, a: str, b: str
) -> tuple[Any, Any]:
    """The class probabilities of each chunk pair, and the hidden states behind them."""
    states = g.linear(g.MatMul(averaging(g, chunks), word_states), "links.chunk")
    features = _features(g, g.Gather(BITS, kinships), likeness, a, b)
    return _links(g, *parted(g, states, g.Shape(a, end=1)), features)


def _features(g: Graph, bits: str, likeness: str, a: str, b: str) -> Any:
    kin = g.Concat(g.Transpose(bits, perm=[2, 0, 1]), g.Unsqueeze(likeness, [0]), axis=0)
    of_a = g.MatMul(averaging(g, a), g.Clip(g.MatMul(kin, g.Transpose(b)), "", 1.0))
    of_b = g.MatMul(g.Clip(g.MatMul(a, kin), "", 1.0), g.Transpose(averaging(g, b)))
    places, inverses = [], []
    for chunks, form in ((a, [1, -1, 1]), (b, [1, 1, -1])):
        sizes = g.ReduceSum(chunks, [1], keepdims=0)
        middles = g.Sub(g.CumSum(sizes, 0), g.Mul(sizes, 0.5))
        places.append(g.Reshape(g.Div(middles, g.ReduceSum(sizes)), form))
        inverses.append(g.Reshape(g.Reciprocal(sizes), form))
    apart = g.Sub(*places)
    inverses = [g.Expand(inverse, g.Shape(apart)) for inverse in inverses]
    return g.Transpose(g.Concat(of_a, of_b, *inverses, apart, g.Abs(apart), axis=0), perm=[1, 2, 0])


def _links(g: Graph, a: str, b: str, features: str) -> tuple[Any, Any]:
    left, as_first, _ = g.Split(g.Unsqueeze(a, [1]), axis=2, outputs=3)
    right, _, as_second = g.Split(b, axis=1, outputs=3)
    both = g.Concat(g.Mul(left, right), g.Abs(g.Sub(left, right)), axis=2)
    hidden = g.Add(g.linear(both, "links.pair"), g.linear(features, "links.features"))
    hidden = g.Relu(g.Add(g.Add(hidden, as_first), as_second))
    row = g.linear(g.ReduceMax(hidden, axes=[1]), "links.row")
    column = g.linear(g.ReduceMax(hidden, axes=[0]), "links.column")
    hidden = g.Add(hidden, g.Relu(g.Add(g.Add(g.linear(hidden, "links.again"), row), column)))
    return g.Softmax(g.MatMul(g.linear(hidden, "links.out"), FACTORS.numpy())), hidden
