"""The Evaluate module `med`. README.md is its card."""

import evaluate

from syntaxbert.evaluation.modules import RowsAsGiven


class Med(RowsAsGiven, evaluate.Metric):
    """MED: accuracy on upward, downward and non-monotone pairs, and by tag."""

    columns = ("genre",)
    two_way = True
