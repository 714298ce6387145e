"""The Evaluate module `hans`. README.md is its card."""

import evaluate

from syntaxbert.evaluation.modules import RowsAsGiven


class Hans(RowsAsGiven, evaluate.Metric):
    """HANS: accuracy by heuristic, by label and by subcase."""

    columns = ("heuristic", "subcase")
    two_way = True
