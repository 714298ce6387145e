"""A graft beside sentence-transformers' CrossEncoder: `python -m benchmarks.serving PART FILE...`.

speed: calls of 256 raw pairs. single: one pair a call. accuracy: each runtime on a sample.
budget: the time that other numbers of tokens in a batch take.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import numpy as np
import sentence_transformers
import torch

import syntaxbert
from benchmarks.timing import DEVICE, alternate, ratio, seconds
from syntaxbert.inference import prediction
from syntaxbert.pages.tables import Table, percent
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import LABELS, Row

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
WAYS: dict[str, dict[str, Any]] = {
    "default": {},
    "bfloat16": {"dtype": "bfloat16"},
    "onnx": {"backend": "onnx"},
    "int8": {"int8": True},
}
PEER = "CrossEncoder"
WARM_UP = 16  # Pairs.

Pairs = Sequence[tuple[str, str]]
Predict = Callable[[Pairs], object]


def sample(file: str, count: int) -> list[Row]:
    """Return a seeded sample of a file's labelled rows."""
    return random.Random(0).sample([row for row in Source(file).rows() if row["label"]], count)


def as_pairs(rows: list[Row]) -> Pairs:
    """Keep the raw text alone."""
    return [(row["premise"], row["hypothesis"]) for row in rows]


def load_graft(name: str, way: str, folder: Path) -> syntaxbert.CrossEncoder:
    """Load the graft as one of `WAYS`, from the checkpoint that is saved for it in `folder`."""
    if not (folder / way).exists():
        syntaxbert.graft(name, **WAYS[way]).save_pretrained(folder / way)
    return syntaxbert.CrossEncoder(folder / way, labels=LABELS[:3])


def timed(contenders: dict[str, Predict], pairs: Pairs, rounds: int, title: str) -> Table:
    """Give every contender the same new pairs in each round. Ratios are to the first one."""
    size = (len(pairs) - WARM_UP) // rounds

    def turn(predict: Predict, number: int) -> float:
        part = pairs[(number - 1) * size : number * size] if number else pairs[-WARM_UP:]
        return seconds(partial(predict, part))

    times = alternate({name: partial(turn, each) for name, each in contenders.items()}, rounds)
    first = next(iter(times))
    rows = [
        [name, f"{1000 * median(own) / size:.1f}", ratio(own, times[first])]
        for name, own in times.items()
    ]
    return Table(f"{title}: {rounds} rounds of {size}", ["", "ms a pair", f"Time / {first}"], rows)


def one_at_a_time(predict: Predict, pairs: Pairs) -> None:
    """Make a call for each pair."""
    for pair in pairs:
        predict([pair])


def with_budget(predict: Predict, tokens: int, pairs: Pairs) -> None:
    """Predict with another number of tokens in a batch."""
    with patch.multiple(prediction, CPU_TOKENS=tokens, ACCELERATOR_TOKENS=tokens):
        predict(pairs)


def contenders_of(
    flags: argparse.Namespace, grafts: dict[str, syntaxbert.CrossEncoder]
) -> dict[str, Predict]:
    """Return what a timed part compares."""
    peer = sentence_transformers.CrossEncoder(flags.model, device=DEVICE)
    found: dict[str, Predict] = {PEER: partial(peer.predict, show_progress_bar=False)}
    ours: dict[str, Predict] = {f"Graft, {way}": each.predict for way, each in grafts.items()}
    if flags.part == "single":
        return {name: partial(one_at_a_time, each) for name, each in (found | ours).items()}
    for size in flags.peer_batch_sizes:
        found[f"{PEER}, batch_size={size}"] = partial(found[PEER], batch_size=size)  # type: ignore[call-arg]
    if flags.part == "speed":
        return found | {"The base alone": syntaxbert.CrossEncoder(flags.model).predict} | ours
    for name, predict in ours.items():
        for tokens in flags.budgets:
            found[f"{name}, {tokens} tokens"] = partial(with_budget, predict, tokens)
    return found


def accuracy(grafts: dict[str, syntaxbert.CrossEncoder], rows: list[Row], title: str) -> Table:
    """Score each way, and count its answers that are the first way's. Two-way gold merges them."""
    gold = np.array([LABELS.index(row["label"]) for row in rows])
    is_two_way = "contradiction" not in {row["label"] for row in rows}
    scores = {way: each.predict(as_pairs(rows), apply_softmax=True) for way, each in grafts.items()}
    first, table = next(iter(scores.values())), []
    for way, own in scores.items():
        is_right = (own[:, 0] > 0.5) == (gold == 0) if is_two_way else own.argmax(1) == gold
        is_same = own.argmax(1) == first.argmax(1)
        table.append(
            [
                way,
                percent(is_right.mean()),
                percent(is_same.mean()),
                f"{abs(own - first).max():.1g}",
            ]
        )
    return Table(
        f"{title}: {len(rows)} pairs", ["", "Accuracy", "Same answer", "Largest difference"], table
    )


def tables(argv: Sequence[str]) -> Iterator[Table]:
    """Yield a table for each file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["speed", "single", "accuracy", "budget"])
    parser.add_argument("files", nargs="+")
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--ways", nargs="+", default=list(WAYS), choices=WAYS)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--size", type=int, default=256, help="Pairs in a round, or in the sample.")
    parser.add_argument("--peer_batch_sizes", nargs="*", type=int, default=[8])
    budgets = [256, 512, 1024, 2048] if DEVICE == "cpu" else [4096, 16384, 65536]
    parser.add_argument("--budgets", nargs="+", type=int, default=budgets)
    parser.add_argument("--keep", type=Path, help="A folder in which the grafts stay between runs.")
    flags = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as temporary:
        folder = flags.keep or Path(temporary)
        grafts = {way: load_graft(flags.model, way, folder) for way in flags.ways}
        contenders = {} if flags.part == "accuracy" else contenders_of(flags, grafts)
        for file in flags.files:
            if contenders:
                pairs = as_pairs(sample(file, flags.rounds * flags.size + WARM_UP))
                yield timed(contenders, pairs, flags.rounds, Path(file).name)
            else:
                yield accuracy(grafts, sample(file, flags.size), Path(file).name)


if __name__ == "__main__":
    print(f"{DEVICE}, {torch.get_num_threads()} threads, torch {torch.__version__}\n")
    for table in tables(sys.argv[1:]):
        print(table.markdown(), flush=True)
