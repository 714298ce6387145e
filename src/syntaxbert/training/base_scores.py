"""Ask a frozen base each question once, and keep its answers in the annotation cache."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import torch
from tqdm.auto import tqdm

from syntaxbert.data_collators.collator import SyntaxCollator
from syntaxbert.inference.prediction import run_batches
from syntaxbert.modeling_syntaxbert.frozen_base import BASE_INPUTS, QUESTIONS, ask
from syntaxbert.preprocessing.cache import AnnotationCache, cache_key
from syntaxbert.preprocessing.escaping import printable
from syntaxbert.preprocessing.map_stage import PreparedSet
from syntaxbert.preprocessing.rows import Row
from syntaxbert.training.data import RunData
from syntaxbert.training.identity import weights_digest

ROWS_PER_WRITE = 2048


class BaseScores:
    """A base's logits, keyed on its weights and on the wordpieces that it is given."""

    def __init__(self, base: Any, cache: AnnotationCache, batch_size: int) -> None:
        self.base, self.cache, self.batch_size = base, cache, batch_size

    @cached_property
    def signature(self) -> str:
        """Name the base by its weights, so that a moved or renamed copy shares its answers."""
        return f"base {self.base.config.model_type} {weights_digest(self.base)}"

    def _is_sound(self, entry: Row) -> bool:
        logits = entry["logits"]
        return len(logits) == self.base.config.num_labels and all(map(math.isfinite, logits))

    def _forward(self, rows: list[Row]) -> dict[str, torch.Tensor]:
        batch = {name: each.to(self.base.device) for name, each in SyntaxCollator()(rows).items()}
        return {"logits": ask(self.base, batch).cpu()}

    def answers(self, questions: Sequence[Row], name: str) -> list[list[float]]:
        """Return the logits for each tokenised pair."""
        keys = [cache_key(self.signature, question) for question in questions]
        found, by_key = (
            self.cache.get(set(keys), self._is_sound),
            dict(zip(keys, questions, strict=True)),
        )
        todo = sorted(by_key.keys() - found.keys(), key=lambda k: (len(by_key[k]["input_ids"]), k))
        with tqdm(total=len(todo), desc=printable(f"Asking about {name}"), disable=not todo) as bar:
            for start in range(0, len(todo), ROWS_PER_WRITE):
                part = todo[start : start + ROWS_PER_WRITE]
                outputs = run_batches(self._forward, map(by_key.__getitem__, part), self.batch_size)
                new = {k: {"logits": o.logits.tolist()} for k, o in zip(part, outputs, strict=True)}
                self.cache.put(new)
                found |= new
                bar.update(len(part))
        return [found[key]["logits"] for key in keys]

    def __call__(self, prepared: PreparedSet) -> PreparedSet:
        """Fill in the set's `base_answers`, so that no step of training runs the base."""
        table, count = prepared.features.data, self.base.config.num_labels
        answers = torch.zeros(len(table), len(QUESTIONS), count)
        for number, prefix in enumerate(QUESTIONS):
            names = [name for name in BASE_INPUTS if prefix + name in table.column_names]
            columns = {name: table[prefix + name].to_pylist() for name in names}
            sizes = list(map(sum, columns.get("attention_mask", ())))
            if rows := [row for row, size in enumerate(sizes) if size]:
                questions = [{k: v[row][: sizes[row]] for k, v in columns.items()} for row in rows]
                answers[rows, number] = torch.tensor(self.answers(questions, prepared.name))
        features = prepared.features.remove_columns("base_answers")
        return replace(
            prepared, features=features.add_column("base_answers", answers.flatten(1).tolist())
        )


def with_base_scores(data: RunData, model: Any, processor: Any, training: Any) -> RunData:
    """Return a run's sets with the base's answers."""
    base, cache = model.syntaxbert.encoder, processor.annotation.cache
    score = BaseScores(base.to(training.device), cache, training.per_device_eval_batch_size)
    return replace(
        data,
        train=data.train and score(data.train),
        evaluation={name: score(each) for name, each in data.evaluation.items()},
        test=data.test and score(data.test),
    )
