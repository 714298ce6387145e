"""Some words of a sentence, to be matched against a pattern or compared with another's."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from itertools import accumulate

from syntaxbert.reasoning.reading import Reading

_IN_FULL = {
    **{"n't": "not", "ca": "can", "wo": "will", "sha": "shall"},
    **{"'ll": "will", "'re": "are", "'m": "am", "'ve": "have", "'d": "would"},
}
_ARTICLES = ("a", "an", "the")
_NEGATIONS = ("not", "never")
_TENSE_CARRIERS = ("be", "do", "have", "will")
_SIGNS = frozenset("%$\u00a3\u20ac\u00a5+<>=\u00b0")
# What may be left out of an asserted clause, unless it is an operator.
_OPTIONAL = ("amod", "advmod", "obl", "nmod", "acl", "appos", "advcl", "compound", "nummod")
_OPERATORS = ("negation", "hedge", "universal", "proportion", "or")


def _in_full(reading: Reading, place: int) -> str:
    word = reading.parse.words[place]
    if word == "'s" and reading.parse.xpos[place] == "VBZ":
        return "is"
    return _IN_FULL.get(word, word)


class Stretch:
    """Words of a reading, in order, without the punctuation at either end."""

    def __init__(self, reading: Reading, places: Iterable[int]) -> None:
        self.reading, self.parse = reading, reading.parse
        self.places = list(places)
        for end in (0, -1):
            while self.places and self._is_mark(self.places[end]):
                self.places.pop(end)

    def _is_mark(self, place: int) -> bool:
        word = self.parse.words[place]
        return word not in _SIGNS and not any(map(str.isalnum, word))

    def __bool__(self) -> bool:
        return bool(self.places)

    def __add__(self, other: "Stretch") -> "Stretch":
        return Stretch(self.reading, self.places + other.places)

    def without(self, places: Collection[int]) -> "Stretch":
        """Return the other words."""
        return Stretch(self.reading, (each for each in self.places if each not in places))

    @cached_property
    def words(self) -> list[str]:
        """The words in lower case, with contractions spelt out."""
        return [_in_full(self.reading, place) for place in self.places]

    @cached_property
    def text(self) -> str:
        """`words`, one space apart."""
        return " ".join(self.words)

    @property
    def quoted(self) -> str:
        """The words as they were written, in quotes."""
        return self.reading.as_written(self.places)

    def fits(self, pattern: str) -> bool:
        """Whether a pattern matches the whole `text`."""
        return re.fullmatch(pattern, self.text) is not None

    def match(self, *patterns: str) -> dict[str, "Stretch"] | None:
        """Return the named groups of the first pattern that matches the whole `text`."""
        found = next(filter(None, (re.fullmatch(each, self.text) for each in patterns)), None)
        if not found:
            return None
        starts = list(accumulate((len(word) + 1 for word in self.words), initial=0))
        groups = {}
        for name in found.groupdict():
            first, last = found.span(name)
            pairs = zip(self.places, starts, strict=False)
            groups[name] = Stretch(self.reading, (p for p, start in pairs if first <= start < last))
        return groups

    def _is_key(self, place: int, word: str) -> bool:
        label = self.parse.labels[place]
        if word in _ARTICLES or word in _NEGATIONS or self._is_mark(place):
            return False
        if label == "mark" and word in ("that", "to"):
            return False
        return not (label == "aux" and (word == "is" or self._key(place, word) in _TENSE_CARRIERS))

    def _key(self, place: int, word: str) -> str:
        if word in ("is", "are", "am", "have", "will"):
            return word if word in ("have", "will") else "be"
        return word if self.parse.xpos[place] in ("MD", "POS") else self.parse.lemmas[place]

    @cached_property
    def keyed(self) -> dict[int, str]:
        """The base form of each word that does more than carry tense, definiteness or negation."""
        pairs = zip(self.places, self.words, strict=True)
        return {place: self._key(place, word) for place, word in pairs if self._is_key(place, word)}

    @cached_property
    def keys(self) -> list[str]:
        """The values of `keyed`."""
        return list(self.keyed.values())

    @cached_property
    def negations(self) -> list[int]:
        """For each "not" or "never", how many of the keys come after it."""
        pairs = zip(self.places, self.words, strict=True)
        found = (place for place, word in pairs if word in _NEGATIONS)
        later = ([key for at, key in self.keyed.items() if at > place] for place in found)
        return [len(keys) for keys in later]

    @property
    def is_negated(self) -> bool:
        """Whether it has an odd number of "not" and "never"."""
        return len(self.negations) % 2 == 1

    @cached_property
    def is_past(self) -> bool | None:
        """Whether the first tensed verb looks back, or None if there is no such verb."""
        for place, word in zip(self.places, self.words, strict=True):
            tag, label = self.parse.xpos[place], self.parse.labels[place]
            if tag == "VBD" or (label == "aux" and word in ("has", "have")):
                is_ambiguous = word == self.parse.lemmas[place] and label != "aux"  # As "put" is.
                return None if is_ambiguous else True
            if tag in ("VBZ", "VBP") or word == "will":
                return None if tag == "VBP" and label not in ("aux", "cop") else False
        return None

    def fits_tense(self, other: "Stretch") -> bool:
        """Whether the two can speak of the same time."""
        return None in (self.is_past, other.is_past) or self.is_past == other.is_past

    def says_same(self, other: "Stretch") -> bool:
        """Whether the two differ in grammar alone."""
        is_alike = self.keys == other.keys and self.negations == other.negations
        return is_alike and self.fits_tense(other)

    def left_over(self, other: "Stretch") -> list[int] | None:
        """Return the keyed words that `other` leaves out, or None if it adds or moves any."""
        wanted, dropped = other.keys[::-1], []
        for place, key in self.keyed.items():
            if wanted and key == wanted[-1]:
                wanted.pop()
            else:
                dropped.append(place)
        return None if wanted else dropped

    def includes(self, other: "Stretch", optional: Collection[int] = ()) -> bool:
        """Whether `other` has these keys less some modifiers, whatever its negations.

        Args:
            optional: further words that it may leave out.
        """
        dropped = self.left_over(other)
        if dropped is None or not other.keys:
            return False
        parse, kinds = self.parse, self.reading.marks.kinds
        return all(
            place in optional
            or (
                kinds[place] not in _OPERATORS
                and (parse.base[place] in _OPTIONAL or parse.heads[place] in dropped)
            )
            for place in dropped
        )

    @cached_property
    def has_operator(self) -> bool:
        """Whether any word negates, hedges, quantifies or offers an alternative."""
        return any(self.reading.marks.kinds[place] in _OPERATORS for place in self.places)

    @cached_property
    def has_quantifier(self) -> bool:
        """Whether it has a word such as "every", "no" or "most", whose scope a move may change."""
        polarity, kinds = self.reading.polarity, self.reading.marks.kinds
        found = polarity.in_quantifier.intersection(self.places)
        return any(kinds[place] != "existential" for place in found)

    def entails(self, other: "Stretch") -> bool:
        """Whether `other` says the same, or leaves out only what a plain statement can spare."""
        if self.has_operator or other.negations:
            return self.says_same(other)
        return self.includes(other) and self.fits_tense(other)


@lru_cache(64)  # Every phenomenon asks for it.
def all_of(reading: Reading) -> Stretch:
    """Return the whole sentence."""
    return Stretch(reading, range(len(reading.keys)))


def phrase_of(reading: Reading, head: int) -> Stretch:
    """Return a word with all that hangs from it."""
    places = [head]
    for place in places:
        places += reading.parse.below[place]
    return Stretch(reading, sorted(places))
