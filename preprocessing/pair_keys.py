"""Short names for a row's text, which are the same on every machine."""

import base64
import hashlib
import json
import re

from syntaxbert.core.escaping import normalized
from syntaxbert.preprocessing.rows import Row, sides_of


def _as_text(side: object) -> str:
    """A side may also be a list of documents, and a document a JSON record."""
    if isinstance(side, list):
        return " ".join(map(_as_text, side))
    return side if isinstance(side, str) else json.dumps(side, sort_keys=True, default=str)


def _texts(row: Row) -> list[str]:
    return [normalized("NFC", _as_text(row[side])) for side in sides_of(row)]


def _hashed(texts: list[str]) -> bytes:
    return hashlib.blake2b("\t".join(texts).encode(), digest_size=8).digest()


def is_digest(value: object) -> bool:
    """Whether a value has the form that `text_digest` gives."""
    return isinstance(value, str) and bool(re.fullmatch("[a-z2-7]{12}", value))


def text_digest(row: Row) -> str:
    """Return the `digest` by which a prediction names its text, whatever the spacing.

    It is in base 32, because a spreadsheet takes hexadecimal such as "12e345" for a number.
    """
    texts = [" ".join(text.split()) for text in _texts(row)]
    return base64.b32encode(_hashed(texts)).decode().lower()[:12]


def pair_key(row: Row) -> int:
    """Identify a pair whatever its case, spacing and punctuation, to keep it out of a score."""
    texts = [re.sub(r"\W+", "", text.casefold()) or text for text in _texts(row)]
    return int.from_bytes(_hashed(texts))
