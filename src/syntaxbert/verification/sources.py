"""Documents, indexed so that the few sentences that bear on a claim are quick to find."""

import re
from collections.abc import Sequence
from heapq import nlargest
from itertools import pairwise
from math import log
from typing import NamedTuple

from syntaxbert.verification.records import sentences_of
from syntaxbert.verification.sentences import Sentence
from syntaxbert.verification.terms import terms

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
