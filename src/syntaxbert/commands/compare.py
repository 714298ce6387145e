"""Compare systems over seeds. Give a recipe to train what is missing, or finished run folders.

With --eval_sets it also takes models, ours or stock, and files of predictions, each as PATH or
NAME=PATH. With a recipe, flags that this command does not know go to every run.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from syntaxbert.commands.flags import Parser, collect
from syntaxbert.evaluation.comparison import compare_checked, compare_runs
from syntaxbert.evaluation.comparison_report import (
    change_tables,
    comparison_tables,
    conclusions,
    write_reports,
)
from syntaxbert.evaluation.contenders import Contenders
from syntaxbert.evaluation.metrics import TWO_WAY_RULES
from syntaxbert.pages.tables import print_tables
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.escaping import printable
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.training.recipe_names import find_recipe


def _contenders(argv: Sequence[str]) -> Contenders:
    """Read the flags that apply where nothing is trained."""
    parser = Parser("compare", __doc__, ReadOptions, AnnotationOptions)
    parser.add_argument("--eval_sets", nargs="+", default=[])
    parser.add_argument("--max_eval_samples", type=int)
    parser.add_argument("--two_way_rule", choices=TWO_WAY_RULES, default="sum")
    parser.add_argument("--trust_remote_code", action="store_true")
    for name in ("--metric_name", "--prediction_column", "--base_labels"):
        parser.add_argument(name)
    flags, unknown = parser.parse_known_args(argv)
    if unknown or (argv and not flags.eval_sets):
        raise InputError(
            f"Finished runs take no training flags, such as {(unknown or argv)[0]}. Drop "
            "them, give a recipe, or name the sets to score with --eval_sets."
        )
    if flags.max_eval_samples is not None and flags.max_eval_samples < 1:
        raise InputError("--max_eval_samples must be 1 or more.")
    reading, options = collect(ReadOptions, flags), collect(AnnotationOptions, flags)
    return Contenders(flags.eval_sets, reading, options, flags)


def main(argv: Sequence[str]) -> None:
    """Train if need be, then print the comparison and write its reports."""
    parser = Parser("compare", __doc__)
    parser.add_argument("inputs", nargs="+", metavar="RECIPE | RUN_FOLDER | MODEL | PREDICTIONS")
    parser.add_argument("--architectures", nargs="+", help="By default bert, dep and dc.")
    parser.add_argument("--seeds", type=int, default=3, help="How many, from the recipe's seed up.")
    parser.add_argument(
        "--controls",
        nargs="+",
        default=[],
        help="random, chain, unlabelled, no-graph, no-augment, test-random, test-chain, "
        "test-unlabelled or test-shuffled. dc:random applies one to dc alone.",
    )
    parser.add_argument("--baseline", help="The system to compare with. By default bert.")
    parser.add_argument("--output_dir", help="For runs and reports. By default the recipe's.")
    parser.add_argument("--json", action="store_true", help="Print JSON and not tables.")
    flags, passed_on = parser.parse_known_args(argv)
    first = None if Path(flags.inputs[0]).is_dir() else find_recipe(flags.inputs[0])
    if first and len(flags.inputs) == 1:
        from syntaxbert.training.grid import train_grid
        from syntaxbert.training.recipes import read_recipe

        own = str(read_recipe(first).get("output_dir") or "").partition("{")[0]
        output = Path(flags.output_dir or own or f"runs/{first.stem}")
        architectures = flags.architectures or ["bert", "dep", "dc"]
        command = [str(first), *passed_on]
        runs = train_grid(command, architectures, flags.controls, flags.seeds, output)
        comparison = compare_runs(runs, flags.baseline)
    elif flags.architectures or flags.controls:
        raise InputError("Finished runs take no training flags. Drop them, or give a recipe.")
    else:
        output = Path(flags.output_dir or "runs/comparison")
        comparison = compare_checked(_contenders(passed_on).runs(flags.inputs), flags.baseline)
    write_reports(comparison, output)
    if flags.json:
        print(json.dumps(comparison, indent=2))
    else:
        print_tables([*change_tables(comparison), *comparison_tables(comparison)])
        print(*map(printable, conclusions(comparison)), sep="\n")
