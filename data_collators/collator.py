"""Pad features into a batch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike

from syntaxbert.modeling_syntaxbert.configuration_syntaxbert import SyntaxBertConfig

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


def length_order(lengths: ArrayLike) -> np.ndarray:
    """Return the rows' indices, longest first, so that rows of similar length share a batch."""
    return np.argsort(-np.asarray(lengths), kind="stable")


def _flat(row: Any) -> Any:
    """Undo any nesting, such as the batch dimension that the processor gives a single pair."""
    return np.ravel(row) if len(row) and hasattr(row[0], "__len__") else row


@dataclass
class SyntaxCollator:
    """Pads each feature on the right, to the longest in the batch.

    Args:
        inputs: an architecture's own features, as in `FIELDS`. A float as padding gives floats.
        read_label: turns a row's `label` into `labels`, where the row has only the first.
        config: the model's. With it, a batch also holds the sizes that spare the model from
            reading any back from the device. Rows that come padded to `max_length` get none, so
            that their batches keep one shape.
    """

    pad_token_id: int = 0
    inputs: Mapping[str, tuple[str, int | float]] = field(default_factory=dict)
    read_label: Callable[[Any], Any] | None = None
    config: SyntaxBertConfig | None = None

    @property
    def fields(self) -> dict[str, tuple[str, int | float]]:
        """Every feature's axis and padding value."""
        return {**FIELDS, "input_ids": ("pieces", self.pad_token_id), **self.inputs}

    def pad(self, name: str, rows: Sequence[Sequence[int]], width: int = 0) -> np.ndarray:
        """Stack one feature's rows as `[batch, longest or width]`."""
        rows = list(map(_flat, rows))
        lengths = np.array([len(row) for row in rows])
        real = np.arange(max(width, lengths.max())) < lengths[:, None]
        fill = self.fields[name][1]
        padded = np.full(real.shape, fill, np.float32 if isinstance(fill, float) else np.int64)
        padded[real] = np.fromiter(chain.from_iterable(rows), padded.dtype, lengths.sum())
        return padded

    def __call__(self, features: Sequence[Mapping[str, Any]]) -> dict[str, torch.Tensor]:
        """Return the model's inputs. Keys that the model does not take are left out."""
        batch = {
            name: torch.from_numpy(self.pad(name, [row[name] for row in features]))
            for name in self.fields
            if name in features[0]
        }
        if "role_tags" in batch:
            batch["role_tags"] = batch["role_tags"].view(*batch["word_sides"].shape, -1)
        if "labels" in features[0]:
            labels = torch.tensor(np.array([row["labels"] for row in features]))
            labels = labels.reshape(len(features), -1).squeeze(1)
            batch["labels"] = labels.float() if labels.is_floating_point() else labels.long()
        elif self.read_label and "label" in features[0]:
            batch["labels"] = torch.tensor([self.read_label(row["label"]) for row in features])
        if self.config and any(len(row["input_ids"]) != self.config.max_length for row in features):
            batch |= self.config.definition.backbone.measure(batch, self.config)
        return batch
