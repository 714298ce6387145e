"""What the collator measures, so that a forward pass reads no value back from the device.

A size travels as the shape of an empty tensor, which the host knows wherever the tensor is. Each
has one row per pair. So a batch can still be moved and reordered. Once it is cut or repeated its
sizes no longer apply, which shows in its shape, and the model then measures for itself.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

LAYOUT_INPUTS = ("pack_offsets", "pack_shape", "word_counts", "word_limits", "part_counts")


class Sizes(NamedTuple):
    """A batch's counts. One that is None must be read from the device."""

    premise_words: int | None = None
    hypothesis_words: int | None = None
    longest_premise: int | None = None
    longest_hypothesis: int | None = None
    pieces: int | None = None
    nodes: int | None = None


def carry(rows: int, *sizes: int) -> Tensor:
    """Return an empty tensor whose shape holds the sizes, and the number of rows a second time."""
    return torch.empty(rows, 0, rows, *sizes, dtype=torch.long)


def carried(batch: dict[str, Any], name: str) -> tuple[int, ...]:
    """Return the sizes that `carry` was given, or none if they are not this batch's."""
    carrier, rows = batch.get(name), batch["attention_mask"].shape[0]
    return tuple(carrier.shape[3:]) if carrier is not None and carrier.shape[2] == rows else ()


def measure_words(batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Count the words, pieces and constituents of a batch on the CPU."""
    sides = [(batch["word_sides"] == side).sum(1).tolist() for side in (0, 1)]
    pieces = int((batch["word_ids"] >= 0).sum())
    nodes = int((batch["node_starts"] >= 0).sum()) if "node_starts" in batch else 0
    return {
        "word_counts": carry(len(sides[0]), *map(sum, sides)),
        "word_limits": carry(len(sides[0]), *map(max, sides)),
        "part_counts": carry(len(sides[0]), pieces, nodes),
    }


def sizes_of(batch: dict[str, Any]) -> Sizes:
    """Return what `measure_words` found, if the batch has it."""
    counts, limits, parts = (carried(batch, name) for name in LAYOUT_INPUTS[2:])
    return Sizes(*counts, *limits, *parts) if counts and limits and parts else Sizes()


def places(mask: Tensor, count: int | None) -> Tensor:
    """Return the flat indices at which `mask` holds. Given their `count`, nothing is read back."""
    if count is None:
        return mask.flatten().nonzero().squeeze(1)
    return (~mask).flatten().to(torch.uint8).argsort(stable=True)[:count]
