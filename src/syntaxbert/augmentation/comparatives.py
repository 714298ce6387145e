"""A comparison, told from the other side or through a chain, beside one that does not follow."""

from collections.abc import Iterator

from syntaxbert.augmentation.deeds import Deed
from syntaxbert.augmentation.edits import COMMA
from syntaxbert.augmentation.grammar import joined
from syntaxbert.augmentation.material import CONTRADICTED, ENTAILED, NEUTRAL, Material, Pair
from syntaxbert.augmentation.phrases import Phrase
from syntaxbert.augmentation.quantities import undated_deed
from syntaxbert.augmentation.wording import after_preposition, names, words

_OPPOSITES = (
    ("earlier", "later"),
    ("faster", "more slowly"),
    ("more often", "less often"),
    ("more carefully", "less carefully"),
)


def _compared(deed: Deed, doer: Phrase, manner: str, other: Phrase) -> Phrase:
    *degree, adverb = manner.split()
    phrase = words(adverb, "advmod", "RB" if degree else "RBR")
    phrase = phrase.prepend(*(words(each, "advmod", "RBR") for each in degree))
    return deed.by(doer).plus(phrase.append(after_preposition("than", other))).past()


def converse(material: Material) -> Iterator[Pair]:
    """If she did it earlier than he did, he did it later, and not earlier."""
    deed, (first, second) = undated_deed(material), names(material, 2)
    manner, opposite = material.generator.sample(material.pick(_OPPOSITES), 2)
    premise = _compared(deed, first, manner, second)
    yield Pair(premise, _compared(deed, second, opposite, first), ENTAILED, "converse")
    yield Pair(premise, _compared(deed, second, manner, first), CONTRADICTED, "converse")


def chain(material: Material) -> Iterator[Pair]:
    """Two comparisons order their ends, unless both point at the one in the middle."""
    deed, (first, middle, last) = undated_deed(material), names(material, 3)
    manner = material.pick(material.pick(_OPPOSITES))
    opening = _compared(deed, first, manner, middle).append(COMMA)
    hypothesis = _compared(deed, first, manner, last)
    for doer, other, label in ((middle, last, ENTAILED), (last, middle, NEUTRAL)):
        premise = joined(opening, _compared(deed, doer, manner, other), "and")
        yield Pair(premise, hypothesis, label, "chain")


RULES = (converse, converse, chain)
