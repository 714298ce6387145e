"""Whether this machine can train: the checks of `syntaxbert check`.

They need torch, transformers and accelerate, and no network, parser or data.
"""

import platform
import random
import time
from collections.abc import Iterator
from functools import partial
from importlib import metadata
from itertools import islice
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from typing import Any

import torch
from transformers import (
    BertConfig,
    BertForSequenceClassification,
    BertTokenizer,
    PrinterCallback,
    TrainingArguments,
    set_seed,
)

from syntaxbert.architectures import ARCHITECTURES
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig, SyntaxBertForSequenceClassification
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.annotators.parser import join
from syntaxbert.preprocessing.errors import InputError, first_line
from syntaxbert.preprocessing.rows import SIDES, Row, get_side, set_side
from syntaxbert.training.optimization import TwoRateTrainer
from syntaxbert.training.synthetic import generate
from syntaxbert.version import __version__

PACKAGES = {
    **dict.fromkeys(("torch", "transformers", "accelerate"), "everything"),
    **dict.fromkeys(("datasets", "chardet"), "run_nli.py"),
    **{"stanza": "the default parser", "spacy": "--parser spacy and graft"},
    **{"en_core_web_sm": "--parser spacy and graft", "lemminflect": "align and graft"},
}
# How far logits may lie from the CPU's in single precision, and resumed weights from unbroken ones.
TOLERANCES = {"fp32": 1e-2, "bf16": 1e-1}
_TINY = {
    "hidden_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 64,
}
_ROUNDS = 3


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "missing"


def environment() -> list[Table]:
    """Describe the software and the devices."""
    packages = [[name, _version(name), use] for name, use in PACKAGES.items()]
    devices = [["cpu", f"{platform.machine()}, {torch.get_num_threads()} threads"]]
    for number in range(torch.cuda.device_count()):
        card = torch.cuda.get_device_properties(number)
        devices.append([f"cuda:{number}", f"{card.name}, {card.total_memory / 2**30:.0f} GiB"])
    if not torch.accelerator.is_available():
        built = f"is built for CUDA {torch.version.cuda}" if torch.version.cuda else "has no CUDA"
        devices.append(["GPU", f"skipped: none was found. This torch {built}"])
    title = f"syntaxbert {__version__}, Python {platform.python_version()}, {platform.system()}"
    return [
        Table(title, ["Package", "Version", "Needed for"], packages),
        Table("Devices", ["Device", "Is"], devices),
    ]


def _build(architecture: str, rows: list[Row], **sizes: Any) -> tuple[Any, Any, list[Row]]:
    """Return a random model, its processor, and the rows' features."""
    set_seed(0)
    words = sorted(
        {word.lower() for row in rows for side in SIDES for word in row[f"{side}_words"]}
    )
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *ascii_lowercase])
    tokenizer = BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)})
    config = SyntaxBertConfig(encoder_config=BertConfig(**sizes), architecture=architecture)
    processor = SyntaxBertProcessor(tokenizer, config)
    features = [processor.featurizer(row)[0] for row in rows]
    return SyntaxBertForSequenceClassification(config), processor, features


def _round_trip(architecture: str, precision: str, folder: Path) -> tuple[float, float]:
    """Train, save and resume. Return the largest differences in the weights and in the logits."""
    rows, trained = list(islice(generate(0), 16)), []
    for checkpoint in (None, str(folder / "checkpoint-3")):
        model, processor, features = _build(architecture, rows, vocab_size=200, **_TINY)
        arguments = TrainingArguments(
            str(folder),
            max_steps=5,
            save_steps=3,
            learning_rate=1e-3,
            per_device_train_batch_size=4,
            bf16=precision == "bf16",
            use_cpu=not torch.accelerator.is_available(),
            dataloader_pin_memory=torch.cuda.is_available(),
            remove_unused_columns=False,
            disable_tqdm=True,
            report_to=[],
        )
        trainer = TwoRateTrainer(
            model, arguments, processor.collator, features, head_learning_rate=1e-3
        )
        trainer.remove_callback(PrinterCallback)
        trainer.train(checkpoint)
        trained.append(torch.cat([each.detach().flatten().cpu() for each in model.parameters()]))
    on_cpu = SyntaxBertForSequenceClassification.from_pretrained(folder / "checkpoint-5")
    batch = processor.collator(features)
    with torch.no_grad():
        found = model.eval()(**{k: v.to(model.device) for k, v in batch.items()}).logits
        expected = on_cpu(**batch).logits
    return float((trained[0] - trained[1]).abs().max()), float(
        (found.float().cpu() - expected).abs().max()
    )


def training_checks(folder: Path) -> Iterator[list[str]]:
    """Yield a line for each architecture and precision, on the device that the Trainer takes."""
    has_bf16 = not torch.cuda.is_available() or torch.cuda.is_bf16_supported()
    for name in (each for each in ARCHITECTURES if each != "stock"):
        for precision, tolerance in TOLERANCES.items():
            if precision == "bf16" and not has_bf16:
                yield [name, precision, "-", "-", "skipped: this GPU has no bf16"]
                continue
            try:
                gaps = _round_trip(name, precision, folder / f"{name}-{precision}")
            except Exception as error:
                is_absent = isinstance(error, InputError) and "pip install" in str(error)
                yield [
                    name,
                    precision,
                    "-",
                    "-",
                    f"{'skipped' if is_absent else 'FAILED'}: {first_line(error)}",
                ]
            else:
                verdict = "ok" if all(gap < tolerance for gap in gaps) else "FAILED"
                yield [name, precision, *(f"{gap:.1e}" for gap in gaps), verdict]


def _varied_rows(count: int) -> list[Row]:
    """Give premises of one to several sentences, so that a batch is padded as real ones are."""
    source, generator, rows = generate(0), random.Random(0), []
    for row in islice(generate(1), count):
        length = min(int(generator.lognormvariate(0.8, 0.7)) + 1, 9)
        parts = [get_side(each, "premise") for each in islice(source, length)]
        row["premise"] = " ".join(part["text"] for part in parts)
        set_side(row, "premise", join(parts))
        rows.append(row)
    return rows


def speed_check() -> Table:
    """Time training steps of `dc` and of stock BERT, both at bert-base's size, in turns."""
    device = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
    size, steps = (32, 20) if device else (8, 1)
    is_bf16 = torch.cuda.is_available() and torch.cuda.is_bf16_supported()
    ours, processor, features = _build("dc", _varied_rows(size * steps * (_ROUNDS + 1)))
    stock = BertForSequenceClassification(BertConfig(num_labels=3))
    batches = [processor.collator(features[n : n + size]) for n in range(0, len(features), size)]
    plain = ("input_ids", "attention_mask", "token_type_ids", "labels")

    def seconds(model: Any, optimiser: Any, number: int) -> float:
        start = time.perf_counter()
        for batch in batches[number * steps : (number + 1) * steps]:
            inputs = {
                k: v.to(model.device) for k, v in batch.items() if model is ours or k in plain
            }
            with torch.autocast(model.device.type, torch.bfloat16, enabled=is_bf16):
                loss = model(**inputs).loss
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
        loss.item()  # Wait for the device.
        return time.perf_counter() - start

    timers = [
        partial(
            seconds,
            each.to(device or "cpu").train(),
            torch.optim.AdamW(each.parameters(), 1e-5, fused=True),
        )
        for each in (ours, stock)
    ]
    rounds = [[timer(number) for timer in timers] for number in range(_ROUNDS + 1)][1:]
    ratios = [own / theirs for own, theirs in rounds]
    rates = (f"{size * steps / median(each):.1f}" for each in zip(*rounds, strict=True))
    return Table(
        f"Training at bert-base's size on {device or 'cpu'}, in {'bf16' if is_bf16 else 'fp32'}: "
        f"{_ROUNDS} rounds of {steps * size} synthetic pairs. A rough figure",
        ["dc, pairs/s", "Stock BERT, pairs/s", "Time of dc / stock"],
        [[*rates, f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"]],
    )
