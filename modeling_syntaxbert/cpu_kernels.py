"""Run float32 linear layers on oneDNN. torch's default, MKL, leaves AMD's AVX-512 units idle."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear
from torch.overrides import TorchFunctionMode

_HAS_WIDE_UNITS = (
    torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
)
FEWEST_WEIGHTS = 2**17  # In a smaller layer, converting the input costs more than it saves.


class _OnOneDnn(TorchFunctionMode):
    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if function is linear and not types and args[0].dtype == args[1].dtype == torch.float32:
            values, weight, *bias = args
            if weight.numel() >= FEWEST_WEIGHTS:
                return linear(values.to_mkldnn(), weight, *bias, **kwargs or {}).to_dense()
        return function(*args, **kwargs or {})


def fast_linear_layers(inputs: Tensor) -> AbstractContextManager[object]:
    """Return a context for running a module on `inputs`. It holds for this thread alone."""
    is_plain = not (torch.is_autocast_enabled("cpu") or torch.compiler.is_compiling())
    return _OnOneDnn() if _HAS_WIDE_UNITS and inputs.is_cpu and is_plain else nullcontext()
