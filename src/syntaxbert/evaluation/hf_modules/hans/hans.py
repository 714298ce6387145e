"""The Evaluate module `hans`. README.md is its card."""

from typing import Any

import evaluate

from syntaxbert.evaluation.modules import RowsAsGiven, compute_metric


class Hans(RowsAsGiven, evaluate.Metric):
    """HANS: accuracy by heuristic, by label and by subcase."""

    columns = ("heuristic", "subcase")

    def _compute(self, predictions: Any, references: Any, rule: str = "sum", **columns: Any) -> Any:  # type: ignore[override]
        return compute_metric(predictions, references, columns, two_way=True, rule=rule)
