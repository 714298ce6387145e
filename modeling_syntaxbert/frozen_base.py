"""`graft`'s backbone: a whole stock classifier, which is never trained."""

import re
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from .backbone import Backbone
from .encoders import FAMILIES
from .stock_weights import load_stock_classifier
from .vocabularies import LABELS, TWO_WAY

# The prefixes of the inputs for the pair itself, and for the two directions of its probe.
QUESTIONS = ("", "probe_", "reverse_")
BASE_INPUTS = ("input_ids", "attention_mask", "token_type_ids")
_NO_LIMIT = 1_000_000  # The tokenizer's own limit then applies.
_SPELLINGS = {
    "entailment": "entail(ment|s|ed)?|support(s|ed)?",
    "neutral": "neutral|notenoughinfo(rmation)?|nei",
    "contradiction": "contradict(ion|s|ed|ory)?|refute[sd]?",
    "non-entailment": "(non|not|no)entail(ment|ed)?",
}


def read_base_labels(stock_config: Any, given: str | Sequence[str] | None) -> list[str]:
    """Return what each of a classifier's outputs means, or raise an error that says how to tell."""
    own = [str(label) for _, label in sorted(stock_config.id2label.items())]
    if len(own) not in (2, 3):
        raise ValueError(f"It has {len(own)} labels, and an NLI classifier has two or three.")
    names = ",".join([given] if isinstance(given, str) else given).split(",") if given else own
    plain = [re.sub(r"[\W_]", "", name.casefold()) for name in names]
    labels = [
        next((label for label, forms in _SPELLINGS.items() if re.fullmatch(forms, name)), "")
        for name in plain
    ]
    wanted = LABELS if len(own) == len(LABELS) else TWO_WAY
    if wanted == TWO_WAY:
        labels = [TWO_WAY[1] if label in LABELS[1:] else label for label in labels]
    if sorted(labels) != sorted(wanted):
        found = "The given labels" if given else "Its labels"
        raise ValueError(
            f"{found}, {', '.join(names)}, do not say which of its {len(own)} outputs is which. "
            f"Name them in the model's order, as in --base_labels {','.join(wanted)}, or "
            "base_labels= in Python."
        )
    return labels


def ask(base: Any, inputs: dict[str, Tensor]) -> Tensor:
    """Return a classifier's logits for a padded batch, in its own order of labels."""
    base.eval()
    ids, real = inputs["input_ids"], inputs["attention_mask"].bool()
    inputs = {**inputs, "input_ids": ids.masked_fill(~real, base.config.pad_token_id or 0)}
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

    def limit(self, encoder_config: Any) -> int:
        """Return the number of positions that the base has."""
        if encoder_config.model_type in FAMILIES:
            return super().limit(encoder_config)
        positions = getattr(encoder_config, "max_position_embeddings", None) or 0
        return positions if positions > 0 else _NO_LIMIT

    def build(self, config: Any) -> nn.Module:
        """Return the stock classifier."""
        base = AutoModelForSequenceClassification.from_config(config.encoder_config)
        return base.requires_grad_(False)

    def start(self, model_class: Any, name_or_path: str, **settings: Any) -> Any:
        """Put a new head on a stock checkpoint."""
        stock, missing = load_stock_classifier(name_or_path)
        if missing:
            raise ValueError(
                f"It lacks {len(missing)} weights, such as {min(missing)}, so it is no trained "
                "classifier. Give a model that was fine-tuned for NLI."
            )
        return self.around(model_class, stock, **settings)

    def around(self, model_class: Any, stock: Any, **settings: Any) -> Any:
        """Put a new head on a copy of a loaded classifier."""
        meanings = read_base_labels(stock.config, settings.pop("base_labels", None))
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
        count, labels = len(batch["input_ids"]), config.labels
        if batch["base_answers"].numel():
            answers = batch["base_answers"].view(count, len(QUESTIONS), len(labels))
        else:
            answers = batch["base_answers"].new_zeros(count, len(QUESTIONS), len(labels))
            for number, prefix in enumerate(QUESTIONS):
                rows = batch[f"{prefix}attention_mask"].any(1).nonzero()[:, 0]
                given = {name: batch[prefix + name] for name in BASE_INPUTS}
                inputs = {k: v[rows] for k, v in given.items() if v is not None and v.numel()}
                if len(rows):
                    answers[rows, number] = ask(encoder, inputs).to(answers.dtype)
        own = config.base_labels.split(",") if config.base_labels else labels
        return answers[..., [own.index(label) for label in labels]]
