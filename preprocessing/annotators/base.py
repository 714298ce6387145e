"""What every annotator shares."""

import hashlib
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from syntaxbert.core.errors import InputError, first_line, require
from syntaxbert.preprocessing.rows import Sentence, check_frames

SEGMENT_WORDS = 200
_SENTENCE_ENDS = (".", "!", "?", ";")
_ONE_THREAD = threading.RLock()  # Neither spaCy nor Stanza may be called by two threads at once.


def fingerprint(path: Path) -> str:
    """Hash the contents of a file or a folder, to stand for a model's version."""
    digest = hashlib.sha256()
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file() and "__pycache__" not in file.parts:
            with file.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:12]


def segments(words: Sequence[str], limit: int = SEGMENT_WORDS) -> Iterator[slice]:
    """Cut words into stretches of at most `limit`, after a sentence's end where there is one."""
    start = 0
    while len(words) - start > limit:
        places = range(start + limit, start + limit // 4, -1)
        end = next((end for end in places if words[end - 1].endswith(_SENTENCE_ENDS)), places[0])
        yield slice(start, end)
        start = end
    yield slice(start, len(words))


class Annotator(ABC):
    """Adds layers to sentences. Creating one is cheap: its model loads on first use."""

    batch_size = 256
    device: str | None = None  # The one that the user chose. Without one, a GPU if there is one.

    def __init__(self, model: str | None = None) -> None:
        self.model = model

    @abstractmethod
    def identify(self) -> str:
        """Name the annotator and its model's version, if possible without loading the model."""

    @abstractmethod
    def load(self) -> Any:
        """Load the model."""

    @abstractmethod
    def request(self, sentence: Sentence) -> Sentence:
        """Return the part of a sentence that decides its annotation. It is the cache key."""

    @abstractmethod
    def annotate(self, requests: Sequence[Sentence]) -> list[Sentence]:
        """Return the new columns for each request."""

    def is_sound(self, result: Sentence) -> bool:
        """Whether a cached result has the shape that `annotate` gives. It may also raise."""
        return True

    @cached_property
    def signature(self) -> str:
        """The name that keys the cache and is recorded in rows."""
        return self.identify()

    def torch_device(self) -> str:
        """Return where a neural model runs."""
        return self.device or ("cuda" if require("torch").cuda.is_available() else "cpu")

    def answers_to(self, signature: str) -> bool:
        """Whether a signature that a run has stored names this annotator and this model."""
        return signature == self.signature

    def stored_model(self) -> str | None:
        """Return `model` as a checkpoint should store it."""
        return self.model

    @cached_property
    def loaded(self) -> Any:
        """The model."""
        return self.load()

    def __getstate__(self) -> dict[str, Any]:
        """Leave the model behind: each worker loads its own."""
        return {name: value for name, value in vars(self).items() if name != "loaded"}

    def run(self, requests: Sequence[Sentence]) -> list[Sentence]:
        """Annotate a batch. If it fails, go one by one, and give the culprit an `error` entry."""
        with _ONE_THREAD:
            _ = self.loaded
            try:
                return self.annotate(requests)
            except InputError:
                raise
            except Exception as error:
                if len(requests) == 1:
                    return [{"error": f"{type(error).__name__}: {first_line(error)}"}]
        return [self.run([request])[0] for request in requests]


class RoleLabeller(Annotator):
    """An annotator that adds frames. Long sentences are labelled segment by segment."""

    needs: tuple[str, ...] = ("words",)

    @abstractmethod
    def label(self, sentences: Sequence[Sentence]) -> list[list[dict[str, Any]]]:
        """Return each sentence's frames."""

    def is_sound(self, result: Sentence) -> bool:
        """Check the frames against each other."""
        frames = result["frames"]
        check_frames(frames, len(frames[0]["tags"]) if frames else 0, "frames")
        return len(result) == 1

    def request(self, sentence: Sentence) -> Sentence:
        """Keep the columns that the labeller reads."""
        return {name: sentence[name] for name in self.needs}

    def annotate(self, requests: Sequence[Sentence]) -> list[Sentence]:
        """Label each segment, and pad its frames to the whole sentence."""
        parts = [(n, cut) for n, each in enumerate(requests) for cut in segments(each["words"])]
        pieces = [{name: column[cut] for name, column in requests[n].items()} for n, cut in parts]
        results: list[Sentence] = [{"frames": []} for _ in requests]
        for (number, cut), frames in zip(parts, self.label(pieces), strict=True):
            before, after = ["O"] * cut.start, ["O"] * (len(requests[number]["words"]) - cut.stop)
            for frame in frames:
                predicate, tags = frame["predicate"] + cut.start, before + frame["tags"] + after
                results[number]["frames"].append({"predicate": predicate, "tags": tags})
        return results
