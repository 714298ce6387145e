"""Tokenise a pair as a stock classifier's own tokenizer does, in any thread and in linear time."""

from copy import deepcopy
from typing import NamedTuple

from transformers import PreTrainedTokenizerBase

BASE_INPUTS = ("input_ids", "attention_mask", "token_type_ids")


class Encoded(NamedTuple):
    """A pair's inputs by name, and whether it was cut to fit."""

    inputs: dict[str, list[int]]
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

    def __call__(self, first: str, second: str) -> Encoded:
        """Encode one pair."""
        whole = self.tokenizer(
            first,
            second,
            return_attention_mask=True,
            return_special_tokens_mask=True,
            verbose=False,
        )
        inputs = {name: whole[name] for name in BASE_INPUTS if name in whole}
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
