"""Tests for a difference between two systems, given which rows each of their runs got right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

ALPHA = 0.05


class Difference(NamedTuple):
    """A difference in accuracy, its 95% interval and its p-value. One seed gives no interval."""

    value: float
    interval: tuple[float, float] | None
    p: float | None

    def within(self, widest: float) -> "Difference":
        """Cut the interval to the differences that are possible, which few seeds can exceed."""
        if self.interval is None:
            return self
        low, high = self.interval
        return self._replace(interval=(max(low, -widest), min(high, widest)))


def mcnemar(first: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    """Thesis equation 20: (b - c)^2 / (b + c), and its p-value. It says nothing about seeds."""
    only_first, only_second = int((first > second).sum()), int((first < second).sum())
    statistic = (only_first - only_second) ** 2 / max(only_first + only_second, 1)
    return statistic, float(stats.chi2.sf(statistic, 1))


def wilson(count: int, total: int) -> tuple[float, float]:
    """Return the 95% Wilson interval of a share."""
    low, high = stats.binomtest(count, total).proportion_ci(1 - ALPHA, "wilson")
    return float(low), float(high)


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct p-values for multiple comparisons, by Holm's method."""
    order = np.argsort(p_values)
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    rising = np.minimum(np.maximum.accumulate(scaled), 1)
    return rising[np.argsort(order)].tolist()


def _residual_variance(runs: np.ndarray) -> float:
    """Variance of the mean that comes from neither the seed nor the row alone."""
    residuals = runs - runs.mean(0) - runs.mean(1, keepdims=True) + runs.mean()
    seeds, rows = runs.shape
    mean_square = (residuals**2).sum() / ((seeds - 1) * (rows - 1))
    return float(mean_square / runs.size)


def difference(system: np.ndarray, baseline: np.ndarray) -> Difference:
    """Compare two `[seeds, rows]` arrays of 0 and 1, treating both seeds and rows as samples.

    This is Welch's t-test on the runs' accuracies, with one more variance term for the choice of
    rows. A bootstrap would be too confident with three seeds.
    """
    value, rows = float(system.mean() - baseline.mean()), system.shape[1]
    if min(len(system), len(baseline), rows) < 2:
        return Difference(value, None, None)
    both = (system, baseline)
    terms = [(runs.mean(1).var(ddof=1) / len(runs), len(runs) - 1) for runs in both]
    # The rows' term would count the residual noise a second time.
    by_row = (system.mean(0) - baseline.mean(0)).var(ddof=1) / rows
    terms.append((max(by_row - sum(map(_residual_variance, both)), 0.0), rows - 1))
    variance = sum(term for term, _ in terms)
    if variance == 0:
        return Difference(value, (value, value), float(value == 0))
    freedom = variance**2 / sum(term**2 / count for term, count in terms)
    margin = float(stats.t.isf(ALPHA / 2, freedom) * variance**0.5)
    p = float(2 * stats.t.sf(abs(value) / variance**0.5, freedom))
    return Difference(value, (value - margin, value + margin), p)
