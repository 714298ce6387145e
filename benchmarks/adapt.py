"""The recipe `adapt` beside fine-tuning and CrossEncoder: `python -m benchmarks.adapt [FLAGS]`.

Flags go to the recipe, as `--train_file` does. Times are of whole runs in this process. Fine-tuning
takes hours, so its time is that of some rounds of its steps, scaled to three epochs.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median

import sentence_transformers
from datasets import Dataset
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    DataCollatorWithPadding,
    Trainer,
    TrainingArguments,
)

import syntaxbert
from benchmarks import serving
from benchmarks.timing import DEVICE, USE_BF16, seconds
from benchmarks.training import BATCH_SIZE, tokenize
from syntaxbert.core.console import command_line
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.rows import Row
from syntaxbert.training.arguments import parse_arguments
from syntaxbert.training.data import RunDataLoader
from syntaxbert.training.run import run
from syntaxbert.training.start import load_model

EPOCHS, STEPS = 3, 20


def fine_tuning_seconds(base: str, rows: list[Row], rounds: int, folder: Path) -> list[float]:
    """Time the stock Trainer on random batches, and scale each round. The labels are arbitrary."""
    tokenizer = AutoTokenizer.from_pretrained(base)
    settings = {"num_train_epochs": 1, "save_strategy": "no", "bf16": USE_BF16}
    arguments = TrainingArguments(folder, per_device_train_batch_size=BATCH_SIZE, **settings)
    model, times = AutoModelForSequenceClassification.from_pretrained(base), []
    for number in range(rounds + 1):
        part = random.Random(number).sample(rows, BATCH_SIZE * (STEPS if number else 1))
        features = Dataset.from_dict({**tokenize(tokenizer, part), "labels": [0] * len(part)})
        trainer = Trainer(model, arguments, DataCollatorWithPadding(tokenizer), features)
        times.append(trainer.train().metrics["train_runtime"] * EPOCHS * len(rows) / len(part))
    return times[1:]


def training_table(flags: Sequence[str], rounds: int, folder: Path) -> Table:
    """Run the recipe with an empty cache, and then with another seed."""
    flags = ["adapt", *flags, "--cache_dir", str(folder / "cache"), "--overwrite_output_dir"]
    runs = {
        name: parse_arguments([*flags, "--seed", str(seed), "--output_dir", str(folder / "run")])
        for seed, name in enumerate(("The whole recipe", "A further seed"), 1)
    }
    times = {name: seconds(partial(run, arguments)) for name, arguments in runs.items()}
    arguments = runs["A further seed"]
    train = RunDataLoader(arguments, *load_model(arguments), folder).load().train
    assert train
    rows = list(train.rows())
    peer = fine_tuning_seconds(arguments.run.model_name_or_path, rows, rounds, folder / "peer")
    lines = [
        [
            name,
            f"{own:,.0f}",
            f"{own / median(peer):.3f} ({own / max(peer):.3f} to {own / min(peer):.3f})",
        ]
        for name, own in times.items()
    ]
    lines.append([f"Fine-tuning, {EPOCHS} epochs", f"{median(peer):,.0f}", "1"])
    return Table(f"Training on {len(rows):,} pairs", ["", "Seconds", "Time / fine-tuning"], lines)


def prediction_tables(checkpoint: str, base: str, file: str, rounds: int) -> list[Table]:
    """Time calls of 256 raw pairs, and of one."""
    ours = syntaxbert.CrossEncoder(checkpoint)
    peer = sentence_transformers.CrossEncoder(base, device=DEVICE)
    batched: dict[str, serving.Predict] = {
        serving.PEER: partial(peer.predict, show_progress_bar=False),
        "Adapted": ours.predict,
    }
    single: dict[str, serving.Predict] = {
        name: partial(serving.one_at_a_time, each) for name, each in batched.items()
    }
    pairs = serving.as_pairs(serving.sample(file, 288 * rounds + serving.WARM_UP))
    return [
        serving.timed(batched, pairs[32 * rounds :], rounds, file),
        serving.timed(single, pairs[: 32 * rounds + serving.WARM_UP], rounds, "One pair a call"),
    ]


def main() -> None:
    """Print the tables as Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--predict", required=True, metavar="FILE", help="Pairs to predict.")
    parser.add_argument("--checkpoint", help="Time this one's predictions, and no training.")
    parser.add_argument("--base", default=serving.MODEL)
    parser.add_argument("--rounds", type=int, default=3)
    flags, rest = parser.parse_known_args()
    rest += ["--model_name_or_path", flags.base]
    with command_line(), tempfile.TemporaryDirectory() as folder:
        with redirect_stdout(sys.stderr):
            tables = [] if flags.checkpoint else [training_table(rest, flags.rounds, Path(folder))]
            tables += prediction_tables(
                flags.checkpoint or f"{folder}/run", flags.base, flags.predict, flags.rounds
            )
        print(*(table.markdown() for table in tables), sep="\n")


if __name__ == "__main__":
    main()
