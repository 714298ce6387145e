"""Match two tokenisations of one sentence by their text."""

import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from syntaxbert.core.escaping import normalized

# Tokenisers respell quotes, dashes and ellipses, and some drop invisible characters.
_RESPELLED = {"``": '"', "''": '"', "`": "'", "--": "-", "\\/": "/", "\\*": "*"}
_PUNCTUATION = str.maketrans("\u201c\u201d\u2018\u2019\u2013\u2014", "\"\"''--")


def spelling(word: str) -> str:
    """Reduce a word to the characters that every tokeniser keeps."""
    for written, plain in _RESPELLED.items():
        word = word.replace(written, plain)
    word = normalized("NFKC", word).translate(_PUNCTUATION).casefold()
    return "".join(each for each in word if unicodedata.category(each)[0] not in "CZ")


def _without_repeats(tokens: list[str]) -> list[str]:
    return [token if token != before else "" for before, token in pairwise(["", *tokens])]


def align_words(source: Sequence[str], target: Sequence[str]) -> list[tuple[int, int]] | None:
    """Find the first and last target word of each source word.

    The two may split the text differently, and either may repeat a word. Every target word is
    covered. Returns None if they spell different sentences.
    """
    left, right = [spelling(word) for word in source], [spelling(word) for word in target]
    if "".join(left) != "".join(right):
        left, right = _without_repeats(left), _without_repeats(right)
    if "".join(left) != "".join(right) or not any(right):
        return None
    limits = list(accumulate(map(len, right)))
    spans: list[tuple[int, int]] = []
    offset = 0
    for token in left:
        # A token with no text of its own joins the word before it.
        first = bisect_right(limits, offset if token else max(offset - 1, 0))
        offset += len(token)
        last = bisect_right(limits, max(offset - 1, 0))
        while last + 1 < len(right) and not right[last + 1] and offset >= limits[last]:
            last += 1
        spans.append((first if spans else 0, last))
    return spans


def resembles(words: Sequence[str], text: str) -> bool:
    """Whether `words` could be a tokenisation of `text`, allowing for respellings like "gray"."""

    def letters(string: str) -> str:
        return "".join(filter(str.isalnum, string.casefold()))

    left, right = letters("".join(words)), letters(text)
    return left == right or SequenceMatcher(None, left[:999], right[:999], False).ratio() >= 0.8
