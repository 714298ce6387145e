"""Train and evaluate a model."""

from collections.abc import Sequence

from syntaxbert.training.arguments import parse_arguments
from syntaxbert.training.run import run


def main(argv: Sequence[str]) -> None:
    """Run `[RECIPE] [flags]`."""
    run(parse_arguments(argv))
