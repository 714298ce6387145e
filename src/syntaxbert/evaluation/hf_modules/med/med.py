"""The Evaluate module `med`. README.md is its card."""

from typing import Any

import evaluate

from syntaxbert.evaluation.modules import RowsAsGiven, compute_metric


class Med(RowsAsGiven, evaluate.Metric):
    """MED: accuracy on upward, downward and non-monotone pairs, and by tag."""

    columns = ("genre",)

    def _compute(self, predictions: Any, references: Any, rule: str = "sum", **columns: Any) -> Any:  # type: ignore[override]
        return compute_metric(predictions, references, columns, two_way=True, rule=rule)
