"""A base against its graft: `python -m benchmarks.graft table BASE RUNS` or `speed FILE...`."""

import argparse
import random
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch

from benchmarks.timing import DEVICE, alternate, ratio, seconds
from syntaxbert import SyntaxBertProcessor, SyntaxNliPipeline, graft
from syntaxbert.evaluation.comparison import check_same_rows, find_runs
from syntaxbert.evaluation.outcomes import read_outcomes, row_values
from syntaxbert.evaluation.statistics import difference
from syntaxbert.pages.tables import Table, percent
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.readers.source import Source

BATCH_SIZE = 32


def table(base_folder: str, folder: str) -> Table:
    """Set the runs under `folder` against the base's one run. Counts are means over the runs."""
    base, *runs = (
        {**read_outcomes(each), "folder": each} for each in find_runs([base_folder, folder])
    )
    rows = []
    for run in runs:
        check_same_rows(base, run)
    for name in base["sets"]:
        before, after = row_values([base], name, "correct"), row_values(runs, name, "correct")
        # A run that stands twice adds no variance, which leaves that of the rows.
        change = difference(after.repeat(1 if runs[1:] else 2, 0), before.repeat(2, 0))
        low, high = change.interval or (0, 0)
        spread = f" ± {percent(after.mean(1).std(ddof=1))}" if runs[1:] else ""
        rows.append(
            [
                *(
                    name,
                    f"{before.shape[1]:,}",
                    percent(before.mean()),
                    percent(after.mean()) + spread,
                ),
                f"{100 * change.value:+z.1f} ({100 * low:+z.1f} to {100 * high:+z.1f})",
                *(f"{count.sum(1).mean():,.0f}" for count in (after > before, after < before)),
            ]
        )
    header = ["Set", "Rows", "Base", "Graft", "Difference", "Fixed", "Broken"]
    return Table(f"{folder}: {len(runs)} runs", header, rows)


def speed(name: str, files: list[str], rounds: int, size: int) -> Table:
    """Time both from raw text, with an empty cache. The base sorts by length, as ours does."""
    model = graft(name).to(DEVICE)
    base, tokenizer = model.syntaxbert.encoder, model.processor.tokenizer

    def stock(pairs: list[tuple[str, str]]) -> None:
        encoded = [tokenizer(*pair, truncation=True) for pair in pairs]
        encoded.sort(key=lambda each: -len(each["input_ids"]))
        with torch.inference_mode():
            for start in range(0, len(encoded), BATCH_SIZE):
                batch = tokenizer.pad(encoded[start : start + BATCH_SIZE], return_tensors="pt")
                base(**batch.to(DEVICE)).logits.softmax(-1).tolist()

    def timed(predict: Callable[..., Any], pairs: list[Any], number: int) -> float:
        return seconds(partial(predict, pairs[number * size : (number + 1) * size]))

    rows = []
    with tempfile.TemporaryDirectory() as cache:
        processor = SyntaxBertProcessor(tokenizer, model.config, AnnotationOptions(cache_dir=cache))
        nli = SyntaxNliPipeline(model, processor=processor, device=DEVICE, batch_size=BATCH_SIZE)
        for file in files:
            pairs = [(row["premise"], row["hypothesis"]) for row in Source(file).rows()]
            pairs = random.Random(0).sample(pairs, (rounds + 1) * size)
            contenders = {"base": partial(timed, stock, pairs), "graft": partial(timed, nli, pairs)}
            times = alternate(contenders, rounds)
            rows.append([Path(file).name, ratio(times["graft"], times["base"])])
    title = f"{rounds} rounds of {size} pairs, with {torch.get_num_threads()} threads"
    return Table(title, ["Set", "Time / base"], rows)


def main() -> None:
    """Print one table as Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    scores, times = commands.add_parser("table"), commands.add_parser("speed")
    scores.add_argument("base", help="A run with --correction false.")
    scores.add_argument("runs", help="A run, or a folder of its seeds.")
    times.add_argument("files", nargs="+")
    times.add_argument("--model", default="cross-encoder/nli-deberta-v3-xsmall")
    times.add_argument("--rounds", type=int, default=3)
    times.add_argument("--size", type=int, default=320)
    flags = parser.parse_args()
    if flags.command == "table":
        print(table(flags.base, flags.runs).markdown())
    else:
        print(speed(flags.model, flags.files, flags.rounds, flags.size).markdown())


if __name__ == "__main__":
    main()
