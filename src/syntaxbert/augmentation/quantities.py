"""Numbers, times and comparisons, put another way, beside a figure that does not follow."""

from collections.abc import Iterator

from syntaxbert.augmentation.deeds import Deed, deed_in
from syntaxbert.augmentation.edits import COMMA
from syntaxbert.augmentation.grammar import COLLECTIVE, SUBJECTS, joined, quantified, with_subject
from syntaxbert.augmentation.material import (
    CONTRADICTED,
    ENTAILED,
    NEUTRAL,
    NOT_ENTAILED,
    Material,
    Pair,
)
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.augmentation.wording import after_preposition, names, words
from syntaxbert.reasoning.quantities.times import find_times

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


# A unit, a smaller one, and how many of that it holds.
_LENGTHS_OF_TIME = (("hours", "minutes", 60), ("days", "hours", 24), ("weeks", "days", 7))


def undated_deed(material: Material) -> Deed:
    """Return what someone does in the statement, if that has no date or clock time yet."""
    deed = deed_in(material)
    need(not find_times(" ".join(each.word for each in deed.act)))
    return deed


def _lasting(count: int, unit: str, bound: str = "") -> Phrase:
    number = word(f"{count}/CD", "nummod")
    if bound:
        number = number.prepend(word(f"{bound}/JJR", "advmod").append(word("than/IN", "fixed")))
    return after_preposition("for", word(f"{unit}/NNS", "obl").prepend(number))


def _year(preposition: str, year: int) -> Phrase:
    return after_preposition(preposition, word(f"{year}/CD", "obl"))


def _hour(preposition: str, hour: int) -> Phrase:
    half = word("am/NN" if hour < 12 else "pm/NN", "obl")
    return after_preposition(preposition, half.prepend(word(f"{hour % 12 or 12}/CD", "nummod")))


def change_unit(material: Material) -> Iterator[Pair]:
    """Two hours is more than 90 minutes, and is not less."""
    deed, (unit, smaller, size) = undated_deed(material), material.pick(_LENGTHS_OF_TIME)
    count, other = material.generator.sample(range(2, 9), 2)
    right, wrong = ("more", "less") if count > other else ("less", "more")
    premise = deed.plus(_lasting(count, unit)).past()
    for bound, label in ((right, ENTAILED), (wrong, CONTRADICTED)):
        yield Pair(premise, deed.plus(_lasting(other * size, smaller, bound)).past(), label, "unit")


def change_time(material: Material) -> Iterator[Pair]:
    """What happened in 1990 happened before 2000, and need not have happened after it."""
    deed = undated_deed(material)
    placed, preposition, times = material.pick(
        [(_year, "in", range(1980, 2024)), (_hour, "at", range(7, 23))]
    )
    time, other = material.generator.sample(times, 2)
    right, wrong = ("after", "before") if time > other else ("before", "after")
    premise = deed.plus(placed(preposition, time)).past()
    for order, label in ((right, ENTAILED), (wrong, NOT_ENTAILED)):
        yield Pair(premise, deed.plus(placed(order, other)).past(), label, "time")


def swap_dates(material: Material) -> Iterator[Pair]:
    """Where two people have a date each, neither has the other's."""
    deed, people = undated_deed(material), names(material, 2)
    years = material.generator.sample(range(1980, 2024), 2)

    def told(person: int, year: int) -> Phrase:
        return deed.by(people[person]).plus(_year("in", years[year])).past()

    premise, asked = joined(told(0, 0).append(COMMA), told(1, 1), "and"), material.pick([0, 1])
    yield Pair(premise, told(asked, asked), ENTAILED, "pairing")
    yield Pair(premise, told(asked, 1 - asked), NOT_ENTAILED, "pairing")


QUANTITIES = (change_unit, change_time, swap_dates)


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


COMPARATIVES = (converse, converse, chain)
