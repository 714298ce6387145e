"""Breaking NLI: accuracy by category."""

from typing import Any

import evaluate

from syntaxbert.evaluation.modules import OptionalColumns, compute_metric, metric_info


class BreakingNli(OptionalColumns, evaluate.Metric):
    """See README.md."""

    columns = ("category",)

    def _info(self) -> Any:
        return metric_info(__doc__, self.columns)

    def _compute(self, predictions: Any, references: Any, rule: str = "sum", **columns: Any) -> Any:  # type: ignore[override]
        return compute_metric(predictions, references, columns, rule=rule)
