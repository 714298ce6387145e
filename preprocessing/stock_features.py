"""A stock classifier's features: the raw text, as its own tokenizer gives it."""

from collections import Counter
from typing import Any

from transformers import PreTrainedTokenizerBase

from syntaxbert.modeling_syntaxbert.configuration_syntaxbert import SyntaxBertConfig
from syntaxbert.preprocessing.features import Featurizer, label_id
from syntaxbert.preprocessing.pair_tokenizer import PairTokenizer
from syntaxbert.preprocessing.rows import SIDES, Row


class StockFeaturizer(Featurizer):
    """A stock classifier reads the raw text with its own tokenizer, to its own limit."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, config: SyntaxBertConfig) -> None:
        self.config = config
        self.pair_tokenizer = PairTokenizer(tokenizer, config.max_length)

    def _encode(self, first: str, second: str, prefix: str) -> Row:
        inputs = self.pair_tokenizer(first, second).inputs
        return {prefix + name: values for name, values in inputs.items()}

    def pair(self, row: Row) -> tuple[str, str]:
        """Return the two texts as the base reads them, under any control."""
        premise, hypothesis = (row[side] for side in SIDES)
        if not self.config.shuffle_words:
            return premise, hypothesis
        return self._shuffled(premise), self._shuffled(hypothesis)

    def _shuffled(self, text: str) -> str:
        return " ".join(self._as_read(text.split(), {"text": text}))

    def __call__(self, row: Row) -> tuple[dict[str, Any], Counter[str]]:
        """Return the row's features, and counts for `report_notes`."""
        encoded = self.pair_tokenizer(*self.pair(row))
        features: Row = {name: [] for name in self.config.definition.inputs}
        features |= encoded.inputs
        features["labels"] = label_id(row)
        return features, Counter(truncated=int(encoded.truncated))
