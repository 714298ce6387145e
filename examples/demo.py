"""`make demo`: adapt a stock model, with true trees and with random ones, and then graft it."""

import json
import shlex
import sys
import tempfile
from collections import defaultdict
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path
from statistics import mean

from syntaxbert import SyntaxNliPipeline, graft
from syntaxbert.augmentation.augmenter import Augmenter
from syntaxbert.core.console import command_line
from syntaxbert.core.writing import write_jsonl
from syntaxbert.pages.tables import Table, print_tables
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import SIDES, Record
from syntaxbert.training.arguments import Arguments, parse_arguments, parse_flags
from syntaxbert.training.run import run
from syntaxbert.training.synthetic import generate

BASE = "cross-encoder/nli-deberta-v3-xsmall"
# Each premise and hypothesis, and whether the one entails the other.
PAIRS = (
    ("No bird was singing.", "No lark was singing.", True),
    ("No grey owl slept.", "No owl slept.", False),
    ("Every ticket was checked.", "Every paper ticket was checked.", True),
    ("She didnt buy fresh bread.", "She didnt buy bread.", False),
    ("He left without a coat.", "He left without a warm coat.", True),
    ("If the ferry sails, the shop opens.", "The ferry sails.", False),
    ("The fox that the owl chased ran.", "The owl ran.", False),
    ("While the cook stirred the soup boiled over.", "The cook stirred the soup.", False),
    ("Fewer than ten guests came.", "Fewer than twenty guests came.", True),
    ("The owl chased the fox.", "The fox was chased by the owl.", True),
    ("A man is playing a guitar on a stage.", "A musician is performing.", True),
    ("The shop opens at nine.", "The shop never opens.", False),
)
FLAGS = f"""
    adapt --model_name_or_path {BASE} --max_augmented_samples 2500 --save_strategy no
    --augment swap,passive,relatives,modifiers,conditionals,garden_paths
    --output_dir runs/demo --overwrite_output_dir
"""


def _before_and_after() -> Table:
    results = SyntaxNliPipeline(graft(BASE))([pair[:2] for pair in PAIRS])
    rows = []
    for (premise, hypothesis, entailed), result in zip(PAIRS, results, strict=True):
        labels = max(result["base_scores"], key=result["base_scores"].get), result["label"]
        marks = ("right" if (label == "entailment") == entailed else "WRONG" for label in labels)
        rows.append([premise, hypothesis, *map("{} ({})".format, labels, marks)])
    title = f"{BASE}, before and after. These pairs are illustrations, and no measure."
    return Table(title, ["Premise", "Hypothesis", "Base", "Grafted"], rows)


def accuracy_by_transform(arguments: Arguments, key: str) -> dict[str, float]:
    """Score a finished run's `scores`, or its `base_scores`, on each kind of held-out pair."""
    rows = Source(str(arguments.data.validation_file)).rows()
    predictions = Path(str(arguments.training.output_dir), "predictions_validation.jsonl")
    marks = defaultdict(list)
    for row, line in zip(rows, predictions.read_text().splitlines(), strict=True):
        says_entailed = json.loads(line)[key]["entailment"] > 0.5
        marks[row["transform"]].append(says_entailed == (row["label"] == "entailment"))
    return {name: 100 * mean(marks[name]) for name in sorted(marks)}


def write_pairs(folder: str, transforms: list[str]) -> list[str]:
    """Write unlabelled synthetic text, and pairs made from more of it. Return their flags."""
    rows = generate()
    train, held_out = f"{folder}/text.jsonl", f"{folder}/held_out.jsonl"
    write_jsonl(train, ({side: row[side] for side in SIDES} for row in islice(rows, 500)))
    mixed = Augmenter(transforms).mix((Record("", row) for row in islice(rows, 200)), 420)
    write_jsonl(held_out, (row for _, row in mixed if "transform" in row))
    return ["--train_file", train, "--validation_file", held_out]


def _trees_at_work(flags: list[str]) -> Table:
    """Adapt the base twice. Only the model with true trees is kept."""
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        flags = [*flags, *write_pairs(folder, parse_flags(flags)["augment"])]
        control = ["--structure_control", "random", "--output_dir", f"{folder}/random"]
        true, random = parse_arguments(flags), parse_arguments([*flags, *control])
        run(true)
        run(random)
        scores = {
            "The base": accuracy_by_transform(true, "base_scores"),
            "Adapted": accuracy_by_transform(true, "scores"),
            "Adapted, with random trees": accuracy_by_transform(random, "scores"),
        }
    rows = [[name, *(f"{score:.0f}" for score in own.values())] for name, own in scores.items()]
    title = "Accuracy by kind of pair. The pairs are synthetic, so this is no measure of real NLI."
    return Table(title, ["Model", *scores["Adapted"]], rows)


def main() -> None:
    """Adapt on 500 unlabelled pairs, then graft. Flags go to the training runs."""
    with command_line():
        flags = [*FLAGS.split(), *sys.argv[1:]]
        settings = parse_flags(flags)
        print_tables([_trees_at_work(flags)])
        print_tables([_before_and_after()])
        swapped = ["The owl chased the fox.", "The fox chased the owl."]
        command = ["syntaxbert", "show", settings["output_dir"], *swapped, "--html", "aligned.html"]
        print(f"To see which words it aligns: {shlex.join(command)}")


if __name__ == "__main__":
    main()
