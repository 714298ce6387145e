"""One sentence as a graft compares it: its parse and its marks."""

import re
from collections import defaultdict
from collections.abc import Sequence

from syntaxbert.preprocessing.meaning.lexicon import FREE_CHOICE
from syntaxbert.preprocessing.meaning.links import Link
from syntaxbert.preprocessing.meaning.marks import analyse
from syntaxbert.preprocessing.rows import Sentence


class Reading:
    """A marked sentence.

    Attributes:
        keys: each word's lemma. Two words that replace each other are later given one key.
        roles: the link by which each word hangs from another, where it has one.
    """

    def __init__(self, sentence: Sentence, version: int) -> None:
        self.spellings = sentence["words"]
        self.text = sentence.get("text") or " ".join(self.spellings)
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

    def content_words(self) -> list[int]:
        """Return the words that do more than carry grammar, in order."""
        return list(filter(self.is_content, range(len(self.keys))))

    def quoted(self, words: Sequence[int]) -> str:
        """Return some words in quotes. A long gap between them is shown as an ellipsis."""
        span = range(min(words), max(words) + 1)
        is_short = len(span) <= 2 * len(words) + 1
        spelt = (self.spellings[word] if is_short or word in words else "…" for word in span)
        return "'" + re.sub("(… )+", "… ", " ".join(spelt)) + "'"
