"""Where a model runs, and in which precision."""

from copy import deepcopy

import torch
from torch import nn

from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.preprocessing.errors import InputError, first_line

Device = str | int | torch.device | None


def check_device(device: Device) -> None:
    """Refuse a device that this machine lacks. A number is a GPU's, and -1 is the CPU."""
    if device is None or isinstance(device, int):
        return
    try:
        torch.empty(1, device=device)
    except (AssertionError, ImportError, RuntimeError) as error:
        raise InputError(
            f'The device "{device}" cannot be used ({first_line(error)}). Pass --device cpu, or '
            "name one that this machine has."
        ) from None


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
