"""Any NLI set: accuracy, per-class F1 and the confusion matrix, by any column."""

from typing import Any

import evaluate

from syntaxbert.evaluation.modules import compute_metric, metric_info


class Nli(evaluate.Metric):
    """See README.md."""

    def _info(self) -> Any:
        return metric_info(__doc__)

    def _compute(  # type: ignore[override]
        self,
        predictions: Any,
        references: Any,
        rule: str = "sum",
        by: Any = None,
        two_way: bool | None = None,
    ) -> Any:
        columns = by or {}
        return compute_metric(
            predictions, references, columns, two_way=two_way, rule=rule, by=list(columns)
        )
