"""CoNLL-U: pairs as alternating sentences, or parses to attach to another file's rows."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from syntaxbert.preprocessing.errors import InputError, first_line, require
from syntaxbert.preprocessing.limits import MAX_LINE
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import SIDES, Row, Sentence, set_side

_OWN_COMMENTS = ("text", "sent_id", "constituency", "newdoc", "newpar")


def _blocks(lines: Iterable[str], path: Path) -> Iterator[str]:
    """Yield the text of each sentence, without ever holding more than the limit."""
    for is_gap, numbered in groupby(enumerate(lines, 1), lambda each: each[1].isspace()):
        block, size = [], 0
        for number, line in () if is_gap else numbered:
            block.append(line)
            if (size := size + len(line)) > MAX_LINE:
                raise InputError(
                    f"{path}, line {number}: a sentence has over {MAX_LINE:,} characters, which is "
                    "the limit. Put an empty line after each sentence."
                )
        if block:
            yield "".join(block).rstrip()


def read_sentences(path: Path) -> Iterator[tuple[Sentence, dict[str, Any]]]:
    """Yield each sentence and its comments. Multi-word tokens give their words."""
    conllu = require("conllu")
    with open_text(path) as stream:
        try:
            fields = None
            for number, block in enumerate(_blocks(stream, path), 1):
                if declared := re.search(r"(?m)^# global\.columns = (.*)", block):  # CoNLL-U Plus.
                    fields = declared[1].lower().split()
                (tokens,) = conllu.parse(block, fields)
                words = [token for token in tokens if isinstance(token["id"], int)]
                if not words or any(word.get("head") is None for word in words):
                    raise InputError(
                        f"{path}, sentence {number}: has a word with no head. Give a parsed file."
                    )
                sentence = {
                    "text": tokens.metadata.get("text") or " ".join(w["form"] for w in words),
                    "words": [word["form"] for word in words],
                    "heads": [word["head"] for word in words],
                    "deprels": [word.get("deprel") for word in words],
                }
                if all(word["xpos"] for word in words):
                    sentence["xpos"] = [word["xpos"] for word in words]
                if tokens.metadata.get("constituency"):
                    sentence["tree"] = tokens.metadata["constituency"]
                yield sentence, tokens.metadata
        except conllu.exceptions.ParseException as error:
            raise InputError(f"{path} is not valid CoNLL-U ({first_line(error)}).") from None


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
