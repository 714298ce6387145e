"""The versions of the marks. A checkpoint names its own, so a released version never changes.

A later version subclasses or wraps the steps that it improves, and shares the rest.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from syntaxbert.preprocessing.meaning.lexicon import UP
from syntaxbert.preprocessing.meaning.links import Link, find_links
from syntaxbert.preprocessing.meaning.parse import Parse, lemma
from syntaxbert.preprocessing.meaning.polarity import Polarity
from syntaxbert.preprocessing.meaning.stance import mark_stance
from syntaxbert.preprocessing.meaning.version_2 import (
    RespeltParse,
    TolerantPolarity,
    find_steady_links,
    lemmas,
)
from syntaxbert.preprocessing.rows import check_version


class CarefulPolarity(TolerantPolarity):
    """Knows that "a bar of soap" forbids nothing."""

    def _complement_effect(self, head: int, word: int) -> int:
        if self.parse.lemmas[head] == "bar" and self.parse.is_nominal(head):
            return UP
        return super()._complement_effect(head, word)


def _lemmas(words: Sequence[str]) -> list[str]:
    return [lemma(word.lower()) for word in words]


class Rules(NamedTuple):
    """The steps from a sentence's columns to its marks."""

    parse: type[Parse] = Parse
    polarity: type[Polarity] = Polarity
    stances: Callable[[Parse, Polarity], list[str]] = mark_stance
    links: Callable[[Parse], list[Link]] = find_links
    lemmas: Callable[[Sequence[str]], list[str]] = _lemmas


_VERSIONS = {
    1: Rules(),
    2: Rules(RespeltParse, TolerantPolarity, links=find_steady_links, lemmas=lemmas),
    3: Rules(RespeltParse, CarefulPolarity, links=find_steady_links, lemmas=lemmas),
}


def rules_of(version: int) -> Rules:
    """Return the rules of a `meaning_version`."""
    check_version(version)
    return _VERSIONS[version]
