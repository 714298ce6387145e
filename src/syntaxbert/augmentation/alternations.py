"""One event in two constructions, beside the same two with the roles exchanged."""

from collections.abc import Iterator
from dataclasses import replace

from syntaxbert.augmentation.deeds import Deed, being, person_in
from syntaxbert.augmentation.edits import in_role, plain_statement
from syntaxbert.augmentation.grammar import SUBJECTS
from syntaxbert.augmentation.material import ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.augmentation.roles import NOT_THINGS
from syntaxbert.augmentation.wording import after_preposition, several, someone

_DATIVES = (
    "give to, send to, hand to, show to, offer to, lend to, pass to, sell to, promise to, "
    "buy for, fetch for, order for"
)
# What one person does to another, and what that other then does.
_CONVERSES = (
    ("sell", "buy"),
    ("sell", "purchase"),
    ("lend", "borrow"),
    ("give", "receive"),
    ("hand", "get"),
)
_GOODS = (
    "a bicycle, the keys, a ladder, the tickets, an old camera, a laptop, the van, a map, a tent, "
    "the piano, a warm coat, the drill"
)


def there_is(material: Material) -> Iterator[Pair]:
    """ "There is an owl on the roof" says that an owl is on it, and not that it is on an owl."""
    clause = plain_statement(material)
    thing = material.pick(clause.children(*SUBJECTS, "obj"))
    place = replace(material.pick(clause.children("obl")), after=())
    need(thing.tag == "NN" and thing.spelled("det") & {"a", "an", "the"})
    thing = replace(thing.swap(thing.child("det"), word("a/DT", "det")), after=())
    need(place.tag == "NN" and place.lemma not in (*NOT_THINGS, thing.lemma))
    preposition = place.child("case").word
    need(preposition in ("on", "in", "under", "behind", "inside") and place.children("det"))
    place = replace(place, before=place.before[place.before.index(place.child("case")) + 1 :])
    verb = word(material.pick("is/VBZ, was/VBD"), "root").prepend(word("there/EX", "expl"))
    existential = verb.append(thing.as_("nsubj"), after_preposition(preposition, place))
    for first, second, label in ((thing, place, ENTAILED), (place, thing, NOT_ENTAILED)):
        plain = being(first, after_preposition(preposition, second), verb.tag)
        yield Pair(*material.pick([(existential, plain), (plain, existential)]), label, "there is")


def _parties(material: Material) -> tuple[Phrase, Phrase, Phrase]:
    """Return the statement's subject and someone else, in any order, and a thing."""
    own = person_in(material)
    need(not own.after)
    first, second = material.generator.sample([own, someone(material)], 2)
    return first, second, several(material, _GOODS, 1)[0].as_("obj")


def _transfer(doer: Phrase, verb: str, goods: Phrase, preposition: str, other: Phrase) -> Phrase:
    """Return "DOER sold GOODS to OTHER", or without a preposition "DOER sold OTHER GOODS"."""
    other, act = in_role(other, "iobj"), word(f"{verb}/VB", "root")
    if not preposition:
        return Deed(doer, act.append(other, goods)).past()
    return Deed(doer, act.append(goods, after_preposition(preposition, other))).past()


def dative(material: Material) -> Iterator[Pair]:
    """To give someone a thing is to give it to them."""
    giver, taker, goods = _parties(material)
    verb, preposition = material.pick(_DATIVES).split()
    own, other = material.generator.sample([preposition, ""], 2)
    premise = _transfer(giver, verb, goods, own, taker)
    yield Pair(premise, _transfer(giver, verb, goods, other, taker), ENTAILED, "dative")
    yield Pair(premise, _transfer(taker, verb, goods, other, giver), NOT_ENTAILED, "dative")


def converse(material: Material) -> Iterator[Pair]:
    """What one sells to another, the other buys from the one."""
    giver, taker, goods = _parties(material)
    giving, taking = material.pick(_CONVERSES)
    given = _transfer(giver, giving, goods, material.pick(["to", "to", ""]), taker)
    is_reversed = giving in ("sell", "lend") and material.chance()
    for doer, source, label in ((taker, giver, ENTAILED), (giver, taker, NOT_ENTAILED)):
        taken = _transfer(doer, taking, goods, "from", source)
        premise, hypothesis = (taken, given) if is_reversed else (given, taken)
        yield Pair(premise, hypothesis, label, "converse")


RULES = (*(there_is,) * 20, dative, converse)
