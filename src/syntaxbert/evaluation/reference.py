"""The rows that a run fixes and breaks, against the model that it set out to improve."""

import re
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from syntaxbert.evaluation.changes import fixed_and_broken
from syntaxbert.pages.tables import Table, percent
from syntaxbert.preprocessing.rows import Row

# For each reference, its figures' names in a run's results: the rows, the two scores, the changes.
_FIGURES = {
    "shipped_head": ("rows", "shipped", "trained", "gained", "lost"),
    "base": ("rows", "base", "adapted", "fixed", "broken"),
}
_KEY = re.compile(rf"against_({'|'.join(_FIGURES)})_(.+)_rows")


def against(reference: str, before: Row, after: Row) -> dict[str, float]:
    """Return a run's figures, given each set's outcomes under the reference and under the run."""
    metrics: dict[str, float] = {}
    for name in before:
        old, new = (np.array([list(each[name]["correct"])], dtype=int) for each in (before, after))
        changes = map(round, fixed_and_broken(new, old))
        values = old.size, float(old.mean()), float(new.mean()), *changes
        keys = (f"against_{reference}_{name}_{figure}" for figure in _FIGURES[reference])
        metrics.update(zip(keys, values, strict=True))
    return metrics


def reference_tables(metrics: Mapping[str, float]) -> list[Table]:
    """Return a table of what `against` added to a run's metrics, if anything."""
    lines = defaultdict(list)
    for reference, name in (match.groups() for match in map(_KEY.fullmatch, metrics) if match):
        figures = (metrics[f"against_{reference}_{name}_{each}"] for each in _FIGURES[reference])
        rows, before, after, fixed, broken = figures
        cells = [name, f"{rows:,}", percent(before), percent(after), f"{fixed:,}", f"{broken:,}"]
        lines[reference.replace("_", " ")].append(cells)
    header = ["Set", "Rows", "Before", "After", "Fixed", "Broken"]
    return [Table(f"Against the {reference}", header, own) for reference, own in lines.items()]
