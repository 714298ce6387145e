"""`python -m benchmarks.overhead ENCODER FILE [ARCHITECTURE]`: the time that it adds to `bert`."""

import random
import sys
import tempfile
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.timing import DEVICE, alternate, ratio, seconds
from benchmarks.training import BATCH_SIZE, our_trainer, timed_rounds
from syntaxbert.core.writing import write_jsonl
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.readers.source import Source

ROUNDS = 8


def readout_seconds(trainer: Any, features: Any, rounds: list[list[int]], number: int) -> float:
    """Time the layers after the encoder, forward and backward, on one round's batch."""
    batch = trainer.data_collator([features[row] for row in rounds[number - 1]])
    batch = {name: tensor.to(DEVICE) for name, tensor in batch.items()}
    states = trainer.model.get_input_embeddings()(batch["input_ids"]).detach().requires_grad_()
    batch["embeddings"] = states.detach()
    readout = trainer.model.syntaxbert.readout
    return seconds(lambda: readout(states, batch)["pooler_output"].sum().backward())


def main(encoder: str, path: str, architecture: str = "dc") -> None:
    """Alternate the two models batch by batch, and time the added layers on the same batches."""
    rows = random.Random(0).sample(Source(path).rows(), ROUNDS * BATCH_SIZE)
    rounds = [list(range(n, n + BATCH_SIZE)) for n in range(0, len(rows), BATCH_SIZE)]
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        write_jsonl(file := Path(folder, "rows.jsonl"), rows)
        bert, ours = (our_trainer(encoder, name, file) for name in ("bert", architecture))
        contenders: dict[str, Any] = {
            "bert": timed_rounds(bert, bert.train_dataset, rounds),
            architecture: timed_rounds(ours, ours.train_dataset, rounds),
            "its own layers": partial(readout_seconds, ours, ours.train_dataset, rounds),
        }
        times = alternate(contenders, ROUNDS)
    table = [[name, ratio(own, times["bert"])] for name, own in times.items()]
    print(Table(f"{encoder} on {path}", ["Part", "Time / our bert"], table).markdown())


if __name__ == "__main__":
    main(*sys.argv[1:])
