"""A length of time or a date, put another way, beside a figure that does not follow."""

from collections.abc import Iterator

from syntaxbert.augmentation.deeds import Deed, deed_in
from syntaxbert.augmentation.edits import COMMA
from syntaxbert.augmentation.grammar import joined
from syntaxbert.augmentation.material import CONTRADICTED, ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.augmentation.wording import after_preposition, names
from syntaxbert.reasoning.quantities.times import find_times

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


RULES = (change_unit, change_time, swap_dates)
