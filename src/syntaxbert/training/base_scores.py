"""Ask a frozen base each question once, and keep its answers in the annotation cache."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace

import torch
from transformers import PreTrainedModel

from syntaxbert.inference.classifier_base import ClassifierBase
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert.checkpoints import weights_digest
from syntaxbert.preprocessing.cache import cache_key
from syntaxbert.preprocessing.map_stage import PreparedSet
from syntaxbert.preprocessing.rows import Row

# The fields of a config that no logit depends on.
_NAMING = ("_name_or_path", "transformers_version", "architectures", "id2label", "label2id")


def signature(base: PreTrainedModel) -> str:
    """Name a base by its contents, so that a moved or renamed copy shares its answers."""
    settings = {name: value for name, value in base.config.to_dict().items() if name not in _NAMING}
    described = json.dumps(settings, sort_keys=True, default=str)
    return f"base {cache_key(described, {}).hex()} {weights_digest(base.state_dict())}"


class CachedBase(ClassifierBase):
    """A base whose logits are keyed on its weights, its config and the pieces that it is given."""

    def __init__(
        self, model: PreTrainedModel, processor: SyntaxBertProcessor, batch_size: int
    ) -> None:
        super().__init__(model, processor.featurizer.pair_tokenizer, batch_size)
        self.cache, self.signature = processor.annotation.cache, signature(model.syntaxbert.encoder)

    def _is_sound(self, entry: Row) -> bool:
        logits = entry["logits"]
        return len(logits) == len(self.labels) and all(map(math.isfinite, logits))

    def logits(self, rows: Sequence[Row]) -> torch.Tensor:
        """Ask only what the cache lacks, and store each batch as it is done."""
        keys = [cache_key(self.signature, row) for row in rows]
        found = self.cache.get(keys, self._is_sound)
        todo = [number for number, key in enumerate(keys) if key not in found]
        for places, logits in self.batches([rows[number] for number in todo]):
            answered = zip(places, logits.tolist(), strict=True)
            new = {keys[todo[place]]: {"logits": row} for place, row in answered}
            self.cache.put(new)
            found |= new
        return torch.tensor([found[key]["logits"] for key in keys])

    def fill(self, prepared: PreparedSet) -> PreparedSet:
        """Fill in a set's `base_answers`, so that no step of training runs the base."""
        self.name, features = prepared.name, prepared.features.remove_columns("base_answers")
        answers = self.answers(features)
        return replace(prepared, features=features.add_column("base_answers", answers))
