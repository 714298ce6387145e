"""Time contenders in turn, and report ratios, which hold up on a noisy machine."""

import time
from collections.abc import Callable, Mapping
from statistics import median

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
USE_BF16 = DEVICE == "cuda" and torch.cuda.is_bf16_supported()

Times = dict[str, list[float]]


def seconds(work: Callable[[], object]) -> float:
    """Time a call, waiting for the device before and after."""
    wait = torch.cuda.synchronize if DEVICE == "cuda" else lambda: None
    wait()
    start = time.perf_counter()
    work()
    wait()
    return time.perf_counter() - start


def alternate(contenders: Mapping[str, Callable[[int], float]], rounds: int) -> Times:
    """Call each contender with each round's number, reversing the order every round.

    Round 0 is the warm-up, and is not kept.
    """
    times: Times = {name: [] for name in contenders}
    for number in range(rounds + 1):
        for name in list(contenders)[:: -1 if number % 2 else 1]:
            times[name].append(contenders[name](number))
    return {name: values[1:] for name, values in times.items()}


def ratio(own: list[float], peer: list[float]) -> str:
    """Write the median of the rounds' ratios, with the lowest and the highest."""
    ratios = [first / second for first, second in zip(own, peer, strict=True)]
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def saved_bytes(module: torch.nn.Module, forward: Callable[[], object]) -> int:
    """Count the activations that a forward pass keeps for the backward pass: their peak."""
    storages = {}

    def note(tensor: torch.Tensor) -> torch.Tensor:
        storages[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage()
        return tensor.detach()

    with (
        torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor),
        torch.autocast(DEVICE, torch.bfloat16, enabled=USE_BF16),
    ):
        forward()
    weights = {each.untyped_storage().data_ptr() for each in module.parameters()}
    return sum(each.nbytes() for address, each in storages.items() if address not in weights)
