"""`make demo`: graft a stock model and show its answers, then train with and without structure."""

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
from syntaxbert.core.console import command_line
from syntaxbert.core.writing import write_jsonl
from syntaxbert.pages.tables import Table, print_tables
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.training.arguments import parse_arguments, parse_flags
from syntaxbert.training.run import run
from syntaxbert.training.synthetic import generate
from syntaxbert.training.systems import System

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
FLAGS = """
    --model_name_or_path sentence-transformers/all-MiniLM-L6-v2 --architecture dc --parser spacy
    --num_train_epochs 1 --learning_rate 2e-4 --per_device_train_batch_size 16 --save_strategy no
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


def accuracy_by_kind(flags: list[str]) -> dict[str, float]:
    """Train one model, and return its accuracy on each kind of held-out pair."""
    arguments = parse_arguments(flags)
    with redirect_stdout(sys.stderr):
        run(arguments)
    rows = Source(str(arguments.data.validation_file)).rows()
    predictions = Path(str(arguments.training.output_dir), "predictions_validation.jsonl")
    answers = [json.loads(line)["label"] for line in predictions.read_text().splitlines()]
    marks = defaultdict(list)
    for row, answer in zip(rows, answers, strict=True):
        marks[row["kind"]].append(answer == row["label"])
    return {kind: 100 * mean(marks[kind]) for kind in sorted(marks)}


def write_pairs(folder: str) -> list[str]:
    """Write synthetic pairs with their true trees, and return the flags that name the files."""
    rows = generate()
    train, held_out = f"{folder}/synthetic.jsonl", f"{folder}/held_out.jsonl"
    write_jsonl(train, islice(rows, 3000))
    write_jsonl(held_out, islice(rows, 500))
    return ["--train_file", train, "--validation_file", held_out]


def _structure_at_work(flags: list[str], architecture: str) -> Table:
    """Train four models. Only the one that compares words under true trees is kept."""
    kept = System(architecture, compares_words=True)
    systems = [System("bert"), System(architecture), kept, kept._replace(control="random")]
    scores = {}
    with tempfile.TemporaryDirectory() as folder:
        data = write_pairs(folder)
        for system in systems:
            place = [] if system == kept else ["--output_dir", f"{folder}/{system.name}"]
            scores[system.name] = accuracy_by_kind([*data, *flags, *system.flags(), *place])
    rows = [[name, *(f"{score:.0f}" for score in own.values())] for name, own in scores.items()]
    title = "Accuracy by kind of pair. The pairs are synthetic, so this is no measure of real NLI."
    return Table(title, ["Model", *scores[kept.name]], rows)


def main() -> None:
    """Graft, then train on 3,000 pairs and score 500 others. Flags go to the training runs."""
    with command_line():
        flags = [*FLAGS.split(), *sys.argv[1:]]
        settings = parse_flags(flags)
        print_tables([_before_and_after()])
        print_tables([_structure_at_work(flags, settings["architecture"])])
        swapped = ["The owl chased the fox.", "The fox chased the owl."]
        command = ["syntaxbert", "show", settings["output_dir"], *swapped, "--html", "aligned.html"]
        print(f"To see which words it aligns: {shlex.join(command)}")


if __name__ == "__main__":
    main()
