"""Run an annotator on many sentences: each distinct one once, through the cache and the workers."""

from collections.abc import Sequence
from math import ceil

from tqdm.auto import tqdm

from syntaxbert.core.errors import InputError, located
from syntaxbert.preprocessing.annotators.base import Annotator
from syntaxbert.preprocessing.cache import AnnotationCache, cache_key
from syntaxbert.preprocessing.rows import Sentence
from syntaxbert.preprocessing.workers import Workers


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
