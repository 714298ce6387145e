"""Read the sentences to audit on, from plain text or from a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from syntaxbert.core.errors import InputError, located
from syntaxbert.core.writing import note_input
from syntaxbert.preprocessing.annotators.spelling import split_sentences
from syntaxbert.preprocessing.readers.columns import ALIASES, is_header, squash
from syntaxbert.preprocessing.readers.delimited import HEADER_SEARCH_LINES, SEPARATORS, split
from syntaxbert.preprocessing.readers.files import read_table, readable
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import SIDES, Record, check_text, is_blank, sides_of

_PLAIN = ("", ".txt", ".text", ".md")
_DELIMITED = (".csv", ".tsv")
_TEXT_COLUMNS = ("sentence", "sentences", "texts", *ALIASES["premise"].split())
_FIX = (
    "Name the column of sentences with --text_columns. If there is no header, also name every "
    "column in order, as in --columns id,text."
)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield the lines that hold anything, with their numbers."""
    note_input(path)
    with readable(path), open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            if not is_blank(line.strip(SEPARATORS + "\n")):
                yield number, line.strip()


def _text_columns(names: Sequence[str]) -> list[str]:
    return [name for name in names if squash(name) in _TEXT_COLUMNS]


def _is_plain_text(path: Path) -> bool:
    """Tabs between words make a table of it, and so does a header that names a text column."""
    lines = [line for _, line in _lines(path)]
    headers = (line.split(separator) for line in lines[:1] for separator in SEPARATORS)
    has_header = any(len(cells) > 1 and _text_columns(cells) for cells in headers)
    return not has_header and not any("\t" in line for line in lines)


def _has_one_column(path: Path) -> bool:
    """A separator that divides most of the first lines is a table's, and not a sentence's."""
    lines = [line for _, line in islice(_lines(path), HEADER_SEARCH_LINES)]
    for separator in SEPARATORS:
        divided = sum(len(split(line, separator)) > 1 for line in lines)
        if 2 * divided > len(lines):
            return False
    return True


def _column_names(path: Path, options: ReadOptions) -> list[str]:
    """Return the names of a table's columns, of which one must be known to hold text."""
    if options.columns:
        return options.column_names()
    rows = read_table(path, lambda cells: bool(_text_columns(cells)), _FIX, options.sheet)
    return next((list(row) for _, row in rows), [])


def _finding_text(path: Path, options: ReadOptions) -> ReadOptions:
    """Return the options that read a table's pairs, or else its one column of text."""
    names = _column_names(path, options)
    if not names:
        raise InputError(f"{path} is empty. Give a table with at least one row.")
    if is_header(names, options):
        return options
    found = names if len(names) == 1 else _text_columns(names)
    if len(found) != 1:
        raise InputError(f"{path} has the columns {', '.join(names[:12])}. {_FIX}")
    return replace(options, text_columns=found)


def _cells(spec: str, options: ReadOptions) -> Iterator[tuple[str, str]]:
    source = Source(spec, options)
    source.task = None  # Labels are not needed.
    source.survey()
    for place, row in source:
        for side in sides_of(row):
            yield place, row[side]


def _only_column(spec: str, options: ReadOptions) -> Iterator[tuple[str, str]]:
    """It may have a header of any name, or none. A first cell of a word or two is a header."""
    cells = _cells(spec, replace(options, columns=["text"], text_columns=["text"]))
    for place, text in islice(cells, 1):
        if len(text.split()) > 2 or text.endswith((".", "!", "?")):
            yield place, text
    yield from cells


def _texts(spec: str, options: ReadOptions) -> Iterator[tuple[str, str]]:
    """Yield each line or cell of text, after its place."""
    path = Path(spec)
    is_named = options.text_columns or options.premise_column or options.hypothesis_column
    if is_named or not path.is_file():
        return _cells(spec, options)
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if ending in _PLAIN and not options.columns and _is_plain_text(path):
        return ((f"{spec}, line {number}", line) for number, line in _lines(path))
    if ending in _DELIMITED and not options.columns and _has_one_column(path):
        return _only_column(spec, options)
    return _cells(spec, _finding_text(path, options))


def read_sentences(spec: str, options: ReadOptions) -> list[Record]:
    """Return each distinct sentence, as a row of one text."""
    places: dict[str, str] = {}
    for place, text in _texts(spec, options):
        with located(place):
            check_text(text, "the text")
        for sentence in split_sentences(" ".join(text.split())):
            places.setdefault(sentence, place)
    if not places:
        raise InputError(f"{spec} is empty. Give a file with a sentence on each line.")
    return [Record(place, {SIDES[0]: text}) for text, place in places.items()]
