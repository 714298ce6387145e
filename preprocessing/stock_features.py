"""A stock classifier's features: the raw text, as its own tokenizer gives it."""

from collections import Counter
from copy import deepcopy
from typing import Any, NamedTuple

from transformers import PreTrainedTokenizerBase

from syntaxbert.modeling_syntaxbert.configuration_syntaxbert import SyntaxBertConfig
from syntaxbert.modeling_syntaxbert.frozen_base import BASE_INPUTS
from syntaxbert.preprocessing.features import Featurizer, label_id
from syntaxbert.preprocessing.rows import SIDES, Row, Sentence
from syntaxbert.preprocessing.wordpieces import word_at, word_starts


class Encoded(NamedTuple):
    """A pair's inputs by name, and whether it was cut to fit."""

    inputs: dict[str, list[Any]]
    truncated: bool


def share_room(first: int, second: int, room: int) -> tuple[int, int]:
    """Return how many pieces each side keeps. The longer side gives way first."""
    shorter = min(first, second, room // 2)
    longer = room - shorter
    return (longer, shorter) if first > second else (shorter, longer)


class PairTokenizer:
    """Gives what `tokenizer(first, second, truncation=True, max_length=limit)` gives.

    It cuts pairs itself. The tokenizer's truncation is a switch that all threads share, and it
    pairs every overflowing part of one side with every part of the other.
    """

    def __init__(self, tokenizer: PreTrainedTokenizerBase, limit: int) -> None:
        self.limit = min(limit, tokenizer.model_max_length)
        self.tokenizer = deepcopy(tokenizer)  # Its owner may throw that switch at any time.
        self.tokenizer("")  # Switches off any truncation or padding that it was saved with.

    def __call__(self, first: str, second: str, with_places: bool = False) -> Encoded:
        """Encode one pair. `with_places` adds each piece's side, and its span of that text."""
        whole = self.tokenizer(
            first,
            second,
            return_attention_mask=True,
            return_special_tokens_mask=True,
            return_offsets_mapping=with_places,
            verbose=False,
        )
        inputs = {name: whole[name] for name in BASE_INPUTS if name in whole}
        if with_places:
            inputs["places"] = list(zip(whole.sequence_ids(), whole["offset_mapping"], strict=True))
        if len(whole["input_ids"]) <= self.limit:
            return Encoded(inputs, truncated=False)
        kept = self._kept_places(first, whole["special_tokens_mask"])
        cut = {name: [values[place] for place in kept] for name, values in inputs.items()}
        return Encoded(cut, truncated=True)

    def _kept_places(self, first: str, is_special: list[int]) -> list[int]:
        kept = [place for place, special in enumerate(is_special) if special]
        text = [place for place, special in enumerate(is_special) if not special]
        border = len(self.tokenizer(first, add_special_tokens=False, verbose=False)["input_ids"])
        sides = text[:border], text[border:]
        counts = share_room(len(sides[0]), len(sides[1]), self.limit - len(kept))
        for side, count in zip(sides, counts, strict=True):
            start = len(side) - count if self.tokenizer.truncation_side == "left" else 0
            kept += side[start : start + count]
        return sorted(kept)


class StockFeaturizer(Featurizer):
    """A stock classifier reads the raw text with its own tokenizer, to its own limit."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, config: SyntaxBertConfig) -> None:
        self.config = config
        self.pair_tokenizer = PairTokenizer(tokenizer, config.max_length)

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


class CorrectingFeaturizer(Featurizer):
    """The base reads the raw text as it does alone, and each of its pieces is given its word."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, config: SyntaxBertConfig) -> None:
        super().__init__(tokenizer, config)
        self.pair_tokenizer = PairTokenizer(tokenizer, config.max_length)

    def _encode(self, sentences: list[Sentence], notes: Counter[str]) -> tuple[Row, list[int]]:
        texts, starts = [], []
        for side, sentence in zip(SIDES, sentences, strict=True):
            words = self._as_read(self._words(sentence, side), sentence)
            texts.append(" ".join(words) if self.config.shuffle_words else sentence["text"])
            starts.append(word_starts(words, texts[-1]))
        lengths = [min(len(each), self.config.max_words) for each in starts]

        def word_id(side: int | None, span: tuple[int, int]) -> int:
            if side is None or (word := word_at(span, starts[side], texts[side])) >= lengths[side]:
                return -1
            return word + side * lengths[0]

        features, is_cut = self.pair_tokenizer(texts[0], texts[1], with_places=True)
        features["word_ids"] = [word_id(*place) for place in features.pop("places")]
        notes["truncated"] = int(is_cut or lengths != list(map(len, starts)))
        return features | {"is_whole": [1 - notes["truncated"]], "base_answers": []}, lengths

    def __call__(self, row: Row) -> tuple[dict[str, Any], Counter[str]]:
        """Return the row's features, and counts for `report_notes`."""
        features, notes = super().__call__(row)
        return features | {"is_natural": [int(not row.get("transform"))]}, notes
