"""A little notation for writing ONNX graphs, with 8-bit weights."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

BOOL, FLOAT, INT64 = TensorProto.BOOL, TensorProto.FLOAT, TensorProto.INT64
RUNTIME_DOMAIN = "com.microsoft"
SCALE, _STEP, _ZERO = ":scale", ":step", ":zero"

_RUNTIME_OPERATORS = (
    "DynamicQuantizeMatMul",
    "MatMulIntegerToFloat",
    "MultiHeadAttention",
    "FusedMatMul",
    "Gelu",
)
# Without VNNI, x86 adds two products of an activation (to 255) and a weight in 16 signed bits.
WEIGHT_LIMIT = 64


class Graph:
    """`graph.Add(x, 1.0)` appends a node and returns its output's name. Values become constants.

    Weights keep the names that torch gives them, so that a model can be read back and trained on.
    With `ranges` for the inputs of linear layers, no row of an input can affect another.
    """

    def __init__(
        self,
        weights: Mapping[str, NDArray[np.float32]],
        ranges: Mapping[str, Sequence[float]] | None = None,
    ) -> None:
        self._weights, self._ranges = weights, ranges
        self._names = (f"v{n}" for n in count())
        self._nodes: list[Any] = []
        self._constants: dict[str, Any] = {}

    def __getattr__(self, operator: str) -> Any:
        def node(*inputs: Any, outputs: int = 1, **attributes: Any) -> str | list[str]:
            names = [next(self._names) for _ in range(outputs)]
            given = [x if isinstance(x, str) else self.constant(x) for x in inputs]
            domain = RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else None
            self._nodes.append(
                helper.make_node(operator, given, names, domain=domain, **attributes)
            )
            return names if outputs > 1 else names[0]

        return node

    def constant(self, value: Any, name: str | None = None) -> str:
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        name = name or next(self._names)
        self._constants[name] = numpy_helper.from_array(array, name)
        return name

    def weight(self, name: str) -> str:
        return self.constant(self._weights[name], name)

    def linear(self, x: str, name: str) -> Any:
        """In 8 bits where the matrix is large enough to matter."""
        matrix, bias = self._weights[f"{name}.weight"], f"{name}.bias"
        if min(matrix.shape) < 64:
            product = self.MatMul(x, self.Transpose(self.weight(f"{name}.weight")))
            return self.Add(product, self.weight(bias)) if bias in self._weights else product
        steps, scale = _quantised(matrix, WEIGHT_LIMIT)
        stored = self.constant(steps.T, f"{name}.weight")
        scales = self.constant(scale, f"{name}.weight{SCALE}")
        if self._ranges is None:
            return self.DynamicQuantizeMatMul(x, stored, scales, "", self.weight(bias))
        low, high = self._ranges[name]
        size = (max(high, 1e-6) - min(low, 0.0)) / 255
        step = self.constant(size, name + _STEP)
        zero = self.constant(np.uint8(round(-min(low, 0.0) / size)), name + _ZERO)
        x = self.QuantizeLinear(x, step, zero)
        return self.MatMulIntegerToFloat(x, stored, step, scales, zero, "", self.weight(bias))

    def folded(self, constant: str, name: str) -> Any:
        """`linear` on a constant, in operators that the runtime works out once, as it loads."""
        steps, scale = _quantised(self._weights[f"{name}.weight"], WEIGHT_LIMIT)
        product = self.MatMul(
            constant, self.Cast(self.constant(steps.T, f"{name}.weight"), to=FLOAT)
        )
        scales = self.constant(scale, f"{name}.weight{SCALE}")
        return self.Add(self.Mul(product, scales), self.weight(f"{name}.bias"))

    def lookup(self, name: str, rows: str) -> Any:
        """Rows of a table that is stored in 8 bits."""
        steps, scale = _quantised(self._weights[name], 127)
        found = self.Cast(self.Gather(self.constant(steps, name), rows), to=FLOAT)
        return self.Mul(found, self.Gather(self.constant(scale[:, None], name + SCALE), rows))

    def norm(self, x: str, name: str, epsilon: float) -> Any:
        scale, shift = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.LayerNormalization(x, scale, shift, epsilon=epsilon)

    def after_attention(self, states: str, mixed: str, layer: str, epsilon: float) -> Any:
        """The rest of a transformer layer."""
        states = self.Add(states, self.linear(mixed, f"{layer}.merge"))
        states = self.norm(states, f"{layer}.first_norm", epsilon)
        inner = self.Gelu(self.linear(states, f"{layer}.widen"))
        states = self.Add(states, self.linear(inner, f"{layer}.narrow"))
        return self.norm(states, f"{layer}.second_norm", epsilon)

    def finished(
        self,
        name: str,
        inputs: Mapping[str, tuple[int, int]],
        outputs: Sequence[tuple[str, str, tuple[int, int]]],
    ) -> Any:
        """Inputs are name: (type, rank), and outputs (name, value, (type, rank))."""
        self._nodes += [helper.make_node("Identity", [value], [new]) for new, value, _ in outputs]

        def described(name: str, kind: tuple[int, int]) -> Any:
            return helper.make_tensor_value_info(name, kind[0], [None] * kind[1])

        return helper.make_graph(
            self._nodes,
            name,
            [described(*item) for item in inputs.items()],
            [described(new, kind) for new, _, kind in outputs],
            list(self._constants.values()),
        )


def save_graph(graph: Any, version: int, path: Path) -> None:
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
    model = helper.make_model(graph, opset_imports=versions, ir_version=8)
    helper.set_model_props(model, {"graph_version": str(version)})
    onnx.save(model, path)


def stored_weights(graph: Any) -> dict[str, NDArray[np.float32]]:
    """The constants of a graph and of those inside it, with 8-bit ones restored to floats."""
    found = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for name in [name for name in found if name + SCALE in found]:
        scale = found.pop(name + SCALE)
        found[name] = found[name] * scale if scale.ndim == 2 else (found[name] * scale).T
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                found |= stored_weights(attribute.g)
    return found


def stored_ranges(weights: Mapping[str, Any]) -> dict[str, tuple[float, float]]:
    """The `ranges` that a graph with these `stored_weights` was written with."""
    layers = [name.removesuffix(_STEP) for name in weights if name.endswith(_STEP)]
    scales = {x: (float(weights[x + _STEP]), int(weights[x + _ZERO])) for x in layers}
    return {x: (-zero * step, (255 - zero) * step) for x, (step, zero) in scales.items()}


def _quantised(matrix: NDArray[np.float32], limit: int) -> tuple[NDArray[np.int8], NDArray[Any]]:
    scale = np.maximum(np.abs(matrix).max(axis=1), 1e-8) / np.float32(limit)
    return np.round(matrix / scale[:, None]).astype(np.int8), scale
