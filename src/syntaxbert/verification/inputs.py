"""What a verifier accepts. The command checks every row here before it loads a model."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from syntaxbert.core.errors import InputError, refusing
from syntaxbert.preprocessing.readers.columns import squash
from syntaxbert.preprocessing.rows import Row, is_blank, is_missing
from syntaxbert.verification.records import TOO_DEEP, is_record
from syntaxbert.verification.sources import passages_of

THRESHOLD = 0.5
MAX_SOURCES, MAX_ANSWER = 4_000_000, 50_000  # Characters, for one answer.
_FILE_NAME = re.compile(r"(?i)\S{1,200}\.(?:pdf|txt|md|docx?|html?|csv|json)|https?://\S+")
_QUESTION_COLUMNS = ("question", "userinput", "input")

Document = str | Mapping[str, object]
Documents = Document | Sequence[Document] | None


class Checked(NamedTuple):
    """One row, as texts. The question may be empty, and so may the documents."""

    documents: tuple[str, ...]
    answer: str
    question: str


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


def _as_text(side: object) -> object:
    """Write a record as JSON."""
    if is_missing(side):
        return ""
    if not isinstance(side, dict):
        return side
    with refusing("a record is no JSON", TOO_DEEP, RecursionError, TypeError, ValueError):
        return json.dumps(side, ensure_ascii=False, default=str)


def _documents(given: object) -> tuple[str, ...]:
    listed = given if isinstance(given, tuple | list) else [given]
    texts = [] if is_missing(given) else list(map(_as_text, listed))
    return _checked_texts(texts, "source", MAX_SOURCES)


def has_text(row: Row) -> bool:
    """Whether a row has an answer, and a source that is more than markup."""
    passages = (each for text in _documents(row.get("premise")) for each in passages_of(text))
    return not is_missing(row.get("hypothesis")) and any(each.terms for each in passages)


def question_of(row: Row) -> object:
    """Return a row's question, from the first of its usual columns that holds one."""
    cells = {squash(name): cell for name, cell in row.items() if not is_missing(cell)}
    return next((cells[name] for name in _QUESTION_COLUMNS if name in cells), None)


def checked(given: Sequence[object]) -> Checked:
    """Return a row's documents, answer and question as texts."""
    if not isinstance(given, tuple | list) or len(given) not in (2, 3):
        raise InputError("this is no pair. Give (documents, answer), and any question.")
    documents, said, asked = _documents(given[0]), given[1], given[2] if given[2:] else None
    (answer,) = _checked_texts(["" if is_missing(said) else said], "answer", MAX_ANSWER)
    (question,) = _checked_texts(["" if is_missing(asked) else str(asked)], "question", MAX_SOURCES)
    if documents and all(_FILE_NAME.fullmatch(each.strip()) for each in documents):
        raise InputError(
            f'the source "{documents[0]}" only names a file. Give the text that the answer should '
            "rest on."
        )
    if is_blank(answer):
        raise InputError("the answer is empty. Give the text to check.")
    for document in documents:
        is_record(document)  # It refuses one that is nested too deeply.
    return Checked(documents, answer, question)
