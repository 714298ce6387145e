"""How a model holds and runs its pretrained part."""

from typing import Any

from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from .encoders import first_position
from .packing import run_encoder
from .stock_weights import copy_stock_weights, load_stock_classifier
from .vocabularies import LABELS


class Backbone:
    """A bare encoder, which trains with the readout. An architecture may bring a subclass.

    Attributes:
        label_sets: the labels that a model on this backbone may have, in the order of its logits.
    """

    label_sets: tuple[tuple[str, ...], ...] = (LABELS,)

    def limit(self, encoder_config: Any) -> int:
        """Return how many wordpieces it can read."""
        return encoder_config.max_position_embeddings - first_position(encoder_config)

    def build(self, config: Any) -> nn.Module:
        """Return the module, with random weights."""
        encoder = AutoModel.from_config(config.encoder_config)
        if hasattr(encoder, "pooler"):
            encoder.pooler = None  # Unused parameters break distributed training.
        return encoder

    def start(self, model_class: Any, name_or_path: str, **settings: Any) -> Any:
        """Return a new model around the weights of a stock checkpoint."""
        config = model_class.config_class(
            encoder_config=AutoConfig.from_pretrained(name_or_path), **settings
        )
        stock, missing = load_stock_classifier(name_or_path)
        model = model_class(config)
        copy_stock_weights(stock, missing, model)
        return model

    def run(self, encoder: Any, batch: dict[str, Any], config: Any) -> Tensor:
        """Return the `states` that the readout is given."""
        inputs = (batch[name] for name in ("input_ids", "attention_mask", "token_type_ids"))
        return run_encoder(encoder, *inputs, pack=config.pack_rows)
