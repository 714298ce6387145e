"""Training time and activation memory, beside the stock classifier on the stock Trainer."""

import random
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from math import ceil
from pathlib import Path
from tempfile import mkdtemp

import torch
from datasets import Dataset
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    BatchEncoding,
    DataCollatorWithPadding,
    PreTrainedTokenizerBase,
    Trainer,
)
from transformers.trainer_pt_utils import get_length_grouped_indices

from benchmarks.timing import DEVICE, USE_BF16, alternate, ratio, saved_bytes
from syntaxbert.core.writing import write_jsonl
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.rows import LABELS, Row
from syntaxbert.training.arguments import parse_arguments
from syntaxbert.training.data import RunDataLoader
from syntaxbert.training.start import load_model
from syntaxbert.training.systems import list_systems
from syntaxbert.training.trainer import build_trainer

BATCH_SIZE = 32
GROUPED = ", grouped"
TRAINED = ("bert", "con", "dep", "dc", "sembert", "lingbert", "align")
FLAGS = """
    --num_train_epochs 1 --train_sampling_strategy sequential --save_strategy no --srl rules
    --logging_strategy no --disable_tqdm true
"""


def our_trainer(
    encoder: str, system: str, rows_file: Path, batch_size: int = BATCH_SIZE
) -> Trainer:
    """Build the Trainer exactly as run_nli.py does, for a system such as dc+compare_words."""
    flags = ["--model_name_or_path", encoder, *FLAGS.split()]
    flags += list_systems([system], controls=[])[0].flags()
    flags += ["--train_file", str(rows_file), "--output_dir", str(rows_file.parent)]
    flags += ["--per_device_train_batch_size", str(batch_size)]
    arguments = parse_arguments([*flags, "--bf16", str(USE_BF16)])
    model, processor = load_model(arguments)
    data = RunDataLoader(arguments, model, processor, rows_file.parent).load()
    return build_trainer(arguments, model, processor, data)


def tokenize(tokenizer: PreTrainedTokenizerBase, rows: list[Row]) -> BatchEncoding:
    """Encode the pairs as a stock model reads them."""
    premises = [row["premise"] for row in rows]
    hypotheses = [row["hypothesis"] for row in rows]
    return tokenizer(premises, hypotheses, truncation=True)


def stock_trainer(encoder: str, rows: list[Row], like: Trainer) -> Trainer:
    """Build the peer: dynamic padding, SDPA, and the same TrainingArguments."""
    tokenizer = like.processing_class.tokenizer
    model = AutoModelForSequenceClassification.from_pretrained(
        encoder, num_labels=3, attn_implementation="sdpa"
    )
    labels = [LABELS.index(row["label"]) for row in rows]
    features = Dataset.from_dict({**tokenize(tokenizer, rows), "labels": labels})
    return Trainer(model, deepcopy(like.args), DataCollatorWithPadding(tokenizer), features)


def grouped_rows(lengths: list[int], rounds: int, steps: int, batch_size: int) -> list[int]:
    """Return batches of the length-grouped sampler, round by round. Each round spans the widths."""
    order = get_length_grouped_indices(
        lengths, batch_size, generator=torch.Generator().manual_seed(0)
    )
    batches = [order[n : n + batch_size] for n in range(0, len(order) - batch_size, batch_size)]
    batches.sort(key=lambda batch: max(lengths[row] for row in batch))
    count = rounds * steps
    chosen = [batches[int((number + 0.5) * len(batches) / count)] for number in range(count)]
    return [row for number in range(rounds) for batch in chosen[number::rounds] for row in batch]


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


def peak_bytes(trainer: Trainer, features: Dataset, batches: list[list[int]]) -> int:
    """Padding peaks on the widest batch, and packing on the one with the most pieces."""
    lengths = [[len(ids) for ids in features[batch]["input_ids"]] for batch in batches]
    widest = lengths.index(max(lengths, key=max))
    fullest = lengths.index(max(lengths, key=sum))
    return max(activation_bytes(trainer, features, batches[each]) for each in {widest, fullest})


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
    """Train every contender on the same random batches, and on the same grouped ones."""
    count = rounds * steps * batch_size
    rows = rows * ceil((count + batch_size) / len(rows))  # A small set goes round again.
    rows = random.Random(0).sample(rows, len(rows))
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    lengths = [len(ids) for ids in tokenize(tokenizer, rows)["input_ids"]]
    grouped = grouped_rows(lengths, rounds, steps, batch_size)
    rows = rows[:count] + [rows[number] for number in grouped]
    in_random_order, in_groups = torch.arange(2 * count).view(2, rounds, -1).tolist()

    file = Path(mkdtemp(dir=folder), "rows.jsonl")  # A file that was read is never replaced.
    write_jsonl(file, rows)
    systems = dict.fromkeys(("bert", *architectures))
    ours = {system: our_trainer(encoder, system, file, batch_size) for system in systems}
    trainers = {"stock": stock_trainer(encoder, rows, ours["bert"]), **ours}
    batches = torch.arange(count).view(-1, batch_size)
    contenders, memory = {}, {}
    for system, trainer in trainers.items():
        features = trainer.train_dataset
        memory[system] = peak_bytes(trainer, features, batches.tolist())
        contenders[system] = timed_rounds(trainer, features, in_random_order)
        contenders[system + GROUPED] = timed_rounds(trainer, features, in_groups)
    times = alternate(contenders, rounds)

    widths = torch.tensor(lengths)[batches]
    padding = 1 - widths.sum() / (batch_size * widths.amax(1).sum())
    peers = [peer for peer in ("stock", "stock" + GROUPED, "bert", "dc") if peer in times]
    return Table(
        f"Training {encoder} on {name}: {rounds} rounds of {steps} batches "
        f"of {batch_size}, {padding:.0%} padding",
        ["Contender", "Pairs/s", *(f"Time / {peer}" for peer in peers), "Memory / stock"],
        [
            [
                system,
                f"{count / sum(own):.1f}",
                *(ratio(own, times[peer]) for peer in peers),
                f"{memory[system] / memory['stock']:.2f}" if system in memory else "-",
            ]
            for system, own in times.items()
        ],
    )
