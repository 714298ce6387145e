"""The README's table, the shipped head against its base: `python -m benchmarks.headline DATA`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.public_sets import PUBLIC_SETS, PublicSet
from syntaxbert import SyntaxNliPipeline, graft
from syntaxbert.core.console import command_line
from syntaxbert.core.errors import InputError
from syntaxbert.evaluation.metrics import as_predicted, decide
from syntaxbert.evaluation.statistics import difference
from syntaxbert.pages.tables import Table, percent
from syntaxbert.preprocessing.rows import Row
from syntaxbert.preprocessing.sampling import fair_sample

BASE = "cross-encoder/nli-deberta-v3-xsmall"
HEADER = ["Set", "Rows", "Base", "Grafted", "Difference", "Fixed", "Broken"]


def is_right(rows: Sequence[Row], scores: Sequence[dict[str, float]]) -> np.ndarray:
    """Return 1 for each right answer, and 0 for each wrong one."""
    gold = [row["label"] for row in as_predicted(rows, scores)]
    return np.equal(decide(gold, scores, "sum"), gold).astype(float)


def scored(nli: SyntaxNliPipeline, rows: Sequence[Row]) -> list[str]:
    """Return a set's cells. One pass gives both answers, from raw text whatever the rows hold."""
    answers = nli([(row["premise"], row["hypothesis"]) for row in rows], top_k=None)
    scores = [{each["label"]: each["score"] for each in ranked} for ranked in answers]
    before = is_right(rows, [ranked[0]["base_scores"] for ranked in answers])
    after = is_right(rows, scores)
    # A run that stands twice adds no variance, which leaves that of the rows.
    change = difference(np.stack([after, after]), np.stack([before, before]))
    low, high = change.interval or (change.value, change.value)
    return [
        f"{len(rows):,}",
        percent(before.mean()),
        percent(after.mean()),
        f"{100 * change.value:+z.1f} ({100 * low:+z.1f} to {100 * high:+z.1f})",
        f"{(after > before).sum():,}",
        f"{(after < before).sum():,}",
    ]


def gather(sets: Sequence[PublicSet], folder: Path) -> tuple[dict[str, list[Row]], list[str]]:
    """Return the rows of each set that can be read, and notes on absent or different sets."""
    found, notes = {}, []
    for each in sets:
        try:
            rows = found[each.title] = each.rows(folder)
        except InputError as error:
            notes.append(f"{each.title} is missing. It is published at {each.published}. {error}")
            continue
        if len(rows) != each.size:
            notes.append(
                f"{each.title} has {len(rows):,} labelled rows here, and {each.size:,} in the "
                "README's table."
            )
    return found, notes


def main(argv: Sequence[str] | None = None) -> None:
    """Print the table as Markdown, and below it what is missing."""
    names = [each.name for each in PUBLIC_SETS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="A folder with the sets' files, at any depth.")
    parser.add_argument("--sets", nargs="+", choices=names, default=names)
    parser.add_argument("--sample", type=int, help="Score a fixed sample of N rows of each set.")
    parser.add_argument("--model", default=BASE, help="The base.")
    flags = parser.parse_args(argv)
    if flags.sample is not None and flags.sample < 1:
        raise InputError("--sample must be 1 or more.")
    found, notes = gather([each for each in PUBLIC_SETS if each.name in flags.sets], flags.data)
    if not found:
        print(*notes, sep="\n", file=sys.stderr)
        raise InputError(f"No set was found. Put their files in {flags.data}, or name a folder.")
    nli, lines = SyntaxNliPipeline(graft(flags.model)), []
    for title, rows in found.items():
        places = fair_sample([row["label"] for row in rows], flags.sample or len(rows))
        lines.append([title, *scored(nli, [rows[place] for place in sorted(places)])])
        print(*lines[-1], sep="  ", file=sys.stderr)
    print(Table(f"{flags.model}, with the shipped head", HEADER, lines).markdown())
    print(*(f"- {note}" for note in notes), sep="\n")


if __name__ == "__main__":
    with command_line():
        main()
