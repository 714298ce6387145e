"""Run an annotator's batches in this process or in several."""

import multiprocessing
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.annotators.base import Annotator
from syntaxbert.preprocessing.rows import Sentence

FEWEST_FOR_A_POOL = 64  # Sentences. Fewer are done sooner than a worker starts.
_in_this_worker: dict[str, Annotator] = {}


def _start(threads: int, started: Any) -> None:
    """Give the worker its share of the cores and the next GPU. End it if its parent dies."""
    import torch

    torch.set_num_threads(threads)
    with started.get_lock():
        number, started.value = started.value, started.value + 1
    if torch.cuda.is_available():
        torch.cuda.set_device(number % torch.cuda.device_count())

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _run(annotator: Annotator, batch: Sequence[Sentence]) -> list[Sentence]:
    return _in_this_worker.setdefault(annotator.signature, annotator).run(batch)


class Workers:
    """Spawned, and not forked, so that each can start CUDA. They start when there is work."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.pool: ProcessPoolExecutor | None = None

    def map(
        self, annotator: Annotator, batches: Sequence[Sequence[Sentence]]
    ) -> Iterator[list[Sentence]]:
        """Yield each batch's annotations, in order."""
        is_small = self.pool is None and sum(map(len, batches)) < FEWEST_FOR_A_POOL
        if self.count == 1 or is_small:
            yield from map(annotator.run, batches)
            return
        context = multiprocessing.get_context("spawn")
        self.pool = self.pool or ProcessPoolExecutor(
            self.count,
            context,
            _start,
            (max(1, (os.cpu_count() or 1) // self.count), context.Value("i", 0)),
        )
        try:
            yield from self.pool.map(_run, [annotator] * len(batches), batches)
        except BrokenProcessPool:
            raise InputError(
                "An annotation worker died, perhaps for lack of memory. Try again with a smaller "
                "--num_proc."
            ) from None

    def close(self) -> None:
        """Stop the workers."""
        if self.pool:
            self.pool.shutdown(cancel_futures=True)
            self.pool = None
