"""Labels that are numbers, with a decimal point or comma, and with or without grouped thousands."""

import math
import re
from collections.abc import Iterable

from syntaxbert.core.errors import InputError

# How numbers are written under each decimal mark.
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+")


def _read(text: str, mark: str) -> float | None:
    """Return the finite number that a text is where `mark` is the decimal mark, or None."""
    text = text.replace("\u2212", "-")  # The typographic minus.
    if _GROUPED[mark].fullmatch(text):
        text = text.replace("," if mark == "." else ".", "").replace(",", ".")
    elif mark == ",":
        text = text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) or "." not in text else ""
    try:
        found = float(text)
    except ValueError:
        return None
    return found if math.isfinite(found) else None


def is_numeral(text: str) -> bool:
    """Whether a text is a number under either decimal mark."""
    return _read(text, ".") is not None or _read(text, ",") is not None


def decimal_mark(column: Iterable[str]) -> str:
    """Return the decimal mark that a column shows. Refuse one that leaves 1,200 unclear."""
    shown, unclear, has_plain = set(), [], False
    for text in column:
        with_point, with_comma = _read(text, "."), _read(text, ",")
        if with_point == with_comma:
            has_plain |= with_point is not None
        elif with_point is None or with_comma is None:
            shown.add("," if with_point is None else ".")
        elif "," in text:
            unclear.append(text)
    if len(shown) == 1:
        return shown.pop()
    # A writer of decimals that leaves 950 bare would not pad 1,2 with zeros.
    is_grouped = not shown and has_plain and any(text.endswith("0") for text in unclear)
    if unclear and not is_grouped:
        text = min(unclear)
        raise InputError(
            f'label "{text}" can be {text.replace(",", "")} or {text.replace(",", ".")}, and the '
            "other labels do not show which. Write the labels without commas, in the way you mean."
        )
    return "."


def number(value: object, mark: str | None = None) -> float | None:
    """Return the finite number that a label spells, or None.

    Args:
        mark: its column's decimal mark. It decides only what could be read both ways.
    """
    text = str(value).strip()
    mark = mark or decimal_mark([text])
    found = _read(text, mark)
    return _read(text, "," if mark == "." else ".") if found is None else found
