"""One event told in two ways, beside the same two with the roles exchanged."""

from collections.abc import Iterator
from dataclasses import replace

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.deeds import Deed, being, made_definite, person_in
from syntaxbert.augmentation.edits import in_role, negated, plain_statement
from syntaxbert.augmentation.grammar import SUBJECTS
from syntaxbert.augmentation.material import CONTRADICTED, ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.augmentation.roles import NOT_THINGS
from syntaxbert.augmentation.wording import after_preposition, several, someone, words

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


ALTERNATIONS = (*(there_is,) * 20, dative, converse)


# Each has the wordings that hold both ways, and then those that do not.
_VERBS = (
    "marry, meet, divorce, resemble, chat with, quarrel with, collide with, dance with, "
    "collaborate with, negotiate with, correspond with, compete with",
    "hire, follow, blame, invite, rescue, overtake, shout at, wait for, apologize to, vote for, "
    "plead with, rely on",
)
_ADJECTIVES = (
    "married to, related to, engaged to, similar to, different from, acquainted with",
    "grateful to, rude to, afraid of, proud of, angry with, indebted to",
)
_NOUNS = (
    "a cousin, a neighbor, a colleague, a classmate, a relative, a teammate",
    "a fan, a patient, a customer, a pupil, an employee, a tenant",
)
_POSITIONS = (
    "next to, near, beside, opposite, close to, far from, across from, adjacent to",
    "behind, above, below, inside, north of, in front of, uphill from, to the left of",
)
_PLACES = (
    "the pharmacy, the bakery, our hotel, the car park, the museum, the gym, the post office, "
    "the cafe, the library, my flat, the market, the clinic"
)
_DEGREES = {"tall": "taller", "old": "older", "fast": "faster", "rich": "richer", "busy": "busier"}
_LABELS = (ENTAILED, NOT_ENTAILED)


def _two_people(material: Material) -> list[tuple[Phrase, Phrase]]:
    """Return the statement's subject and someone else, in both orders."""
    first, second = person_in(material), someone(material)
    need(not grammar.is_plural(first) and not first.after)
    orders = [(first, in_role(second, "obj")), (second, in_role(first, "obj"))]
    return material.generator.sample(orders, 2)


def _related(wording: str, tag: str, other: Phrase) -> Phrase:
    """Return a predicate such as "chat with OTHER"."""
    head, _, preposition = wording.partition(" ")
    complement = after_preposition(preposition, other) if preposition else other.as_("obj")
    return word(f"{head}/{tag}", "root").append(complement)


def mutual_verb(material: Material) -> Iterator[Pair]:
    """Who marries someone is married by them. Who hires someone need not be hired."""
    orders, is_denied = _two_people(material), material.chance(0.2)
    for verbs, label in zip(_VERBS, _LABELS, strict=True):
        verb = material.pick(verbs)
        both = [Deed(doer, _related(verb, "VB", other)).past() for doer, other in orders]
        premise, hypothesis = map(negated, both) if is_denied else both
        yield Pair(premise, hypothesis, label, "verb")


def mutual_adjective(material: Material) -> Iterator[Pair]:
    """ "Related to" holds both ways, and "grateful to" does not."""
    orders = _two_people(material)
    for adjectives, label in zip(_ADJECTIVES, _LABELS, strict=True):
        adjective = material.pick(adjectives)
        premise, hypothesis = (being(one, _related(adjective, "JJ", two)) for one, two in orders)
        yield Pair(premise, hypothesis, label, "adjective")


def mutual_noun(material: Material) -> Iterator[Pair]:
    """ "A cousin of" holds both ways, and "a fan of" does not."""
    orders = _two_people(material)
    need(all(one.tag != "PRP" for one, _ in orders))
    for nouns, label in zip(_NOUNS, _LABELS, strict=True):
        noun = words(material.pick(nouns))
        premise, hypothesis = (
            being(one, noun.append(after_preposition("of", two, "nmod"))) for one, two in orders
        )
        yield Pair(premise, hypothesis, label, "noun")


def equal_degree(material: Material) -> Iterator[Pair]:
    """ "As tall as" holds both ways, and "taller than" cannot."""
    orders, degree = _two_people(material), material.pick(list(_DEGREES))
    equal = word(f"{degree}/JJ", "root").prepend(word("as/RB", "advmod"))
    greater = word(f"{_DEGREES[degree]}/JJR", "root")
    for head, link, label in ((equal, "as", ENTAILED), (greater, "than", CONTRADICTED)):
        premise, hypothesis = (
            being(one, head.append(after_preposition(link, two))) for one, two in orders
        )
        yield Pair(premise, hypothesis, label, "degree")


def mutual_position(material: Material) -> Iterator[Pair]:
    """ "Next to" holds both ways, and "behind" does not."""
    places = [each for each in material.sentence.children("obl") if each.tag == "NN"]
    own = material.pick(
        [each for each in places if each.spelled("case") & {"at", "near", "into", "in", "outside"}]
    )
    need(not own.after and own.lemma not in NOT_THINGS and grammar.is_plain(own))
    first, (second,) = made_definite(own.without("case")), several(material, _PLACES, 1)
    orders = material.generator.sample([(first, second), (second, first)], 2)
    for positions, label in zip(_POSITIONS, _LABELS, strict=True):
        position = material.pick(positions)
        premise, hypothesis = (being(one, after_preposition(position, two)) for one, two in orders)
        yield Pair(premise, hypothesis, label, "position")


SYMMETRY = (
    mutual_verb,
    mutual_verb,
    mutual_adjective,
    mutual_noun,
    equal_degree,
    *(mutual_position,) * 20,
)
