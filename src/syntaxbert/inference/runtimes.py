"""Where a model runs, and in which precision."""

from copy import deepcopy

import torch
from torch import nn

from syntaxbert.core.errors import refusing
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification

Device = str | int | torch.device | None


def find_device(device: Device) -> str | None:
    """Name a device, or refuse one that this machine lacks.

    As in Transformers' pipelines, a number is a GPU's. Without a GPU, or as -1, it means the CPU.
    """
    if device is None:
        return None
    if str(device).removeprefix("-").isdecimal():
        has_gpu = int(str(device)) >= 0 and torch.accelerator.is_available()
        device = f"{torch.accelerator.current_accelerator()}:{device}" if has_gpu else "cpu"
    fix = "Pass --device cpu, or name one that this machine has."
    with refusing(f'The device "{device}" cannot be used', fix):
        torch.empty(1, device=device)
    return str(device)


def with_dtype(
    model: SyntaxBertForSequenceClassification, part: nn.Module, dtype: str | None
) -> SyntaxBertForSequenceClassification:
    """Return the model, or a copy in which the weights of `part` have the type.

    Buffers keep their own, as when Transformers loads a model: rotary angles need float32.
    """
    if dtype is None:
        return model
    wanted = getattr(torch, dtype)
    copies: dict[int, object] = {
        id(each): nn.Parameter(each.detach().to(wanted), each.requires_grad)
        for each in part.parameters()
        if each.is_floating_point() and each.dtype != wanted
    }
    if not copies:
        return model
    return deepcopy(model, copies | {id(model.processor): model.processor})
