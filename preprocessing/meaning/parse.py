"""A dependency parse with the lookups that the rules of meaning share."""

from collections.abc import Sequence
from functools import lru_cache

from syntaxbert.core.errors import require
from syntaxbert.preprocessing.annotators.arcs import Arcs

SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "csubj:pass", "expl")
_SAME_WORD = {
    **{"n't": "not", "an": "a", "ca": "can", "wo": "will", "whom": "who"},
    **{"me": "i", "him": "he", "us": "we", "them": "they"},
}


@lru_cache(100_000)
def lemma(word: str) -> str:
    """Return a lower-case word's base form. It ignores the tag, so one spelling has one lemma."""
    if word in _SAME_WORD:
        return _SAME_WORD[word]
    found = require("lemminflect", "lemminflect").getAllLemmas(word)
    return (found.get("VERB") or found.get("NOUN") or [word])[0]


class Parse(Arcs):
    """Takes heads as rows hold them, counting from 1."""

    def __init__(
        self, words: Sequence[str], xpos: Sequence[str], heads: Sequence[int], labels: Sequence[str]
    ) -> None:
        super().__init__(words, xpos, [head - 1 for head in heads], labels)
        self.lemmas = [lemma(word) for word in self.words]
        self.base = [label.partition(":")[0] for label in labels]
        self._introducers = [self._find_introducers(word) for word in range(len(words))]

    def spelled(self, head: int, *labels: str) -> set[str]:
        """Return the spellings of the dependents that have one of `labels`."""
        return {self.words[word] for word in self.children(head, *labels)}

    def introducers(self, head: int) -> set[str]:
        """Return the prepositions, subordinators and wh-adverbs that open a phrase."""
        return self._introducers[head]

    def _find_introducers(self, head: int) -> set[str]:
        if not self.below[head]:
            return set()
        found = self.spelled(head, "case", "mark")
        if any(self.words[word - 1 : word + 1] == ["long", "as"] for word in self.below[head]):
            found.add("if")
        found |= self.spelled(head, "cc", "advmod") & {"instead"}
        found |= {self.words[word] for word in self.below[head] if self.xpos[word] == "WRB"}
        # Parsers read "provided that" as a participle with a complement, and "in case" as a noun.
        if self.base[head] in ("ccomp", "acl") and (above := self.heads[head]) >= 0:
            found |= {"if"} if self.opens_condition(above) else set()
        if self.base[head] == "advcl" and self.opens_condition(head):
            found.add("if")
        return found | ({"if"} if {"in", "case"} <= found else set())

    def opens_condition(self, word: int) -> bool:
        """Whether the word is the "provided" of "provided that", or the "case" of "in case"."""
        if self.words[word] in ("case", "condition"):
            return word > 0 and self.words[word - 1] in ("in", "on")
        participle = self.words[word] in ("provided", "providing", "assuming", "supposing")
        return participle and bool(self.children(word, "ccomp")) and not self.has_subject(word)

    def has_subject(self, head: int) -> bool:
        """Whether the word heads a clause with a subject of its own."""
        return bool(self.children(head, *SUBJECTS))

    def is_finite(self, head: int) -> bool:
        """Whether the word, or an auxiliary of it, carries tense."""
        verbs = [head, *self.children(head, "aux", "aux:pass", "cop")]
        return any(self.xpos[word] in ("VBZ", "VBP", "VBD", "MD") for word in verbs)
