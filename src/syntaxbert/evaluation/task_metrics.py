"""The metrics of tasks other than NLI.

Each is computed as one value per row. Their mean is the metric, and their spread gives its standard
error, by the delta method. So `compare` tests a correlation just as it tests an accuracy.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from syntaxbert.core.errors import InputError
from syntaxbert.evaluation.metrics import Prediction, breakdowns, class_scores
from syntaxbert.preprocessing.rows import Row
from syntaxbert.preprocessing.tasks import NLI, REGRESSION, Task

METRICS = {
    "accuracy": "Accuracy",
    "f1": "F1",
    "macro_f1": "Macro F1",
    "matthews_correlation": "Matthews",
    "pearson": "Pearson",
    "spearmanr": "Spearman",
}

# Two classes whose F1 is, by custom, that of the second: numbered ones, MRPC's and QQP's.
_NEGATIVE_AND_POSITIVE = (
    ("0", "1"),
    ("not_equivalent", "equivalent"),
    ("not_duplicate", "duplicate"),
)


def positive_class(task: Task) -> str | None:
    """Return the class that a bare "f1" is of. Other tasks have none, only each class's F1."""
    for classes in _NEGATIVE_AND_POSITIVE:
        if set(task.labels) == set(classes):
            return classes[1]
    return None


def metrics_of(task: Task) -> list[str]:
    """Return the metrics that fit a task, its default first."""
    if task.kind == REGRESSION:
        return ["pearson", "spearmanr"]
    own_f1 = ["f1"] if positive_class(task) else []
    return ["accuracy", *own_f1, "macro_f1", "matthews_correlation"]


def choose_metric(task: Task, wanted: str | None) -> str:
    """Return the metric that runs are compared by, if it fits the task."""
    fitting = ["accuracy"] if task.kind == NLI else metrics_of(task)
    if wanted in (None, *fitting):
        return wanted or fitting[0]
    message = f"The metric {wanted} does not fit this task. Choose {' or '.join(fitting)}."
    if wanted == "f1" and len(task.labels) == 2:
        message += " For one class's F1, map that class to 1 and the other to 0 with --label_map."
    raise InputError(message)


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(0)) / values.var(0).sum() ** 0.5


def _one_hot(labels: Sequence[str], classes: Sequence[str | None]) -> np.ndarray:
    return (np.array(labels)[:, None] == np.array(classes)).astype(float)


def _correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Correlate `[rows, size]` arrays. Where one is constant the correlation counts as 0."""
    if not (np.ptp(first, axis=0).any() and np.ptp(second, axis=0).any()):
        return np.zeros(len(first))
    first, second = _standardised(first), _standardised(second)
    products = (first * second).sum(1)
    squares = (first**2 + second**2).sum(1) / 2
    return products + products.mean() * (1 - squares)


def _f1(gold: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    both, either = 2 * gold * predicted, gold + predicted
    value = both.sum() / max(either.sum(), 1)
    return value + (both - value * either) / (either.mean() or 1)


def row_shares(
    metric: str, gold: Sequence[Any], predicted: Sequence[Any], task: Task
) -> np.ndarray:
    """Return each row's share of a metric."""
    if task.kind == REGRESSION:
        from scipy.stats import rankdata

        values = np.array([gold, predicted], float)
        if metric == "spearmanr":
            values = rankdata(values, axis=1)
        return _correlation(values[0, :, None], values[1, :, None])
    classes = [positive_class(task)] if metric == "f1" else sorted({*gold, *predicted})
    first, second = _one_hot(gold, classes), _one_hot(predicted, classes)
    if metric == "accuracy":
        return (first * second).sum(1)
    if metric == "matthews_correlation":
        return _correlation(first, second)
    return np.mean([_f1(*each) for each in zip(first.T, second.T, strict=True)], axis=0)


def decisions(predictions: Sequence[Prediction], task: Task) -> list[Any]:
    """Return each row's likeliest class, or its value."""
    found: list[Any] = []
    for prediction in predictions:
        if isinstance(prediction, str):
            found.append(float(prediction) if task.kind == REGRESSION else prediction)
        elif task.kind == REGRESSION:
            (value,) = prediction.values()
            found.append(float(value))
        else:
            found.append(max(prediction, key=prediction.__getitem__))
    return found


def task_report(
    rows: Sequence[Row], predictions: Sequence[Prediction], task: Task, by: Sequence[str] = ()
) -> dict[str, Any]:
    """Score labelled rows by every metric that fits: overall, by class and by `by`."""
    if not rows:
        raise InputError("There are no labelled rows to score. Give a file with labels.")
    gold, predicted = [row["label"] for row in rows], decisions(predictions, task)

    def scores(members: Sequence[int], names: Sequence[str]) -> dict[str, Any]:
        truths = [gold[number] for number in members]
        answers = [predicted[number] for number in members]
        found = {name: float(row_shares(name, truths, answers, task).mean()) for name in names}
        return {**found, "n": len(members)}

    result = scores(range(len(rows)), metrics_of(task))
    if task.kind == REGRESSION:
        result["mse"] = float(np.square(np.array(gold, float) - predicted).mean())
    else:
        unknown = sorted(set(predicted) - set(task.labels))
        result |= class_scores(gold, predicted, [*task.labels, *unknown])
    if "f1" in result:
        result["positive_class"] = positive_class(task)
    return result | {"by": breakdowns(rows, by, partial(scores, names=metrics_of(task)[:1]))}
