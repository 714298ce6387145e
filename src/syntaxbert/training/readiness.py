"""Whether this machine can train: the checks of `syntaxbert check`.

They need torch, transformers and accelerate, and no network, parser or data.
"""

import platform
import random
import time
from functools import partial
from importlib import metadata
from itertools import islice
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from typing import Literal, NamedTuple

import torch
from torch import Tensor
from torch.optim import Optimizer
from transformers import (
    BertConfig,
    BertForSequenceClassification,
    BertTokenizer,
    PreTrainedModel,
    PrinterCallback,
    TrainingArguments,
    set_seed,
)

from syntaxbert.architectures import ARCHITECTURES
from syntaxbert.core.errors import InputError, first_line
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig, SyntaxBertForSequenceClassification
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.annotators.parser import join
from syntaxbert.preprocessing.rows import SIDES, Row, get_side, set_side
from syntaxbert.training.optimization import TwoRateTrainer
from syntaxbert.training.synthetic import generate
from syntaxbert.version import __version__

PACKAGES = {
    "torch": "everything",
    "transformers": "everything",
    "accelerate": "everything",
    "datasets": "run_nli.py",
    "chardet": "run_nli.py",
    "stanza": "the default parser",
    "spacy": "--parser spacy and graft",
    "en_core_web_sm": "--parser spacy and graft",
    "lemminflect": "align and graft",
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
_STOCK_INPUTS = ("input_ids", "attention_mask", "token_type_ids", "labels")
Status = Literal["passed", "failed", "skipped"]


class Check(NamedTuple):
    """The outcome for one architecture in one precision.

    Attributes:
        gaps: the largest differences in the resumed weights and in the logits.
    """

    architecture: str
    precision: str
    status: Status
    gaps: tuple[float, float] | None = None
    cause: str | None = None


class Speed(NamedTuple):
    """The time of `dc` over stock BERT's, and the table that shows it."""

    ratio: float
    table: Table


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "missing"


def environment() -> list[Table]:
    """Describe the software and the devices."""
    packages = [[name, _version(name), use] for name, use in PACKAGES.items()]
    devices = [["cpu", f"{platform.machine()}, {torch.get_num_threads()} threads"]]
    for number in range(torch.cuda.device_count() if torch.cuda.is_available() else 0):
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


def _build(
    architecture: str, rows: list[Row], **sizes: int
) -> tuple[SyntaxBertForSequenceClassification, SyntaxBertProcessor, list[Row]]:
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
        arguments._n_gpu = min(arguments.n_gpu, 1)  # As each process of a launch has it.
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
    unbroken, resumed = trained
    weight_gap = (unbroken - resumed).abs().max()
    logit_gap = (found.float().cpu() - expected).abs().max()
    return float(weight_gap), float(logit_gap)


def _check(architecture: str, precision: str, folder: Path) -> Check:
    outcome = partial(Check, architecture, precision)
    if precision == "bf16" and torch.cuda.is_available() and not torch.cuda.is_bf16_supported():
        return outcome("skipped", cause="this GPU has no bf16")
    try:
        gaps = _round_trip(architecture, precision, folder / f"{architecture}-{precision}")
    except Exception as error:
        lacks_package = isinstance(error, InputError) and "pip install" in str(error)
        return outcome("skipped" if lacks_package else "failed", cause=first_line(error))
    return outcome("passed" if all(gap < TOLERANCES[precision] for gap in gaps) else "failed", gaps)


def training_checks(folder: Path) -> list[Check]:
    """Check each architecture in each precision, on the device that the Trainer takes."""
    names = [name for name in ARCHITECTURES if name != "stock"]
    return [_check(name, precision, folder) for name in names for precision in TOLERANCES]


def by_architecture(checks: list[Check]) -> dict[str, Status]:
    """An architecture fails if any precision does, and is skipped if none ran."""
    worst_last = sorted(
        checks, key=lambda check: ("skipped", "passed", "failed").index(check.status)
    )
    statuses = {check.architecture: check.status for check in worst_last}
    return {check.architecture: statuses[check.architecture] for check in checks}


def checks_table(checks: list[Check]) -> Table:
    """Show a line for each check."""
    words, rows = {"passed": "ok", "failed": "FAILED", "skipped": "skipped"}, []
    for check in checks:
        gaps = [f"{gap:.1e}" for gap in check.gaps] if check.gaps else ["-", "-"]
        verdict = words[check.status] + (f": {check.cause}" if check.cause else "")
        rows.append([check.architecture, check.precision, *gaps, verdict])
    header = ["Architecture", "Precision", "Weights, resumed", "Logits, against the CPU", "Result"]
    return Table("Train, save and resume: largest differences", header, rows)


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


def _seconds(
    model: PreTrainedModel, optimiser: Optimizer, batches: list[dict[str, Tensor]], is_bf16: bool
) -> float:
    """Time a training step on each batch."""
    start = time.perf_counter()
    for batch in batches:
        inputs = {name: each.to(model.device) for name, each in batch.items()}
        with torch.autocast(model.device.type, torch.bfloat16, enabled=is_bf16):
            loss = model(**inputs).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    loss.item()  # Wait for the device.
    return time.perf_counter() - start


def speed_check() -> Speed:
    """Time training steps of `dc` and of stock BERT, both at bert-base's size, in turns."""
    device = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
    size, steps = (32, 20) if device else (8, 1)
    is_bf16 = torch.cuda.is_available() and torch.cuda.is_bf16_supported()
    ours, processor, features = _build("dc", _varied_rows(size * steps * (_ROUNDS + 1)))
    stock = BertForSequenceClassification(BertConfig(num_labels=3))
    batches = [processor.collator(features[n : n + size]) for n in range(0, len(features), size)]
    plain = [{name: batch[name] for name in _STOCK_INPUTS} for batch in batches]
    contenders = []
    for model, inputs in ((ours, batches), (stock, plain)):
        model.to(device or "cpu").train()
        optimiser = torch.optim.AdamW(model.parameters(), 1e-5, fused=True)
        contenders.append((partial(_seconds, model, optimiser), inputs))
    rounds = []
    for first in range(0, len(batches), steps):
        part = slice(first, first + steps)
        rounds.append([timer(inputs[part], is_bf16) for timer, inputs in contenders])
    del rounds[0]  # It warms up.
    ratios = [own / theirs for own, theirs in rounds]
    rates = [f"{size * steps / median(each):.1f}" for each in zip(*rounds, strict=True)]
    ratio = round(median(ratios), 2)
    table = Table(
        f"Training at bert-base's size on {device or 'cpu'}, in {'bf16' if is_bf16 else 'fp32'}: "
        f"{_ROUNDS} rounds of {steps * size} synthetic pairs. A rough figure",
        ["dc, pairs/s", "Stock BERT, pairs/s", "Time of dc / stock"],
        [[*rates, f"{ratio:.2f} ({min(ratios):.2f} to {max(ratios):.2f})"]],
    )
    return Speed(ratio, table)
