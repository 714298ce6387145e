"""Inference beside sentence-transformers' CrossEncoder, and the speed of the steps before it."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import torch
from sentence_transformers import CrossEncoder
from transformers import AutoTokenizer

from benchmarks.timing import DEVICE, USE_BF16, alternate, ratio, seconds
from benchmarks.training import TRAINED
from syntaxbert import SyntaxBertForSequenceClassification, SyntaxBertProcessor, SyntaxNliPipeline
from syntaxbert.inference.inputs import as_records
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions
from syntaxbert.preprocessing.rows import Row


def benchmark(
    encoder: str,
    name: str,
    rows: list[Row],
    rounds: int,
    size: int,
    folder: Path,
    architectures: Sequence[str] = TRAINED,
) -> Table:
    """Give every contender the same `size` rows in each round, in batches of 32."""
    rows = random.Random(0).sample(rows, rounds * size)
    options = AnnotationOptions(parser="spacy", srl="rules", cache_dir=str(folder / encoder))
    rows = [row for _, row in Annotation(["frames"], options)(as_records(rows))]
    texts = [(row["premise"], row["hypothesis"]) for row in rows]

    def timed(predict: Callable[..., Any], inputs: list[Any]) -> Callable[[int], float]:
        def run(number: int) -> float:
            part = inputs[(number - 1) * size : number * size] if number else [("A b.", "C d.")]
            with torch.autocast(DEVICE, torch.bfloat16, enabled=USE_BF16):
                return seconds(partial(predict, part, batch_size=32))

        return run

    peer = CrossEncoder(encoder, num_labels=3, device=DEVICE)
    contenders = {"CrossEncoder": timed(partial(peer.predict, show_progress_bar=False), texts)}
    for architecture in architectures:
        model = SyntaxBertForSequenceClassification.from_encoder(encoder, architecture=architecture)
        processor = SyntaxBertProcessor(
            AutoTokenizer.from_pretrained(encoder), model.config, options
        )
        pipeline = SyntaxNliPipeline(model.eval(), processor=processor, device=DEVICE)
        contenders[architecture] = timed(pipeline, rows)
        if architecture == "dc":
            contenders["dc from raw text, with spaCy"] = timed(pipeline, texts)
    times = alternate(contenders, rounds)
    return Table(
        f"Inference with {encoder} on {name}: {rounds} rounds of {size} rows",
        ["Contender", "Pairs/s", "Time / CrossEncoder"],
        [
            [k, f"{size / median(own):.0f}", ratio(own, times["CrossEncoder"])]
            for k, own in times.items()
        ],
    )
