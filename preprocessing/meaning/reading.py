"""One sentence as `graft` compares it: its parse, its marks, and the numbers in it."""

from collections import defaultdict
from math import inf
from typing import NamedTuple

from syntaxbert.preprocessing.meaning.lexicon import FREE_CHOICE
from syntaxbert.preprocessing.meaning.links import Link
from syntaxbert.preprocessing.meaning.marks import analyse
from syntaxbert.preprocessing.meaning.overlap import closest
from syntaxbert.preprocessing.meaning.version_2 import number_value
from syntaxbert.preprocessing.rows import Sentence

# What the words before a number make of it: how far its lower and upper bounds lie from it.
_BOUNDS = {
    (0, inf): "at least, no less than, no fewer than, not less than",
    (0.5, inf): "more than, over",
    (-inf, 0): "at most, no more than, not more than, up to",
    (-inf, -0.5): "less than, fewer than, under",
    (0, 0): "exactly, precisely",
}
_JOINED = ("CD", "HYPH", "CD")  # As in "twenty-one".
_BOUND_OF = {
    tuple(phrase.split()): bounds for bounds, each in _BOUNDS.items() for phrase in each.split(", ")
}


class Amount(NamedTuple):
    """A number with any words that bound it, the word that it counts, and its range."""

    words: range
    noun: int
    low: float
    high: float
    is_bounded: bool


def focus(premise: Sentence, hypothesis: Sentence) -> Sentence:
    """Return the sentence of the premise that the hypothesis draws on, as a tree of its own."""
    words = premise["words"]
    ends = [n + 1 for n, word in enumerate(words[:-1]) if word in (".", "!", "?")]
    ends = [end for end in ends if words[end][:1].isupper() or not words[end][:1].isalnum()]
    spans = [slice(*each) for each in zip([0, *ends], [*ends, len(words)], strict=True)]
    if len(spans) == 1:
        return premise
    span = spans[closest([words[each] for each in spans], hypothesis["words"])]
    heads = [h - span.start if span.start < h <= span.stop else 0 for h in premise["heads"][span]]
    labels = zip(heads, premise["deprels"][span], strict=True)
    deprels = [label if head else "root" for head, label in labels]
    return {"words": words[span], "xpos": premise["xpos"][span], "heads": heads, "deprels": deprels}


class Reading:
    """A marked sentence.

    Attributes:
        keys: each word's lemma. Two words that replace each other are later given one key.
        roles: the link by which each word hangs from another, where it has one.
    """

    def __init__(self, sentence: Sentence, version: int) -> None:
        self.spellings = sentence["words"]
        columns = (tuple(sentence[name]) for name in ("words", "xpos", "heads", "deprels"))
        self.polarity, self.marks = analyse(version, *columns)
        self.parse = self.polarity.parse
        self.keys = list(self.parse.lemmas)
        self.roles: dict[int, Link] = {}
        for link in self.marks.links:
            if link.word not in self.roles or link.governor == self.parse.heads[link.word]:
                self.roles[link.word] = link

    def is_content(self, word: int) -> bool:
        """Whether the word does more than carry grammar. "Any" is judged by its effect alone."""
        is_article = self.parse.words[word] in FREE_CHOICE and self.parse.base[word] == "det"
        is_word = any(map(str.isalnum, self.parse.words[word]))
        return is_word and self.marks.kinds[word] != "grammar" and not is_article

    def linked(self) -> dict[tuple[str, str], set[str]]:
        """Map the keys of a word and its governor to the roles that join them."""
        found = defaultdict(set)
        for link in self.marks.links:
            found[self.keys[link.word], self.keys[link.governor]].add(link.role)
        return found

    def amounts(self) -> list[Amount]:
        """Return the numbers that count something."""
        parse, found, start = self.parse, [], 0
        while start < len(parse.words):
            end = start
            while end < len(parse.words) and (
                parse.xpos[end] == "CD"
                or (end > start and parse.xpos[end - 1 : end + 2] == _JOINED)
            ):
                end += 1
            if end > start and (value := number_value(parse.words[start:end])) is not None:
                before = (tuple(parse.words[max(start - size, 0) : start]) for size in (3, 2, 1))
                bound = next((each for each in before if each in _BOUND_OF), ())
                low, high = (value + each for each in _BOUND_OF.get(bound, (0, 0)))
                noun = parse.heads[end - 1] if parse.base[end - 1] == "nummod" else end - 1
                found.append(Amount(range(start - len(bound), end), noun, low, high, bool(bound)))
            start = max(end, start + 1)
        return found
