"""Run the encoder without its padding, by laying several rows in one sequence.

A block mask keeps the rows apart and their position ids restart, so the result is unchanged.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import PreTrainedConfig, PreTrainedModel
from transformers.utils import ModelOutput

from .layout import carried, carry


@dataclass(frozen=True, kw_only=True)
class EncoderFamily:
    """How to pack rows for an encoder.

    Attributes:
        packing: how rows that share a sequence are kept apart. "mask" is a block mask, "windows"
            adds a sliding-window mask, and "layers" gives the mask to the layer stack directly.
            None runs the padded batch.
        variable_length: flash attention finds the rows from their position ids.
        offset_positions: positions start after the padding id, as in RoBERTa.
    """

    packing: str | None = "mask"
    variable_length: bool = False
    offset_positions: bool = False


_ROBERTA = EncoderFamily(variable_length=True, offset_positions=True)
FAMILIES = {
    "bert": EncoderFamily(variable_length=True),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    "camembert": _ROBERTA,
    "mpnet": EncoderFamily(packing=None, offset_positions=True),
    "electra": EncoderFamily(variable_length=True),
    "distilbert": EncoderFamily(),
    "deberta-v2": EncoderFamily(packing="layers"),
    "modernbert": EncoderFamily(packing="windows"),
}


def family_of(encoder_config: PreTrainedConfig) -> EncoderFamily:
    """Return the encoder's family. One that has not been checked for packing runs padded."""
    if encoder_config.model_type not in FAMILIES:
        return EncoderFamily(packing=None)
    if getattr(encoder_config, "conv_kernel_size", 0) > 0:
        # DeBERTa-v2's convolution would read across the border between two packed rows.
        return replace(FAMILIES[encoder_config.model_type], packing=None)
    return FAMILIES[encoder_config.model_type]


def first_position(encoder_config: PreTrainedConfig) -> int:
    """Return the position id of a row's first piece."""
    return encoder_config.pad_token_id + 1 if family_of(encoder_config).offset_positions else 0


# The widths tried, as multiples of the longest row. Wider sequences fill better but attend more.
WIDTH_FACTORS = (1.0, 1.05, 1.1, 1.15, 1.2, 1.3, 1.4, 1.5, 1.75, 2.0)


class Packing(NamedTuple):
    """Where the pieces go.

    Attributes:
        sources: `[sequences, width]` index of each slot's piece in the flattened batch.
        owners: `[sequences, width]` each slot's row, -1 where the slot is unused.
        positions: `[sequences, width]` each slot's position within its row.
        slots: `[batch * pieces]` each piece's slot; 0 for padding.
    """

    sources: Tensor
    owners: Tensor
    positions: Tensor
    slots: Tensor


def fill(lengths: list[int], width: int) -> tuple[int, list[int]]:
    """Pack first-fit, longest row first. Return the number of sequences and each row's offset."""
    used: list[int] = []
    offsets = [0] * len(lengths)
    for row in sorted(range(len(lengths)), key=lambda row: -lengths[row]):
        room = width - lengths[row]
        sequence = next((number for number, taken in enumerate(used) if taken <= room), len(used))
        if sequence == len(used):
            used.append(0)
        offsets[row] = sequence * width + used[sequence]
        used[sequence] += lengths[row]
    return len(used), offsets


def choose(
    lengths: list[int], hidden_size: int, single_sequence: bool
) -> tuple[int, int, list[int]]:
    """Return the cheapest packing's width, its number of sequences, and each row's offset."""
    widths = [sum(lengths)] if single_sequence else [int(max(lengths) * f) for f in WIDTH_FACTORS]
    # A slot costs 12 h^2 in the dense layers and 2 h for each slot that it attends to. Attention
    # runs at about a third of their speed, which gives 12 h^2 + 6 h * width.
    return min(
        ((width, *fill(lengths, width)) for width in sorted(set(widths))),
        key=lambda option: option[0] * option[1] * (2 * hidden_size + option[0]),
    )


def lay_out(attention_mask: Tensor, width: int, count: int, offsets: Tensor) -> Packing:
    """Index a chosen packing, on the mask's device."""
    real = attention_mask.bool()
    size = count * width
    slots = (offsets[:, None] + real.cumsum(1) - 1) * real
    cells = torch.arange(real.numel(), device=real.device)
    # Padding goes to one more slot, which is then dropped.
    sources = cells.new_full((size + 1,), -1).scatter(0, slots.where(real, size).flatten(), cells)
    sources = sources[:size].view(count, width)
    owners = sources // real.shape[1]
    sources = sources.clamp(min=0)
    return Packing(sources, owners, sources % real.shape[1], slots.flatten())


@torch.compiler.disable
def plan(attention_mask: Tensor, hidden_size: int, single_sequence: bool) -> Packing:
    """Choose and index a packing. This reads the rows' lengths back from the device, once."""
    lengths = attention_mask.bool().sum(1).tolist()
    width, count, offsets = choose(lengths, hidden_size, single_sequence)
    return lay_out(
        attention_mask, width, count, torch.tensor(offsets, device=attention_mask.device)
    )


def _is_variable_length(config: PreTrainedConfig) -> bool:
    return family_of(config).variable_length and "flash" in (config._attn_implementation or "")


def measure_packing(
    batch: dict[str, Tensor], encoder_config: PreTrainedConfig
) -> dict[str, Tensor]:
    """Choose a packing on the CPU, for the collator."""
    lengths = batch["attention_mask"].sum(1).tolist()
    single = _is_variable_length(encoder_config)
    width, count, offsets = choose(lengths, encoder_config.hidden_size, single)
    return {
        "pack_offsets": torch.tensor(offsets),
        "pack_shape": carry(len(lengths), width, count, int(single)),
    }


def block_mask(
    encoder: PreTrainedModel, packing: Packing, style: str
) -> Tensor | dict[str, Tensor]:
    """Build the mask that keeps each row to itself, in the form that the encoder takes."""
    allowed = (packing.owners[:, :, None] == packing.owners[:, None, :])[:, None]
    if style == "layers":
        return allowed

    def additive(mask: Tensor) -> Tensor:
        dtype = encoder.get_input_embeddings().weight.dtype
        return torch.zeros_like(mask, dtype=dtype).masked_fill(~mask, torch.finfo(dtype).min)

    if style == "mask":
        return additive(allowed)
    distance = (packing.positions[:, None, :, None] - packing.positions[:, None, None, :]).abs()
    return {
        "full_attention": additive(allowed),
        "sliding_attention": additive(allowed & (distance <= encoder.config.local_attention // 2)),
    }


def takes_segments(encoder_config: PreTrainedConfig) -> bool:
    """Whether the encoder is given `token_type_ids`."""
    return getattr(encoder_config, "type_vocab_size", 0) > 1


def run_padded(encoder: PreTrainedModel, batch: dict[str, Any], **requests: bool) -> ModelOutput:
    """Return a stock model's own output for a batch, with any `output_` that is asked for."""
    names = [
        "attention_mask",
        "input_ids" if batch.get("inputs_embeds") is None else "inputs_embeds",
    ]
    names += ["token_type_ids"] if takes_segments(encoder.config) else []
    attention = encoder.config._attn_implementation
    # The fused kernels never form the attention weights.
    switch = bool(requests.get("output_attentions")) and attention != "eager"
    if switch:
        encoder.set_attn_implementation("eager")
    try:
        return encoder(**{name: batch.get(name) for name in names}, **requests, return_dict=True)
    finally:
        if switch:
            encoder.set_attn_implementation(attention)


def chosen_layers(output: ModelOutput, layers: Sequence[int]) -> Tensor:
    """Normalise some layers' states, and join them as `[batch, pieces, layers * hidden]`."""
    states = output.get("hidden_states") or output["encoder_hidden_states"]
    stacked = torch.stack([states[layer] for layer in layers], dim=2).float()
    return torch.nn.functional.layer_norm(stacked, stacked.shape[-1:]).flatten(2)


def _states_of(output: ModelOutput, layers: Sequence[int]) -> Tensor:
    last = output.last_hidden_state
    return torch.cat([last, chosen_layers(output, layers).to(last)], dim=-1) if layers else last


def run_encoder(
    encoder: PreTrainedModel,
    input_ids: Tensor,
    attention_mask: Tensor,
    token_type_ids: Tensor | None,
    *,
    pack: bool,
    layout: dict[str, Any] | None = None,
    layers: Sequence[int] = (),
) -> Tensor:
    """Encode a padded batch. `layout` may hold what `measure_packing` gave.

    Returns:
        `[batch, pieces, hidden]`, zero for padding. Any `chosen_layers` follow on the last axis.
    """
    config = encoder.config
    family = family_of(config)
    attention, wanted = config._attn_implementation, {"output_hidden_states": bool(layers)}
    variable_length = _is_variable_length(config)
    shape = carried(layout, "pack_shape") if layout else ()
    shape = shape if shape and shape[2] == variable_length else ()
    # A graph for export cannot hold the search for a packing.
    pack = pack and bool(shape or not torch.compiler.is_compiling())
    pack = pack and (variable_length or attention in ("sdpa", "eager"))
    # Attribution tools hook the embeddings, and expect the batch's own shape there.
    if not (pack and family.packing) or encoder.embeddings._forward_hooks:
        batch = {"input_ids": input_ids, "attention_mask": attention_mask}
        output = run_padded(encoder, batch | {"token_type_ids": token_type_ids}, **wanted)
        return _states_of(output, layers) * attention_mask[..., None]

    if shape and layout:
        packing = lay_out(attention_mask, shape[0], shape[1], layout["pack_offsets"])
    else:
        packing = plan(attention_mask, config.hidden_size, variable_length)
    embedded = encoder.get_input_embeddings()(input_ids).flatten(0, 1)
    inputs = {
        "inputs_embeds": torch.nn.functional.embedding(packing.sources, embedded),
        "position_ids": packing.positions + first_position(config),
    }
    if token_type_ids is not None and takes_segments(config):
        inputs["token_type_ids"] = token_type_ids.take(packing.sources)
    mask = None if variable_length else block_mask(encoder, packing, family.packing)
    if family.packing == "layers":
        output = encoder.encoder(encoder.embeddings(**inputs), mask, **wanted)
    else:
        output = encoder(**inputs, attention_mask=mask, **wanted)
    states = _states_of(output, layers).flatten(0, 1).index_select(0, packing.slots)
    return states.unflatten(0, input_ids.shape) * attention_mask[..., None]
