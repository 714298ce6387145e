"""HANS: accuracy by heuristic, by label and by subcase."""

from typing import Any

import evaluate

from syntaxbert.evaluation.modules import OptionalColumns, compute_metric, metric_info


class Hans(OptionalColumns, evaluate.Metric):
    """See README.md."""

    columns = ("heuristic", "subcase")

    def _info(self) -> Any:
        return metric_info(__doc__, self.columns)

    def _compute(self, predictions: Any, references: Any, rule: str = "sum", **columns: Any) -> Any:  # type: ignore[override]
        return compute_metric(predictions, references, columns, two_way=True, rule=rule)
