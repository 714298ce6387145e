"""What a verifier accepts. The command checks every row here before it loads a model."""

import json
import re
from collections.abc import Mapping, Sequence

from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.rows import is_blank

THRESHOLD = 0.5
MAX_SOURCES, MAX_ANSWER = 4_000_000, 50_000  # Characters, for one answer.

Document = str | Mapping[str, object]
Documents = Document | Sequence[Document]


def check_threshold(threshold: float) -> None:
    """Refuse a threshold that is no probability."""
    if not (isinstance(threshold, int | float) and 0 <= threshold <= 1):
        raise InputError(f"--threshold must be from 0 to 1, and is {threshold!r}.")


def _checked_texts(texts: Sequence[object], name: str, limit: int) -> tuple[str, ...]:
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"the {name} is of type {type(text).__name__}. It must be text.")
    whole = "".join(map(str, texts))
    if len(whole) > limit:
        raise InputError(
            f"the {name} has {len(whole):,} characters, and the limit is {limit:,}. Split it."
        )
    if re.search("[\ud800-\udfff]", whole):
        raise InputError(f"the {name} holds half of a surrogate pair. Save it again as UTF-8.")
    return tuple(map(str, texts))


def checked(pair: Sequence[object]) -> tuple[tuple[str, ...], str]:
    """Return a pair's documents as texts, and its answer. A record is written as JSON."""
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError("this is no pair. Give (documents, answer).")
    given, said = ("" if side is None else side for side in pair)
    written = tuple(
        json.dumps(each, ensure_ascii=False, default=str) if isinstance(each, dict) else each
        for each in (given if isinstance(given, tuple | list) else [given])
    )
    documents = _checked_texts(written, "source", MAX_SOURCES)
    (answer,) = _checked_texts([said], "answer", MAX_ANSWER)
    if not any(re.search(r"[^\W_]", document) for document in documents):
        raise InputError("the source is empty. Give the text that the answer should rest on.")
    if is_blank(answer):
        raise InputError("the answer is empty. Give the text to check.")
    return documents, answer
