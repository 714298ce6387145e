"""Adjectives that name the two ends of one scale, such as "cheap" and "expensive"."""

from typing import NamedTuple

from syntaxbert.core.errors import require

MANY = "many"  # The scale of "more" and "less", when no listed adjective follows them.


class Scale(NamedTuple):
    """The words for its upper and lower end, and the dimensions in which it is measured."""

    upper: frozenset[str]
    lower: frozenset[str]
    dimensions: frozenset[str]


_ANY = "number share money duration mass length volume area data power energy speed temperature"
SCALES = tuple(
    Scale(*(frozenset(part.split()) for part in f"{line} /".split("/")[:3]))
    for line in f"""
    many much / few little / {_ANY}
    high / low / {_ANY}
    tall / short / length
    long / short / length duration
    big large / small / area volume data
    old / young / duration number
    old / new / duration
    heavy / light / mass
    expensive costly pricey dear / cheap inexpensive / money
    fast quick / slow / speed
    hot warm / cold cool / temperature
    far / close near / length
    late / early / time
    wide broad / narrow
    deep / shallow
    thick / thin
    fat / thin slim
    strong / weak
    rich wealthy / poor
    good / bad
    hard difficult / easy
    hard / soft
    loud noisy / quiet soft
    bright light / dark dim
    safe / dangerous risky
    clean / dirty
    wet / dry
    happy / sad unhappy
    busy / quiet
    smooth / rough
    tight / loose
    common frequent often / rare
    complex complicated / simple
    careful / careless
    """.strip().splitlines()
)
WORDS = frozenset().union(*(scale.upper | scale.lower for scale in SCALES))
_IRREGULAR = {"better": "good", "well": "good", "worse": "bad", "further": "far", "farther": "far"}
_IRREGULAR |= {"more": MANY, "less": "little", "fewer": "few"}


def plain_form(word: str) -> str:
    """Return "easy" for "easier" or "easily". Any other word stays as it is."""
    if word in _IRREGULAR or word in WORDS:
        return _IRREGULAR.get(word, word)
    if word.endswith("er"):
        lemmas = require("lemminflect").getAllLemmas(word)
        return (lemmas.get("ADJ") or lemmas.get("ADV") or [word])[0]
    stem = f"{word[:-3]}y" if word.endswith("ily") else word.removesuffix("ly")
    is_other_word = word in ("hardly", "lately", "nearly", "shortly", "highly", "largely")
    return stem if stem in WORDS and not is_other_word else word


def direction(word: str, scale: Scale) -> int:
    """Return 1 for a word at a scale's upper end, -1 for one at its lower end, and otherwise 0."""
    return (word in scale.upper) - (word in scale.lower)
