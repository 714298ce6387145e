"""Compare systems over seeds. Give a recipe to train what is missing, or finished run folders.

Flags that this command does not know go to every run. Several copies of one command share the work.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from syntaxbert.commands.flags import Parser
from syntaxbert.evaluation.comparison import compare_runs, find_runs
from syntaxbert.evaluation.comparison_report import comparison_tables, conclusions, write_reports
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.escaping import printable
from syntaxbert.tables import print_tables
from syntaxbert.training.recipe_names import find_recipe


def main(arguments: Sequence[str]) -> None:
    """Train if need be, then print the comparison and write its reports."""
    parser = Parser("compare", __doc__)
    parser.add_argument("inputs", nargs="+", metavar="RECIPE | RUN_FOLDER")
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
    flags, passed_on = parser.parse_known_args(arguments)
    first = None if Path(flags.inputs[0]).is_dir() else find_recipe(flags.inputs[0])
    if first and len(flags.inputs) == 1:
        from syntaxbert.training.grid import train_grid
        from syntaxbert.training.recipes import read_recipe

        own = str(read_recipe(first).get("output_dir") or "").partition("{")[0]
        output = Path(flags.output_dir or own or f"runs/{first.stem}")
        architectures = flags.architectures or ["bert", "dep", "dc"]
        command = [str(first), *passed_on]
        runs = train_grid(command, architectures, flags.controls, flags.seeds, output)
    elif passed_on or flags.architectures or flags.controls:
        raise InputError("Finished runs take no training flags. Drop them, or give a recipe.")
    else:
        output, runs = Path(flags.output_dir or "runs/comparison"), find_runs(flags.inputs)
    comparison = compare_runs(runs, flags.baseline)
    write_reports(comparison, output)
    if flags.json:
        print(json.dumps(comparison, indent=2))
    else:
        print_tables(comparison_tables(comparison))
        print(*map(printable, conclusions(comparison)), sep="\n")
