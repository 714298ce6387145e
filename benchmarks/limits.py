"""Time and memory as the text grows, under a memory cap: `python -m benchmarks.limits [MODEL]`."""

import resource
import sys
from contextlib import suppress
from functools import partial

import syntaxbert
from benchmarks.serving import MODEL
from benchmarks.timing import seconds
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.rows import MAX_CHARACTERS

MEMORY_CAP = 6 * 2**30  # Bytes of address space.
UNITS = {
    "Sentences": "The owl chased the fox. ",
    "Short words": "a b ",
    "No spaces": "猫が寝ている。",
    "One word": "a",
}


def answer(nli: syntaxbert.SyntaxNliPipeline, text: str) -> None:
    """Ask about a text against itself. One past the limit is refused."""
    with suppress(*[syntaxbert.InputError] if len(text) > MAX_CHARACTERS else []):
        nli(text, text)


def main(model: str = MODEL) -> None:
    """Print the seconds for each kind and size of text, and the process's peak memory so far."""
    nli = syntaxbert.SyntaxNliPipeline(syntaxbert.graft(model), device="cpu")
    nli("An owl slept.", "An owl slept.")
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    rows = []
    for size in (MAX_CHARACTERS // 100, MAX_CHARACTERS // 10, MAX_CHARACTERS, 10 * MAX_CHARACTERS):
        texts = [unit * (size // len(unit)) for unit in UNITS.values()]
        times = [f"{seconds(partial(answer, nli, text)):.3f}" for text in texts]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        rows.append([f"{size:,}", *times, f"{peak:,}"])
    print(Table("Seconds for one pair", ["Characters a side", *UNITS, "Peak MB"], rows).markdown())


if __name__ == "__main__":
    main(*sys.argv[1:])
