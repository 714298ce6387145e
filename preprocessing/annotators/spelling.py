"""From `meaning_version` 2: text as people type it, respelt as a parser knows it."""

import re
from collections.abc import Sequence
from itertools import pairwise

_APOSTROPHE = re.compile("(?<=[A-Za-z])[\u2018\u2019\u02bc\u00b4\u2032`](?=[A-Za-z])")
_AUXILIARIES = (
    "do|does|did|is|are|was|were|has|have|had|could|would|should|must|need|might|ca|wo|ai|sha"
)
# wasnt, was'nt and was n't. "The cant of a roof" and "as is her wont" are nouns.
_CONTRACTION = re.compile(
    rf"\b(?!(?:(?<=\bthe )|(?<=\bhis )|(?<=\bher )|(?<=\btheir ))(?:cant|wont)\b)"
    rf"({_AUXILIARIES})(?: ?n ?' ?t|'?nt)\b",
    re.IGNORECASE,
)
_SHOUTED = re.compile(
    rf"\b(?:(?:{_AUXILIARIES.upper()})(?:n't)?|CAN|CANNOT|WILL|NOT|NO|NEVER|NONE|NOBODY|NOTHING"
    r"|NOWHERE|NEITHER|NOR|WITHOUT|ANY|EVER|ALL|EVERY|FEW|ONLY)\b(?<!\bAI)(?<!\bCA)(?<!\bSHA)"
)
_TITLES = "Mr Mrs Ms Dr Prof St Mt Jr Sr Gen Gov Sen Rep Rev Lt Col Capt Sgt Inc Co vs".split()
_SENTENCE_END = re.compile(
    "".join(rf"(?<!\b{title}\.)" for title in _TITLES)
    + r"(?<!\b[A-Za-z]\.)(?<!\.\.)(?<=[.!?]) (?=[\"\u201c]?[A-Z])"
)


def respell(text: str) -> str:
    """Give negations their usual spelling, and shouted words their usual case."""
    text = _APOSTROPHE.sub("'", text)
    if text.isupper() and " " in text:
        text = re.sub(r"(^|[.!?] )\w|\bi\b", lambda match: match[0].upper(), text.lower())
    text = _CONTRACTION.sub(lambda match: f"{match[1]}n't", text)
    text = _SHOUTED.sub(lambda m: m[0].lower() if m.start() else m[0].capitalize(), text)
    return re.sub(r"\b([Nn])o-?one\b", r"\1o one", re.sub(r"\b([Cc])annot\b", r"\1an not", text))


def split_sentences(text: str) -> list[str]:
    """Split text, whose words are one space apart, where a sentence clearly ends."""
    return _SENTENCE_END.split(text)


def sentence_spans(words: Sequence[str]) -> list[slice]:
    """Do the same for words that a parser has split, where a closing mark stands alone."""
    starts = [
        number
        for number, (mark, word) in enumerate(pairwise(words), 1)
        if mark in (".", "!", "?") and (word[:1].isupper() or not word[:1].isalnum())
    ]
    return [slice(start, end) for start, end in pairwise([0, *starts, len(words)])]
