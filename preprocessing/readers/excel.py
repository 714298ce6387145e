"""Excel workbooks."""

import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from syntaxbert.core.errors import InputError, located, refusing, require
from syntaxbert.core.limits import check_expansion
from syntaxbert.preprocessing.readers.columns import (
    as_row,
    is_header,
    name_cells,
    no_columns,
    repeats_header,
)
from syntaxbert.preprocessing.readers.delimited import HEADER_SEARCH_LINES, fit, given_names
from syntaxbert.preprocessing.readers.options import DocumentOptions, ReadOptions
from syntaxbert.preprocessing.rows import Row


def _lines(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Some writers record a wrong size, which would hide rows.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = ["" if value is None else str(value) for value in values]
        if "".join(cells).strip():
            yield number, cells


def _choose_sheet(book: Any, options: ReadOptions) -> tuple[Any, int, list[str]]:
    sheets = [sheet for sheet in book.worksheets if options.sheet in (None, sheet.title)]
    if not sheets:
        raise InputError(f"has no such sheet. Give --sheet one of {', '.join(book.sheetnames)}.")
    found = []
    for sheet in sheets:
        top = islice(_lines(sheet), HEADER_SEARCH_LINES)
        found += [(sheet, *line) for line in top if is_header(line[1], options)][:1]
    if not found and (names := given_names(options)):
        found = [(sheet, 0, names) for sheet in sheets if next(_lines(sheet), None)]
    if not found:
        raise no_columns(next(_lines(sheets[0]), (0, ["an empty sheet"]))[1], options=options)
    if len(found) > 1:
        titles = ", ".join(sheet.title for sheet, _, _ in found)
        raise InputError(f"has pairs in several sheets ({titles}). Choose one with --sheet.")
    return found[0]


def read_excel(path: Path, options: ReadOptions) -> Iterator[tuple[int, Row]]:
    """Yield the rows of the sheet that holds pairs, as text."""
    openpyxl = require("openpyxl")
    problem = f"{path} is not a readable workbook"
    with path.open("rb") as stream, refusing(problem, "Save it again as .xlsx."):
        for member in zipfile.ZipFile(stream).infolist():
            check_expansion(path, member.compress_size, member.file_size)
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        with located(str(path)):
            sheet, header_line, header = _choose_sheet(book, options)
            names = name_cells(header)
        for number, cells in _lines(sheet):
            if number > header_line:
                with located(f"{path}, line {number}"):
                    cells = fit(cells + [""] * (len(names) - len(cells)), names)
                row = as_row(names, cells, strips=not isinstance(options, DocumentOptions))
                if not repeats_header(row):
                    yield number, row
