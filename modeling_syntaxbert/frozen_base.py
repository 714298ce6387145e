"""`graft`'s backbone: a whole stock classifier, which is never trained."""

from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from .backbone import Backbone
from .encoders import FAMILIES
from .packing import run_padded
from .stock_labels import read_base_labels
from .stock_weights import load_trained_classifier
from .vocabularies import LABELS, TWO_WAY

# The prefixes of the inputs for the pair itself, and for the two directions of its probe.
QUESTIONS = ("", "probe_", "reverse_")
BASE_INPUTS = ("input_ids", "attention_mask", "token_type_ids")
_NO_LIMIT = 1_000_000  # The tokenizer's own limit then applies.


def ask(base: Any, inputs: dict[str, Tensor]) -> Tensor:
    """Return a classifier's logits for a padded batch, in its own order of labels."""
    base.eval()
    ids, real = inputs["input_ids"], inputs["attention_mask"].bool()
    inputs = {name: each for name, each in inputs.items() if each.numel()}  # RoBERTa has no types.
    inputs |= {"input_ids": ids.masked_fill(~real, base.config.pad_token_id or 0)}
    with torch.no_grad():
        if not getattr(base.config, "is_encoder_decoder", False):
            return base(**inputs).logits
        # BART refuses a batch whose rows hold different numbers of "</s>", as users' text may.
        ends = (inputs["input_ids"] == base.config.eos_token_id).sum(1)
        groups = [(ends == count).nonzero()[:, 0] for count in ends.unique()]
        parts = [base(**{k: v[rows] for k, v in inputs.items()}).logits for rows in groups]
        return torch.cat(parts)[torch.cat(groups).argsort()]


class FrozenBase(Backbone):
    """Its `states` are `[batch, 3, labels]` logits, one row for each of `QUESTIONS`."""

    label_sets = (LABELS, TWO_WAY)
    is_frozen = True

    def limit(self, encoder_config: Any) -> int:
        """Return the number of positions that the base has."""
        if encoder_config.model_type in FAMILIES:
            return super().limit(encoder_config)
        positions = getattr(encoder_config, "max_position_embeddings", None) or 0
        return positions if positions > 0 else _NO_LIMIT

    def build(self, config: Any) -> nn.Module:
        """Return the stock classifier."""
        config.encoder_config.num_labels = config.num_labels  # A trained base has them already.
        base = AutoModelForSequenceClassification.from_config(config.encoder_config)
        return base.requires_grad_(False)

    def start(self, model_class: Any, name_or_path: str, **settings: Any) -> Any:
        """Put a new head on a stock checkpoint."""
        return self.around(model_class, load_trained_classifier(name_or_path), **settings)

    def around(self, model_class: Any, stock: Any, **settings: Any) -> Any:
        """Put a new head on a copy of a loaded classifier."""
        meanings = read_base_labels(stock.config, settings.pop("base_labels", None))
        if settings.keys() & {"id2label", "num_labels", "problem_type"}:
            raise ValueError("A graft has its base's NLI labels, and learns no other task.")
        config = model_class.config_class(
            encoder_config=deepcopy(stock.config),
            base_labels=",".join(meanings),
            id2label=dict(enumerate(LABELS if len(meanings) == len(LABELS) else TWO_WAY)),
            **settings,
        )
        model = model_class(config).to(stock.device, stock.dtype)
        model.syntaxbert.encoder.load_state_dict(stock.state_dict())
        return model

    def run(self, encoder: Any, batch: dict[str, Any], config: Any) -> Tensor:
        """Ask the base, unless the batch holds its answers already."""
        count, labels = len(batch["attention_mask"]), config.labels
        if batch["base_answers"].numel():
            answers = batch["base_answers"].view(count, len(QUESTIONS), len(labels))
        else:
            answers = batch["base_answers"].new_zeros(count, len(QUESTIONS), len(labels))
            for number, prefix in enumerate(QUESTIONS):
                if f"{prefix}attention_mask" not in batch:
                    continue
                rows = batch[f"{prefix}attention_mask"].any(1).nonzero()[:, 0]
                given = {name: batch[prefix + name] for name in BASE_INPUTS}
                inputs = {k: v[rows] for k, v in given.items() if v is not None}
                if len(rows):
                    answers[rows, number] = ask(encoder, inputs).to(answers.dtype)
        return answers[..., self._order(config)]

    def _order(self, config: Any) -> list[int]:
        own = config.base_labels.split(",") if config.base_labels else config.labels
        return [own.index(label) for label in config.labels]

    def inspect(
        self, encoder: Any, batch: dict[str, Any], config: Any, **requests: bool
    ) -> tuple[Tensor, Any]:
        """Gradients pass through the base only to `inputs_embeds`, for attribution."""
        output = run_padded(encoder.eval(), batch, **requests)
        unasked = {"attention_mask": torch.zeros_like(batch["attention_mask"])}
        probes = self.run(encoder, batch | unasked | {"input_ids": None}, config)[:, 1:]
        logits = output.logits if batch["inputs_embeds"] is not None else output.logits.detach()
        return torch.cat([logits[:, None, self._order(config)], probes], dim=1), output


class StockReadout(nn.Module):
    """Passes the base's logits on."""

    output_size = None

    def __init__(self, config: Any) -> None:
        super().__init__()

    def forward(self, states: Tensor, batch: dict[str, Tensor]) -> dict[str, Any]:
        """Take the answer to the pair itself."""
        return {"pooler_output": states[:, 0], "last_hidden_state": None}
