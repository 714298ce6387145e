"""Open a text file, whatever its compression, encoding and line ends."""

import gzip
import io
import shutil
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import chardet

from syntaxbert.core.errors import InputError
from syntaxbert.core.limits import MAX_EMPTY_LINES, MAX_LINE, check_expansion

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)


class _Unpacking(gzip.GzipFile):
    """Stops at a compression bomb, as soon as its ratio shows."""

    def _checked(self, block: bytes) -> bytes:
        packed = cast(BinaryIO, self.fileobj)
        check_expansion(Path(self.name), packed.tell(), self.tell())
        return block

    def read(self, size: int | None = -1) -> bytes:
        return self._checked(super().read(size))

    def read1(self, size: int = -1) -> bytes:
        return self._checked(super().read1(size))


class _BoundedText(io.TextIOWrapper):
    """Refuses a line, or a whole read, of over `limit` characters without holding it all.

    Attributes:
        by_sentence: the limit also holds for all the lines between two empty ones.
    """

    limit, by_sentence = MAX_LINE, False
    number = empty = since_empty = 0

    def _checked(self, text: str, unit: str) -> str:
        if len(text) > self.limit:
            raise InputError(
                f"{self.name}{unit} has over {self.limit:,} characters, which is the limit. Split "
                "it: JSON Lines, with one row to a line, can hold any number of rows."
            )
        return text

    def __next__(self) -> str:  # type: ignore[override]
        if not (line := self.readline(self.limit + 1)):
            raise StopIteration
        self.number += 1
        self.empty = self.empty + 1 if line.isspace() else 0
        self.since_empty = 0 if self.empty else self.since_empty + len(line)
        if self.by_sentence and self.since_empty > self.limit:
            raise InputError(
                f"{self.name}, line {self.number}: a sentence has over {self.limit:,} characters, "
                "which is the limit. Put an empty line after each sentence."
            )
        if self.empty > MAX_EMPTY_LINES:
            raise InputError(
                f"{self.name} has over {MAX_EMPTY_LINES:,} empty lines in a row. Remove them."
            )
        return self._checked(line, f", line {self.number}:") if len(line) > self.limit else line

    def read(self, size: int | None = -1) -> str:
        is_whole = size is None or size < 0
        return self._checked(super().read(self.limit + 1 if is_whole else size), "")


def _open_bytes(path: Path) -> gzip.GzipFile | io.BufferedReader:
    """Open a file, decompressing it if it is gzipped."""
    with path.open("rb") as stream:
        compressed = stream.read(2) == b"\x1f\x8b"
    return _Unpacking(path) if compressed else path.open("rb")


def _read_bytes(path: Path) -> bytes:
    """Read block by block, so that a compression bomb is stopped before it is whole."""
    with _open_bytes(path) as stream, io.BytesIO() as whole:
        shutil.copyfileobj(stream, whole)
        return whole.getvalue()


@lru_cache(maxsize=64)
def _encoding(path: Path, version: tuple[int, ...]) -> str:
    """Name a file's encoding from all its bytes, once for each `version` of the file."""
    data = _read_bytes(path)
    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError(
            f"{path} is not text, or is full of control characters. Give CSV, TSV, JSON, JSON "
            "Lines or CoNLL-U in UTF-8, or Parquet or .xlsx. Pickles are never loaded."
        )
    return encoding


def open_text(path: Path, limit: int = MAX_LINE, *, by_sentence: bool = False) -> TextIO:
    """Open a file as text, with every line ending in a plain newline, and at most `limit` long."""
    status = path.stat()
    encoding = _encoding(path, (status.st_ino, status.st_size, status.st_ctime_ns))
    stream = _BoundedText(_open_bytes(path), encoding=encoding)
    stream.limit, stream.by_sentence = limit, by_sentence
    return stream
