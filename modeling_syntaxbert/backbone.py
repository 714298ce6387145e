"""How a model holds and runs its pretrained part."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedConfig, PreTrainedModel
from transformers.utils import ModelOutput

from .cpu_kernels import fast_linear_layers
from .layout import measure_words
from .onnx_base import OnnxEncoder
from .packing import chosen_layers, first_position, measure_packing, run_encoder, run_padded
from .stock_weights import encoder_of, start_from

NO_LIMIT = 1_000_000  # The tokenizer's own limit then applies.
# What a model with relative positions reads by default. Attention takes its square in memory.
_LENGTH_WITHOUT_POSITIONS = 2048


def readable_length(encoder: PreTrainedModel, limit: int) -> int:
    """Allow for positions that start after the padding id, as MPNet's and Longformer's do."""
    if limit == NO_LIMIT:
        return _LENGTH_WITHOUT_POSITIONS
    embeddings = getattr(encoder, "embeddings", None)
    table = getattr(embeddings, "position_embeddings", None)
    if getattr(table, "padding_idx", None) is None:
        return limit
    return min(limit, len(table.weight) - table.padding_idx - 1)  # type: ignore[union-attr]


class Backbone:
    """A bare encoder, which trains with the readout. An architecture may bring a subclass.

    Checkpoints carry such subclasses, so these names and signatures stay as they are.

    Attributes:
        label_sets: if it serves NLI alone, the labels that it may have, in the order of its logits.
        is_frozen: it is a whole classifier, which no training changes.
        gives_states: its `states` are those of the pieces, and not answers.
    """

    label_sets: tuple[tuple[str, ...], ...] = ()
    is_frozen = False
    gives_states = True

    def limit(self, encoder_config: PreTrainedConfig) -> int:
        """Return how many wordpieces it can read."""
        positions = getattr(encoder_config, "max_position_embeddings", None) or 0
        return positions - first_position(encoder_config) if positions > 0 else NO_LIMIT

    def build(self, config: PreTrainedConfig) -> nn.Module:
        """Return the module, with random weights."""
        if config.exported:
            return OnnxEncoder(config)
        encoder = encoder_of(AutoModel.from_config(config.encoder_config).base_model)
        if hasattr(encoder, "pooler"):
            encoder.pooler = nn.Identity()  # Unused parameters break distributed training.
        return encoder

    def start(
        self, model_class: type[PreTrainedModel], name_or_path: str, **settings: Any
    ) -> PreTrainedModel:
        """Return a new model around the weights of a stock checkpoint."""
        model = start_from(model_class, name_or_path, settings)
        config = model.config
        length = readable_length(model.base_model.encoder, self.limit(config.encoder_config))
        config.max_length = min(config.max_length, length)
        return model

    def after_loading(self, model: PreTrainedModel) -> None:
        """Finish a model whose weights have been loaded."""
        if model.config.exported:
            model.base_model.encoder.open_saved(*model.origin)

    def save_files(self, model: PreTrainedModel, folder: Path) -> None:
        """Write whatever a checkpoint needs beside its weights and our code."""
        if model.config.exported:
            model.base_model.encoder.save(folder)

    def measure(self, batch: dict[str, Tensor], config: PreTrainedConfig) -> dict[str, Tensor]:
        """Return the `LAYOUT_INPUTS` that the collator adds to a batch."""
        layout: dict[str, Tensor] = {}
        if config.pack_rows and not self.is_frozen and "attention_mask" in batch:
            layout |= measure_packing(batch, config.encoder_config)
        if "word_sides" in batch and "word_ids" in batch:
            layout |= measure_words(batch)
        return layout

    def run(
        self, encoder: PreTrainedModel, batch: dict[str, Any], config: PreTrainedConfig
    ) -> Tensor:
        """Return the `states` that the readout is given. Any `layer_states` join the batch."""
        inputs = (batch[name] for name in ("input_ids", "attention_mask", "token_type_ids"))
        layers = config.encoder_layers or ()
        # Gradient checkpointing would compute a layer again outside the context.
        with nullcontext() if torch.is_grad_enabled() else fast_linear_layers(batch["input_ids"]):
            pack = config.pack_rows and not config.exported
            states = run_encoder(encoder, *inputs, pack=pack, layout=batch, layers=layers)
        if layers:
            batch["layer_states"] = states[..., config.hidden_size :]
        return states[..., : config.hidden_size]

    def inspect(
        self,
        encoder: PreTrainedModel,
        batch: dict[str, Any],
        config: PreTrainedConfig,
        **requests: bool,
    ) -> tuple[Tensor, ModelOutput]:
        """Like `run`, but it takes `inputs_embeds`, and also returns the stock model's output."""
        output = run_padded(encoder, batch, **requests)
        if config.encoder_layers:
            batch["layer_states"] = chosen_layers(output, config.encoder_layers)
        return output.last_hidden_state * batch["attention_mask"][..., None], output
