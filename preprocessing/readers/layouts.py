"""From a row as its file has it to one under the row format's names."""

import ast
import json
import re
from contextlib import suppress

from syntaxbert.core.errors import InputError
from syntaxbert.core.limits import MAX_LINE
from syntaxbert.preprocessing.numerals import is_numeral
from syntaxbert.preprocessing.readers.columns import match_columns, refuse_rivals, squash
from syntaxbert.preprocessing.readers.labels import check_same_labels, other_label_columns
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.rows import SIDES, Row, is_missing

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


_TOTAL = re.compile(r"(?i)(?:grand ?|sub-? ?)?(?:totals?|sum)(?: ?\(.*\))? ?:?")
_MEAN = re.compile(r"(?i)(?:average|avg|mean|median) ?:?")  # A short review may say so too.


class Layout:
    """Reads the rows that have one set of columns.

    Args:
        first: the first of them.
        label_kind: the task's, where a second column of labels would leave the gold unclear.

    Attributes:
        columns: the file's name for each column of the row format.
        other_labels: the columns that look like labels, and were not taken for them.
    """

    def __init__(
        self, first: Row, options: ReadOptions, documents: bool, label_kind: str | None
    ) -> None:
        self.sides, self.documents = options.sides, documents
        self.mapping = match_columns(first, options)
        refuse_rivals(first, self.mapping, options)
        self.columns = {role: name for name, role in self.mapping.items()}
        self.keys = {squash(name): name for name in first}
        self.other_labels = (
            other_label_columns(first, self.mapping, label_kind) if label_kind else []
        )
        self._partners: dict[object, str] = {}
        self._lead_of_prose = 0  # Rows of several words, less rows of one.

    def row(self, raw: Row) -> Row:
        """Rename the cells, and undo the spelling of lists."""
        for other in self.other_labels if "label" in self.columns else ():
            check_same_labels(raw, self.columns["label"], other, self._partners)
        row = {self.mapping[name]: value for name, value in raw.items()}
        if self.documents:
            others = {k: v.strip() for k, v in row.items() if isinstance(v, str) and k not in SIDES}
            row |= others | {SIDES[0]: self._sources(raw)}
            numbers = (side for side in SIDES if type(row.get(side)) in (int, float))
            return row | {side: str(row[side]) for side in numbers if not is_missing(row[side])}
        for side in self.columns.keys() & self.sides:
            is_listed = self.columns[side] == self.keys.get("evidence")
            row[side] = joined(as_list(row[side]) if is_listed else row[side])
        if self.sides != SIDES:
            self._refuse_total(str(row.get(SIDES[0])), str(row.get("label")))
        return row

    def _sources(self, raw: Row) -> object:
        name = self.columns.get(SIDES[0], "")
        sources = as_list(raw.get(name))
        is_retrieved = name == self.keys.get("retrievalcontext")
        if is_retrieved and is_missing(sources):
            sources = as_list(raw.get(self.keys.get("context", "")))
        is_deepevals = is_retrieved or (squash(name) == "context" and "actualoutput" in self.keys)
        return at_bars(sources) if is_deepevals else sources

    def _refuse_total(self, text: str, label: str) -> None:
        """Refuse a spreadsheet's total, unless the file is a list of single words."""
        is_mean = _MEAN.fullmatch(text) and re.search(r"[.,]0*[1-9]", label)
        if self._lead_of_prose > 0 and (is_mean or _TOTAL.fullmatch(text)) and is_numeral(label):
            raise InputError(
                f'"{text}" looks like a total of the rows above. Remove the row, or if it is data, '
                "end its text with a full stop."
            )
        self._lead_of_prose += 1 if " " in text else -1
