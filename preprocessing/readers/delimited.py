"""CSV and TSV as people save them.

The csv module cannot do this: public NLI files have unmatched quotes, which make it swallow the
following rows without a word, while spreadsheets' files need their quotes undone.
"""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from syntaxbert.core.errors import InputError, located
from syntaxbert.core.limits import MAX_LINE
from syntaxbert.preprocessing.readers.columns import (
    as_row,
    is_header,
    match_columns,
    name_cells,
    no_columns,
    repeats_header,
    squash,
)
from syntaxbert.preprocessing.readers.labels import NAMES
from syntaxbert.preprocessing.readers.options import DocumentOptions, ReadOptions
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import Row

SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\0"  # Of a CSV with one column, whose bare commas are text.
HEADER_SEARCH_LINES = 50
MAX_LINES_PER_ROW, MAX_LINES_PER_DOCUMENT = 500, 100_000
MAX_HEADER, MAX_COLUMNS = 100_000, 16_384  # Characters, and as many columns as a spreadsheet has.
_NO_ROW, _ROW, _LABELLED_ROW = range(3)  # How much a line looks like a whole row.
_QUOTED = r' *"((?:[^"]|"")*+)" *'
_OPEN = r' *"(?:[^"]|"")*+\Z'

RowTest = Callable[[str], int]


def split(line: str, separator: str) -> list[tuple[str, bool]]:
    """Return each cell, and whether it was quoted. A quote that does not close a cell is text."""
    edge = re.escape(separator)
    cells = []
    for match in re.finditer(rf"(?:{_QUOTED}|([^{edge}]*)){edge}", line + separator):
        quoted, bare = match.groups()
        cells.append((bare, False) if quoted is None else (quoted.replace('""', '"'), True))
    return cells


def find_header(path: Path, options: ReadOptions) -> tuple[int, str, list[str]]:
    """Return the header's line number, the separator and the column names.

    Where there is no header and `options` names the columns, the line number is 0.
    """
    with open_text(path) as stream:
        lines = [line.rstrip("\n")[:MAX_HEADER] for line in islice(stream, HEADER_SEARCH_LINES)]
    tries = [
        (number, separator, [cell for cell, _ in split(line, separator)])
        for number, line in enumerate(lines, 1)
        for separator in SEPARATORS
        if line.strip()
    ]
    if not tries:
        raise InputError(f"{path} is empty. Give a file with a header and at least one row.")
    is_csv = ".csv" in map(str.lower, path.suffixes)
    with located(str(path)):
        # Under --columns, a row whose one text happens to be the word "text" is no header.
        only = list(map(squash, options.column_names())) if len(options.sides) == 1 else []
        for number, separator, cells in tries:
            if only and list(map(squash, cells)) != only:
                continue
            if len(cells) <= MAX_COLUMNS and is_header(cells, options):
                is_one_column = is_csv and len(cells) == 1
                return number, _NO_SEPARATOR if is_one_column else separator, name_cells(cells)
        if not (names := given_names(options)):
            widest = max(tries[: 3 * len(SEPARATORS)], key=lambda each: len(each[2]))
            raise no_columns(widest[2], options=options)
    if is_csv and len(names) == 1:
        return 0, _NO_SEPARATOR, names
    # A sentence may well hold as many commas as its row has tabs.
    if any("\t" in line for line in lines) and not is_csv:
        return 0, "\t", names
    return 0, max(",;|\t", key=lambda each: _fit(lines, each, names, options)), names


def _fit(lines: list[str], separator: str, names: list[str], options: ReadOptions) -> list[float]:
    """Rate a separator by the share of rows that get every column, then by their labels."""
    rows = [row for row in csv.reader((line[:2000] for line in lines), delimiter=separator) if row]
    is_row = _row_test(names, separator, options)
    whole = [line for line in lines if is_row(line)]
    return [sum(len(row) == len(names) for row in rows) / len(rows), len(whole)]


def given_names(options: ReadOptions) -> list[str]:
    """Return the checked names of --columns, or none without that flag."""
    names = options.column_names()
    if names and not is_header(names, options):
        raise InputError(
            "--columns must name a premise and a hypothesis, or --text_columns. Add them."
        )
    return name_cells(names)


def _row_test(names: list[str], separator: str, options: ReadOptions) -> RowTest:
    """Return a test of how much a line looks like a whole row by itself."""
    roles = match_columns(names, options)
    label = next((number for number, name in enumerate(names) if roles[name] == "label"), None)

    def is_row(line: str) -> int:
        cells = [cell for cell, _ in split(line, separator)]
        if len(cells) != len(names) or label is None or options.text_columns:
            return _ROW if len(cells) == len(names) and separator == "\t" else _NO_ROW
        if not (given := squash(cells[label])):
            return _ROW
        return _LABELLED_ROW if given in NAMES or given.isdigit() else _NO_ROW

    return is_row


def uses_quoting(path: Path, header_line: int, separator: str, options: ReadOptions) -> bool:
    """Whether a cell in quotes was quoted by the file's writer, or is itself a quotation.

    Most TSV is unquoted. It counts as quoted if its header is, or if it has a cell that needed
    quotes and no cell with a bare one.
    """
    if separator != "\t":
        return True
    needed = False
    with open_text(path) as stream:
        numbered = islice(enumerate(stream, 1), max(header_line - 1, 0), None)
        header = split(next(numbered)[1].rstrip("\n"), separator) if header_line else []
        if any(quoted for _, quoted in header):
            return True
        names = name_cells([cell for cell, _ in header]) or given_names(options)
        lines, is_row = Lines(numbered, options), _row_test(names, separator, options)
        every_row_is_quoted = not header
        for _, line in lines:
            cells = split(line, separator) if '"' in line else []
            if line.strip():
                every_row_is_quoted &= bool(cells) and all(quoted for _, quoted in cells)
            if cells and is_open(line, separator):
                needed |= bool(lines.complete(line, separator, is_row, len(names)))
            elif any('"' in cell and not quoted for cell, quoted in cells):
                return False
            needed |= any(quoted and ('"' in cell or "\t" in cell) for cell, quoted in cells)
    return needed or every_row_is_quoted


class Lines:
    """Numbered lines, with a look ahead."""

    def __init__(self, lines: Iterator[tuple[int, str]], options: ReadOptions) -> None:
        self.lines = ((number, line.rstrip("\n")) for number, line in lines)
        self.ahead: deque[tuple[int, str]] = deque()
        is_long = isinstance(options, DocumentOptions)
        self.most = MAX_LINES_PER_DOCUMENT if is_long else MAX_LINES_PER_ROW

    def __iter__(self) -> Iterator[tuple[int, str]]:
        while item := (self.ahead.popleft() if self.ahead else next(self.lines, None)):
            yield item

    def _following(self) -> Iterator[str]:
        """Yield the lines that one row could take, and keep them for later."""
        size = 0
        for _, text in self.ahead:
            size += len(text)
            yield text
        while size < MAX_LINE and len(self.ahead) < self.most and (item := next(self.lines, None)):
            self.ahead.append(item)
            size += len(item[1])
            yield item[1]

    def complete(self, line: str, separator: str, is_row: RowTest, width: int) -> list[str] | None:
        """Join the following lines to one that leaves a quoted cell open, if they close it.

        Args:
            width: the cells in a row. No more can close, so that no line is read often.
        """
        parts = [line]
        for following in self._following():
            parts.append(following)
            if '"' not in following.replace('""', ""):
                continue
            width -= 1
            if width and is_open(f'"\n{following}', separator):
                continue
            cells = split("\n".join(parts), separator)
            grades = [is_row(part) for part in parts if part.strip()]
            # Two stray quotes may enclose whole rows, which must stay rows. A cell's first line
            # that ends in a comma only looks like a row, one without a label.
            are_rows = all(grades) and grades[0] >= grades[-1]
            if are_rows or any("\n" in cell and not quoted for cell, quoted in cells):
                return None
            for _ in parts[1:]:
                self.ahead.popleft()
            return [cell for cell, _ in cells]
        return None


def is_open(line: str, separator: str) -> bool:
    """Whether a line ends within a cell that opened with a quote."""
    edge = re.escape(separator)
    return bool(re.match(rf"(?:(?:{_QUOTED}|(?!{_OPEN})[^{edge}]*){edge})*+{_OPEN}", line))


def fit(cells: list[str], names: list[str]) -> list[str]:
    """Match cells to the header. GLUE's rows hold one to five labels before the gold one."""
    while len(cells) > len(names) and not cells[-1].strip():
        cells.pop()
    keys = [squash(name) for name in names] if len(cells) != len(names) else []
    if keys[-1:] == ["goldlabel"] and "label1" in keys:
        first = keys.index("label1")
        if first + 2 <= len(cells) <= first + 6:
            padded = cells[:-1] + [""] * len(names)
            return [*padded[: len(names) - 1], cells[-1]]
    if len(cells) != len(names):
        raise InputError(
            f"has {len(cells)} fields, and the header has {len(names)}. Give every row all its "
            "fields, and put quotes around text that holds the separator."
        )
    return cells


def read_delimited(path: Path, options: ReadOptions) -> Iterator[tuple[int, Row]]:
    """Yield each row's line number and its cells, as text."""
    header_line, separator, names = find_header(path, options)
    quoting = uses_quoting(path, header_line, separator, options)
    is_row = _row_test(names, separator, options)
    count = 0
    with open_text(path) as stream:
        lines = Lines(islice(enumerate(stream, 1), header_line, None), options)
        for number, line in lines:
            cells = line.split(separator)
            if quoting and '"' in line:
                parsed = split(line, separator)
                joined = None
                if is_open(line, separator):
                    joined = lines.complete(line, separator, is_row, len(names))
                if joined or len(parsed) >= len(names) or len(cells) != len(names):
                    cells = joined or [cell for cell, _ in parsed]
            if not "".join(cells).strip():
                continue
            if len(cells) != len(names):
                with located(f"{path}, row {count + 1} (line {number})"):
                    cells = fit(cells, names)
            row = as_row(names, cells, strips=not isinstance(options, DocumentOptions))
            if not repeats_header(row):
                count += 1
                yield number, row
