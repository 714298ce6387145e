"""Numbers in figures and in words, with their signs, fractions and multipliers."""

import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, TypeVar

from syntaxbert.core.errors import require

Value = TypeVar("Value")

NUMERALS = frozenset(
    """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
""".split()
)
MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6}
MULTIPLIERS |= {"billion": 10**9, "bn": 10**9, "trillion": 10**12}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8}
PARTS |= {"tenth": 10}
_TOKEN = re.compile(r"(?<![\w.])\.\d+|\d+(?:[,.:]\d+)*|[^\W\d_]+|\S")
_DECIMAL = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3}){1,6}|[1-9]\d{0,20}|0)(?:\.\d{1,20})?|\.\d{1,20}")
_LONGEST_PHRASE, _LONGEST_NUMERAL = 4, 16
_LARGEST = 10**60  # Products of such numbers still fit a float.
_MOST_ROUNDING = Fraction(1, 20)


class Tokens:
    """A text in small lower-case pieces, so that "$5" and "$ 5" read alike."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [match.span() for match in _TOKEN.finditer(text)]
        self.words = [text[start:end].lower() for start, end in self.spans]

    def __getitem__(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def written(self, start: int, end: int) -> str:
        """Return some tokens as the text has them."""
        return self.text[self.spans[start][0] : self.spans[end - 1][1]]

    def is_joined(self, at: int) -> bool:
        """Whether no space parts the token from the one before it."""
        return 0 < at < len(self.words) and self.spans[at - 1][1] == self.spans[at][0]

    def phrase_at(self, start: int, table: Mapping[str, Value]) -> tuple[Value | None, int]:
        """Look up the longest phrase that begins here. Return its value and its end."""
        for end in range(min(start + _LONGEST_PHRASE, len(self.words)), start, -1):
            if (phrase := " ".join(self.words[start:end])) in table:
                return table[phrase], end
        return None, start

    def phrase_before(self, end: int, table: Mapping[str, Value]) -> tuple[Value | None, int]:
        """Look up the longest phrase that ends here. Return its value and its start."""
        for start in range(max(end - _LONGEST_PHRASE, 0), end):
            if (phrase := " ".join(self.words[start:end])) in table:
                return table[phrase], start
        return None, end


def by_phrase(groups: Mapping[Value, str]) -> dict[str, Value]:
    """Turn lists of phrases, with commas between them, into a table for `Tokens`."""
    return {
        " ".join(Tokens(phrase).words): value
        for value, phrases in groups.items()
        for phrase in phrases.split(", ")
    }


class Figure(NamedTuple):
    """A number, the token after it, and the place value of its last significant digit."""

    value: Fraction
    end: int
    step: Fraction = Fraction(0)
    is_fraction: bool = False

    def times(self, multiplier: int, end: int) -> "Figure":
        """Return it with a multiplier, such as "million", that ends at `end`."""
        return Figure(self.value * multiplier, end, self.step * multiplier)

    @property
    def rounding(self) -> Fraction:
        """How far off the true value may be: 2.3 million may stand for 2,312,000."""
        return min(self.step / 2, abs(self.value) * _MOST_ROUNDING)


def _step(digits: str) -> Fraction:
    whole, _, decimals = digits.partition(".")
    if decimals:
        return Fraction(1, 10 ** len(decimals))
    zeros = len(whole) - len(whole.rstrip("0"))
    return Fraction(10**zeros if len(whole) > 2 else 1)


def _common_fraction(tokens: Tokens, at: int) -> Figure | None:
    """Read "3/4", or the one character for it."""
    top, slash, bottom = tokens[at], tokens[at + 1], tokens[at + 2]
    if len(top) == 1 and "FRACTION" in unicodedata.name(top, ""):
        value = Fraction(unicodedata.numeric(top, 0)).limit_denominator(10)
        return Figure(value, at + 1, is_fraction=True)
    is_fraction = slash in ("/", "\u2044") and tokens[at + 3] != "/"
    if is_fraction and re.fullmatch(r"\d{1,3} \d{1,4}", f"{top} {bottom}"):
        is_proper = int(top) < int(bottom)
        return (
            Figure(Fraction(int(top), int(bottom)), at + 3, is_fraction=True) if is_proper else None
        )
    return None


def _in_digits(tokens: Tokens, at: int) -> Figure | None:
    if fraction := _common_fraction(tokens, at):
        return fraction
    if not _DECIMAL.fullmatch(tokens[at]):
        return None
    digits = tokens[at].replace(",", "")
    if fraction := _common_fraction(tokens, at + 1):
        return Figure(Fraction(digits) + fraction.value, fraction.end)
    is_like_year = re.fullmatch(r"(1\d|20)\d\d", tokens[at])
    return Figure(Fraction(digits), at + 1, Fraction(1) if is_like_year else _step(digits))


def _in_words(tokens: Tokens, at: int) -> Figure | None:
    """Read the longest run of words that makes one number."""
    opens_with_article = tokens[at] == "a" and tokens[at + 1] in MULTIPLIERS
    if tokens[at] not in NUMERALS and not opens_with_article:
        return None
    words, figure = ["one" if opens_with_article else tokens[at]], None
    for end in range(at + 1, at + _LONGEST_NUMERAL):
        if words[-1] in NUMERALS or words[-1] in MULTIPLIERS:
            digits = require("text_to_num", "text2num").alpha2digit(" ".join(words), "en", 0)
            if not _DECIMAL.fullmatch(digits):
                break
            figure = Figure(Fraction(digits), end, _step(digits))
        if tokens[end] in NUMERALS or tokens[end] in MULTIPLIERS or tokens[end] in ("and", "point"):
            words.append(tokens[end])
        elif tokens[end] != "-" or tokens[end + 1] not in NUMERALS:
            break
    return figure


def _in_parts(tokens: Tokens, at: int) -> Figure | None:
    """Read "half", "a third" or "three quarters"."""
    if tokens[at] == "half":
        return Figure(Fraction(1, 2), at + 1, is_fraction=True)
    part = at + 2 if tokens[at + 1] == "-" else at + 1
    size = PARTS.get(tokens[part].removesuffix("s"))
    count = Figure(Fraction(1), at + 1) if tokens[at] == "a" else size and _in_words(tokens, at)
    if not size or not count or count.end != at + 1 or count.value >= size:
        return None
    is_ordinal = size != 2 and tokens[part + 1].isalpha() and tokens[part + 1] != "of"
    if tokens[at] == "a" and is_ordinal:  # As in "a third attempt".
        return None
    return Figure(count.value / size, part + 1, is_fraction=True)


def read_added_part(tokens: Tokens, at: int) -> Figure | None:
    """Read "and a half"."""
    if tokens[at] != "and" or tokens[at + 1] == "half":
        return None
    part = _in_parts(tokens, at + 1)
    return part if part and tokens[part.end] != "of" else None


def read_number(tokens: Tokens, at: int) -> Figure | None:
    """Read the number that begins at a token, if one does."""
    is_dash = tokens[at] in ("-", "\u2212", "\u2013") and tokens.is_joined(at + 1)
    is_sign = is_dash and not (tokens.is_joined(at) and tokens[at - 1] not in "($€£")
    if is_sign or tokens[at] in ("minus", "negative"):
        size = _in_digits(tokens, at + 1) or _in_words(tokens, at + 1)
        figure = size and size._replace(value=-size.value)
    else:
        figure = _in_parts(tokens, at) or _in_digits(tokens, at) or _in_words(tokens, at)
    if not figure:
        return None
    if part := read_added_part(tokens, figure.end):
        figure = Figure(figure.value + part.value, part.end)
    end = after_article(tokens, figure)
    while tokens[end] in MULTIPLIERS:
        figure = figure.times(MULTIPLIERS[tokens[end]], end + 1)
        end += 1
        if abs(figure.value) > _LARGEST:
            return None
    return figure


def after_article(tokens: Tokens, figure: Figure) -> int:
    """Return where a multiplier or unit would stand, as in "a quarter of an hour"."""
    article = figure.end + (tokens[figure.end] == "of")
    return article + 1 if figure.is_fraction and tokens[article] in ("a", "an") else figure.end
