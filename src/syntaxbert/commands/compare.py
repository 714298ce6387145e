"""Compare systems over seeds. Give recipes to train what is missing, or finished run folders.

With --eval_sets it also takes models, ours or stock, and files of predictions, each as PATH or
NAME=PATH. With a recipe, flags that this command does not know go to every run.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from syntaxbert.commands.flags import Parser, collect, print_report
from syntaxbert.core.errors import InputError
from syntaxbert.core.escaping import printable
from syntaxbert.evaluation.comparison import compare_checked
from syntaxbert.evaluation.comparison_report import (
    check_reports,
    comparison_tables,
    conclusions,
    write_reports,
)
from syntaxbert.evaluation.comparison_tables import change_tables
from syntaxbert.evaluation.contenders import Contenders, ScoringOptions
from syntaxbert.evaluation.lookup import find_rows
from syntaxbert.evaluation.outcomes import Run, add_groups, read_run
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.training.recipe_names import find_recipe


def _parser() -> Parser:
    parser = Parser("compare", __doc__)
    parser.add_argument("inputs", nargs="+", metavar="RECIPE | RUN_FOLDER | MODEL | PREDICTIONS")
    parser.add_argument(
        "--architectures",
        nargs="+",
        help="By default bert, dep and dc. dc+compare_words is dc under --compare_words.",
    )
    parser.add_argument("--seeds", type=int, default=3, help="How many, from the recipe's seed up.")
    parser.add_argument(
        "--controls",
        nargs="+",
        default=[],
        help="random, chain, unlabelled, no-graph, no-augment, test-random, test-chain, "
        "test-unlabelled or test-shuffled. dc:random applies one to dc alone.",
    )
    parser.add_argument(
        "--vary",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME=A,B,C",
        help="Train with each value of a setting. Several give every combination.",
    )
    parser.add_argument("--few_shot", nargs="+", help="1 5 10 stands for --vary few_shot=1,5,10.")
    parser.add_argument("--baseline", help="The system to compare with. By default bert.")
    parser.add_argument("--by", nargs="+", default=[], help="Also break down by these columns.")
    parser.add_argument("--output_dir", help="For runs and reports. By default the recipe's.")
    parser.add_html()
    parser.add_json()
    parser.add_overwrite()
    return parser


def _runs_folder(recipe: Path, output_dir: str | None, is_alone: bool) -> Path:
    if output_dir:
        return Path(output_dir, "" if is_alone else recipe.stem)
    from syntaxbert.training.recipes import read_recipe

    above_the_runs = str(read_recipe(recipe).get("output_dir") or "").partition("{")[0]
    return Path(above_the_runs or f"runs/{recipe.stem}")


def _trained_runs(
    recipes: dict[Path, Path], argv: list[str], flags: argparse.Namespace
) -> list[Run]:
    """`recipes` maps each folder of runs to its recipe."""
    from syntaxbert.training.arguments import parse_flags
    from syntaxbert.training.grid import plan, train_grid
    from syntaxbert.training.sweeps import read_sweep
    from syntaxbert.training.systems import list_systems

    jobs = []
    for folder, recipe in recipes.items():
        command = [str(recipe), *argv]
        parse_flags(command)  # It loads the recipe's plugins, whose architectures may be listed.
        systems = list_systems(flags.architectures or ["bert", "dep", "dc"], flags.controls)
        jobs += plan(command, systems, flags.seeds, read_sweep(flags.vary), folder)
    train_grid(jobs)
    return [read_run(job.folder) for job in jobs]


def _contenders(flags: argparse.Namespace, argv: Sequence[str]) -> Contenders:
    """Read the flags that apply where nothing is trained."""
    if flags.architectures or flags.controls or flags.vary:
        raise InputError("Finished runs take no training flags. Drop them, or give a recipe.")
    kinds = (ScoringOptions, ReadOptions, AnnotationOptions)
    own, unknown = Parser("compare", __doc__, *kinds).parse_known_args(argv)
    if unknown:
        raise InputError(
            f"Finished runs take no training flags, such as {unknown[0]}. Drop them, or give a "
            "recipe."
        )
    if argv and not own.eval_sets:
        raise InputError(f"{argv[0]} is for scoring. Drop it, or name the sets with --eval_sets.")
    scoring, reading = collect(ScoringOptions, own), collect(ReadOptions, own)
    return Contenders(flags.inputs, scoring, reading, collect(AnnotationOptions, own))


def main(argv: Sequence[str]) -> None:
    """Train if need be, then print the comparison and write its reports."""
    flags, passed_on = _parser().parse_known_args(argv)
    flags.vary += [f"few_shot={','.join(flags.few_shot)}"] if flags.few_shot else []
    found = [None if Path(each).is_dir() else find_recipe(each) for each in flags.inputs]
    # Beside other inputs, a JSON file may as well hold predictions.
    is_alone, trains = (
        len(found) == 1,
        bool(flags.architectures or flags.controls or flags.vary),
    )
    given = [each for each in found if each and (is_alone or trains or each.suffix != ".json")]
    recipes = {_runs_folder(each, flags.output_dir, is_alone): each for each in given}
    if recipes and len(recipes) < len(found):
        raise InputError("Give only recipes, each with a folder of its own, or only finished runs.")
    output = Path(flags.output_dir or (min(recipes) if recipes and is_alone else "runs/comparison"))
    check_reports(output, flags.html, flags.overwrite)
    if recipes:
        runs, left_out = _trained_runs(recipes, passed_on, flags), {}
    else:
        contenders = _contenders(flags, passed_on)
        runs, left_out = contenders.runs(), contenders.left_out
    find_rows(runs)
    add_groups(runs, flags.by)
    comparison = compare_checked(runs, flags.baseline) | {"left_out": left_out}
    write_reports(comparison, output, flags.html, flags.overwrite)
    print_report(flags, comparison, [*change_tables(comparison), *comparison_tables(comparison)])
    if not flags.json:
        print(*map(printable, conclusions(comparison)), sep="\n")
