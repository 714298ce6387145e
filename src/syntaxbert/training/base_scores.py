"""Ask a frozen base each question once, and keep its answers in the annotation cache."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import torch
from tqdm.auto import tqdm
from transformers import PreTrainedModel, TrainingArguments

from syntaxbert.core.escaping import printable
from syntaxbert.inference.classifier_base import batched_logits
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.modeling_syntaxbert.frozen_base import BASE_INPUTS, QUESTIONS
from syntaxbert.preprocessing.cache import AnnotationCache, cache_key
from syntaxbert.preprocessing.map_stage import PreparedSet
from syntaxbert.preprocessing.rows import Row
from syntaxbert.training.data import RunData
from syntaxbert.training.identity import weights_digest

ROWS_PER_WRITE = 2048
# The fields of a config that no logit depends on.
_NAMING = ("_name_or_path", "transformers_version", "architectures", "id2label", "label2id")


class BaseScores:
    """A base's logits, keyed on its weights, its config and the wordpieces that it is given."""

    def __init__(
        self, base: PreTrainedModel, cache: AnnotationCache, batch_size: int | None = None
    ) -> None:
        self.base, self.cache, self.batch_size = base, cache, batch_size

    @cached_property
    def signature(self) -> str:
        """Name the base by its contents, so that a moved or renamed copy shares its answers."""
        settings = self.base.config.to_dict()
        settings = {name: value for name, value in settings.items() if name not in _NAMING}
        described = json.dumps(settings, sort_keys=True, default=str)
        return f"base {cache_key(described, {}).hex()} {weights_digest(self.base)}"

    def _is_sound(self, entry: Row) -> bool:
        logits = entry["logits"]
        return len(logits) == self.base.config.num_labels and all(map(math.isfinite, logits))

    def answers(self, questions: Sequence[Row], name: str) -> list[list[float]]:
        """Return the logits for each tokenised pair."""
        keys = [cache_key(self.signature, question) for question in questions]
        by_key = dict(zip(keys, questions, strict=True))
        found = self.cache.get(by_key, self._is_sound)
        todo = sorted(by_key.keys() - found.keys(), key=lambda k: (len(by_key[k]["input_ids"]), k))
        with tqdm(total=len(todo), desc=printable(f"Asking about {name}"), disable=not todo) as bar:
            for start in range(0, len(todo), ROWS_PER_WRITE):
                part = todo[start : start + ROWS_PER_WRITE]
                rows = [by_key[key] for key in part]
                logits = batched_logits(self.base, rows, self.batch_size, bar.update)
                new = {key: {"logits": row} for key, row in zip(part, logits.tolist(), strict=True)}
                self.cache.put(new)
                found |= new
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


def with_base_scores(
    data: RunData,
    model: SyntaxBertForSequenceClassification,
    processor: SyntaxBertProcessor,
    training: TrainingArguments,
) -> RunData:
    """Return a run's sets with the base's answers."""
    base, cache = model.syntaxbert.encoder, processor.annotation.cache
    score = BaseScores(base.to(training.device), cache, training.per_device_eval_batch_size)
    return replace(
        data,
        train=data.train and score(data.train),
        evaluation={name: score(each) for name, each in data.evaluation.items()},
        test=data.test and score(data.test),
    )
