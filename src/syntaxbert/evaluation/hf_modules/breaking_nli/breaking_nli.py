"""The Evaluate module `breaking_nli`. README.md is its card."""

import evaluate

from syntaxbert.evaluation.modules import RowsAsGiven


class BreakingNli(RowsAsGiven, evaluate.Metric):
    """Breaking NLI: accuracy by category."""

    columns = ("category",)
