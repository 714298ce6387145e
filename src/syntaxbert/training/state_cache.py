"""A frozen base reads each pair once. Its states lie in the cache, and are mapped from there."""

import logging
import shutil
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
import torch
from filelock import FileLock
from torch import Tensor
from transformers import PreTrainedModel

from syntaxbert.core.errors import first_line
from syntaxbert.inference.classifier_base import ClassifierBase, question
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert.correction import ask_with_states
from syntaxbert.modeling_syntaxbert.frozen_base import BASE_INPUTS
from syntaxbert.preprocessing.cache import AnnotationCache, cache_key, make_private
from syntaxbert.preprocessing.map_stage import PreparedSet
from syntaxbert.preprocessing.rows import Row
from syntaxbert.training.base_scores import signature

logger = logging.getLogger("syntaxbert")

GIGABYTE = 10**9
_LEFT_FREE = GIGABYTE  # For the run's own checkpoints.


class StateCache:
    """Each base and choice of layers has a folder, with files that only grow and an index.

    Training rows are kept in float16. Scored rows are kept whole, to get `predict`'s scores.

    Args:
        limit: the most gigabytes that this run's sets may take together.
    """

    def __init__(
        self,
        model: PreTrainedModel,
        processor: SyntaxBertProcessor,
        limit: float,
        train: PreparedSet | None,
    ) -> None:
        self.model, self.train, self.allowance = model, train, limit * GIGABYTE
        self.pair_tokenizer = processor.featurizer.pair_tokenizer
        layers = model.config.encoder_layers
        name = cache_key(signature(model.syntaxbert.encoder), {"layers": layers}).hex()
        self.folder = Path(str(processor.annotation.cache.folder), "states", name).resolve()
        self.index = AnnotationCache(self.folder)
        self.width = len(layers) * model.config.hidden_size

    def fill(self, prepared: PreparedSet) -> PreparedSet:
        """Give a set its `base_answers` and the places of its states, if they can be kept."""
        path = self.folder / ("float16" if prepared is self.train else "float32")
        columns = [name for name in BASE_INPUTS if name in prepared.features.column_names]
        rows = [question(row) for row in prepared.features.select_columns(columns).to_list()]
        keys = [cache_key(path.name, row) for row in rows]
        try:
            entries = self._entries(prepared.name, dict(zip(keys, rows, strict=True)), path)
        except OSError as error:
            logger.warning(
                f"The base's states for {prepared.name} are not kept ({first_line(error)}), so it "
                "computes them in each step. That is slower, and gives the same model."
            )
            return prepared
        places = [
            {"file": str(path), "width": self.width, "start": entries[key]["start"]} for key in keys
        ]
        features = prepared.features.remove_columns("base_answers")
        features = features.add_column("base_answers", [entries[key]["logits"] for key in keys])
        return replace(prepared, features=features.add_column("states", places))

    def _gigabytes(self, rows: Sequence[Row], path: Path) -> float:
        pieces = sum(len(row["input_ids"]) for row in rows)
        return pieces * self.width * np.dtype(path.name).itemsize / GIGABYTE

    def _entries(self, name: str, rows: dict[bytes, Row], path: Path) -> dict[bytes, Row]:
        """Return each row's entry of the index. One process at a time asks for what is missing."""
        size = self._gigabytes(list(rows.values()), path)
        logger.info(f"The base's states for {name} take {size:.2f} GB in {self.folder}.")
        if size * GIGABYTE > self.allowance:
            raise OSError("they are past --max_cache_gb")
        make_private(path)
        with FileLock(self.folder / "lock"), path.open("a+b") as file:
            entries = self.index.get(rows, lambda entry: _is_whole(file, entry))
            missing = {key: row for key, row in rows.items() if key not in entries}
            needed = self._gigabytes(list(missing.values()), path) * GIGABYTE
            if missing and needed > shutil.disk_usage(self.folder).free - _LEFT_FREE:
                raise OSError("the disk has no room")
            entries |= self._append(name, missing, file)
        self.allowance -= size * GIGABYTE
        return entries

    def _append(self, name: str, missing: dict[bytes, Row], file: BinaryIO) -> dict[bytes, Row]:
        """Ask the base. Each batch is written and then indexed, so a kill loses no more."""
        entries: dict[bytes, Row] = {}
        keys, rows = list(missing), list(missing.values())
        base = ClassifierBase(self.model, self.pair_tokenizer, name=name)
        asking = partial(ask_with_states, config=self.model.config)
        for numbers, (logits, _, states) in base.batches(rows, asking):
            kept, new = states.to("cpu", getattr(torch, Path(file.name).name)).numpy(), {}
            for number, answer, own in zip(numbers, logits.tolist(), kept, strict=True):
                place = _written(file, own[: len(rows[number]["input_ids"])])
                new[keys[number]] = {"logits": answer, **place}
            file.flush()
            self.index.put(new)
            entries |= new
        return entries


def _written(file: BinaryIO, states: np.ndarray) -> Row:
    start = file.seek(0, 2)
    return {"start": start, "size": file.write(states.data), "check": zlib.crc32(states.data)}


def _is_whole(file: BinaryIO, entry: Row) -> bool:
    file.seek(entry["start"])
    return zlib.crc32(file.read(entry["size"])) == entry["check"]


def collate_with_states(
    collator: Callable[[Sequence[Row]], dict[str, Tensor]], rows: Sequence[Row]
) -> dict[str, Tensor]:
    """Make a batch. Where its rows' states are in the cache, it gets them as `layer_states`."""
    batch = collator(rows)
    if "states" not in rows[0]:
        return batch
    path, width = Path(rows[0]["states"]["file"]), rows[0]["states"]["width"]
    mapped, mask = np.memmap(path, mode="r"), batch["attention_mask"]
    states = np.zeros((*mask.shape, width), path.name)
    for own, row, length in zip(states, rows, mask.sum(1).tolist(), strict=True):
        own[:length] = np.ndarray((length, width), path.name, mapped, row["states"]["start"])
    return batch | {"layer_states": torch.from_numpy(states)}
