"""Train a semantic role labeller that finds its own predicates. `--srl OUTPUT_DIR` loads it."""

import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout

from transformers import TrainingArguments

from syntaxbert.training.arguments import build, build_training
from syntaxbert.training.recipes import RecipeParser
from syntaxbert.training.role_tagger import DEFAULTS, TaggerArguments, train_tagger


def main(argv: Sequence[str]) -> None:
    """Train, and print the validation scores."""
    kinds = (TaggerArguments, TrainingArguments)
    parser = RecipeParser(kinds, prog="syntaxbert train-srl", description=__doc__)  # type: ignore[arg-type]
    values = vars(parser.parse(argv, DEFAULTS))
    with redirect_stdout(sys.stderr):
        metrics = train_tagger(build(TaggerArguments, values), build_training(values))
    print(json.dumps(metrics, indent=2))
