"""From `meaning_version` 2 and 3: text as people type or paste it, respelt as a parser knows it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from syntaxbert.core.errors import require
from syntaxbert.core.escaping import normalized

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


# The dictionary holds nouns, verbs, adjectives and adverbs alone.
CLOSED_CLASS = frozenset(
    """
    a an the this that these those i me my mine you your yours he him his she her hers it its we us
    our ours they them their theirs myself yourself himself herself itself ourselves themselves who
    whom whose which what where when why how whoever whatever whichever whenever wherever and or but
    nor so yet if unless whether because although though while whereas since until till than as of
    in on at to for from by with without within into onto upon about above below across against
    along amid among around before after behind beneath beside besides between beyond despite during
    except inside outside near off out over under past per through throughout toward towards unlike
    up down via versus not no none never neither either both all any each every some few many much
    more most less least several such other another anyone anybody anything everyone everybody
    everything someone somebody something nobody nothing there here then can cannot could may might
    must shall should will would ought am is are was were etc one two three four five six seven
    eight nine ten eleven twelve twenty thirty forty fifty hundred thousand million billion
""".split()
)
_MARKS = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2018\u2019\u201a", "'")
    | dict.fromkeys("\u2010\u2011\u2212", "-")
)
# NFKC would run a fraction or a power into the figure before it.
_KEPT_FORMS = re.compile("([\u00b2\u00b3\u00b9\u00bc-\u00be\u2070-\u2079\u2150-\u215e]+)")
_BULLET = re.compile(
    r"^(?:[-*>\u2013\u2014] |[\u2022\u25e6\u25aa\u00b7] ?|\(?\d{1,2}[.)] (?=[A-Z]))"
)
_CITATION = re.compile(
    r" ?\[(?:\^?\d{1,3}(?:[,\u2013-] ?\d{1,3}){0,9}|citation needed|note \d{1,2})\]"
    "|(?<=[.,])[\u00b2\u00b3\u00b9\u2070-\u2079]{1,3}"
)
_QUOTED_WHOLE = re.compile(r'"([^"]+)"\.?|\'([^\']+)\'\.?')
_WORD = re.compile(r"(?<![\w'])[^\W\d_]+(?:'[a-z]+)?")
_AFTER_NUMBER = re.compile(r"\d ?$")


@lru_cache(100_000)
def is_english(word: str) -> bool:
    """Whether the dictionary has this lower-case word."""
    return word in CLOSED_CLASS or bool(require("lemminflect").getAllLemmas(word))


def _has_telling_case(text: str) -> bool:
    """Whether capitals mark names, as they do not in lower case, upper case or a title."""
    if text.islower() or text.isupper():
        return False
    words = _WORD.findall(text)
    is_title = all(word[0].isupper() for word in words if word not in CLOSED_CLASS)
    return not (is_title and len(words) > 2)


def _recased(match: re.Match[str]) -> str:
    """Take a word that the dictionary lacks for a name, or after a number for a unit."""
    word, start = match[0], match.start()
    stem = word.removesuffix("n't").partition("'")[0]
    before = match.string[max(start - 2, 0) : start]
    is_name = not (is_english(stem) or word.endswith("n't") or _AFTER_NUMBER.search(before))
    opens_sentence = not start or (before == ". " and match.string[start - 4 : start - 3] != ".")
    return (
        word.capitalize() if (is_name and len(stem) > 1) or stem == "i" or opens_sentence else word
    )


@lru_cache(8192)
def tidy(text: str) -> str:
    """Return the clean sentence: plain characters, usual case, no list or citation mark, a stop."""
    if not text.isascii():
        parts = _KEPT_FORMS.split(text.translate(_MARKS))
        parts[::2] = [normalized("NFKC", part) for part in parts[::2]]
        text = "".join(parts)
    spaced = " ".join(text.split())
    text = _CITATION.sub("", _BULLET.sub("", spaced)).strip() or spaced
    if quoted := _QUOTED_WHOLE.fullmatch(text):
        text = quoted[1] or quoted[2]
    if not _has_telling_case(text):
        text = _WORD.sub(_recased, respell(text.lower()))
    text = respell(text[:1].upper() + text[1:])
    return text + "." if text[-1:].isalnum() or text.endswith(("%", ")")) else text
