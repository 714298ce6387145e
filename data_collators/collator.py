"""Pad features into a batch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import torch

# Each feature's axis and padding value. `word_ids` is the map that pools wordpieces into words.
FIELDS = {
    "input_ids": ("pieces", 0),
    "attention_mask": ("pieces", 0),
    "token_type_ids": ("pieces", 0),
    "word_ids": ("pieces", -1),
    "word_sides": ("words", -1),
    "heads": ("words", -1),
    "deprels": ("words", 0),
    "node_starts": ("nodes", -1),
    "node_ends": ("nodes", -1),
    "node_parents": ("nodes", -1),
    "node_types": ("nodes", 0),
    "role_tags": ("tags", 0),  # Word by word, and within a word frame by frame.
    "lemmas": ("words", 0),
    "word_kinds": ("words", 0),
    "polarities": ("words", 0),
    "stances": ("words", 0),
    "link_words": ("links", -1),
    "link_governors": ("links", -1),
    "link_roles": ("links", 0),
}


@dataclass
class SyntaxCollator:
    """Pads each feature on the right, to the longest in the batch."""

    pad_token_id: int = 0

    def pad(self, name: str, rows: Sequence[Sequence[int]], width: int = 0) -> np.ndarray:
        """Stack one feature's rows as `[batch, longest or width]`."""
        lengths = np.array([len(row) for row in rows])
        real = np.arange(max(width, lengths.max())) < lengths[:, None]
        fill = self.pad_token_id if name == "input_ids" else FIELDS[name][1]
        padded = np.full(real.shape, fill, dtype=np.int64)
        padded[real] = np.fromiter(chain.from_iterable(rows), np.int64, lengths.sum())
        return padded

    def __call__(self, features: Sequence[Mapping[str, Any]]) -> dict[str, torch.Tensor]:
        """Return the model's inputs. Keys that the model does not take are left out."""
        batch = {
            name: torch.from_numpy(self.pad(name, [row[name] for row in features]))
            for name in FIELDS
            if name in features[0]
        }
        if "role_tags" in batch:
            batch["role_tags"] = batch["role_tags"].view(*batch["word_sides"].shape, -1)
        if "labels" in features[0]:
            batch["labels"] = torch.tensor([row["labels"] for row in features])
        return batch
