"""One raw pair at a time, and one command from a cold start, beside CrossEncoder."""

import random
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from sentence_transformers import CrossEncoder
from transformers import AutoTokenizer

from benchmarks.timing import DEVICE, alternate, ratio, seconds
from syntaxbert import SyntaxBertForSequenceClassification, SyntaxBertProcessor, SyntaxNliPipeline
from syntaxbert.core.writing import write_jsonl
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.rows import Row

CALLS = 100
PEER_SCRIPT = """
import sys
from sentence_transformers import CrossEncoder
print(CrossEncoder(sys.argv[1]).predict([("An owl slept.", "A bird slept.")]))
"""


def benchmark(encoder: str, name: str, rows: list[Row], rounds: int, folder: Path) -> Table:
    """Time `dc` with spaCy, on sentences that are not in its cache."""
    distinct = {row["premise"]: row["hypothesis"] for row in rows}
    pairs = random.Random(0).sample(list(distinct.items()), (rounds + 1) * CALLS)
    folder = folder / "latency" / encoder
    model = SyntaxBertForSequenceClassification.from_encoder(encoder, architecture="dc")
    options = AnnotationOptions(parser="spacy", cache_dir=str(folder / "cache"))
    processor = SyntaxBertProcessor(AutoTokenizer.from_pretrained(encoder), model.config, options)
    ours = SyntaxNliPipeline(model.eval(), processor=processor, device=DEVICE)
    peer = CrossEncoder(encoder, num_labels=3, device=DEVICE)
    ours.save_pretrained(folder / "dc")
    peer.save_pretrained(str(folder / "peer"))

    def call(predict: Callable[..., Any], number: int) -> float:
        part = pairs[number * CALLS : (number + 1) * CALLS]
        return sum(seconds(partial(predict, pair)) for pair in part) / CALLS

    def start(command: list[Any], number: int) -> float:
        row = {"premise": f"An owl slept {number} times.", "hypothesis": "A bird slept."}
        write_jsonl(folder / "pair.jsonl", [row])
        return seconds(
            partial(subprocess.run, [sys.executable, *command], check=True, capture_output=True)
        )

    predict = ["-m", "syntaxbert_command", "predict", folder / "dc", folder / "pair.jsonl"]
    predict += ["--cache_dir", folder / "cache"]
    measures: dict[str, dict[str, Any]] = {
        "One pair": {
            "dc": partial(call, ours),
            "peer": partial(call, partial(peer.predict, show_progress_bar=False)),
        },
        "A new process, for one pair": {
            "dc": partial(start, predict),
            "peer": partial(start, ["-c", PEER_SCRIPT, folder / "peer"]),
        },
    }
    table = []
    for measure, contenders in measures.items():
        times = alternate(contenders, rounds).values()
        table.append([measure, *(f"{1000 * median(each):,.0f}" for each in times), ratio(*times)])
    return Table(
        f"Latency with {encoder} on {name}: {rounds} rounds",
        ["Measure", "dc, ms", "CrossEncoder, ms", "Time / CrossEncoder"],
        table,
    )
