"""CoNLL-U: pairs as alternating sentences, or parses to attach to another file's rows."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import conllu
from conllu.exceptions import ParseException

from syntaxbert.core.errors import InputError, located, refusing
from syntaxbert.preprocessing.provenance import text_digest
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import SIDES, Row, Sentence, set_side
from syntaxbert.preprocessing.trees import are_penn_tags

_OWN_COMMENTS = ("text", "sent_id", "constituency", "newdoc", "newpar")


def _as_written(tokens: conllu.TokenList) -> Iterator[str]:
    """Yield the tokens of the text, such as "im" for the words "in" and "dem"."""
    covered = 0
    for token in tokens:
        first, mark, last = token["id"] if isinstance(token["id"], tuple) else (token["id"], "-", 0)
        if mark == "-" and (first or 0) > covered:
            covered = last or first
            yield token["form"]


def _sentence(tokens: conllu.TokenList) -> Sentence:
    """Take the columns from the words, since a multi-word token has none."""
    words = [token for token in tokens if isinstance(token["id"], int)]
    if not words or any(word.get("head") is None for word in words):
        raise InputError("has a word with no head. Give a parsed file.")
    forms = [word["form"] for word in words]
    written = list(_as_written(tokens))
    sentence: Sentence = {
        "text": tokens.metadata.get("text") or " ".join(written),
        "words": forms,
        "heads": [word["head"] for word in words],
        "deprels": [word.get("deprel") for word in words],
    }
    if written != forms and text_key("".join(written)) == text_key(sentence["text"]):
        sentence["sources"] = {"text": text_digest(sentence["text"])}  # The words cannot show it.
    tags = [word.get("xpos") for word in words]
    if all(tags) and are_penn_tags(tags):  # Otherwise the parser tags these words.
        sentence["xpos"] = tags
    if tokens.metadata.get("constituency"):
        sentence["tree"] = tokens.metadata["constituency"]
    return sentence


def read_sentences(path: Path) -> Iterator[tuple[Sentence, dict[str, str]]]:
    """Yield each sentence and its comments."""
    parsing = refusing(f"{path} is not valid CoNLL-U", "Correct it.", ParseException)
    with open_text(path, by_sentence=True) as stream, parsing:
        for number, tokens in enumerate(conllu.parse_incr(stream), 1):
            with located(f"{path}, sentence {number}"):
                sentence = _sentence(tokens)
            yield sentence, tokens.metadata


def read_conllu(path: Path, options: ReadOptions) -> Iterator[tuple[None, Row]]:
    """Pair each premise with the sentence after it. Comments such as `# label = x` are columns."""
    sentences = read_sentences(path)
    for first in sentences:
        second = next(sentences, None)
        if second is None:
            raise InputError(
                f"{path} has an odd number of sentences. They must alternate between premise and "
                "hypothesis. To add parses to another file's pairs, use --conllu."
            )
        row: Row = {}
        for side, (sentence, comments) in zip(SIDES, (first, second), strict=True):
            row |= {key: value for key, value in comments.items() if key not in _OWN_COMMENTS}
            row[side] = sentence["text"]
            set_side(row, side, sentence)
        yield None, row


def text_key(text: str) -> str:
    """Match texts whatever their spacing."""
    return "".join(text.split())


def index_parses(paths: Iterable[str]) -> dict[str, Sentence]:
    """Map each sentence's `text_key` to its parse."""
    return {
        text_key(sentence["text"]): sentence
        for path in paths
        for sentence, _ in read_sentences(Path(path))
    }
