"""Open a text file, whatever its compression, encoding and line ends."""

import gzip
import io
import logging
from pathlib import Path
from typing import IO, Any

import chardet

from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.limits import MAX_EMPTY_LINES, MAX_LINE, check_expansion

logger = logging.getLogger("syntaxbert")

_BLOCK = 1 << 20
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_ANNOUNCED: set[Path] = set()


class _Unpacking(gzip.GzipFile):
    """Stops at a compression bomb, as soon as its ratio shows."""

    def _checked(self, block: bytes) -> bytes:
        packed: Any = self.fileobj
        check_expansion(Path(self.name), packed.tell(), self.tell())
        return block

    def read(self, size: int | None = -1) -> bytes:
        return self._checked(super().read(size))

    def read1(self, size: int = -1) -> bytes:
        return self._checked(super().read1(size))


class _BoundedText(io.TextIOWrapper):
    """Refuses a line, or a whole read, of over `limit` characters without holding it all."""

    limit = MAX_LINE
    number = empty = 0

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
        if self.empty > MAX_EMPTY_LINES:
            raise InputError(
                f"{self.name} has over {MAX_EMPTY_LINES:,} empty lines in a row. Remove them."
            )
        return self._checked(line, f", line {self.number}:") if len(line) > self.limit else line

    def read(self, size: int | None = -1) -> str:
        return self._checked(super().read(self.limit + 1 if size is None or size < 0 else size), "")


def open_bytes(path: Path) -> Any:
    """Open a file, decompressing it if it is gzipped."""
    with path.open("rb") as stream:
        compressed = stream.read(2) == b"\x1f\x8b"
    return _Unpacking(path) if compressed else path.open("rb")


def find_encoding(path: Path) -> str:
    """Name a file's encoding, from its first block that is not plain ASCII."""
    with open_bytes(path) as stream:
        blocks = iter(lambda: stream.read(_BLOCK), b"")
        sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    encoding = chardet.detect(
        sample, max_bytes=_BLOCK, include_encodings=_ENCODINGS, compat_names=False
    )["encoding"]
    if encoding is None or (b"\0" in sample and not encoding.startswith(("utf-16", "utf-32"))):
        raise InputError(
            f"{path} is not text. Give CSV, TSV, JSON, JSON Lines, CoNLL-U, Parquet or .xlsx. "
            "Pickles are never loaded."
        )
    if encoding == "cp1252" and not sample.decode("utf-8", "ignore").isascii():
        raise InputError(f"{path} mixes UTF-8 with another encoding. Save it again as UTF-8.")
    if encoding == "cp1252" and path not in _ANNOUNCED:
        _ANNOUNCED.add(path)
        logger.warning(f"{path} is not UTF-8, so it is read as Windows-1252.")
    return encoding


def open_text(path: Path, limit: int = MAX_LINE) -> IO[str]:
    """Open a file as text, with every line ending in a plain newline, and at most `limit` long."""
    encoding = find_encoding(path)
    stream = _BoundedText(open_bytes(path), encoding=encoding)
    stream.limit = limit
    return stream
