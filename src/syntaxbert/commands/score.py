"""Score predictions against gold labels, joined by their text or their id.

For the lines of `verify` it adds balanced accuracy, AUC and the best threshold.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from syntaxbert.commands.flags import Parser, collect, print_report
from syntaxbert.core.errors import InputError
from syntaxbert.core.outputs import claim_output, holding
from syntaxbert.evaluation.metrics import (
    ENTAILMENT,
    NON_ENTAILMENT,
    TWO_WAY_RULES,
    as_predicted,
    decide,
    report,
)
from syntaxbert.evaluation.prediction_files import Predicted, holds_claims
from syntaxbert.evaluation.predictions import join_predictions, without_trained, write_hans
from syntaxbert.evaluation.score_tables import report_tables
from syntaxbert.evaluation.seen import OverlapOption
from syntaxbert.evaluation.task_metrics import task_report
from syntaxbert.evaluation.thresholds import detection_report
from syntaxbert.preprocessing.readers.columns import squash
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Row
from syntaxbert.preprocessing.tasks import NLI, Task

_AGGREFACT_COLUMNS = {"dataset", "doc", "claim", "label"}
_AGGREFACT_LABELS = ["1=entailment", "0=non-entailment"]


def _parser() -> Parser:
    parser = Parser("score", __doc__, ReadOptions, OverlapOption)
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument(
        "predictions",
        metavar="PREDICTIONS",
        help="Those of predict, verify or run_glue, or pairID,gold_label CSV.",
    )
    parser.add_argument("--prediction_column", help="Where PREDICTIONS has several of labels.")
    parser.add_json()
    parser.add_argument("--by", nargs="+", default=[], help="Also break down by these columns.")
    parser.add_argument("--two_way_rule", choices=TWO_WAY_RULES, default="sum")
    parser.add_argument("--write_hans", metavar="FILE", help="Write a pairID,gold_label file.")
    parser.add_overwrite()
    return parser


def _gold_documents(spec: str, options: ReadOptions) -> Source:
    """Read gold rows as `verify` does. LLM-AggreFact's columns say what its numbers mean."""
    from syntaxbert.verification.inputs import has_text

    source = Source(spec, options, documents=True)
    _, first_row = next(source.raw_rows(), (None, {}))
    if not options.label_map and _AGGREFACT_COLUMNS.issubset(map(squash, first_row)):
        source = Source(spec, replace(options, label_map=_AGGREFACT_LABELS), documents=True)
    source.has_text = has_text
    return source


def _report(
    gold: Source, rows: Sequence[Row], lines: Sequence[Predicted], flags: argparse.Namespace
) -> dict[str, Any]:
    predictions, task = [line.answer for line in lines], gold.task or Task()
    if task.kind != NLI:
        return task_report(rows, predictions, task, flags.by)
    support = [line.scores.get(ENTAILMENT, 0.0) for line in lines if line.scores]
    if gold.documents and len(support) == len(lines):
        labels = decide([NON_ENTAILMENT] * len(lines), predictions)
        return detection_report(rows, labels, support, flags.by)
    return report(rows, predictions, flags.by, flags.two_way_rule)


def _write_hans(rows: Sequence[Row], lines: Sequence[Predicted], flags: argparse.Namespace) -> None:
    predictions = [line.answer for line in lines]
    gold_labels = [row["label"] for row in as_predicted(rows, predictions)]
    write_hans(flags.write_hans, rows, decide(gold_labels, predictions, flags.two_way_rule))


def main(argv: Sequence[str]) -> None:
    """Print the tables, or JSON."""
    flags = _parser().parse_args(argv)
    options = collect(ReadOptions, flags)
    if holds_claims(flags.predictions):
        gold = _gold_documents(flags.gold, options)
    else:
        gold = Source(flags.gold, options)
    if flags.write_hans and gold.task and gold.task.kind != NLI:
        raise InputError("--write_hans is for NLI. Drop the flag.")
    claim_output(flags.write_hans, holding("pairID,gold_label\n"), flags.overwrite)
    every_row = gold.rows()
    labelled = [row for row in every_row if row["label"]]
    joined = join_predictions(gold, every_row, labelled, flags.predictions, flags.prediction_column)
    drops_overlap = collect(OverlapOption, flags).drops_overlap
    rows, lines = without_trained(labelled, joined) if drops_overlap else (labelled, joined)
    scores = _report(gold, rows, lines, flags)
    if left_out := len(joined) - len(lines):
        scores["left_out"] = left_out
    if trained_on := sum(line.is_trained_on for line in lines):
        scores["trained_on"] = trained_on
    if flags.write_hans:
        _write_hans(labelled, joined, flags)
    print_report(flags, scores, report_tables(scores))
