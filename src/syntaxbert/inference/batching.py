"""Batches that hold a number of tokens, and not a number of rows."""

from collections.abc import Iterator, Sequence

import torch

from syntaxbert.data_collators.collator import length_order

# A CPU is fastest while a batch's activations stay in its cache. An accelerator needs far more to
# be kept busy, and 32 rows of 512 tokens is what sentence-transformers' default may give it.
CPU_TOKENS = 1024
ACCELERATOR_TOKENS = 32 * 512


def token_batches(
    lengths: Sequence[int], device: torch.device, most_rows: int | None = None
) -> Iterator[list[int]]:
    """Yield the row numbers of each batch, longest rows first.

    With its padding, a batch holds no more than the device's budget, unless it is a single row.
    """
    budget = CPU_TOKENS if device.type == "cpu" else ACCELERATOR_TOKENS
    order, start = length_order(lengths).tolist(), 0
    while start < len(order):
        count = max(1, budget // max(1, lengths[order[start]]))
        count = min(count, most_rows or count)
        yield order[start : start + count]
        start += count
