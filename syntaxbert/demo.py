"""`make demo`: fine-tune `dc` on synthetic pairs, and print the results."""

import sys
import tempfile
from itertools import islice
from pathlib import Path

from syntaxbert.commands import score
from syntaxbert.console import command_line
from syntaxbert.preprocessing.writing import write_jsonl
from syntaxbert.synthetic import generate
from syntaxbert.training.arguments import parse_arguments
from syntaxbert.training.run import run

FLAGS = """
    --model_name_or_path sentence-transformers/all-MiniLM-L6-v2 --architecture dc --parser spacy
    --num_train_epochs 1 --learning_rate 2e-4 --per_device_train_batch_size 16 --save_strategy no
    --output_dir runs/demo --overwrite_output_dir
"""


def main() -> None:
    """Train on 3,000 pairs and score 500 others. Flags on the command line override the demo's."""
    with command_line(), tempfile.TemporaryDirectory() as folder:
        rows, train, held_out = generate(), f"{folder}/synthetic.jsonl", f"{folder}/held_out.jsonl"
        write_jsonl(train, islice(rows, 3000))
        write_jsonl(held_out, islice(rows, 500))
        data = ["--train_file", train, "--validation_file", held_out]
        arguments = parse_arguments([*FLAGS.split(), *data, *sys.argv[1:]])
        run(arguments)
        output = Path(str(arguments.training.output_dir))
        score.main([held_out, str(output / "predictions_validation.jsonl"), "--by", "kind"])
    print(f"The pairs are synthetic, so this is no measure of real NLI. Checkpoint: {output}")


if __name__ == "__main__":
    main()
