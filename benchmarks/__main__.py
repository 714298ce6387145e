"""`make bench`: training, inference and memory for every architecture, beside the peers."""

import argparse
import gc
import sys
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path

import torch

from benchmarks import inference, latency, parts, serving, training
from benchmarks.timing import DEVICE, USE_BF16
from syntaxbert.core.console import command_line
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.readers.source import Source

PARTS = ("training", "inference", "latency", "scaling", "padding", "collator", "serving")
ENCODERS = ("sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased")
LONG_ROWS = "lingnli_test"


def measure(flags: argparse.Namespace, folder: Path) -> Iterator[Table]:
    """Yield each table as it is finished."""
    names = {*flags.sets, LONG_ROWS}
    sets = {name: Source(str(flags.data / f"parsed/{name}.jsonl.gz")).rows() for name in names}
    gc.freeze()  # The collector would otherwise scan these rows in whichever turn it woke up.
    for encoder in flags.encoders:
        for name in flags.sets if "training" in flags.parts else ():
            yield training.benchmark(
                encoder,
                name,
                sets[name],
                flags.rounds,
                flags.steps,
                folder,
                flags.batch_size,
                flags.architectures,
            )
            gc.collect()
        if "inference" in flags.parts:
            yield inference.benchmark(
                encoder,
                LONG_ROWS,
                sets[LONG_ROWS],
                flags.rounds,
                flags.rows,
                folder,
                flags.architectures,
            )
        if "latency" in flags.parts:
            yield latency.benchmark(encoder, LONG_ROWS, sets[LONG_ROWS], flags.rounds, folder)
        if "scaling" in flags.parts:
            yield parts.scaling(encoder)
    if "padding" in flags.parts:
        yield parts.padding(flags.encoders[0], LONG_ROWS, sets[LONG_ROWS], flags.rounds)
    if "collator" in flags.parts:
        yield parts.collator(flags.encoders[0], LONG_ROWS, sets[LONG_ROWS], folder)
    if "serving" in flags.parts:
        pairs = flags.data / "dev/mnli_dev_mismatched_hard.jsonl.gz"
        settings = ["--ways", "default", "--rounds", str(flags.rounds)]
        size = ["--size", "1024"] if DEVICE == "cuda" else []  # Enough to fill its batches.
        yield from serving.tables(["budget", str(pairs), *settings, *size])


def main() -> None:
    """Print the tables as Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The folder that holds parsed/.")
    parser.add_argument("--encoders", nargs="+", default=ENCODERS[: 1 + (DEVICE == "cuda")])
    parser.add_argument("--architectures", nargs="+", default=training.TRAINED)
    parser.add_argument("--sets", nargs="+", default=[LONG_ROWS, "sick_train"])
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--steps", type=int, default=20, help="In each round.")
    parser.add_argument("--batch_size", type=int, default=training.BATCH_SIZE, help="In training.")
    parser.add_argument("--rows", type=int, default=1024, help="In each call of inference.")
    flags, output = parser.parse_args(), sys.stdout
    print(
        f"{DEVICE}, {torch.get_num_threads()} threads, bf16 {USE_BF16}, torch {torch.__version__}\n"
    )
    with command_line(), tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        for table in measure(flags, Path(folder)):
            print(table.markdown(), file=output, flush=True)


if __name__ == "__main__":
    main()
