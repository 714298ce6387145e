"""`make demo`: graft a stock model and show its answers, then fine-tune `dc` on synthetic pairs."""

import sys
import tempfile
from itertools import islice
from pathlib import Path

from syntaxbert import SyntaxNliPipeline, graft
from syntaxbert.commands import score
from syntaxbert.console import command_line
from syntaxbert.pages.tables import Table, print_tables
from syntaxbert.preprocessing.writing import write_jsonl
from syntaxbert.training.arguments import parse_arguments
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


def _train(flags: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows, train, held_out = generate(), f"{folder}/synthetic.jsonl", f"{folder}/held_out.jsonl"
        write_jsonl(train, islice(rows, 3000))
        write_jsonl(held_out, islice(rows, 500))
        data = ["--train_file", train, "--validation_file", held_out]
        arguments = parse_arguments([*FLAGS.split(), *data, *flags])
        run(arguments)
        output = Path(str(arguments.training.output_dir))
        score.main([held_out, str(output / "predictions_validation.jsonl"), "--by", "kind"])
    print(f"The pairs are synthetic, so this is no measure of real NLI. Checkpoint: {output}")


def main() -> None:
    """Graft, then train on 3,000 pairs and score 500 others. Flags go to the training run."""
    with command_line():
        print_tables([_before_and_after()])
        _train(sys.argv[1:])


if __name__ == "__main__":
    main()
