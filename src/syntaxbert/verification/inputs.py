"""What a verifier accepts. The command checks every row here before it loads a model."""

import json
import re
from collections.abc import Mapping, Sequence

from syntaxbert.core.errors import InputError, first_line
from syntaxbert.preprocessing.rows import Row, is_blank, is_missing
from syntaxbert.verification.sources import TOO_DEEP, is_record, sentences_of

THRESHOLD = 0.5
MAX_SOURCES, MAX_ANSWER = 4_000_000, 50_000  # Characters, for one answer.
_FILE_NAME = re.compile(r"(?i)\S{1,200}\.(?:pdf|txt|md|docx?|html?|csv|json)|https?://\S+")
_GIVE_TEXT = "Give the text that the answer should rest on."

Document = str | Mapping[str, object]
Documents = Document | Sequence[Document]
Checked = tuple[tuple[str, ...], str]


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
    try:
        return json.dumps(side, ensure_ascii=False, default=str)
    except (RecursionError, TypeError, ValueError) as error:
        raise InputError(f"a record is no JSON ({first_line(error)}). {TOO_DEEP}") from None


def _documents(given: object) -> tuple[str, ...]:
    listed = given if isinstance(given, tuple | list) else [given]
    return _checked_texts(list(map(_as_text, listed)), "source", MAX_SOURCES)


def _says_anything(documents: Sequence[str]) -> bool:
    sentences = (sentence for document in documents for sentence in sentences_of(document))
    return any(re.search(r"[^\W_]", sentence.text) for sentence in sentences)


def has_text(row: Row) -> bool:
    """Whether a row has an answer, and a source that is more than markup."""
    return not is_missing(row.get("hypothesis")) and _says_anything(_documents(row.get("premise")))


def checked(pair: Sequence[object]) -> Checked:
    """Return a pair's documents as texts, and its answer."""
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError("this is no pair. Give (documents, answer).")
    given, said = pair
    documents = _documents(given)
    (answer,) = _checked_texts(
        [said if isinstance(said, dict) else _as_text(said)], "answer", MAX_ANSWER
    )
    if not _says_anything(documents):
        raise InputError(f"the source is empty, or only markup. {_GIVE_TEXT}")
    if all(_FILE_NAME.fullmatch(each.strip()) for each in documents):
        raise InputError(f'the source "{documents[0]}" only names a file. {_GIVE_TEXT}')
    if is_blank(answer):
        raise InputError("the answer is empty. Give the text to check.")
    for document in documents:
        is_record(document)  # It refuses one that is nested too deeply.
    return documents, answer
