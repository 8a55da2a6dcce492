"""A student as an ONNX graph with 8-bit weights, by torch's exporter, and its way back to torch.

The graph is the network's own `forward`. Only the large matrix products and the attention are
swapped for onnxruntime's fused operators.
"""

import copy
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import onnx
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import normalize

from ists.study.evaluation.written import written_families, written_quizzes
from ists.systems.network.graph import BATCHED, NETWORK_FILE
from ists.systems.network.inputs import encode, feeds_of
from ists.systems.network.reading import PIECES_FILE, TOKENIZER_FILE, Reader, word_pieces_of
from ists.training.encoder import ATTENTION_SCALE, BUCKETS, HEAD_SIZE, FourBitEmbedding, Layer
from ists.training.examples import sentence_of
from ists.training.network import Batch, Network, copy_word_pieces, network_of

# Without VNNI, x86 adds two products of an activation (to 255) and a weight in 16 signed bits.
WEIGHT_LIMIT = 64
OUTPUTS = ("starts", "similarity", "stances", "marks", "classes", "changes", "vectors")

_EMBEDDINGS = ("steps", "scales", "spread", "remainders")
_AXES = {"pieces": {0: "e", 1: "p"}, "a": {0: "e", 1: "a"}, "b": {0: "e", 1: "b"}}
_SMALLEST_IN_8_BITS = 64
_RANGE_PAIRS = 120


class Graph(nn.Module):
    """The network, with the inputs of `ists.systems.network.inputs.feeds_of` and `OUTPUTS`.

    The embeddings are inputs too, so that two models can share one file of them.
    """

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, pieces: Tensor, a: Tensor, b: Tensor, *tables: Tensor) -> tuple[Tensor, ...]:
        self.network.embedding = FourBitEmbedding(dict(zip(_EMBEDDINGS, tables, strict=True)))
        places = torch.arange(pieces.shape[1])
        words = [(x[..., :1] <= places) & (places < x[..., 1:2]) for x in (a, b)]
        same = (a[:, :, None, 2] == b[:, None, :, 2]) & (a[..., 2:3] > 0)
        batch = Batch(pieces, torch.ones_like(pieces), *(x.float() for x in (*words, same)))
        logits = self.network(batch)
        rows = torch.cat([a, b], 1)
        starts, there = logits.starts + 1e6 * rows[..., 3] > 0, rows[..., 2] > 0
        sides = (slice(None, a.shape[1]), slice(a.shape[1], None))
        chunks = [_chunks(starts[:, side], there[:, side]) for side in sides]
        classes = self.network.links(logits, batch, *chunks).softmax(-1)
        # B's words follow A's at once, with all padding after them.
        columns = torch.arange(rows.shape[1])
        size_a = there[:, sides[0]].sum(1, True)
        order = (columns + (columns >= size_a) * (a.shape[1] - size_a)).clamp(max=columns[-1])
        changes = logits.changes.gather(1, order[..., None].expand_as(logits.changes))
        judged = logits.similarity, logits.stances, logits.marks
        return starts.gather(1, order), *judged, classes, changes, normalize(logits.vectors, dim=-1)


def export_network(network: Network, word_pieces: Path, folder: Path) -> None:
    """Write all of a model but `model.json`. `word_pieces` has its tokenizer and embeddings."""
    copy_word_pieces(word_pieces, folder)
    graph, examples = _in_8_bits(network, word_pieces), list(_examples(word_pieces, 1))
    with torch.no_grad(), warnings.catch_warnings():
        # The newer exporter takes many times as long, and can't size a tensor by another's values.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            graph,
            examples[0],
            folder / NETWORK_FILE,
            dynamo=False,
            opset_version=20,
            do_constant_folding=False,  # so that the weights keep their names
            input_names=[*_AXES, *_EMBEDDINGS],
            output_names=list(OUTPUTS),
            dynamic_axes=_AXES,
        )
    model = onnx.load(folder / NETWORK_FILE)
    for node in model.graph.node:
        node.doc_string = ""  # it would name the files of this machine
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    onnx.helper.set_model_props(model, {BATCHED: "yes"} if network.shape.plain else {})
    onnx.save(model, folder / NETWORK_FILE)


def _in_8_bits(network: Network, word_pieces: Path) -> Graph:
    """A copy of the network, with the fused operators in it.

    A plain network's activations get fixed ranges, so that pairs can share a call without affecting
    each other. DeBERTa's have outliers that need the range of each pair, which is then read alone.
    """
    graph = Graph(copy.deepcopy(network).cpu().float().eval().requires_grad_(False))
    linears = {
        name: module
        for name, module in graph.named_modules()
        if isinstance(module, nn.Linear) and min(module.weight.shape) >= _SMALLEST_IN_8_BITS
    }
    ranges = _ranges(graph, linears, word_pieces) if network.shape.plain else {}
    for name, linear in linears.items():
        graph.set_submodule(name, _Int8Linear(linear, ranges.get(name)))
    layers: Any = graph.network.layers
    for layer in layers:
        layer.forward = partial(_fused_forward, layer)
    return graph


def network_in_model(folder: Path) -> Network:
    """The weights of an exported model, to train on."""
    graph = onnx.load(folder / NETWORK_FILE).graph
    stored = {x.name: torch.tensor(onnx.numpy_helper.to_array(x)) for x in graph.initializer}
    for node in graph.node:  # equal weights are stored once
        if node.op_type == "Identity" and node.input[0] in stored:
            stored[node.output[0]] = stored[node.input[0]]
    weights = {name.removeprefix("network."): values for name, values in stored.items()}
    for name in [name.removesuffix("steps") for name in weights if name.endswith(".steps")]:
        weights[f"{name}weight"] = (weights.pop(f"{name}steps") * weights.pop(f"{name}scales")).T
    weights.setdefault("positions", torch.zeros(2 * BUCKETS, len(weights["centre"])))
    return network_of(weights, FourBitEmbedding(load_file(word_pieces_of(folder) / PIECES_FILE)))


class _Operator(torch.autograd.Function):
    """One of onnxruntime's operators, with a function that computes the same in torch."""

    @staticmethod
    def forward(_: Any, spec: Any, *inputs: Tensor) -> Any:
        return spec.compute(*inputs)

    @staticmethod
    def symbolic(g: Any, spec: Any, *inputs: Any) -> Any:
        absent = g.op("prim::Constant").setType(torch._C.OptionalType.ofTensor())
        kind = inputs[0].type()
        return spec.write(g, absent, *inputs).setType(kind.with_sizes([None] * kind.dim()))


_apply: Any = _Operator.apply


class _Int8Linear(nn.Module):
    steps: Tensor
    scales: Tensor

    def __init__(self, linear: nn.Linear, fixed_range: tuple[float, float] | None) -> None:
        super().__init__()
        scales = linear.weight.abs().amax(1).clamp(min=1e-8) / WEIGHT_LIMIT
        self.register_buffer("steps", (linear.weight.T / scales).round().char().contiguous())
        self.register_buffer("scales", scales)
        self.bias, self.fixed = linear.bias, fixed_range and _step_and_zero(*fixed_range)

    @property
    def weight(self) -> Tensor:
        return (self.steps.float() * self.scales).T

    def forward(self, x: Tensor) -> Any:
        return _apply(self, x, self.steps, self.scales, self.bias)

    def compute(self, x: Tensor, steps: Tensor, scales: Tensor, bias: Tensor) -> Tensor:
        step, zero = self.fixed or _step_and_zero(float(x.min()), float(x.max()))
        return (x / step).round().clamp(-zero, 255 - zero) @ steps.float() * (step * scales) + bias

    def write(self, g: Any, absent: Any, x: Any, steps: Any, scales: Any, bias: Any) -> Any:
        if not self.fixed:
            return g.op("com.microsoft::DynamicQuantizeMatMul", x, steps, scales, absent, bias)
        step = g.op("Constant", value_t=torch.tensor(self.fixed[0]))
        zero = g.op("Constant", value_t=torch.tensor(self.fixed[1], dtype=torch.uint8))
        inputs = g.op("QuantizeLinear", x, step, zero), steps, step, scales, zero, absent, bias
        return g.op("com.microsoft::MatMulIntegerToFloat", *inputs)


class _Attention:
    def __init__(self, heads: int) -> None:
        self.heads = heads

    def compute(self, query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
        q, k, v = (
            x.view(*x.shape[:2], self.heads, -1).transpose(1, 2) for x in (query, key, value)
        )
        weights: Tensor = (q @ k.transpose(2, 3) * ATTENTION_SCALE + bias).softmax(-1)
        return (weights @ v).transpose(1, 2).flatten(2)

    def write(self, g: Any, absent: Any, query: Any, key: Any, value: Any, bias: Any) -> Any:
        inputs = query, key, value, absent, absent, bias
        name = "com.microsoft::MultiHeadAttention"
        return g.op(name, *inputs, num_heads_i=self.heads, scale_f=ATTENTION_SCALE)


def _fused_forward(layer: Layer, states: Tensor, _: Tensor, places: tuple[Tensor, ...]) -> Any:
    """This computes `Layer.forward` for input without padding."""
    query, key, value = layer.query(states), layer.key(states), layer.value(states)
    by_head = [
        x.view(-1, layer.heads, HEAD_SIZE).transpose(0, 1).contiguous() for x in (query, key)
    ]
    bias = layer.attention_bias(by_head[0], by_head[1], places).transpose(0, 1)
    return layer.after_attention(states, _apply(_Attention(layer.heads), query, key, value, bias))


def _chunks(starts: Tensor, there: Tensor) -> Tensor:
    """E × chunks × words. At least two chunks, for the reason that `feeds_of` gives."""
    numbers = starts.long().cumsum(1)
    chunks = torch.arange(1, numbers.max().clamp(min=2) + 1)  # type: ignore[call-overload]
    members: Tensor = (numbers[:, None] == chunks[:, None]) & there[:, None]
    return members.float()


def _step_and_zero(low: float, high: float) -> tuple[float, int]:
    step = (max(high, 1e-6) - min(low, 0.0)) / 255
    return step, round(-min(low, 0.0) / step)


def _ranges(graph: Graph, linears: dict[str, nn.Linear], word_pieces: Path) -> dict[str, Any]:
    """The range of each linear layer's inputs. In the encoder it leaves out one pair in 20."""
    seen: dict[str, list[Tensor]] = defaultdict(list)

    def record(name: str, _: nn.Module, inputs: Sequence[Tensor]) -> None:
        seen[name].append(torch.stack([-inputs[0].min(), inputs[0].max()]))

    hooks = [x.register_forward_pre_hook(partial(record, name)) for name, x in linears.items()]
    for example in _examples(word_pieces, _RANGE_PAIRS):
        graph(*example)
    for hook in hooks:
        hook.remove()
    edges = {
        name: torch.stack(rows).quantile(0.95 if ".layers." in name else 1.0, 0).tolist()
        for name, rows in seen.items()
    }
    return {name: (-below, above) for name, (below, above) in edges.items()}


def _examples(word_pieces: Path, count: int) -> Iterator[tuple[Tensor, ...]]:
    """The graph's inputs for some written pairs: rewordings, changes, answers and lone words."""
    reader, tables = Reader(word_pieces / TOKENIZER_FILE), load_file(word_pieces / PIECES_FILE)
    families, quizzes = written_families("fit"), written_quizzes("fit")
    for n in range(count):
        family, quiz = families[n * len(families) // count], quizzes[n * len(quizzes) // count]
        others = [*family.wordings, *(change.text for change in family.changes)]
        a, b, context = family.wordings[0], others[-n % len(others) - 1], family.context
        if n % 4 == 3 and quiz.answers:
            a, b, context = quiz.answers[0].text, quiz.reference, quiz.question
        elif n % 8 == 2:
            a, b, context = a.split()[-1], b.split()[0], None
        feeds = feeds_of([encode(reader, sentence_of(a), sentence_of(b), context)])
        yield *map(torch.from_numpy, feeds.values()), *(tables[name] for name in _EMBEDDINGS)
