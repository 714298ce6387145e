"""Everything that `align` reads about one sentence."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from syntaxbert.preprocessing.meaning.lexicon import (
    CONDITIONALS,
    DOWN,
    EXCLUDING,
    FREE_CHOICE,
    HEDGES,
    MODALS,
    NON_SUBSECTIVE,
    UP,
)
from syntaxbert.preprocessing.meaning.links import Link
from syntaxbert.preprocessing.meaning.parse import Parse
from syntaxbert.preprocessing.meaning.polarity import NAMES, Polarity
from syntaxbert.preprocessing.meaning.versions import rules_of

_BY_TAG = {
    **{"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb", "CD": "number"},
    **{"IN": "preposition", "RP": "preposition", "TO": "preposition", "PR": "pronoun"},
}
_BY_SPELLING = {
    **dict.fromkeys(("a", "an", "the", "that", "who", "whom", "which", "there"), "grammar"),
    **dict.fromkeys((*FREE_CHOICE, "ever"), "polarity item"),
    **dict.fromkeys(CONDITIONALS | HEDGES | MODALS, "hedge"),
    **{"and": "and", "but": "and", "or": "or"},
}
_BY_EFFECTS = {
    (UP, UP): "existential",
    (DOWN, UP): "universal",
    (DOWN, DOWN): "negation",
}


class Marks(NamedTuple):
    """The first three hold one name per word."""

    polarities: list[str]
    stances: list[str]
    kinds: list[str]
    links: list[Link]


def _kinds(parse: Parse, polarity: Polarity, links: list[Link]) -> list[str]:
    """Sort words into a few classes, so that what is learnt of one holds for the others."""
    quantifiers = {
        word: _BY_EFFECTS.get((each.restrictor, each.body), "proportion")
        for each in polarity.quantifiers.values()
        for word in each.words
    }
    linked, kinds = {link.word for link in links}, []
    for word, spelling in enumerate(parse.words):
        if polarity.is_negation(word) or spelling in EXCLUDING:
            kind = "negation"
        elif spelling in NON_SUBSECTIVE and parse.base[word] in ("amod", "compound"):
            kind = "hedge"
        elif parse.base[word] in ("aux", "cop", "punct", "expl", "case", "mark"):
            kind = _BY_SPELLING.get(spelling, "preposition" if word in linked else "grammar")
        else:
            kind = _BY_SPELLING.get(spelling) or _BY_TAG.get(parse.xpos[word][:2], "other")
        kinds.append(quantifiers.get(word, kind))
    return kinds


def mark_sentence(
    words: Sequence[str],
    xpos: Sequence[str],
    heads: Sequence[int],
    deprels: Sequence[str],
    *,
    version: int,
) -> Marks:
    """Mark a parsed sentence by the rules of a `meaning_version`. Heads count from 1."""
    return analyse(version, tuple(words), tuple(xpos), tuple(heads), tuple(deprels))[1]


@lru_cache(4096)  # A premise comes with several hypotheses.
def analyse(version: int, *columns: Any) -> tuple[Polarity, Marks]:
    """Return the marks, with the polarity that they came from. The columns are tuples."""
    rules = rules_of(version)
    parse = rules.parse(*columns)
    polarity, links = rules.polarity(parse), rules.links(parse)
    return polarity, Marks(
        [NAMES[each] for each in polarity.words],
        rules.stances(parse, polarity),
        _kinds(parse, polarity, links),
        links,
    )
