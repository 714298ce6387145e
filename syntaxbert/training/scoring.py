"""Score a trained model on a run's evaluation sets, and write its predictions."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax
from transformers import EvalPrediction, Trainer

from preprocessing.map_stage import PreparedSet
from preprocessing.rows import LABELS, Row
from preprocessing.writing import write_jsonl
from syntaxbert.evaluation.metrics import decide, report
from syntaxbert.evaluation.outcomes import set_outcomes
from syntaxbert.evaluation.predictions import prediction_line
from syntaxbert.training.data import VALIDATION


def _probabilities(logits: Any) -> list[list[float]]:
    return softmax(np.asarray(logits, dtype=np.float64), axis=-1).tolist()


def trainer_metrics(output: EvalPrediction, *, rule: str) -> dict[str, float]:
    """The Trainer's `compute_metrics`: accuracy on the labelled rows."""
    labels = np.asarray(output.label_ids)
    if not (labels >= 0).any():
        return {}
    rows = [{"label": LABELS[label]} for label in labels[labels >= 0]]
    scores = _probabilities(np.asarray(output.predictions)[labels >= 0])
    predictions = [prediction_line(None, each)["scores"] for each in scores]
    return {"accuracy": report(rows, predictions, rule=rule)["accuracy"]}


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
    rows, scores = list(prepared.rows()), _probabilities(np.asarray(output.predictions)[restore])
    lines = [prediction_line(row["id"], each) for row, each in zip(rows, scores, strict=True)]
    if trainer.is_world_process_zero():
        write_jsonl(Path(str(trainer.args.output_dir), file_name), lines)
    return rows, lines, dict(output.metrics or {})


def score_sets(
    trainer: Trainer, sets: dict[str, PreparedSet], rule: str
) -> tuple[dict[str, float], dict[str, Any], dict[str, Any]]:
    """Return the flat metrics, each set's full report, and each set's row-by-row outcomes."""
    metrics: dict[str, float] = {}
    reports, outcomes = {}, {}
    for name, prepared in sets.items():
        prefix = "eval" if name == VALIDATION else f"eval_{name}"
        rows, lines, own = predict(trainer, prepared, prefix, f"predictions_{name}.jsonl")
        scores = [line["scores"] for row, line in zip(rows, lines, strict=True) if row["label"]]
        rows = [row for row in rows if row["label"]]
        reports[name] = report(rows, scores, rule=rule)
        outcomes[name] = set_outcomes(rows, decide([row["label"] for row in rows], scores, rule))
        own[f"{prefix}_samples"] = len(rows)
        trainer.log(dict(own))
        metrics |= own
    return metrics, reports, outcomes
