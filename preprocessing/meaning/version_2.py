"""What `meaning_version` 2 changes in the marks. Everything else is as in version 1."""

from collections.abc import Sequence
from functools import lru_cache

from syntaxbert.preprocessing.annotators.arcs import Arcs
from syntaxbert.preprocessing.annotators.spelling import respell
from syntaxbert.preprocessing.meaning.conventions import standardise
from syntaxbert.preprocessing.meaning.lexicon import DOWN, PRONOUNS, QUANTIFIERS, UP
from syntaxbert.preprocessing.meaning.parse import Parse, lemma
from syntaxbert.preprocessing.meaning.polarity import Polarity, Quantifier

_LONGEST = max(map(len, QUANTIFIERS))
_BEFORE_NOUN = ("JJ", "CD", "VBN", "VBG", "HYPH", "DT", "PRP$")
_PARTICIPANTS = ("nsubj", "obj", "iobj", "obl")
_ALSO_DOWNWARD = frozenset("reject oppose resist dislike hate incapable devoid".split())
# Who says, thinks or wants something may be wrong. Other unlisted predicates count as unknown.
NON_FACTIVES = frozenset(
    """
    think believe suppose assume presume imagine guess suspect feel fear hope wish expect doubt
    dream say claim insist argue report announce allege assert suggest maintain state deny wonder
    ask tell
    want plan intend promise try attempt offer threaten urge seem appear possible conceivable likely
    unlikely doubtful
""".split()
)
_NUMERALS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty
""".split()
_VALUES = {word: value for value, word in enumerate(_NUMERALS)}
_VALUES |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80}
_VALUES |= {"ninety": 90, "dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6}
_VALUES |= {"billion": 10**9}


def number_value(words: Sequence[str]) -> float | None:
    """Return the value of a number in figures or in words, such as "two hundred and five"."""
    total = part = 0.0
    for word in (each for each in "-".join(words).split("-") if each not in ("", "and")):
        if word.replace(",", "").replace(".", "", 1).isdecimal():
            part += float(word.replace(",", ""))
        elif word not in _VALUES:
            return None
        elif _VALUES[word] >= 1000:
            total, part = total + (part or 1) * _VALUES[word], 0.0
        elif word in ("dozen", "hundred"):
            part = (part or 1) * _VALUES[word]
        else:
            part += _VALUES[word]
    return total + part if any(word not in ("-", "and") for word in words) else None


@lru_cache(100_000)
def spelling(word: str) -> str:
    """Return a word in lower case. A negation that another parser left whole counts as "n't"."""
    word = respell(word.lower())
    if word == "nt" or word.endswith("n't") or word == "can not":
        return "n't"
    return "nobody" if word == "no one" else word


def lemmas(words: Sequence[str]) -> list[str]:
    """Return base forms. A number has the same in figures and in words."""
    spellings = map(spelling, words)
    return [str(_VALUES[each]) if each in _NUMERALS[2:] else lemma(each) for each in spellings]


class RespeltParse(Parse):
    """Reads words as people type them, and arcs alike from either parser."""

    def __init__(
        self, words: Sequence[str], xpos: Sequence[str], heads: Sequence[int], labels: Sequence[str]
    ) -> None:
        # A parser may tag the participle of "a song sung well" as a past tense.
        tags = zip(xpos, labels, strict=True)
        xpos = tuple("VBN" if (tag, label) == ("VBD", "acl") else tag for tag, label in tags)
        arcs = Arcs(list(map(spelling, words)), xpos, [head - 1 for head in heads], labels)
        standardise(arcs)
        super().__init__(arcs.words, xpos, [head + 1 for head in arcs.heads], arcs.labels)
        self.lemmas = lemmas(self.words)


class TolerantPolarity(Polarity):
    """Finds a quantifier's noun by word order where the arcs fail, and knows more operators."""

    def __init__(self, parse: Parse) -> None:
        super().__init__(parse)
        if missed := self._missed_quantifiers():
            self.quantifiers |= missed
            self.in_quantifier |= {word for each in missed.values() for word in each.words}
            self.phrases = [UP] * len(parse.words)
            for word in parse.top_down():
                self._mark(word)

    def _missed_quantifiers(self) -> dict[int, Quantifier]:
        parse, found, start = self.parse, {}, 0
        size = len(parse.words)
        while start < size:
            phrases = (tuple(parse.words[start : start + n]) for n in range(_LONGEST, 0, -1))
            phrase = next((each for each in phrases if each in QUANTIFIERS), ())
            noun = end = start + max(len(phrase), 1)
            if phrase and start not in self.in_quantifier and self._is_determiner(start, phrase):
                while noun < size and parse.xpos[noun].startswith(_BEFORE_NOUN):
                    noun += 1
                while noun + 1 < size and parse.base[noun] == "compound":
                    noun += 1
                if noun < size and parse.xpos[noun][:2] == "NN" and noun not in self.quantifiers:
                    found[noun] = Quantifier(range(start, end), *QUANTIFIERS[phrase])
            start = end
        return found

    def _is_determiner(self, start: int, phrase: tuple[str, ...]) -> bool:
        """Rule out "at all", "the most", "both A and B", and words that stand alone."""
        is_idiom = start > 0 and self.parse.words[start - 1] in ("at", "after", "the", "not")
        is_other = phrase[-1] in PRONOUNS or phrase in (("both",), ("neither",), ("only",))
        return not (is_idiom or is_other)

    def scope_effect(self, word: int) -> int:
        """Add "neither A nor B", however the first word is attached."""
        parse = self.parse
        has_nor = any("nor" in parse.spelled(each, "cc") for each in parse.children(word, "conj"))
        if has_nor and parse.base[word] in _PARTICIPANTS and "neither" in parse.words[:word]:
            return DOWN
        return super().scope_effect(word)

    def _opening_effect(self, head: int) -> int:
        """Add the clause after "than"."""
        if "than" in self.parse.introducers(head) and self.parse.has_subject(head):
            return DOWN
        return super()._opening_effect(head)

    def _complement_effect(self, head: int, word: int) -> int:
        parse = self.parse
        is_complement = parse.base[word] in ("obj", "xcomp") or "of" in parse.introducers(word)
        if is_complement and parse.lemmas[head] in _ALSO_DOWNWARD:
            return DOWN
        return super()._complement_effect(head, word)
