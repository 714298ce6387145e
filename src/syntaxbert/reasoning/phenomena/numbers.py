"""A changed count or bound, as in "fewer than ten" against "fewer than twenty"."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from syntaxbert.modeling_syntaxbert.vocabularies import POLARITIES
from syntaxbert.preprocessing.meaning.lexicon import DOWN
from syntaxbert.preprocessing.meaning.parse import Parse
from syntaxbert.preprocessing.meaning.polarity import NAMES
from syntaxbert.preprocessing.meaning.version_2 import number_value
from syntaxbert.reasoning.phenomenon import Clue, Contrast, Difference, Phenomenon
from syntaxbert.reasoning.reading import Reading

# What the words before a number make of it: how far its lower and upper bounds lie from it.
_BOUNDS = {
    (0, inf): "at least, no less than, no fewer than, not less than",
    (0.5, inf): "more than, over",
    (-inf, 0): "at most, no more than, not more than, up to",
    (-inf, -0.5): "less than, fewer than, under",
    (0, 0): "exactly, precisely",
}
_VERDICTS = {"follows": "follows here", "excluded": "it excludes", "open": "it leaves open"}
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


def _end_of_number(parse: Parse, start: int) -> int:
    for word in range(start, len(parse.words)):
        is_hyphen = word > start and parse.xpos[word - 1 : word + 2] == _JOINED
        if parse.xpos[word] != "CD" and not is_hyphen:
            return word
    return len(parse.words)


def _amounts(reading: Reading) -> dict[str, Amount]:
    """Return the numbers, by the key of what they count. That of a bare number is empty."""
    parse, found, start = reading.parse, {}, 0
    while start < len(parse.words):
        end = _end_of_number(parse, start)
        if end > start and (value := number_value(parse.words[start:end])) is not None:
            before = (tuple(parse.words[max(start - size, 0) : start]) for size in (3, 2, 1))
            bound = next((each for each in before if each in _BOUND_OF), ())
            below, above = _BOUND_OF.get(bound, (0, 0))
            words = range(start - len(bound), end)
            noun = parse.heads[end - 1] if parse.base[end - 1] == "nummod" else end - 1
            counted = "" if noun in words else reading.keys[noun]
            found[counted] = Amount(words, noun, value + below, value + above, bool(bound))
        start = max(end, start + 1)
    return found


def _clue(first: Amount, second: Amount, polarity: int) -> Clue:
    narrow, wide = (second, first) if polarity == DOWN else (first, second)
    is_inside = wide.low <= narrow.low and narrow.high <= wide.high
    is_apart = max(first.low, second.low) > min(first.high, second.high)
    return {
        "type": "number",
        "amount": "follows" if is_inside else "excluded" if is_apart else "open",
        "polarity": NAMES[polarity],
        "bounds": str(first.is_bounded + second.is_bounded),
    }


def _find(contrast: Contrast) -> Iterator[Difference]:
    given, claimed = map(_amounts, contrast.readings)
    for counted, first in given.items():
        if not (second := claimed.get(counted)):
            continue
        contrast.claimed[0].update(first.words)
        contrast.claimed[1].update(second.words)
        is_same = (first.low, first.high) == (second.low, second.high)
        if not is_same or first.is_bounded != second.is_bounded:
            clue = _clue(first, second, contrast.premise.polarity.phrases[first.noun])
            yield Difference(clue, (first.words, second.words), about=counted)


def _reason(group: list[Difference], contrast: Contrast) -> str:
    old, new = group[0].words
    before, after = contrast.premise.quoted(old), contrast.hypothesis.quoted(new)
    return (
        f"the amount changes from {before} to {after}, which {_VERDICTS[group[0].clue['amount']]}"
    )


PHENOMENON = Phenomenon(
    find=_find,
    fields={
        "type": ("number",),
        "amount": tuple(_VERDICTS),
        "polarity": POLARITIES,
        "bounds": ("0", "1", "2"),
    },
    reason=_reason,
)
