"""Any NLI set: accuracy, per-class F1 and the confusion matrix, by any column."""

from typing import Any

import evaluate

from syntaxbert.evaluation.modules import compute_metric, metric_info


class Nli(evaluate.Metric):
    """See README.md."""

    def _info(self) -> Any:
        return metric_info(__doc__)

    def _compute(self, predictions: Any, references: Any, rule: str = "sum", by: Any = None) -> Any:  # type: ignore[override]
        return compute_metric(predictions, references, by or {}, rule=rule, by=list(by or ()))
