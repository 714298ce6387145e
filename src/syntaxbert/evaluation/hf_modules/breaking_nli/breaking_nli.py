"""Breaking NLI: accuracy by category."""

from typing import Any

import evaluate

from syntaxbert.evaluation.modules import compute_metric, metric_info


class BreakingNli(evaluate.Metric):
    """See README.md."""

    def _info(self) -> Any:
        return metric_info(__doc__, ["category"])

    def _compute(self, predictions: Any, references: Any, rule: str = "sum", **columns: Any) -> Any:  # type: ignore[override]
        return compute_metric(predictions, references, columns, rule=rule)
