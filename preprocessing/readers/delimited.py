"""CSV and TSV as people save them.

The csv module cannot do this: public NLI files have unmatched quotes, which make it swallow the
following rows without a word, while spreadsheets' files need their quotes undone.
"""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from preprocessing.errors import InputError, located
from preprocessing.readers.columns import is_header, name_cells, no_columns, squash
from preprocessing.readers.options import ReadOptions
from preprocessing.readers.text import open_text
from preprocessing.rows import Row

SEPARATORS = "\t,;|"
HEADER_SEARCH_LINES = 50
MAX_LINES_PER_ROW = 500
_QUOTED = r' *"((?:[^"]|"")*+)" *'


def split(line: str, separator: str) -> list[tuple[str, bool]]:
    """Return each cell, and whether it was quoted. A quote that does not close a cell is text."""
    edge = re.escape(separator)
    cells = re.finditer(rf"(?:{_QUOTED}|([^{edge}]*)){edge}", line + separator)
    return [(c[2], False) if c[1] is None else (c[1].replace('""', '"'), True) for c in cells]


def find_header(path: Path, options: ReadOptions) -> tuple[int, str, list[str]]:
    """Return the header's line number, the separator and the column names."""
    with open_text(path) as stream:
        lines = [line.rstrip("\n") for line in islice(stream, HEADER_SEARCH_LINES)]
    tries = [
        (number, separator, [cell for cell, _ in split(line, separator)])
        for number, line in enumerate(lines, 1)
        for separator in SEPARATORS
        if line.strip()
    ]
    if not tries:
        raise InputError(f"{path} is empty. Give a file with a header and at least one row.")
    with located(str(path)):
        for number, separator, cells in tries:
            if is_header(cells, options):
                return number, separator, name_cells(cells)
        raise no_columns(max(tries[: 3 * len(SEPARATORS)], key=lambda each: len(each[2]))[2])


def uses_quoting(path: Path, header_line: int, separator: str) -> bool:
    """Whether a cell in quotes was quoted by the file's writer, or is itself a quotation.

    Most TSV is unquoted. It counts as quoted if its header is, or if it has a cell that needed
    quotes and no cell with a bare one.
    """
    if separator != "\t":
        return True
    needed = False
    with open_text(path) as stream:
        lines = islice(stream, header_line - 1, None)
        header = split(next(lines).rstrip("\n"), separator)
        if any(quoted for _, quoted in header):
            return True
        for line in lines:
            if '"' not in line:
                continue
            cells = split(line.rstrip("\n"), separator)
            if len(cells) < len(header):
                needed = True  # Part of a row whose cell holds a line break.
            elif any('"' in cell and not quoted for cell, quoted in cells[1:-1]) or any('"' in cell[1:-1] and not quoted for cell, quoted in (cells[0], cells[-1])):
                return False
            needed |= any(quoted and ('"' in cell or "\t" in cell) for cell, quoted in cells)
    return needed


class Lines:
    """Numbered lines, with a look ahead."""

    def __init__(self, lines: Iterator[tuple[int, str]]) -> None:
        self.lines = ((number, line.rstrip("\n")) for number, line in lines)
        self.ahead: deque[tuple[int, str]] = deque()

    def __iter__(self) -> Iterator[tuple[int, str]]:
        while item := (self.ahead.popleft() if self.ahead else next(self.lines, None)):
            yield item

    def complete(self, line: str, separator: str, width: int) -> list[str] | None:
        """Join following lines to one that leaves a quoted cell open, if that makes a true row."""
        self.ahead.extend(islice(self.lines, MAX_LINES_PER_ROW - len(self.ahead)))
        parts = [line]
        for _, following in self.ahead:
            parts.append(following)
            if '"' not in following:
                continue
            cells = split("\n".join(parts), separator)
            if any("\n" in cell and not quoted for cell, quoted in cells):
                if any(
                    "\n" in cell and not quoted and '"' not in cell[:2] for cell, quoted in cells
                ):
                    return None
                continue
            # Two stray quotes can enclose whole rows. Those must stay rows.
            whole = [part.count(separator) >= width - 1 for part in parts if part.strip()]
            if len(cells) < width or all(whole):
                return None
            for _ in parts[1:]:
                self.ahead.popleft()
            return [cell for cell, _ in cells]
        return None


def fit(cells: list[str], names: list[str]) -> list[str]:
    """Match cells to the header. GLUE's rows hold one to five annotators' labels before the gold."""
    while len(cells) > len(names) and not cells[-1].strip():
        cells.pop()
    keys = [squash(name) for name in names] if len(cells) != len(names) else []
    if keys[-1:] == ["goldlabel"] and "label1" in keys:
        first = keys.index("label1")
        if first + 2 <= len(cells) <= first + 6:
            return (cells[:-1] + [""] * len(names))[: len(names) - 1] + cells[-1:]
    if len(cells) != len(names):
        raise InputError(
            f"has {len(cells)} fields, and the header has {len(names)}. Give every row all its "
            "fields, and put quotes around text that holds the separator."
        )
    return cells


def read_delimited(path: Path, options: ReadOptions) -> Iterator[tuple[int, Row]]:
    """Yield each row's line number and its cells, as text."""
    header_line, separator, names = find_header(path, options)
    quoting = uses_quoting(path, header_line, separator)
    count = 0
    with open_text(path) as stream:
        lines = Lines(islice(enumerate(stream, 1), header_line, None))
        for number, line in lines:
            cells = line.split(separator)
            if quoting and '"' in line:
                parsed = split(line, separator)
                is_open = any(cell.lstrip()[:1] == '"' and not quoted for cell, quoted in parsed)
                joined = lines.complete(line, separator, len(names)) if is_open else None
                if joined or len(parsed) >= len(names) or len(cells) != len(names):
                    cells = joined or [cell for cell, _ in parsed]
            if not any(cell.strip() for cell in cells):
                continue
            count += 1
            with located(f"{path}, row {count} (line {number})"):
                row = dict(zip(names, map(str.strip, fit(cells, names)), strict=True))
            yield number, row
