"""A graft's head as it is stored, and its way into today's rules."""

from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from transformers import PreTrainedConfig, PreTrainedModel
from transformers.utils import cached_file

from syntaxbert.core.errors import InputError
from syntaxbert.grafting.features import numbered_values
from syntaxbert.modeling_syntaxbert.bundling import IS_REMOTE_CODE
from syntaxbert.modeling_syntaxbert.checkpoints import weights_digest
from syntaxbert.modeling_syntaxbert.frozen_base import FrozenBase
from syntaxbert.modeling_syntaxbert.graft_head import GraftReadout

# Its config's `replaces` maps the digest of each head shipped before to that head's own settings.
SHIPPED_HEAD = Path(__file__).parent.with_name("graft_head")
HEAD_PREFIX = "syntaxbert.readout."
# The config fields that belong to a head, and not to its base.
HEAD_SETTINGS = (
    *("architecture", "format_version", "parser", "parser_model"),
    *("layer_sources", "max_words", "structure_control", "control_seed", "comparison_size"),
    *("use_evidence", "fidelity_loss", "margin", "clue_width", "evidence_vocabulary"),
)


def read_head(name: str | Path, **hub: Any) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """Return the settings and weights of the head in a folder, or in a `graft` checkpoint."""
    if "@" in str(name) and not Path(name).exists():
        name, _, hub["revision"] = str(name).partition("@")
    settings, _ = PreTrainedConfig.get_config_dict(name, **hub)
    if settings.get("architecture") != "graft":
        raise InputError(f"{name} holds no graft head. Train one with --architecture graft.")
    with safe_open(cached_file(name, "model.safetensors", **hub), "pt") as file:
        keys = [key for key in list(file.keys()) if key.startswith(HEAD_PREFIX)]
        weights = {key.removeprefix(HEAD_PREFIX): file.get_tensor(key) for key in keys}
    return {key: settings[key] for key in HEAD_SETTINGS if key in settings}, weights


def matched(config: PreTrainedConfig, values: list[str], weights: dict[str, Tensor]) -> nn.Module:
    """Return a head for the config's clues, given the weights of one for `values`.

    A value that those lack gets a row of zeros, and the head is silent on its pairs.
    """
    table = weights["values.weight"]
    rows, unknown = dict(zip(values, table, strict=True)), torch.zeros_like(table[0])
    table = torch.stack([rows.get(value, unknown) for value in config.evidence_vocabulary])
    with torch.device("meta"):
        head = GraftReadout(config)
    head.load_state_dict(weights | {"values.weight": table}, assign=True)
    return head


def shipped_head(model: PreTrainedModel) -> nn.Module:
    """Return the installed head, for a graft's own numbering of clues."""
    settings, weights = read_head(SHIPPED_HEAD)
    head = matched(model.config, settings["evidence_vocabulary"], weights)
    return head.to(model.device).train(model.training)


def migrate(model: PreTrainedModel) -> None:
    """Replace a head that we shipped before, and match any other to today's clues by name."""
    config, body = model.config, model.base_model
    stored, config.evidence_vocabulary = config.evidence_vocabulary, numbered_values(config)
    installed, _ = PreTrainedConfig.get_config_dict(SHIPPED_HEAD)
    weights = body.readout.state_dict()
    if any(each.is_meta for each in weights.values()):  # The head was offloaded to a disk.
        source, options = model.origin
        weights = read_head(source, **options)[1]
    if earlier := installed["replaces"].get(weights_digest(weights)):
        unchanged = [name for name, value in earlier.items() if getattr(config, name) == value]
        config.update({name: installed[name] for name in unchanged})
        body.readout = shipped_head(model)
    elif stored != config.evidence_vocabulary:
        body.readout = matched(config, stored, weights).train(model.training)


class GraftBase(FrozenBase):
    """A frozen base whose head follows the installed rules. Carried code has its own."""

    def after_loading(self, model: PreTrainedModel) -> None:
        """Finish the base, then migrate the head."""
        super().after_loading(model)
        if not IS_REMOTE_CODE:
            migrate(model)
