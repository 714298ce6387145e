"""The papers' layers on a frozen NLI classifier, whose logit for entailment they correct."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedConfig, PreTrainedModel
from transformers.utils import ModelOutput

from syntaxbert.core.errors import InputError

from .frozen_base import BASE_INPUTS, FrozenBase, ask_each_group, label_order
from .graft_head import log_odds
from .packing import chosen_layers, run_padded
from .vocabularies import LABELS, TWO_WAY
from .words import Dense, ZeroLinear


def _read(output: ModelOutput, config: PreTrainedConfig, width: int) -> list[Tensor]:
    """Return a base's logits, its last states and its `chosen_layers`, padded to `width` pieces."""
    every_layer = output.get("hidden_states") or output.get("encoder_hidden_states") or []
    shapes = {each.shape for each in every_layer}
    if len(every_layer) <= config.encoder_layers[-1] or len(shapes) != 1:
        raise InputError("This base gives no state for each piece at each layer. Graft it instead.")
    states = every_layer[-1], chosen_layers(output, config.encoder_layers)
    padding = (0, 0, 0, width - states[0].shape[1])
    return [output.logits.float(), *(nn.functional.pad(each, padding) for each in states)]


def ask_with_states(
    base: PreTrainedModel, batch: Mapping[str, Any], config: PreTrainedConfig
) -> list[Tensor]:
    """Return what `_read` takes, for a batch padded on the right."""
    inputs = {name: batch[name] for name in BASE_INPUTS if batch.get(name) is not None}
    width = inputs["input_ids"].shape[1]
    return ask_each_group(
        base, inputs, lambda output: _read(output, config, width), output_hidden_states=True
    )


class CorrectedBase(FrozenBase):
    """A frozen classifier that also gives its states. It adds its `base_answers` to the batch."""

    gives_states = True

    def start(self, model_class: Any, name_or_path: str, **settings: Any) -> Any:
        """Put new layers on a stock checkpoint, whose labels the model takes."""
        if settings.pop("keep_classifier", None) is False:
            raise InputError("These settings correct a classifier. Drop --keep_classifier false.")
        if tuple((settings.get("id2label") or {}).values()) in (LABELS, TWO_WAY):
            del settings["id2label"]
        return super().start(model_class, name_or_path, **settings)

    def run(self, encoder: Any, batch: dict[str, Any], config: PreTrainedConfig) -> Any:
        """Ask the base, unless the batch holds its answers and its `layer_states` already."""
        if "layer_states" in batch:
            return None
        batch["base_answers"], last, batch["layer_states"] = ask_with_states(encoder, batch, config)
        return last * batch["attention_mask"][..., None]

    def inspect(
        self, encoder: Any, batch: dict[str, Any], config: PreTrainedConfig, **requests: bool
    ) -> tuple[Tensor, ModelOutput]:
        """Gradients pass through the base only to `inputs_embeds`, for attribution."""
        output = run_padded(encoder, batch, **requests)
        found = _read(output, config, batch["attention_mask"].shape[1])
        batch["base_answers"], last, batch["layer_states"] = found
        return last * batch["attention_mask"][..., None], output


class CorrectingReadout(nn.Module):
    """entailment's logit += tanh(gate) * the base's log-odds of entailment + correction.

    The gate and the correction start at zero, so an untrained model gives the base's answers.
    """

    output_size = None

    def __init__(self, readout: Callable[..., nn.Module], config: PreTrainedConfig) -> None:
        super().__init__()
        self.config = config
        self.structure: Any = readout(config)
        self.verdict = Dense(self.structure.output_size + config.num_labels, config.word_size)
        self.output = ZeroLinear(config.word_size, 2)

    def forward(self, states: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Return the corrected logits, and what the structure layers give."""
        details = self.structure(states, batch)
        base = batch["base_answers"][:, label_order(self.config)]
        summary = torch.cat([details["pooler_output"], base.softmax(-1)], dim=-1)
        gate, correction = self.output(self.verdict(summary).relu()).float().unbind(-1)
        odds = log_odds(base)[:, 0]
        shift = (gate.tanh() * odds + correction) * batch["is_whole"][:, 0]
        if not self.training:
            shift = shift * ((odds + shift).abs().sigmoid() >= self.config.margin)
        logits = torch.cat([base[:, :1] + shift[:, None], base[:, 1:]], dim=-1)
        return details | {"pooler_output": logits, "base_logits": base}
