"""`LinkHead` as a piece of the small network's graph, for a block of N pairs.

A pair's chunks are padded to C, the most in the block. Its cells, each a chunk of A with one of B,
are not padded: those of all the pairs lie end to end.
"""

from typing import Any, NamedTuple

from ists.systems.neural.kinships import KINSHIPS
from ists.training.layers.graph import FLOAT, INT64, Graph
from ists.training.layers.heads import FACTORS

# Adding this and taking it away rounds to steps of 1/4096, whose sums are exact up to 4096.
_COARSE = 2048.0


class Linked(NamedTuple):
    classes: str  # a row of probabilities for each cell
    chunk_of: str  # N W: a word's row in the next two
    best: str  # NC WIDTH: the maxima of the hidden states of a chunk's cells
    strongest: str  # NC 1: the probability of a chunk's likeliest link
    summary: str  # N 2WIDTH: the mean and maximum of the hidden states, weighed by their links


class _Cells(NamedTuple):
    ahead: str  # its place in N C C
    back: str  # the place with the two chunks exchanged
    a: str  # its chunks' places in N C
    b: str
    pair: str
    of_chunk: str  # NC, and cells: a chunk's own, the last repeated to fill the row


def linked(g: Graph, starts: str, word_sides: str, word_states: str, likeness: str) -> Linked:
    number = g.Sub(g.CumSum(g.Cast(starts, to=INT64), 1), 1)
    most = g.Add(g.ReduceMax(number, keepdims=0), 1)
    chunks = g.Equal(g.Unsqueeze(g.Range(0, most, 1), [1]), g.Unsqueeze(number, [1]))
    chunks = g.Mul(g.Cast(chunks, to=FLOAT), g.ReduceMax(word_sides, axes=[1]))
    means = g.LpNormalization(chunks, p=1)
    sizes = g.FusedMatMul(word_sides, chunks, transB=1)  # N 2 C, and 0 on the other side
    sides = g.Clip(sizes, "", 1.0)
    cells = _cells(g, sides, most)
    pairs = g.Range(0, g.Gather(g.Shape(starts), 0), 1)

    states = g.linear(g.Flatten(g.MatMul(means, word_states), axis=2), "links.chunk")
    own, as_first, as_second = g.Split(states, axis=1, outputs=3)
    left, right = g.Gather(own, cells.a), g.Gather(own, cells.b)
    both = g.Concat(g.Mul(left, right), g.Abs(g.Sub(left, right)), axis=1)
    features = _features(g, likeness, chunks, means, sizes, cells)
    hidden = g.Sum(
        g.linear(both, "links.pair"),
        g.linear(features, "links.features"),
        g.Gather(as_first, cells.a),
        g.Gather(as_second, cells.b),
    )
    hidden = g.Relu(hidden)

    def best_of(values: str) -> Any:
        return g.ReduceMax(g.Gather(values, cells.of_chunk), axes=[1], keepdims=0)

    rivals = best_of(hidden)
    again = g.Sum(
        g.linear(hidden, "links.again"),
        g.Gather(g.linear(rivals, "links.row"), cells.a),
        g.Gather(g.linear(rivals, "links.column"), cells.b),
    )
    hidden = g.Add(hidden, g.Relu(again))
    classes = g.Softmax(g.MatMul(g.linear(hidden, "links.out"), FACTORS.numpy()))

    strength = g.Sub(1.0, g.Gather(classes, [0], axis=1))
    shown = g.Mul(hidden, strength)
    of_pair = g.Cast(g.Equal(g.Unsqueeze(pairs, [1]), cells.pair), to=FLOAT)
    total, count = (g.MatMul(of_pair, g.Sub(g.Add(x, _COARSE), _COARSE)) for x in (shown, strength))
    highest = g.ReduceMax(g.Gather(shown, _runs(g, sides)), axes=[1], keepdims=0)
    summary = g.Concat(g.Div(total, g.Add(count, 1.0)), highest, axis=1)
    chunk_of = g.Add(number, g.Unsqueeze(g.Mul(pairs, most), [1]))
    return Linked(classes, chunk_of, best_of(hidden), best_of(strength), summary)


def _counts(g: Graph, sides: str) -> tuple[Any, Any, Any]:
    """N 1 each: a pair's chunks in A and in B, and its first cell."""
    a, b = g.Split(g.Cast(g.ReduceSum(sides, [2], keepdims=0), to=INT64), axis=1, outputs=2)
    return a, b, g.CumSum(g.Mul(a, b), 0, exclusive=1)


def _runs(g: Graph, sides: str) -> Any:
    """N, and cells: a pair's own, the last repeated to fill the row."""
    a, b, first = _counts(g, sides)
    cells = g.Mul(a, b)
    return g.Add(first, g.Min(g.Range(0, g.ReduceMax(cells, keepdims=0), 1), g.Sub(cells, 1)))


def _cells(g: Graph, sides: str, most: str) -> _Cells:
    found = g.NonZero(g.FusedMatMul(*g.Split(sides, axis=1, outputs=2), transA=1))
    pair, i, j = (g.Gather(found, axis) for axis in range(3))
    a, b = (g.Add(g.Mul(pair, most), chunk) for chunk in (i, j))

    count_a, count_b, first = (g.Unsqueeze(x, [2]) for x in _counts(g, sides))
    chunk = g.Min(g.Unsqueeze(g.Range(0, most, 1), [1]), g.Sub(g.Add(count_a, count_b), 1))
    other = g.Range(0, g.ReduceMax(g.Max(count_a, count_b), keepdims=0), 1)
    in_row = g.Add(g.Mul(chunk, count_b), g.Min(other, g.Sub(count_b, 1)))
    in_column = g.Add(g.Sub(chunk, count_a), g.Mul(g.Min(other, g.Sub(count_a, 1)), count_b))
    of_chunk = g.Flatten(g.Add(first, g.Where(g.Less(chunk, count_a), in_row, in_column)), axis=2)
    return _Cells(g.Add(g.Mul(a, most), j), g.Add(g.Mul(b, most), i), a, b, pair, of_chunk)


def _features(g: Graph, likeness: str, chunks: str, means: str, sizes: str, cells: _Cells) -> Any:
    kin = g.Concat("kin", g.Unsqueeze(likeness, [1]), axis=1)
    found = g.Clip(g.FusedMatMul(kin, g.Unsqueeze(chunks, [1]), transB=1), "", 1.0)
    shares = g.Transpose(g.MatMul(g.Unsqueeze(means, [1]), found), perm=[0, 2, 3, 1])
    shares = g.Reshape(shares, [-1, KINSHIPS + 1])
    middles = g.Div(g.Sub(g.CumSum(sizes, 2), g.Mul(sizes, 0.5)), g.ReduceSum(sizes, [2]))
    (size_a, place_a), (size_b, place_b) = (
        [g.Gather(g.Reshape(g.Gather(x, side, axis=1), [-1, 1]), own) for x in (sizes, middles)]
        for side, own in enumerate((cells.a, cells.b))
    )
    apart = g.Sub(place_a, place_b)
    of_chunks = g.Reciprocal(size_a), g.Reciprocal(size_b), apart, g.Abs(apart)
    return g.Concat(g.Gather(shares, cells.ahead), g.Gather(shares, cells.back), *of_chunks, axis=1)
