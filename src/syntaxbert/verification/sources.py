"""Documents, indexed so that the few sentences that bear on a claim are quick to find."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from heapq import nlargest
from itertools import accumulate, pairwise
from math import log
from typing import NamedTuple

from syntaxbert.core.errors import InputError
from syntaxbert.verification.sentences import Sentence, plain, read_sentences, sentence_spans
from syntaxbert.verification.terms import terms

_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_TOKEN = re.compile(rf"(?P<value>{_STRING}|[\w.+-]+)(?P<colon>\s*:)?|[\[\]{{}}]|\\.", re.DOTALL)
_NESTING = {"[": 1, "{": 1, "]": -1, "}": -1}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]{2})|_")
_TITLES = ("name", "title", "id")  # The fields that say what their object is.
MAX_DEPTH = 100
TOO_DEEP = f"A record may be nested {MAX_DEPTH} levels deep, which is the limit."
_SHORT = 120  # Characters. A longer value is prose.


def is_record(text: str) -> bool:
    """Whether a text is an object or a list, as JSON or as Python prints it, or is JSON Lines."""
    text = text.strip()
    if not (text.startswith(("{", "[")) and text.endswith(("}", "]"))):
        return False
    steps = (_NESTING.get(token[0], 0) for token in _TOKEN.finditer(text))
    if any(depth > MAX_DEPTH for depth in accumulate(steps)):
        raise InputError(f"the source is nested too deeply. {TOO_DEEP}")
    for read in (json.loads, ast.literal_eval):
        for part in (text, text.partition("\n")[0]):
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                return isinstance(read(part), dict | list)
    return False


def _unescaped(text: str) -> str:
    text = re.sub(r"(?:\\u[0-9a-fA-F]{4})+", lambda match: json.loads(f'"{match[0]}"'), text)
    text = re.sub("[\ud800-\udfff]", "\ufffd", text)  # Half an emoji, where a text was cut.
    return plain(re.sub(r"\\(.)", lambda match: " " if match[1] in "nrt" else match[1], text))


def _fact(keys: list[str], value: str) -> str:
    name = _WORD_BREAK.sub(" ", " ".join(key for key in keys[-2:] if key)).lower()
    if value.casefold() in ("true", "yes"):
        return f"It has {_WORD_BREAK.sub(' ', keys[-1]).lower()}."
    if value.casefold() in ("false", "no"):
        return f"It does not have {_WORD_BREAK.sub(' ', keys[-1]).lower()}."
    return f"The {name or 'value'} is {'unknown' if value in ('null', 'None', '') else value}"


def read_record(text: str) -> Iterator[Sentence]:
    """Yield each field as a sentence, with the name of its object as the speaker."""
    keys, titles = [""], [""]  # One of each for every object or list that is open.
    start = None
    for token in _TOKEN.finditer(text):
        if token[0] in "[{":
            keys.append("")
            titles.append(titles[-1])
        elif token[0] in "]}":
            keys, titles = keys[:-1] or [""], titles[:-1] or [""]
        elif token["value"]:
            margin = token[0][0] in "\"'"
            left, right = token.start() + margin, token.end("value") - margin
            value = _unescaped(text[left:right])
            if token["colon"]:
                keys[-1], start = value[:_SHORT], token.start()
                continue
            if len(value) > _SHORT:
                for span in sentence_spans(text, left, right):
                    if said := _unescaped(text[slice(*span)]):
                        yield Sentence(*span, said, "row")
            else:
                fact = _fact([key for key in keys if key] or [""], value)
                first = token.start() if start is None else start
                yield Sentence(first, token.end(), fact, "row", titles[-1])
                if keys[-1].casefold() in _TITLES:
                    titles[-1] = f"{value}:"
        start = None


def sentences_of(document: str) -> Iterator[Sentence]:
    """Yield the sentences of a record, or of any other text."""
    return read_record(document) if is_record(document) else read_sentences(document)


MAX_EVIDENCE = 4  # Sentences.
_SHORTLIST = 20  # The sentences whose word order is looked at too.
_REPEATED = 0.2  # What a term counts for once it is covered. It keeps the evidence on one subject.
_PREFIX = 5  # Terms that share this many letters are related, as Brazil and Brazilian are.
_REFERS_BACK = re.compile(r"\b(?:he|she|his|her)\b|^(?:it|its|they|their|this|these)\b", re.I)


class Passage(NamedTuple):
    """A sentence of document number `source`, with the `text` that the model reads for it."""

    source: int
    sentence: Sentence
    text: str
    terms: list[str]


def _in_context(sentence: Sentence) -> str:
    """Make a sentence stand alone, by adding its speaker or the opening of its list."""
    text = f"{sentence.speaker}: {sentence.text}" if sentence.speaker else sentence.text
    text = f"{sentence.lead} {text}".strip()
    return text + "." if text[-1].isalnum() else text


class Sources:
    """The sentences of some documents, and where each term occurs."""

    def __init__(self, documents: Sequence[str]) -> None:
        self.passages: list[Passage] = []
        self.places: dict[str, list[int]] = {}
        for source, document in enumerate(documents):
            for sentence in sentences_of(document):
                text = _in_context(sentence)
                passage = Passage(source, sentence, text, terms(text))
                for term in set(passage.terms):
                    self.places.setdefault(term, []).append(len(self.passages))
                self.passages.append(passage)
        self._prefixes = {term[:_PREFIX] for term in self.places if term.isalpha()}
        self.speakers = {passage.sentence.speaker for passage in self.passages} - {""}

    def mentions(self, term: str) -> bool:
        """Whether any sentence has the term, or one that is related to it."""
        return term in self.places or term[:_PREFIX] in self._prefixes

    def cover(self, claim: str) -> list[Passage]:
        """Choose sentences, best first, each for the most weight of the terms that are left.

        A term weighs more the fewer sentences have it.
        """
        said = terms(claim)
        phrases = set(pairwise(said))
        counts = {term: len(self.places[term]) for term in said if term in self.places}
        weights = {term: log(1 + len(self.passages) / count) for term, count in counts.items()}
        left = set(weights)
        chosen: list[int] = []
        while left and len(chosen) < MAX_EVIDENCE:
            gains = dict.fromkeys((number for term in left for number in self.places[term]), 0.0)
            for term, weight in weights.items():
                for number in gains.keys() & self.places[term]:
                    gains[number] += weight if term in left else _REPEATED * weight
            for number in chosen:  # A pronoun's referent is likely in the sentence before.
                if number - 1 in gains and _REFERS_BACK.search(self.passages[number].text):
                    gains[number - 1] *= 2
            best = nlargest(_SHORTLIST, sorted(gains), key=gains.__getitem__)
            shortlist = {number: gains[number] for number in best}
            for number in shortlist:
                own = self.passages[number].terms
                shortlist[number] += len(phrases & set(pairwise(own))) / 2 - min(len(own), 40) / 100
            chosen.append(max(shortlist, key=shortlist.__getitem__))
            left -= set(self.passages[chosen[-1]].terms)
        return [self.passages[number] for number in chosen or [0]]


def join(evidence: Sequence[Passage]) -> str:
    """Return the sentences in the documents' order."""
    ordered = sorted(evidence, key=lambda passage: (passage.source, passage.sentence.start))
    return " ".join(passage.text for passage in ordered)
