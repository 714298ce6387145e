"""JSON Lines, and JSON that holds a list of rows."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from syntaxbert.core.errors import InputError, located
from syntaxbert.core.limits import MAX_JSON
from syntaxbert.preprocessing.readers.columns import is_header, match_columns
from syntaxbert.preprocessing.readers.options import ReadOptions, TableOptions
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import SIDES, Row


def _without_repeats(entries: list[tuple[str, Any]]) -> Row:
    if len(row := dict(entries)) < len(entries):
        key, _ = Counter(key for key, _ in entries).most_common(1)[0]
        raise InputError(f'has the key "{key}" twice in one object. Rename or remove one.')
    return row


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _tables_in(document: Row, options: ReadOptions) -> dict[str, list[Any]]:
    """Return the lists of rows that an object holds. A list of sources is none."""
    roles = match_columns(document, options) if len(document) > 1 else {}
    tables = {
        key: value
        for key, value in document.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
        if roles.get(key) not in SIDES
    }
    readable = {key: rows for key, rows in tables.items() if is_header(list(rows[0]), options)}
    if len(readable) > 1:
        raise InputError(
            f"has rows under {' and '.join(readable)}. Save each list to its own file."
        )
    return readable or tables


def _rows_of(document: Any, options: ReadOptions) -> list[Any]:
    """Find the rows in a list, in the one table of an object, or in an object of columns."""
    if isinstance(document, dict):
        document = document.get("testRunData", document)  # As DeepEval saves its latest run.
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    tables = {} if is_header(list(document), options) else _tables_in(document, options)
    if len(tables) == 1:
        return tables.popitem()[1]
    values = list(document.values())
    lists = [value for value in values if isinstance(value, list)]
    if values and all(isinstance(value, dict) for value in values):
        if odd := [key for value in values for key in value.keys() ^ values[0].keys()]:
            raise InputError(
                f'its columns have different keys: only some have "{odd[0]}". Give each row a '
                "value in every column."
            )
        lists = [[value[key] for key in values[0]] for value in values]
    if len(lists) == len(values) > 1 and len(set(map(len, lists))) == 1:
        return [dict(zip(document, cells, strict=True)) for cells in zip(*lists, strict=True)]
    return [document]


def _parse(text: str, path: Path, line: int, unit: str = "row") -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        number = line + text.rstrip().count("\n", 0, error.pos)
        raise InputError(
            f"{path}, {unit} {number}: is not valid JSON ({error.msg}, at column {error.colno}). "
            "Correct that line."
        ) from None
    except InputError as error:
        raise InputError(f"{path}, {unit} {line}: {error}") from None
    except ValueError:
        raise InputError(f"{path}, {unit} {line}: holds too long a number. Quote it.") from None
    except RecursionError:
        raise InputError(
            f"{path}, {unit} {line}: is nested too deeply. Correct that line."
        ) from None


def _values(path: Path, options: ReadOptions) -> Iterator[tuple[int | None, Any]]:
    with open_text(path, MAX_JSON) as stream:
        lines = ((number, text) for number, text in enumerate(stream, 1) if not text.isspace())
        number, first = next(lines, (0, ""))
        if not first:
            return
        if first.lstrip()[0] == "[" or first.rstrip()[-1] in "{[,":
            document, line = _parse(first + stream.read(), path, number, "line"), None
        else:
            document, line = _parse(first, path, number), number
        second = list(islice(lines, 1))
        with located(str(path)):
            rows = [document] if second else _rows_of(document, options)
        yield from ((line, row) for row in rows)
        yield from ((number, _parse(text, path, number)) for number, text in chain(second, lines))


def read_json(path: Path, options: ReadOptions | None = None) -> Iterator[tuple[int | None, Row]]:
    """Yield each object, with its line if it has one to itself. Without options, a treebank's."""
    options = options or TableOptions(is_header=lambda names: "words" in names, fix="")
    for count, (line, row) in enumerate(_values(path, options), 1):
        if isinstance(row, list) and row and len(row) == len(names := options.column_names()):
            row = dict(zip(names, row, strict=True))
        if not isinstance(row, dict):
            raise InputError(
                f"{path}, row {count}: is of type {type(row).__name__}. Each row must be an object."
            )
        yield line, row
