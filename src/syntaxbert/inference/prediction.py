"""From features to predictions. The pipeline, `predict`, `show` and evaluation all end here."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import torch

from syntaxbert.core.errors import InputError
from syntaxbert.data_collators.collator import length_order
from syntaxbert.modeling_syntaxbert.configuration_syntaxbert import SyntaxBertConfig
from syntaxbert.modeling_syntaxbert.vocabularies import MULTI_LABEL
from syntaxbert.preprocessing.rows import Row, in_chunks

# A CPU is fastest while a batch's activations stay in its cache. An accelerator needs far more to
# be kept busy, and 32 rows of 512 tokens is what sentence-transformers' default may give it.
CPU_TOKENS = 1024
ACCELERATOR_TOKENS = 32 * 512


def token_batches(
    lengths: Sequence[int], device: torch.device, most_rows: int | None = None
) -> Iterator[list[int]]:
    """Yield the row numbers of each batch, longest rows first.

    With its padding, a batch holds no more than the device's budget, unless it is a single row.
    """
    budget = CPU_TOKENS if device.type == "cpu" else ACCELERATOR_TOKENS
    order, start = length_order(lengths).tolist(), 0
    while start < len(order):
        count = max(1, budget // max(1, lengths[order[start]]))
        count = min(count, most_rows or count)
        yield order[start : start + count]
        start += count


ROWS_PER_SORT = 8192


class RowOutput(NamedTuple):
    """One row's part of what the model returned."""

    logits: torch.Tensor
    details: dict[str, torch.Tensor]
    truncated: bool = False
    reasons: list[Row] | None = None


def split_rows(logits: Any, details: Mapping[str, Any] | None = None) -> list[RowOutput]:
    """Take a batch's outputs, as tensors or arrays, apart by row."""
    parts = {name: torch.as_tensor(each) for name, each in (details or {}).items()}
    return [
        RowOutput(row, {name: each[number] for name, each in parts.items()})
        for number, row in enumerate(torch.as_tensor(logits).float())
    ]


def run_batches(
    forward: Callable[[list[Row]], Mapping[str, Any]],
    features: Iterable[Row],
    device: torch.device,
    batch_size: int | None = None,
) -> Iterator[RowOutput]:
    """Yield each row's output in order, having run rows of similar length together."""
    for rows in in_chunks(features, ROWS_PER_SORT):
        outputs: dict[int, RowOutput] = {}
        for numbers in token_batches([len(row["input_ids"]) for row in rows], device, batch_size):
            result = forward([rows[number] for number in numbers])
            parts = split_rows(result["logits"], result.get("details"))
            outputs.update(zip(numbers, parts, strict=True))
        for number, row in enumerate(rows):
            yield outputs[number]._replace(truncated=bool(row.get("truncated")))


def check_finite(logits: torch.Tensor) -> None:
    """Refuse logits that would give NaN as a probability."""
    if not logits.isfinite().all():
        raise InputError(
            "The model's scores are not finite, so its training diverged or its weights are "
            "damaged. Train it again with a lower learning rate, or restore it."
        )


def label_scores(logits: torch.Tensor, labels: Sequence[str]) -> dict[str, float]:
    """Return each label's probability. The last label takes the share of any further logits."""
    check_finite(logits)
    values, last = logits.double().softmax(-1).tolist(), len(labels) - 1
    remainder = min(sum(values[last:]), 1.0)
    return dict(zip(labels, [*values[:last], remainder], strict=True))


def task_scores(logits: torch.Tensor, config: SyntaxBertConfig) -> dict[str, float]:
    """Return each label's probability, or in regression its value."""
    if not config.is_regression and config.problem_type != MULTI_LABEL:
        return label_scores(logits, config.answers)
    check_finite(logits)
    values = logits if config.is_regression else logits.sigmoid()
    return dict(zip(config.labels, values.tolist(), strict=True))


def prediction(output: RowOutput, config: SyntaxBertConfig) -> Row:
    """Return `{"label", "scores", "truncated"}`, and whatever the architecture adds.

    In regression the label is the predicted value.
    """
    scores, describe = task_scores(output.logits, config), config.definition.describe
    label: Any = max(scores, key=scores.__getitem__)
    if config.is_regression and len(scores) == 1:
        label = scores[label]
    added = describe(output.details, config) if describe else {}
    return {"label": label, "scores": scores, "truncated": output.truncated, **added}
