"""Write files whole or not at all."""

import gzip
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from syntaxbert.preprocessing.errors import InputError

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str)


def to_line(row: Any) -> str:
    """Return a line of JSON Lines. Characters that other tools take for line ends are escaped."""
    line = _ENCODER.encode(row)
    if not line.isascii():
        for character in "\x85\u2028\u2029":
            line = line.replace(character, f"\\u{ord(character):04x}")
    return line + "\n"


@contextmanager
def atomic_text(path: str | Path) -> Iterator[IO[str]]:
    """Open a temporary file that takes the name `path` once it is complete. ".gz" compresses."""
    path = Path(path)
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file. Give the name of a file to write.")
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with (
            gzip.open(partial, "wt", compresslevel=1, encoding="utf-8")
            if path.suffix == ".gz"
            else partial.open("w", encoding="utf-8", newline="\n")
        ) as stream:
            yield stream
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error}). Choose another place.") from None
    finally:
        if partial.exists():
            partial.unlink()


def check_jsonl_name(path: str) -> None:
    """Refuse a name under which JSON Lines would be read back as another format."""
    if not path.removesuffix(".gz").endswith((".jsonl", ".json", ".ndjson")):
        raise InputError(f"{path} would hold JSON Lines. End its name in .jsonl or .jsonl.gz.")


def write_jsonl(path: str | Path, rows: Iterable[Any]) -> None:
    """Write one line per row."""
    with atomic_text(path) as stream:
        stream.writelines(map(to_line, rows))


def write_json(path: str | Path, value: Any) -> None:
    """Write indented JSON."""
    with atomic_text(path) as stream:
        stream.write(json.dumps(value, indent=2, default=str) + "\n")
