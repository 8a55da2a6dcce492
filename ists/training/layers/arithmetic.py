"""Where training runs, and in what precision."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode, handle_torch_function, has_torch_function

_SMALL = 64


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def fast_arithmetic(device: torch.device) -> AbstractContextManager[Any]:
    """bfloat16 where the hardware has it. Emulated, it is many times slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return _HalvedLinears() if native else nullcontext()


class _HalvedLinears(TorchFunctionMode):
    """Large linear layers in bfloat16, and all else in float32.

    On a CPU this beats autocast, which compiles a kernel for every new shape of every product.
    Rounding the number of rows up keeps the shapes few.
    """

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        if func is functional.linear and not kwargs and min(args[1].shape) >= _SMALL:
            return _halved_linear(*args)
        if func is feed_forward:
            states, widen, narrow = args
            wide = functional.gelu(_halved_linear(states.bfloat16(), widen.weight, widen.bias))
            return _halved_linear(wide, narrow.weight, narrow.bias).float()
        return func(*args, **(kwargs or {}))


def _halved_linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    rows = inputs.flatten(0, -2).bfloat16()
    spare = -len(rows) % _SMALL if len(rows) % 16 else 0
    if spare:
        rows = functional.pad(rows, (0, 0, 0, spare))
    product = functional.linear(rows, weight.bfloat16(), None if bias is None else bias.bfloat16())
    if spare:
        product = product[:-spare]
    return product.to(inputs.dtype).view(*inputs.shape[:-1], -1)


def feed_forward(states: Tensor, widen: nn.Linear, narrow: nn.Linear) -> Tensor:
    """One function, so that the wide states can stay in bfloat16 from start to end."""
    if has_torch_function((states,)):
        handled: Tensor = handle_torch_function(feed_forward, (states,), states, widen, narrow)
        return handled
    narrowed: Tensor = narrow(functional.gelu(widen(states)))
    return narrowed
