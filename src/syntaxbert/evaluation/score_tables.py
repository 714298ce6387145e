"""What `score` finds, as tables."""

from collections.abc import Mapping
from typing import Any

from syntaxbert.evaluation.metrics import TWO_WAY
from syntaxbert.evaluation.task_metrics import METRICS
from syntaxbert.evaluation.thresholds import TITLES
from syntaxbert.pages.tables import Table, percent

_FIGURES = {
    "n": "Rows",
    "trained_on": "Of them trained on",
    "left_out": "Left out as trained on",
    **METRICS,
    "mse": "MSE",
    **TITLES,
}


def _cell(name: str, value: float | None) -> str:
    if value is None:
        return "-"
    if name == "best_threshold":  # It is to be typed, so it is never rounded.
        return str(value)
    return f"{value:,}" if isinstance(value, int) else f"{value:.4f}"


def _figures(scores: dict[str, Any]) -> dict[str, str]:
    """Map the title of each figure that is there to its cell."""
    titles = _FIGURES | {"f1": f"F1 of {scores.get('positive_class')}"}
    return {title: _cell(name, scores[name]) for name, title in titles.items() if name in scores}


def _group_table(name: str, groups: dict[str, Any]) -> Table:
    figures = {group: _figures(scores) for group, scores in groups.items()}
    header = [name, *next(iter(figures.values()))]
    rows = [[group, *cells.values()] for group, cells in figures.items()]
    return Table(f"By {name.replace('_', ' ')}", header, rows)


def _class_tables(scores: dict[str, Any]) -> list[Table]:
    measures = ("n", "precision", "recall", "f1")
    classes = [
        [label, *(_cell(measure, each[measure]) for measure in measures)]
        for label, each in scores["classes"].items()
    ]
    confusion = [[gold, *map(str, row.values())] for gold, row in scores["confusion"].items()]
    return [
        Table("By class", ["Class", "Rows", "Precision", "Recall", "F1"], classes),
        Table("Confusion", ["Gold \\ predicted", *scores["confusion"]], confusion),
    ]


def report_tables(scores: dict[str, Any]) -> list[Table]:
    """Lay a report out as tables."""
    overall = _figures(scores)
    tables = [
        Table(
            "Overall" + ", scored two-way" * (TWO_WAY in scores),
            list(overall),
            [list(overall.values())],
        )
    ]
    if "classes" in scores:
        tables += _class_tables(scores)
    return tables + [_group_table(name, groups) for name, groups in scores["by"].items()]


def accuracy_table(title: str, reports: Mapping[str, Mapping[str, float]]) -> Table:
    """Tabulate a run's sets, each with its rows and its accuracy, or its task's own metrics."""
    first = next(iter(reports.values()), {"accuracy": 0})
    is_nli = first.keys().isdisjoint(("pearson", "matthews_correlation"))
    shown = ["accuracy"] if is_nli else [name for name in METRICS if name in first]
    rows = [
        [
            name + ", scored two-way" * (TWO_WAY in each),
            f"{each['n']:,}",
            *(percent(each[metric]) for metric in shown),
        ]
        for name, each in reports.items()
    ]
    return Table(title, ["Set", "Rows", *map(METRICS.__getitem__, shown)], rows)
