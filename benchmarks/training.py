"""Training time and activation memory, beside the stock classifier on the stock Trainer."""

import random
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from transformers import AutoModelForSequenceClassification, DataCollatorWithPadding, Trainer
from transformers.trainer_pt_utils import get_length_grouped_indices

from benchmarks.timing import DEVICE, USE_BF16, alternate, ratio, saved_bytes
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.rows import LABELS, Row
from syntaxbert.preprocessing.writing import write_jsonl
from syntaxbert.training.arguments import parse_arguments
from syntaxbert.training.data import RunDataLoader
from syntaxbert.training.start import load_model
from syntaxbert.training.trainer import build_trainer

BATCH_SIZE = 32
GROUPED = "stock, grouped by length"
TRAINED = ("bert", "con", "dep", "dc", "sembert", "lingbert", "align")
FLAGS = """
    --num_train_epochs 1 --train_sampling_strategy sequential --save_strategy no --srl rules
    --logging_strategy no --disable_tqdm true
"""


def our_trainer(
    encoder: str, architecture: str, rows_file: Path, batch_size: int = BATCH_SIZE
) -> Trainer:
    """Build the Trainer exactly as run_nli.py does."""
    flags = ["--model_name_or_path", encoder, "--architecture", architecture, *FLAGS.split()]
    flags += ["--train_file", str(rows_file), "--output_dir", str(rows_file.parent)]
    flags += ["--per_device_train_batch_size", str(batch_size)]
    arguments = parse_arguments([*flags, "--bf16", str(USE_BF16)])
    model, processor = load_model(arguments)
    data = RunDataLoader(arguments, processor, rows_file.parent).load()
    return build_trainer(arguments, model, processor, data)


def stock_trainer(encoder: str, rows: list[Row], like: Trainer) -> Trainer:
    """Build the peer: dynamic padding, SDPA, and the same TrainingArguments."""
    tokenizer = like.processing_class.tokenizer
    encoded = tokenizer(
        [r["premise"] for r in rows], [r["hypothesis"] for r in rows], truncation=True
    )
    model = AutoModelForSequenceClassification.from_pretrained(
        encoder, num_labels=3, attn_implementation="sdpa"
    )
    features = Dataset.from_dict({**encoded, "labels": [LABELS.index(r["label"]) for r in rows]})
    return Trainer(model, deepcopy(like.args), DataCollatorWithPadding(tokenizer), features)


def grouped_batches(
    features: Dataset, rounds: int, steps: int, batch_size: int = BATCH_SIZE
) -> list[list[int]]:
    """Give each round batches from the length-grouped sampler, spread evenly over their widths."""
    lengths = [len(ids) for ids in features["input_ids"]]
    order = get_length_grouped_indices(
        lengths, batch_size, generator=torch.Generator().manual_seed(0)
    )
    batches = [order[n : n + batch_size] for n in range(0, len(order) - batch_size, batch_size)]
    batches.sort(key=lambda batch: max(lengths[row] for row in batch))
    count = rounds * steps
    chosen = [batches[int((number + 0.5) * len(batches) / count)] for number in range(count)]
    return [[row for batch in chosen[number::rounds] for row in batch] for number in range(rounds)]


def timed_rounds(
    trainer: Trainer, features: Dataset, rows: list[list[int]]
) -> Callable[[int], float]:
    """Return a function that trains on one round's rows, and gives the Trainer's own runtime."""
    warm_up = range(trainer.args.train_batch_size)

    def train(number: int) -> float:
        trainer.train_dataset = features.select(rows[number - 1] if number else warm_up)
        return trainer.train().metrics["train_runtime"]

    return train


def activation_bytes(trainer: Trainer, features: Dataset, rows: list[int]) -> int:
    """Measure one batch."""
    batch = trainer.data_collator([features[row] for row in rows])
    inputs = {name: tensor.to(DEVICE) for name, tensor in batch.items()}
    return saved_bytes(trainer.model.train(), partial(trainer.model, **inputs))


def benchmark(
    encoder: str,
    name: str,
    rows: list[Row],
    rounds: int,
    steps: int,
    folder: Path,
    batch_size: int = BATCH_SIZE,
    architectures: Sequence[str] = TRAINED,
) -> Table:
    """Train every contender on the same random batches, `steps` of them in each round."""
    size = steps * batch_size
    rows = rows * -(-rounds * size // len(rows))  # A small set goes round again.
    rows = random.Random(0).sample(rows, len(rows))
    write_jsonl(folder / "rows.jsonl", rows[: rounds * size])
    ours = {
        each: our_trainer(encoder, each, folder / "rows.jsonl", batch_size)
        for each in dict.fromkeys(("bert", *architectures))
    }
    trainers: dict[str, Any] = {"stock": stock_trainer(encoder, rows, ours["bert"]), **ours}
    features = {key: trainer.train_dataset for key, trainer in trainers.items()}
    shared = [list(range(start, start + size)) for start in range(0, rounds * size, size)]
    contenders = {key: timed_rounds(each, features[key], shared) for key, each in trainers.items()}
    grouped = grouped_batches(features["stock"], rounds, steps, batch_size)
    contenders[GROUPED] = timed_rounds(trainers["stock"], features["stock"], grouped)
    times = alternate(contenders, rounds)

    lengths = torch.tensor([len(ids) for ids in features["stock"][: rounds * size]["input_ids"]])
    lengths = lengths.view(-1, batch_size)
    padding = 1 - lengths.sum() / (batch_size * lengths.amax(1).sum())
    # Stock peaks on the widest batch, and packing on the one with the most pieces.
    widest, fullest = int(lengths.amax(1).argmax()), int(lengths.sum(1).argmax())
    memory = {
        key: max(
            activation_bytes(
                trainer, features[key], list(range(n * batch_size, (n + 1) * batch_size))
            )
            for n in ({widest} if key == "stock" else {widest, fullest})
        )
        for key, trainer in trainers.items()
    }
    return Table(
        f"Training {encoder} on {name}: {rounds} rounds of {steps} batches "
        f"of {batch_size}, {padding:.0%} padding",
        [
            "Contender",
            "Pairs/s",
            "Time / stock",
            "Time / grouped",
            "Time / our bert",
            "Memory / stock",
        ],
        [
            [
                key,
                f"{rounds * size / sum(own):.1f}",
                ratio(own, times["stock"]),
                ratio(own, times[GROUPED]),
                ratio(own, times["bert"]),
                f"{memory[key] / memory['stock']:.2f}" if key in memory else "-",
            ]
            for key, own in times.items()
        ],
    )
