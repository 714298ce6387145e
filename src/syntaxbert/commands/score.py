"""Score predictions against gold labels, joined by their text or their id."""

import json
from collections.abc import Sequence
from typing import Any

from syntaxbert.commands.flags import Parser, collect
from syntaxbert.evaluation.metrics import TWO_WAY_RULES, as_predicted, decide, report
from syntaxbert.evaluation.predictions import join_predictions, write_hans
from syntaxbert.evaluation.task_metrics import METRICS, task_report
from syntaxbert.pages.tables import Table, print_tables
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.tasks import NLI


def group_table(name: str, groups: dict[str, Any]) -> Table:
    """Tabulate accuracy by group, or in regression the correlation."""
    metric = next(iter(next(iter(groups.values()))))
    rows = [[key, f"{each['n']:,}", f"{each[metric]:.4f}"] for key, each in groups.items()]
    return Table(f"By {name.replace('_', ' ')}", [name, "Rows", METRICS[metric]], rows)


def report_tables(scores: dict[str, Any]) -> list[Table]:
    """Lay a report out as tables."""
    shown = {key: title for key, title in {**METRICS, "mse": "MSE"}.items() if key in scores}
    if "positive_class" in scores:
        shown["f1"] = f"F1 of {scores['positive_class']}"
    cells = [f"{scores['n']:,}", *(f"{scores[key]:.4f}" for key in shown)]
    overall = Table("Overall", ["Rows", *shown.values()], [cells])
    groups = [group_table(name, groups) for name, groups in scores["by"].items()]
    if "classes" not in scores:
        return [overall, *groups]
    measures = ("precision", "recall", "f1")
    classes = [
        [label, f"{each['n']:,}", *(f"{each[measure]:.4f}" for measure in measures)]
        for label, each in scores["classes"].items()
    ]
    confusion = [[gold, *map(str, row.values())] for gold, row in scores["confusion"].items()]
    return [
        overall,
        Table("By class", ["Class", "Rows", "Precision", "Recall", "F1"], classes),
        Table("Confusion", ["Gold \\ predicted", *scores["confusion"]], confusion),
        *groups,
    ]


def main(argv: Sequence[str]) -> None:
    """Print the tables, or JSON."""
    parser = Parser("score", __doc__, ReadOptions)
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument(
        "predictions", metavar="PREDICTIONS", help="Ours, run_glue's, or pairID,gold_label CSV."
    )
    parser.add_argument("--prediction_column", help="Where PREDICTIONS has several of labels.")
    parser.add_argument("--json", action="store_true", help="Print JSON and not tables.")
    parser.add_argument("--by", nargs="+", default=[], help="Also break down by these columns.")
    parser.add_argument("--two_way_rule", choices=TWO_WAY_RULES, default="sum")
    parser.add_argument("--write_hans", metavar="FILE", help="Write a pairID,gold_label file.")
    flags = parser.parse_args(argv)
    source = Source(flags.gold, collect(ReadOptions, flags))
    every_row = source.rows()
    labelled = [row for row in every_row if row["label"]]
    lines = join_predictions(
        source, every_row, labelled, flags.predictions, flags.prediction_column
    )
    predictions = [line.answer for line in lines]
    rows = as_predicted(labelled, predictions)
    if source.task and source.task.kind != NLI:
        if flags.write_hans:
            raise InputError("--write_hans is for NLI. Drop the flag.")
        scores = task_report(rows, predictions, source.task, flags.by)
    else:
        scores = report(rows, predictions, flags.by, flags.two_way_rule)
    if flags.write_hans:
        labels = decide([row["label"] for row in rows], predictions, flags.two_way_rule)
        write_hans(flags.write_hans, rows, labels)
    if flags.json:
        print(json.dumps(scores, indent=2))
    else:
        print_tables(report_tables(scores))
