"""Open a text file, whatever its compression, encoding and line ends."""

import codecs
import gzip
import io
import logging
import re
from itertools import chain
from pathlib import Path
from typing import IO, Any

from preprocessing.errors import InputError

logger = logging.getLogger("syntaxbert")

_BLOCK = 1 << 20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_ANNOUNCED: set[Path] = set()


def open_bytes(path: Path) -> Any:
    """Open a file, decompressing it if it is gzipped."""
    with path.open("rb") as stream:
        compressed = stream.read(2) == b"\x1f\x8b"
    return gzip.open(path) if compressed else path.open("rb")


def find_encoding(path: Path) -> str:
    """Go by the byte order mark, else by UTF-16's zero bytes, else try UTF-8 and Windows-1252."""
    with open_bytes(path) as stream:
        block = stream.read(_BLOCK)
        for mark, encoding in _MARKS:
            if block.startswith(mark):
                return encoding
        even, odd = block[:400:2].count(0), block[1:400:2].count(0)
        if max(even, odd) > len(block[:400]) / 4 and min(even, odd) * 10 <= max(even, odd):
            return "utf-16-le" if odd > even else "utf-16-be"
        if b"\0" in block:
            raise InputError(
                f"{path} is not text. Give CSV, TSV, JSON, JSON Lines, CoNLL-U, Parquet or .xlsx. "
                "Pickles are never loaded."
            )
        decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        invalid = accented = False
        for part in chain([block], iter(lambda: stream.read(_BLOCK), b""), [b""]):
            if not (text := decoder.decode(part, final=not part)).isascii():
                invalid |= bool(_STRAY_BYTE.search(text))
                accented |= not _STRAY_BYTE.sub("", text).isascii()
    if invalid and accented:
        raise InputError(f"{path} mixes UTF-8 with another encoding. Save it again as UTF-8.")
    if invalid and path not in _ANNOUNCED:
        _ANNOUNCED.add(path)
        logger.warning(f"{path} is not UTF-8, so it is read as Windows-1252.")
    return "cp1252" if invalid else "utf-8"


def open_text(path: Path) -> IO[str]:
    """Open a file as text, with every line ending in a plain newline."""
    return io.TextIOWrapper(open_bytes(path), encoding=find_encoding(path))
