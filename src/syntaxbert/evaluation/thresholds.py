"""How well a score tells supported answers from unsupported ones, and where to cut it."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from syntaxbert.evaluation.metrics import ENTAILMENT, as_two_way, breakdowns, report
from syntaxbert.preprocessing.rows import Row

TITLES = {
    "balanced_accuracy": "Balanced accuracy",
    "auc": "AUC",
    "best_threshold": "Best threshold",
    "best_balanced_accuracy": "Balanced accuracy there",
}


def _shortest_decimal(below: float, above: float) -> float:
    """Return a number that is easy to type, over `below` and at most `above`."""
    middle = (below + above) / 2
    if middle <= below:  # No float lies between them.
        return above
    roundings = (round(middle, digits) for digits in count(1))
    return next(each for each in roundings if below < each <= above)


def detection_scores(
    is_supported: Sequence[bool], scores: Sequence[float], accepted: Sequence[bool]
) -> dict[str, float | None]:
    """Return the figures that `TITLES` names. They are None unless both kinds of row are there.

    Args:
        is_supported: each row's gold label.
        scores: its probability of being supported. A threshold accepts those that reach it.
        accepted: whether it was called supported, which `balanced_accuracy` is about.
    """
    from sklearn.metrics import auc, balanced_accuracy_score, roc_curve

    if len(set(is_supported)) < 2:
        return dict.fromkeys(TITLES)
    false_rates, true_rates, cuts = roc_curve(is_supported, scores, drop_intermediate=False)
    balanced = (true_rates + 1 - false_rates) / 2
    best = 1 + int(np.argmax(balanced[1:]))  # The first cut is infinite.
    is_lowest = best == len(cuts) - 1
    threshold = 0.0 if is_lowest else _shortest_decimal(float(cuts[best + 1]), float(cuts[best]))
    return {
        "balanced_accuracy": float(balanced_accuracy_score(is_supported, accepted)),
        "auc": float(auc(false_rates, true_rates)),
        "best_threshold": threshold,
        "best_balanced_accuracy": float(balanced[best]),
    }


def detection_report(
    rows: Sequence[Row],
    labels: Sequence[str],
    scores: Sequence[float],
    by: Sequence[str] = (),
) -> dict[str, Any]:
    """Score a verifier's labels two-way, with `detection_scores` overall and by group."""
    rows = as_two_way(rows)
    found = report(rows, labels, by)

    def figures(members: Sequence[int]) -> dict[str, float | None]:
        return detection_scores(
            [rows[number]["label"] == ENTAILMENT for number in members],
            [scores[number] for number in members],
            [labels[number] == ENTAILMENT for number in members],
        )

    for name, groups in breakdowns(rows, by, figures).items():
        for value, each in groups.items():
            found["by"][name][value] |= each
    return {**found, **figures(range(len(rows)))}
