"""Score a trained model on a run's evaluation sets, and write its predictions."""

from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader
from transformers import EvalPrediction, Trainer
from transformers.trainer_pt_utils import nested_concat
from transformers.trainer_utils import EvalLoopOutput

from syntaxbert.core.writing import write_jsonl
from syntaxbert.evaluation.metrics import TWO_WAY, report
from syntaxbert.evaluation.outcomes import ROWS_FILE, score_rows, shown_rows
from syntaxbert.evaluation.reference import against
from syntaxbert.evaluation.seen import TRAINED_ON
from syntaxbert.evaluation.task_metrics import METRICS, choose_metric, task_report
from syntaxbert.inference.prediction import RowOutput, label_scores, prediction, split_rows
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig
from syntaxbert.modeling_syntaxbert.losses import task_loss
from syntaxbert.preprocessing.map_stage import PreparedSet
from syntaxbert.preprocessing.pair_keys import text_digest
from syntaxbert.preprocessing.rows import LABELS, Row
from syntaxbert.preprocessing.tasks import NLI, REGRESSION, Task
from syntaxbert.training.sources import VALIDATION

NLI_TASK = Task()


def _joined(parts: Any) -> Any:
    """Join the batches that --eval_do_concat_batches false leaves in a list."""
    return reduce(nested_concat, parts) if isinstance(parts, list) else parts


def _outputs(output: Any) -> list[RowOutput]:
    """Return each row of what the Trainer gathered."""
    parts = _joined(output.predictions)
    logits, *rest = parts if isinstance(parts, tuple) else (parts,)
    return split_rows(logits, *(each for each in rest if isinstance(each, Mapping)))


def _labelled(gold: np.ndarray) -> np.ndarray:
    """Return the places of the labelled rows. The others have NaN, or a negative class."""
    is_labelled = ~np.isnan(gold) if gold.dtype.kind == "f" else gold >= 0
    return is_labelled.nonzero()[0]


class EveryRowTrainer(Trainer):
    """In evaluation, every labelled row counts once, and no other row does."""

    def get_eval_dataloader(self, *args: Any, **kwargs: Any) -> DataLoader:
        """Keep the last batch, which --dataloader_drop_last drops in training alone."""
        drops_last, self.args.dataloader_drop_last = self.args.dataloader_drop_last, False
        try:
            return super().get_eval_dataloader(*args, **kwargs)
        finally:
            self.args.dataloader_drop_last = drops_last

    def evaluation_loop(
        self,
        dataloader: DataLoader,
        description: str,
        prediction_loss_only: bool | None = None,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "eval",
    ) -> EvalLoopOutput:
        """Always keep the logits, and take the loss from them.

        The stock loss weighs each batch by its size, which counts the unlabelled rows, and those
        that several processes repeat to fill their last batches.
        """
        output = super().evaluation_loop(
            dataloader, description, False, ignore_keys, metric_key_prefix
        )
        metrics, name = dict(output.metrics or {}), f"{metric_key_prefix}_loss"
        gold = np.asarray(_joined(output.label_ids))
        if len(_labelled(gold)):
            logits = torch.stack([row.logits for row in _outputs(output)])
            smoothing = self.args.label_smoothing_factor
            loss = task_loss(logits, torch.as_tensor(gold), self.model.config, smoothing)
            metrics[name] = loss.item()
        else:
            metrics.pop(name, None)
        return output._replace(metrics=metrics)


def main_metric(config: SyntaxBertConfig, wanted: str | None) -> str:
    """Return the metric that a run is compared by, if it fits the model's task."""
    return choose_metric(Task.of(config), wanted)


def trainer_metrics(
    output: EvalPrediction, *, rule: str, labels: Sequence[str] = LABELS[:3], task: Task = NLI_TASK
) -> dict[str, float]:
    """The Trainer's `compute_metrics`, on the labelled rows. `labels` are the model's."""
    gold = np.asarray(_joined(output.label_ids))
    known = _labelled(gold)
    if not len(known):
        return {}
    outputs = _outputs(output)
    if task.kind == REGRESSION:
        scores: list[Any] = [{"value": float(outputs[n].logits)} for n in known]
        rows = [{"label": each} for each in gold[known]]
    else:
        scores = [label_scores(outputs[n].logits, labels) for n in known]
        rows = [{"label": task.labels[each]} for each in gold[known]]
    if task.kind == NLI:
        scored = report(rows, scores, rule=rule)
        return {name: scored[name] for name in ("accuracy", TWO_WAY) if name in scored}
    found = task_report(rows, scores, task)
    overall = {name: value for name, value in found.items() if name in (*METRICS, "mse")}
    by_class = {f"f1_{label}": each["f1"] for label, each in found.get("classes", {}).items()}
    return overall | by_class


def predict(
    trainer: Trainer, prepared: PreparedSet, prefix: str = "test", path: Path | None = None
) -> tuple[list[Row], list[Row], dict[str, float]]:
    """Run rows of similar length together, and write one line per row in the original order.

    Returns:
        The rows, their lines, and the Trainer's metrics.
    """
    trainer.args.train_sampling_strategy = "sequential"  # Length grouping shuffles evaluation too.
    trainer.args.dataloader_drop_last = False
    features, restore = prepared.by_length()
    output = trainer.predict(features, metric_key_prefix=prefix)
    rows, found, config = list(prepared.rows()), _outputs(output), trainer.model.config
    lines = []
    for row, place, is_cut in zip(rows, restore, prepared.truncated, strict=True):
        answer = prediction(found[place]._replace(truncated=bool(is_cut)), config)
        mark = {TRAINED_ON: True} if row.get(TRAINED_ON) is True else {}
        lines.append({"id": row["id"], **answer, "digest": text_digest(row), **mark})
    if path and trainer.is_world_process_zero():
        write_jsonl(Path(str(trainer.args.output_dir), path), lines)
    return rows, lines, dict(output.metrics or {})


def labelled_scores(
    rows: list[Row], lines: list[Row], key: str = "scores"
) -> tuple[list[Row], list[Row]]:
    """Return the rows that have a label, and the scores of their lines."""
    scores = [line[key] for row, line in zip(rows, lines, strict=True) if row["label"]]
    return [row for row in rows if row["label"]], scores


def score_sets(
    trainer: Trainer,
    sets: dict[str, PreparedSet],
    rule: str,
    into: Path = Path(),
    metric: str | None = None,
) -> tuple[dict[str, float], dict[str, Any], dict[str, Any]]:
    """Return the flat metrics, each set's full report, and each set's row-by-row outcomes.

    Predictions go to the run's folder, or to `into` if that is absolute.
    """
    metrics: dict[str, float] = {}
    before: dict[str, Any] = {}  # The outcomes of any frozen base that the model corrects.
    reports, outcomes, shown, task = {}, {}, {}, Task.of(trainer.model.config)
    for name, prepared in sets.items():
        prefix = "eval" if name == VALIDATION else f"eval_{name}"
        rows, lines, own = predict(trainer, prepared, prefix, into / f"predictions_{name}.jsonl")
        if trainer.model.config.corrects_base:
            alone = labelled_scores(rows, lines, "base_scores")
            before[name] = score_rows(*alone, task, rule, metric)[1]
        rows, scores = labelled_scores(rows, lines)
        reports[name], outcomes[name] = score_rows(rows, scores, task, rule, metric)
        own[f"{prefix}_samples"] = len(rows)
        trainer.log(dict(own))
        metrics |= own
        shown[name] = shown_rows(rows)
    if shown and trainer.is_world_process_zero():
        write_jsonl(Path(str(trainer.args.output_dir), into, ROWS_FILE), shown.items())
    return metrics | against("base", before, outcomes), reports, outcomes
