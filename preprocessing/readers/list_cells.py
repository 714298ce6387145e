"""Lists of texts, as pandas, `datasets` and DeepEval write them into one cell."""

import ast
import json
import re
from contextlib import suppress

from syntaxbert.core.errors import InputError
from syntaxbert.core.limits import MAX_LINE

_EXCEL_CELL = 32_767  # Characters. Excel drops the rest without a word.
_OPENING = re.compile(r"\s*\[\s*(?:[\"'\u2018\u201c{\]]|Document\(|np\.str_\()")
# NumPy puts no comma between two items, and Python would then glue two strings into one.
_ITEM = re.compile(r"""("(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|\})(\s*+(?=["'{]))?""", re.DOTALL)
_FIX = "Give the sources as a list, in JSON Lines."


def as_list(cell: object) -> object:
    """Return the list that a cell spells, or else the cell itself."""
    if not isinstance(cell, str):
        return cell
    if len(cell) == _EXCEL_CELL:
        raise InputError(f"a cell has {_EXCEL_CELL:,} characters, where Excel cuts one. {_FIX}")
    is_whole_cell = cell.rstrip().endswith("]") or "]" not in cell
    if len(cell) > MAX_LINE or not (_OPENING.match(cell) and is_whole_cell):
        return cell
    spelt = _ITEM.sub(lambda item: item[1] + ("" if item[2] is None else ","), cell.strip())
    for read in (json.loads, ast.literal_eval):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            if isinstance(found := read(spelt), list):
                return found
    raise InputError(
        f"a cell opens as a list, but is cut short, has curly quotes or holds objects. {_FIX}"
    )


def at_bars(cell: object) -> object:
    """Undo DeepEval's "|" between sources. A table within one source has bars too."""
    if not isinstance(cell, str) or "|" not in cell:
        return cell
    if re.search(r"\s\|\s|^\||\|$", cell, re.MULTILINE):
        raise InputError(f'a "|" may join two sources, as DeepEval writes, or be text. {_FIX}')
    return cell.split("|")


def joined(cell: object) -> object:
    """Join evidence that is given as a list of sentences."""
    if not isinstance(cell, list):
        return cell
    if not all(isinstance(each, str) for each in cell):
        raise InputError(
            "its text is a list that holds more than sentences, such as FEVER's pointers to pages. "
            "Give the sentences themselves."
        )
    return " ".join(each.strip() for each in cell if each.strip())
