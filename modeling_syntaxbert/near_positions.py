"""Spare DeBERTa the relative positions that a batch is too short to have. No score changes.

Its attention projects all 512 of them, copies them for each row, and multiplies each with every
token. It then keeps the few that the row's length can reach.
"""

from copy import copy

import torch
from torch import Tensor, nn
from transformers.models.deberta_v2.modeling_deberta_v2 import (
    DisentangledSelfAttention,
    make_log_bucket_position,
)


class NearAttention(DisentangledSelfAttention):
    """The stock computation, on the middle of the table of positions."""

    def disentangled_attention_bias(
        self,
        query_layer: Tensor,
        key_layer: Tensor,
        relative_pos: Tensor,
        rel_embeddings: Tensor,
        scale_factor: int,
    ) -> Tensor:
        """Return the scores that the positions add."""
        middle, length = self.pos_ebd_size, key_layer.size(-2)
        # An export's trace gives the length as a tensor, and would fix the choice that `min` makes.
        reach = length.clamp(max=middle) if isinstance(length, Tensor) else min(length, middle)
        near = copy(self)  # Other threads have other lengths.
        near.pos_ebd_size = reach
        table = rel_embeddings[middle - reach : middle + reach]
        return DisentangledSelfAttention.disentangled_attention_bias(
            near, query_layer, key_layer, relative_pos, table, scale_factor
        )


def _stays_within_the_length(attention: DisentangledSelfAttention) -> bool:
    """Whether no distance falls in a bucket with a higher number than its own."""
    if attention.position_buckets <= 0:
        return True
    distances = torch.arange(attention.pos_ebd_size, device="cpu")
    with torch.device("cpu"):
        buckets = make_log_bucket_position(
            distances, attention.position_buckets, attention.max_relative_positions
        )
    return bool((buckets <= distances).all())


def use_near_positions(base: nn.Module) -> None:
    """Switch a DeBERTa-v2 or v3's attention to `NearAttention`. Other models stay as they are."""
    for module in base.modules():
        is_relative = type(module) is DisentangledSelfAttention and module.relative_attention
        if is_relative and _stays_within_the_length(module):  # type: ignore[arg-type]
            module.__class__ = NearAttention
