"""Choose a file's reader. A new format is one file and one line here."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from syntaxbert.core.errors import InputError, refusing
from syntaxbert.preprocessing.readers.arrow import read_parquet
from syntaxbert.preprocessing.readers.conllu_files import read_conllu
from syntaxbert.preprocessing.readers.delimited import read_delimited
from syntaxbert.preprocessing.readers.excel import read_excel
from syntaxbert.preprocessing.readers.json_files import read_json
from syntaxbert.preprocessing.readers.options import ReadOptions, TableOptions
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import Row

RawRows = Iterator[tuple[int | None, Row]]  # Each row as the file has it, and its line if known.

READERS: dict[str, Callable[[Path, ReadOptions], RawRows]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".parquet": read_parquet,
    ".xlsx": read_excel,
    ".xlsm": read_excel,
    ".conllu": read_conllu,
}
REFUSED = {
    ".xls": "is in Excel's old format. Save it as .xlsx or CSV.",
    ".ods": "is an OpenDocument sheet. Save it as .xlsx or CSV.",
    **dict.fromkeys((".pkl", ".pickle", ".pt"), "is a pickle, which is never loaded. Use JSON."),
}


@contextmanager
def readable(path: Path | str) -> Iterator[None]:
    """Report a file that is absent, cut short or wrongly encoded as the user's mistake."""
    fix = "Check the path, and that the file is whole and saved as UTF-8."
    try:
        with refusing(f"{path} cannot be read", fix, OSError, EOFError, UnicodeError, zlib.error):
            yield
    except RecursionError:
        raise InputError(f"{path} is nested too deeply. Correct it.") from None
    except MemoryError:
        raise InputError(f"{path} does not fit in memory. Split it, or use JSON Lines.") from None


def suffix_of(path: Path) -> str:
    """Return a file's ending in lower case, whether or not it is gzipped."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_file(path: Path, options: ReadOptions) -> RawRows:
    """Read a file by its ending, or by its first character if the ending says nothing."""
    suffix = suffix_of(path)
    if suffix in REFUSED:
        raise InputError(f"{path} {REFUSED[suffix]}")
    with readable(path):
        if not path.is_file():
            raise InputError(f"{path} is not a regular file. Save the rows to one first.")
        if suffix not in READERS:
            with open_text(path) as stream:
                start = "".join(stream.read(200).split())
            suffix = ".json" if start.startswith(('{"', "[{")) else ".csv"
        yield from READERS[suffix](path, options)


def read_table(
    path: Path, is_header: Callable[[Sequence[str]], bool], fix: str, sheet: str | None = None
) -> RawRows:
    """Read a file of any format whose rows need hold no text.

    Args:
        is_header: tells a table's header by its cells.
        fix: what to do about a table that has none.
    """
    return read_file(path, TableOptions(is_header=is_header, fix=fix, sheet=sheet))
