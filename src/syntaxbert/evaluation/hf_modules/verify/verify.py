"""Supported answers against unsupported ones: balanced accuracy, AUC and the best threshold."""

from typing import Any

import evaluate

from syntaxbert.evaluation.modules import compute_detection, detection_info


class Verify(evaluate.Metric):
    """See README.md."""

    def _info(self) -> Any:
        return detection_info(__doc__)

    def _compute(  # type: ignore[override]
        self,
        predictions: Any,
        references: Any,
        threshold: float = 0.5,
        supported: int | None = None,
    ) -> Any:
        return compute_detection(predictions, references, threshold, supported)
