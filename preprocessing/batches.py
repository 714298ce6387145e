"""Run an annotator on many sentences: each distinct one once, through the cache, in any process."""

import multiprocessing
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from math import ceil
from typing import Any

from tqdm.auto import tqdm

from syntaxbert.core.errors import InputError, located
from syntaxbert.preprocessing.annotators.base import Annotator
from syntaxbert.preprocessing.cache import AnnotationCache, cache_key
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


def _size(request: Sentence) -> int:
    return len(request.get("words") or request["text"])


class BatchRunner:
    """The workers and the progress bar of one pass over rows. Threads do not share one."""

    def __init__(self, cache: AnnotationCache, num_proc: int, bar: tqdm | None) -> None:
        self.cache, self.workers, self.bar = cache, Workers(num_proc), bar

    def run(
        self, annotator: Annotator, sentences: Sequence[Sentence], places: Sequence[str], need: str
    ) -> list[Sentence]:
        """Return each sentence's new columns. `need` says why the first one is annotated."""
        with located(f"{places[0]} {need}, and annotating failed"):
            requests = [annotator.request(sentence) for sentence in sentences]
            keys = [cache_key(annotator.signature, request) for request in requests]
            found = self._answers(annotator, dict(zip(keys, requests, strict=True)))
        for place, key in zip(places, keys, strict=True):
            if "error" in found[key]:
                raise InputError(
                    f"{place} could not be annotated by {annotator.signature} "
                    f"({found[key]['error']}). Correct or remove the row."
                )
        return [found[key] for key in keys]

    def _answers(
        self, annotator: Annotator, requests: dict[bytes, Sentence]
    ) -> dict[bytes, Sentence]:
        found = self.cache.get(requests, annotator.is_sound)
        todo = [key for key in requests if key not in found]
        todo.sort(key=lambda key: _size(requests[key]))
        share = ceil(len(todo) / self.workers.count)
        size = max(1, min(annotator.batch_size, share))
        batches = [todo[start : start + size] for start in range(0, len(todo), size)]
        outputs = self.workers.map(annotator, [[requests[key] for key in each] for each in batches])
        for number, (batch, results) in enumerate(zip(batches, outputs, strict=True), 1):
            entries = dict(zip(batch, results, strict=True))
            self.cache.put({key: each for key, each in entries.items() if "error" not in each})
            found.update(entries)
            if self.bar is not None:
                self.bar.set_postfix_str(f"batch {number}/{len(batches)}", refresh=False)
                self.bar.update(0)
        return found

    def count_rows(self, count: int) -> None:
        """Show that more rows are done."""
        if self.bar is not None:
            self.bar.update(count)

    def close(self) -> None:
        """Stop the workers, and end the bar."""
        self.workers.close()
        if self.bar is not None:
            self.bar.close()
