"""Two events in one order, told another way, beside the same two in the other order."""

from collections.abc import Iterator

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.deeds import Deed, deed_in
from syntaxbert.augmentation.edits import COMMA, opened_by, subordinated
from syntaxbert.augmentation.grammar import joined
from syntaxbert.augmentation.material import CONTRADICTED, ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.augmentation.wording import (
    adverbial,
    after_preposition,
    event,
    names,
    several,
    words,
)

_ACTS = {
    "lock": "the door",
    "make": "a call",
    "pay": "the bill",
    "eat": "lunch",
    "sign": "the form",
    "check": "the mail",
    "take": "a nap",
}
_OCCASIONS = "the concert, the storm, the interview, the wedding, the election, the audit, the exam"


def _then(material: Material, earlier: Phrase, later: Phrase) -> Phrase:
    adverb = adverbial(material.pick("then, then, then, later, afterwards"))
    return joined(earlier, later.prepend(adverb), "and")


def _clauses_in_order(material: Material, earlier: Phrase, later: Phrase) -> Phrase:
    link = material.pick("then, before, after")
    if link == "then":
        return _then(material, earlier.append(COMMA), later)
    main, other = (earlier, later) if link == "before" else (later, earlier)
    return subordinated(main, link, other, material.chance())


def _acts_in_order(material: Material, earlier: Deed, later: Deed) -> Phrase:
    link = material.pick("then, before, after")
    if link == "then":
        return _then(material, earlier.past(), grammar.predicate_of(later.past()))
    main, other = (earlier, later) if link == "before" else (later, earlier)
    return subordinated(main.past(), link, other.gerund(), material.chance(0.3))


def two_clauses(material: Material) -> Iterator[Pair]:
    """ "A before B" is "B after A" and "A, and then B". It rules out "B before A"."""
    first, second = material.generator.sample([deed_in(material).past(), event(material, "VBD")], 2)
    premise, same = (_clauses_in_order(material, first, second) for _ in range(2))
    need(premise.columns() != same.columns())
    yield Pair(premise, same, ENTAILED, "clauses")
    yield Pair(premise, _clauses_in_order(material, second, first), CONTRADICTED, "clauses")


def two_acts(material: Material) -> Iterator[Pair]:
    """The same holds of two things that one person does."""
    own, (verb, target) = deed_in(material), material.pick(list(_ACTS.items()))
    need(verb != own.act.lemma)
    other = Deed(own.doer, word(f"{verb}/VB", "root").append(words(target, "obj")))
    first, second = material.generator.sample([own, other], 2)
    premise, same = (_acts_in_order(material, first, second) for _ in range(2))
    need(premise.columns() != same.columns())
    yield Pair(premise, same, ENTAILED, "acts")
    yield Pair(premise, _acts_in_order(material, second, first), CONTRADICTED, "acts")


def two_people(material: Material) -> Iterator[Pair]:
    """If she did it before he did, he did it after her."""
    deed, (first, second) = deed_in(material), names(material, 2)
    link, opposite = material.generator.sample(["before", "after"], 2)

    def told(doer: Phrase, preposition: str, other: Phrase) -> Phrase:
        return deed.by(doer).plus(after_preposition(preposition, other)).past()

    premise = told(first, link, second)
    yield Pair(premise, told(second, opposite, first), ENTAILED, "people")
    wrong = material.pick([told(second, link, first), told(first, opposite, second)])
    yield Pair(premise, wrong, CONTRADICTED, "people")


def occasion(material: Material) -> Iterator[Pair]:
    """A time may move to the front. "Before" may not become "after"."""
    clause, (noun,) = deed_in(material).past(), several(material, _OCCASIONS, 1)
    link, opposite = material.generator.sample(["before", "after"], 2)
    premise = clause.append(after_preposition(link, noun))
    for preposition, label in ((link, ENTAILED), (opposite, NOT_ENTAILED)):
        fronted = opened_by(clause, after_preposition(preposition, noun))
        yield Pair(premise, fronted, label, "occasion")


RULES = (two_clauses, two_clauses, two_acts, two_acts, two_people, occasion)
