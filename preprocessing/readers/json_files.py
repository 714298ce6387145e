"""JSON Lines, and JSON that holds a list of rows."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from syntaxbert.preprocessing.errors import InputError, located
from syntaxbert.preprocessing.limits import MAX_JSON
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import Row


def _without_repeats(entries: list[tuple[str, Any]]) -> Row:
    if len(row := dict(entries)) < len(entries):
        key, _ = Counter(key for key, _ in entries).most_common(1)[0]
        raise InputError(f'has the key "{key}" twice in one object. Rename or remove one.')
    return row


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _rows_of(document: Any) -> list[Any]:
    """Find the rows in a list, in the one list of an object, or in an object of columns."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    lists = [value for value in values if isinstance(value, list)]
    tables = [value for value in lists if value and isinstance(value[0], dict)]
    if len(tables) == 1 and sum(isinstance(value, str) for value in values) < 2:
        return tables[0]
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


def _values(path: Path) -> Iterator[tuple[int | None, Any]]:
    with open_text(path, MAX_JSON) as stream:
        lines = ((number, text) for number, text in enumerate(stream, 1) if not text.isspace())
        number, first = next(lines, (0, ""))
        if not first:
            return
        if first.lstrip()[0] == "[" or first.rstrip()[-1] in "{[,":
            document, line = _parse(first + stream.read(), path, number, "line"), None
        else:
            document, line = _parse(first, path, number), number
        with located(str(path)):
            rows = _rows_of(document)
        yield from ((line, row) for row in rows)
        yield from ((number, _parse(text, path, number)) for number, text in lines)


def read_json(path: Path, options: ReadOptions | None = None) -> Iterator[tuple[int | None, Row]]:
    """Yield each object, with its line number if it has a line to itself."""
    for count, (line, row) in enumerate(_values(path), 1):
        if isinstance(row, list) and options and len(row) == len(names := options.column_names()):
            row = dict(zip(names, row, strict=True))
        if not isinstance(row, dict):
            raise InputError(
                f"{path}, row {count}: is of type {type(row).__name__}. Each row must be an object."
            )
        yield line, row
