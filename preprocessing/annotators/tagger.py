"""The role labeller that `syntaxbert train-srl` makes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from syntaxbert.core.errors import InputError, refusing
from syntaxbert.preprocessing.annotators.base import RoleLabeller, fingerprint
from syntaxbert.preprocessing.rows import Sentence
from syntaxbert.preprocessing.wordpieces import WordTokenizer

_FIX = "Give --srl a folder that `syntaxbert train-srl` wrote."


class TrainedLabeller(RoleLabeller):
    """`model` is the folder that training wrote."""

    batch_size = 32

    def identify(self) -> str:
        """Name the weights."""
        weights = Path(str(self.model), "model.safetensors")
        if not weights.is_file():
            raise InputError(f"{self.model} has no model.safetensors. {_FIX}")
        return f"train-srl {fingerprint(weights)}"

    def load(self) -> Any:
        """Load the network and its tokenizer."""
        from transformers import AutoTokenizer

        from syntaxbert.preprocessing.annotators.tagger_model import RoleTagger, RoleTaggerConfig

        with refusing(f"{self.model} is not a sound role labeller", _FIX):
            settings, _ = RoleTaggerConfig.get_config_dict(str(self.model))
            if settings.get("model_type") != RoleTaggerConfig.model_type:
                raise ValueError(f"its model type is {settings.get('model_type')}")
            if settings["format_version"] > RoleTaggerConfig.format_version:
                raise ValueError("a newer release wrote it, so upgrade syntaxbert")
            model, report = RoleTagger.from_pretrained(self.model, output_loading_info=True)
            if report["missing_keys"]:
                raise ValueError(f"{len(report['missing_keys'])} weights are missing")
            tokenizer = AutoTokenizer.from_pretrained(
                str(self.model), config=model.config.encoder_config
            )
        return model.to(self.torch_device()), WordTokenizer(tokenizer)

    def label(self, sentences: Sequence[Sentence]) -> list[list[dict[str, Any]]]:
        """Find the predicates, and tag their arguments."""
        from syntaxbert.preprocessing.annotators.tagger_model import encode_sentences

        model, tokenizer = self.loaded
        words = [sentence["words"] for sentence in sentences]
        return model.label(encode_sentences(tokenizer, words, model.config))
