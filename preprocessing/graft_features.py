"""`graft`'s features: the base's own input, and the evidence of the parses."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from syntaxbert.modeling_syntaxbert.frozen_base import BASE_INPUTS, QUESTIONS
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.features import Featurizer, label_id
from syntaxbert.preprocessing.meaning.evidence import Clue, Evidence, find_evidence
from syntaxbert.preprocessing.meaning.overlap import obstacle
from syntaxbert.preprocessing.rows import SIDES, Row

# Why the base's answer stands, in the order of the `obstacle` input. At 0 it need not.
OBSTACLES = {
    None: None,
    "off": "the correction is switched off",
    "length": "the pair is past the word limit",
    "sentences": "the pair turns on more than one sentence",
    "wording": "the two sentences share too few words",
    "or": 'the pair turns on an "or" that may only rename',
}


class StockFeaturizer(Featurizer):
    """A stock classifier reads the raw text with its own tokenizer, to its own limit."""

    def __init__(self, tokenizer: Any, config: Any) -> None:
        self.config, self.base_tokenizer = config, tokenizer
        self.limit = min(config.max_length, tokenizer.model_max_length)

    def _encode(self, first: str, second: str, prefix: str = "") -> Row:
        encoded = self.base_tokenizer(
            first, second, truncation=True, max_length=self.limit, return_attention_mask=True
        )
        return {prefix + name: encoded[name] for name in BASE_INPUTS if name in encoded}

    def __call__(self, row: Row) -> tuple[dict[str, Any], Counter[str]]:
        """Return the row's features, and counts for `report_notes`."""
        texts = [row[side] for side in SIDES]
        if self.config.shuffle_words:
            texts = [" ".join(self._as_read(text.split(), {"text": text})) for text in texts]
        features: Row = {name: [] for name in self.config.definition.inputs} | self._encode(*texts)
        features["labels"] = label_id(row)
        is_full = len(features["input_ids"]) == self.limit
        is_cut = is_full and len(self.base_tokenizer(*texts, verbose=False).input_ids) > self.limit
        return features, Counter(truncated=int(is_cut))


class GraftFeaturizer(StockFeaturizer):
    """Adds the clues that the head reads."""

    def __init__(self, tokenizer: Any, config: Any) -> None:
        if config.meaning_version < 2:
            raise InputError("graft's evidence needs meaning_version 2 or later. Drop the flag.")
        super().__init__(tokenizer, config)
        self.values = {value: number for number, value in enumerate(config.evidence_vocabulary)}

    def _obstacle(self, row: Row) -> str | None:
        if not self.config.correction:
            return "off"
        if max(len(row[side].split()) for side in SIDES) > self.config.max_words:
            return "length"
        return obstacle(row["premise"], row["hypothesis"])

    def needs_layers(self, row: Row) -> bool:
        """Whether the parses could change the answer. Other rows are not parsed at all."""
        return self._obstacle(row) is None

    def evidence(self, row: Row) -> Evidence:
        """Return the clues of an annotated row, under any control."""
        premise, hypothesis = (self.as_read(row, side) for side in SIDES)
        return find_evidence(premise, hypothesis, self.config.meaning_version)

    def clue_ids(self, clues: Iterable[Clue]) -> list[int]:
        """Number the values of the distinct clues, `clue_width` to each."""
        width = self.config.clue_width
        named = dict.fromkeys(tuple(f"{k}={v}" for k, v in clue.items()) for clue in clues) or [()]
        return [
            n for own in named for n in [*map(self.values.__getitem__, own), *[0] * width][:width]
        ]

    def __call__(self, row: Row) -> tuple[dict[str, Any], Counter[str]]:
        """Return the row's features, and counts for `report_notes`."""
        (features, notes), reason = super().__call__(row), self._obstacle(row)
        clues, probe = (
            self.evidence(row)[:2] if reason is None and self.config.use_evidence else ([], None)
        )
        if probe:
            features |= self._encode(probe.specific, probe.general, QUESTIONS[1])
            features |= self._encode(probe.general, probe.specific, QUESTIONS[2])
        features["clues"], features["obstacle"] = (
            self.clue_ids(clues),
            [list(OBSTACLES).index(reason)],
        )
        features["is_natural"] = [int(not row.get("transform"))]
        return features, notes
