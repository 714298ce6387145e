"""The Evaluate module `verify`. README.md is its card."""

from typing import Any

import evaluate

from syntaxbert.evaluation.modules import RowsAsGiven, compute_detection


class Verify(RowsAsGiven, evaluate.Metric):
    """Supported answers against unsupported ones: balanced accuracy, AUC and the best threshold."""

    def _compute(  # type: ignore[override]
        self,
        predictions: Any,
        references: Any,
        threshold: float = 0.5,
        supported: int | None = None,
    ) -> Any:
        return compute_detection(predictions, references, threshold, supported)
