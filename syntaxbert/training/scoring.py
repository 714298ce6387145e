"""Score a trained model on a run's evaluation sets, and write its predictions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from transformers import EvalPrediction, Trainer

from syntaxbert.evaluation.metrics import as_predicted, decide, report
from syntaxbert.evaluation.outcomes import set_outcomes
from syntaxbert.prediction import label_scores, prediction, split_rows
from syntaxbert.preprocessing.map_stage import PreparedSet
from syntaxbert.preprocessing.rows import LABELS, Row
from syntaxbert.preprocessing.writing import write_jsonl
from syntaxbert.training.data import VALIDATION


def _predictions(output: Any, config: Any) -> list[Row]:
    """Return the prediction for each row that the Trainer gathered."""
    parts = output.predictions if isinstance(output.predictions, tuple) else (output.predictions,)
    return [prediction(row, config) for row in split_rows(*parts)]


def trainer_metrics(
    output: EvalPrediction, *, rule: str, labels: Sequence[str] = LABELS[:3]
) -> dict[str, float]:
    """The Trainer's `compute_metrics`: accuracy on the labelled rows. `labels` are the model's."""
    gold = np.asarray(output.label_ids)
    if not (gold >= 0).any():
        return {}
    logits = output.predictions[0] if isinstance(output.predictions, tuple) else output.predictions
    scores = [label_scores(row.logits, labels) for row in split_rows(np.asarray(logits)[gold >= 0])]
    rows = [{"label": LABELS[label]} for label in gold[gold >= 0]]
    return {"accuracy": report(rows, scores, rule=rule)["accuracy"]}


def predict(
    trainer: Trainer, prepared: PreparedSet, prefix: str, file_name: str
) -> tuple[list[Row], list[Row], dict[str, float]]:
    """Run rows of similar length together, and write one line per row in the original order.

    Returns:
        The rows, their lines, and the Trainer's metrics.
    """
    trainer.args.train_sampling_strategy = "sequential"  # Length grouping shuffles evaluation too.
    trainer.args.dataloader_drop_last = False
    features, restore = prepared.by_length()
    output = trainer.predict(features, metric_key_prefix=prefix)
    rows, found = list(prepared.rows()), _predictions(output, trainer.model.config)
    lines = [{"id": row["id"], **found[place]} for row, place in zip(rows, restore, strict=True)]
    if trainer.is_world_process_zero():
        write_jsonl(Path(str(trainer.args.output_dir), file_name), lines)
    return rows, lines, dict(output.metrics or {})


def score_sets(
    trainer: Trainer, sets: dict[str, PreparedSet], rule: str, into: Path = Path()
) -> tuple[dict[str, float], dict[str, Any], dict[str, Any]]:
    """Return the flat metrics, each set's full report, and each set's row-by-row outcomes.

    Predictions go to the run's folder, or to `into` if that is absolute.
    """
    metrics: dict[str, float] = {}
    reports, outcomes = {}, {}
    for name, prepared in sets.items():
        prefix = "eval" if name == VALIDATION else f"eval_{name}"
        rows, lines, own = predict(
            trainer, prepared, prefix, str(into / f"predictions_{name}.jsonl")
        )
        scores = [line["scores"] for row, line in zip(rows, lines, strict=True) if row["label"]]
        rows = list(as_predicted([row for row in rows if row["label"]], scores))
        reports[name] = report(rows, scores, rule=rule)
        outcomes[name] = set_outcomes(rows, decide([row["label"] for row in rows], scores, rule))
        own[f"{prefix}_samples"] = len(rows)
        trainer.log(dict(own))
        metrics |= own
    return metrics, reports, outcomes
