"""Change a number, or the words that bound it."""

from collections.abc import Iterator

from syntaxbert.augmentation.grammar import COLLECTIVE, SUBJECTS, quantified, with_subject
from syntaxbert.augmentation.material import CONTRADICTED, ENTAILED, NEUTRAL, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need

_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_COUNTS = range(100)
# The counts of which each phrase is true, given its number.
_PHRASES = {
    "at/RB least/RBS": lambda n: set(_COUNTS[n:]),
    "more/JJR than/IN": lambda n: set(_COUNTS[n + 1 :]),
    "at/RB most/RBS": lambda n: set(_COUNTS[: n + 1]),
    "fewer/JJR than/IN": lambda n: set(_COUNTS[:n]),
    "less/JJR than/IN": lambda n: set(_COUNTS[:n]),
    "exactly/RB": lambda n: {n},
    "": lambda n: {n},
}


def _counting(material: Material, clause: Phrase, noun: Phrase, bound: str, count: int) -> Phrase:
    spelt = _WORDS[count] if count < len(_WORDS) and material.chance(0.7) else str(count)
    counted = quantified(noun, f"{bound} {spelt}/CD", plural=True)
    return (
        with_subject(clause, counted) if noun.relation in SUBJECTS else clause.swap(noun, counted)
    )


def change_number(material: Material) -> Iterator[Pair]:
    """One amount entails another that allows every count that it does."""
    clause = material.clause()
    need(clause.tag.startswith("VB") and COLLECTIVE.isdisjoint(clause.lemmas()))
    noun, largest = material.pick(clause.children(*SUBJECTS, "obj")), material.pick([12, 12, 60])
    bound, count = material.pick([*_PHRASES, ""]), material.generator.randint(2, largest)
    premise = _counting(material, clause, noun, bound, count)
    # A bare number in a hypothesis is read both as "exactly" and as "at least".
    other_bound = material.pick([bound or "at/RB least/RBS", *filter(None, _PHRASES)])
    for _ in range(2):
        other = material.generator.randint(2, largest)
        allowed, claimed = _PHRASES[bound](count), _PHRASES[other_bound](other)
        label = ENTAILED if allowed <= claimed else NEUTRAL if allowed & claimed else CONTRADICTED
        yield Pair(premise, _counting(material, clause, noun, other_bound, other), label, "number")
