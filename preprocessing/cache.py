"""The annotation cache: one SQLite file, which several processes can share."""

import hashlib
import json
import logging
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.rows import Sentence

logger = logging.getLogger("syntaxbert")

_KEYS_PER_QUERY = 900


def default_cache_dir() -> Path:
    """Return $SYNTAXBERT_CACHE, or else a folder beside Hugging Face's own caches."""
    home = os.environ.get("HF_HOME") or Path(
        os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface"
    )
    return Path(os.environ.get("SYNTAXBERT_CACHE") or Path(home, "syntaxbert")).expanduser()


def cache_key(signature: str, request: Sentence) -> bytes:
    """Hash an annotator's name and version together with what it is asked to annotate."""
    return hashlib.blake2b(ascii((signature, request)).encode(), digest_size=16).digest()


class AnnotationCache:
    """Annotations by key, stored as JSON. Each write is a transaction, so a kill loses no more."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder) if folder else default_cache_dir()

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        path = self.folder / "annotations.sqlite"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(path, timeout=600)) as database, database:
                database.execute(
                    "CREATE TABLE IF NOT EXISTS annotations (key BLOB PRIMARY KEY, value TEXT)"
                )
                yield database
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"The annotation cache {path} cannot be used ({error}). Delete it if it is "
                "damaged, free some space, or set SYNTAXBERT_CACHE to a writable folder."
            ) from None

    def get(
        self, keys: Iterable[bytes], is_sound: Callable[[Sentence], bool] = lambda _: True
    ) -> dict[bytes, Sentence]:
        """Return the entries that exist. Damaged ones are left out, to be computed again."""
        wanted, found, stored = list(keys), {}, 0
        with self._open() as database:
            for start in range(0, len(wanted), _KEYS_PER_QUERY):
                part = wanted[start : start + _KEYS_PER_QUERY]
                marks = ",".join("?" * len(part))
                query = f"SELECT key, CAST(value AS BLOB) FROM annotations WHERE key IN ({marks})"
                for key, text in database.execute(query, part):
                    stored += 1
                    with suppress(ValueError, TypeError, LookupError, RecursionError):
                        if isinstance(entry := json.loads(text), dict) and is_sound(entry):
                            found[key] = entry
        if stored > len(found):
            logger.warning(
                f"{stored - len(found):,} entries of the cache in {self.folder} are damaged, and "
                "are computed again."
            )
        return found

    def put(self, entries: Mapping[bytes, Sentence]) -> None:
        """Store entries, in place of any that are there."""
        values = [(key, json.dumps(value)) for key, value in entries.items()]
        with self._open() as database:
            database.executemany("INSERT OR REPLACE INTO annotations VALUES (?, ?)", values)
