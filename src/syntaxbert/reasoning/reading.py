"""One sentence as a graft compares it: its parse and its marks."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby

from syntaxbert.preprocessing.annotators.spelling import tidy
from syntaxbert.preprocessing.meaning.lexicon import FREE_CHOICE
from syntaxbert.preprocessing.meaning.links import Link
from syntaxbert.preprocessing.meaning.marks import analyse
from syntaxbert.preprocessing.meaning.parse import lemma
from syntaxbert.preprocessing.rows import LATEST_VERSION, Sentence

_SPACE_INSIDE_A_WORD = re.compile(r" (?=n't|'\w|[,.;:!?%)]( |$))|(?<=[($]) | (?=- \w)|(?<= -) ")


class Reading:
    """A marked sentence.

    Args:
        marks_version: for `align`'s reasons, the marks that its weights know.

    Attributes:
        keys: each word's lemma. Two words that replace each other are later given one key.
        left_out: in quotes, each run of words that `without` took from the sentence.
        roles: the link by which each word hangs from another, where it has one.
    """

    def __init__(self, sentence: Sentence, marks_version: int = LATEST_VERSION) -> None:
        self.sentence = sentence
        self.spellings = sentence["words"]
        self.text = tidy(sentence.get("text") or " ".join(self.spellings))
        self.left_out: list[str] = []
        columns = (tuple(sentence[name]) for name in ("words", "xpos", "heads", "deprels"))
        self.polarity, self.marks = analyse(marks_version, *columns)
        self.parse = self.polarity.parse
        self.keys = list(self.parse.lemmas)
        self.roles: dict[int, Link] = {}
        for link in self.marks.links:
            if link.word not in self.roles or link.governor == self.parse.heads[link.word]:
                self.roles[link.word] = link

    @property
    def is_question(self) -> bool:
        """Whether the sentence ends in a question mark."""
        return "?" in self.spellings[-2:]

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

    def as_written(self, words: Sequence[int]) -> str:
        """Return some words in quotes, spaced as in a text. Every gap is shown as an ellipsis."""
        spelt: list[str] = []
        for number, word in enumerate(words):
            if number and word != words[number - 1] + 1:
                spelt.append("…")
            spelt.append(self.spellings[word])
        return "'" + _SPACE_INSIDE_A_WORD.sub("", " ".join(spelt)) + "'"

    def without(self, words: Collection[int]) -> "Reading":
        """Return the sentence less some words. What hung from one of them hangs from its head."""
        old, everything = self.sentence, range(len(self.spellings))
        kept = [word for word in everything if word not in words]
        numbers = {word + 1: number for number, word in enumerate(kept, 1)} | {0: 0}
        heads = []
        for word in kept:
            head = old["heads"][word]
            while head not in numbers:
                head = old["heads"][head - 1]
            heads.append(numbers[head])
        if not words or heads.count(0) != 1:
            return self
        columns = {
            name: [old[name][word] for word in kept] for name in ("words", "xpos", "deprels")
        }
        columns["deprels"][heads.index(0)] = "root"
        shorter = Reading(columns | {"heads": heads})
        runs = (list(run) for is_out, run in groupby(everything, words.__contains__) if is_out)
        spoken = ([word for word in run if self.parse.words[word] not in ",()"] for run in runs)
        shorter.left_out = self.left_out + [self.as_written(run) for run in spoken if run]
        return shorter


LONGEST_REPLACEMENT = 6  # Words, on either side.
_FUNCTION_WORDS = frozenset(
    """
    a an the this that these those be do have will would can could may might must shall should get
    of in on at to for from by with as into and or but nor not no never n't s t who whom which there
    it its he his she her they their we our i my you your some any ever all every each one
""".split()
)


def content(words: Sequence[str]) -> set[str]:
    """Return the lemmas of the content words."""
    return {lemma(word.lower()) for word in words if word[:1].isalnum()} - _FUNCTION_WORDS


def differing_spans(first: Sequence[str], second: Sequence[str]) -> tuple[range, range]:
    """Return what is left of each list without their common start and their common end."""
    shorter = min(len(first), len(second))
    start = next((n for n in range(shorter) if first[n] != second[n]), shorter)
    end = next((n for n in range(shorter - start) if first[~n] != second[~n]), shorter - start)
    return range(start, len(first) - end), range(start, len(second) - end)


def closest(sentences: Sequence[Sequence[str]], hypothesis: Sequence[str]) -> int:
    """Return the sentence that shares most with the hypothesis, and the shortest on a tie."""
    wanted, own = content(hypothesis), list(map(content, sentences))
    return max(range(len(own)), key=lambda n: (len(own[n] & wanted), -len(own[n])))
