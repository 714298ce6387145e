"""Relations that hold both ways, beside relations of the same shape that hold one way."""

from collections.abc import Iterator

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.deeds import Deed, being, made_definite, person_in
from syntaxbert.augmentation.edits import in_role, negated
from syntaxbert.augmentation.material import CONTRADICTED, ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.augmentation.roles import NOT_THINGS
from syntaxbert.augmentation.wording import after_preposition, several, someone, words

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


RULES = (
    mutual_verb,
    mutual_verb,
    mutual_adjective,
    mutual_noun,
    equal_degree,
    *(mutual_position,) * 20,
)
