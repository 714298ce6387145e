"""`python -m benchmarks.corpus_size FILE`: reading and featurising 50,000 and 500,000 rows."""

import resource
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from syntaxbert.core.writing import write_jsonl
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.training.arguments import parse_arguments
from syntaxbert.training.data import RunDataLoader
from syntaxbert.training.start import load_model


def main(path: str) -> None:
    """Repeat an annotated file up to each size, and prepare it as a `dc` run does."""
    rows, table = Source(path).rows(), []
    for size in (50_000, 500_000):
        with tempfile.TemporaryDirectory() as folder:
            repeated = enumerate(islice(cycle(rows), size))
            write_jsonl(f"{folder}/rows.jsonl", (row | {"id": number} for number, row in repeated))
            encoder = ["--model_name_or_path", "sentence-transformers/all-MiniLM-L6-v2"]
            arguments = parse_arguments([*encoder, "--train_file", f"{folder}/rows.jsonl"])
            loader = RunDataLoader(arguments, *load_model(arguments), Path(folder))
            start = time.process_time()
            loader.load()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
            table.append([f"{size:,}", f"{time.process_time() - start:.1f}", f"{peak:.2f}"])
    print(Table("Reading and featurising", ["Rows", "CPU seconds", "Peak GB"], table).markdown())


if __name__ == "__main__":
    main(sys.argv[1])
