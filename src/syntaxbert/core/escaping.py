"""Keep users' text from acting as anything but text."""

import re
import unicodedata
from typing import Literal

# Control characters, and those that reorder or break the text around them.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_LONG_RUN = re.compile(r"([^\w\x00-\x7f]{200})")


def printable(text: str) -> str:
    """Write out, as in "\\x1b", each character that a terminal would obey."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)


def markdown_text(text: str) -> str:
    """Return one line of Markdown that shows the text as it is."""
    line = printable(" ".join(text.split()))
    return re.sub(r"([\\|<>*`&~$]|(?<!\w)_|\](?=[(\[:]))", r"\\\1", line)


def python_text(text: str) -> str:
    """Return a Python string that is safe inside a Markdown code block."""
    return '"' + re.sub(r"[^\w./+@ -]", lambda match: f"\\U{ord(match[0]):08x}", text) + '"'


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would take for a formula."""
    return "'" + text if _FORMULA.match(text) else text


def from_spreadsheet(cell: str) -> str:
    """Undo `spreadsheet_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Normalise text in linear time. Python's own takes the square of a run of combining marks."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, part) for part in _LONG_RUN.split(text))
