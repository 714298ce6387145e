"""Open a text file, whatever its compression, encoding and line ends."""

import gzip
import io
import logging
from pathlib import Path
from typing import IO, Any

import chardet

from syntaxbert.preprocessing.errors import InputError

logger = logging.getLogger("syntaxbert")

_BLOCK = 1 << 20
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_ANNOUNCED: set[Path] = set()


def open_bytes(path: Path) -> Any:
    """Open a file, decompressing it if it is gzipped."""
    with path.open("rb") as stream:
        compressed = stream.read(2) == b"\x1f\x8b"
    return gzip.open(path) if compressed else path.open("rb")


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


def open_text(path: Path) -> IO[str]:
    """Open a file as text, with every line ending in a plain newline."""
    return io.TextIOWrapper(open_bytes(path), encoding=find_encoding(path))
