"""Short names for a row's text, which are the same on every machine."""

import base64
import hashlib
import re
import unicodedata

from syntaxbert.preprocessing.rows import Row, sides_of


def _texts(row: Row) -> list[str]:
    """Return each side. A side that is a list of documents gives them all, in order."""
    sides = (row[side] for side in sides_of(row))
    joined = (" ".join(each) if isinstance(each, list) else each for each in sides)
    return [unicodedata.normalize("NFC", text) for text in joined]


def _hashed(texts: list[str]) -> bytes:
    return hashlib.blake2b("\t".join(texts).encode(), digest_size=8).digest()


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
