"""An "or" that offers or lists each of its members, beside one that leaves open which holds."""

from collections.abc import Iterator
from dataclasses import replace

from syntaxbert.augmentation.deeds import Deed, being, deed_in, made_definite
from syntaxbert.augmentation.edits import COMMA, negated, two_statements
from syntaxbert.augmentation.grammar import joined
from syntaxbert.augmentation.material import ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import need, word
from syntaxbert.augmentation.wording import after_preposition, listed, settings, several, words

_GOODS = (
    "the jacket, this lamp, the sofa, our guide, the kettle, the backpack, this model, the desk"
)
# How a range is offered, how one unknown member of it is told, and the members.
_RANGES = (
    ("available in", "repainted in", "black, white, green, navy, silver"),
    ("offered in", "ordered in", "oak, steel, leather, plastic, bamboo"),
    ("sold in", "stolen in", "Spain, Canada, Japan, Norway, Chile"),
    ("shipped to", "returned from", "France, Mexico, Kenya, Poland, Peru"),
)


def _alternatives(material: Material, deed: Deed) -> tuple[Deed, Deed]:
    """Return a deed with a few times, places or objects joined by "or", and with one of them."""
    if material.chance(0.3) and deed.act.children("obj"):
        own = deed.act.child("obj")
        need(not own.after and own.tag in ("NN", "NNS") and own.children("det"))
        kinds = material.generator.sample(["new", "old", "small", "large", "cheap"], 2)
        bare = own.without("amod", "compound")
        members = [replace(bare, before=(*bare.before, word(f"{e}/JJ", "amod"))) for e in kinds]
        whole, part = listed(members, "or"), material.pick(members)
        return Deed(deed.doer, deed.act.swap(own, whole)), Deed(deed.doer, deed.act.swap(own, part))
    preposition, members = settings(material, material.pick([2, 2, 3]))
    whole = after_preposition(preposition, listed(members, "or"))
    if len(members) == 2 and material.chance(0.2):
        whole = whole.prepend(word("either/CC", "cc:preconj"))
    return deed.plus(whole), deed.plus(after_preposition(preposition, material.pick(members)))


def _unsure(material: Material, whole: Deed, part: Deed, rule: str) -> Pair:
    """What happened, will happen or has to is one of the alternatives, and we do not know which."""
    if material.chance():
        return Pair(whole.past(), part.past(), NOT_ENTAILED, rule)
    modal = material.pick("will, must")
    return Pair(whole.with_modal(modal), part.with_modal(modal), NOT_ENTAILED, rule)


def free_choice(material: Material) -> Iterator[Pair]:
    """Who can do this or that can do this."""
    deed = deed_in(material)
    if material.chance():
        deed = deed.by(material.pick([word("you/PRP", "nsubj"), word("guests/NNS", "nsubj")]))
    both = _alternatives(material, deed)
    manner = material.pick("can, can, may, free, allowed, welcome")
    if manner in ("can", "may"):
        whole, part = (each.with_modal(manner) for each in both)
    else:
        leave = word(f"{manner}/JJ", "root")
        whole, part = (being(each.doer, leave.append(each.infinitive())) for each in both)
    yield Pair(whole, part, ENTAILED, "free choice")
    yield _unsure(material, *both, "free choice")


def denied_alternatives(material: Material) -> Iterator[Pair]:
    """Who did not do this or that did not do this."""
    whole, part = _alternatives(material, deed_in(material))
    yield Pair(negated(whole.past()), negated(part.past()), ENTAILED, "denied")
    yield _unsure(material, whole, part, "denied")


def banned_alternatives(material: Material) -> Iterator[Pair]:
    """A ban on this or that is a ban on each. A cause that is this or that need not be this."""
    other = word(material.pick("smoking, running, shouting, parking, filming") + "/VBG", "root")
    members = [deed_in(material).gerund(), other]
    material.generator.shuffle(members)
    subjects = (listed(members, "or"), material.pick(members))
    ban = words(material.pick("not allowed, not permitted, forbidden, prohibited"), tag="JJ")
    cause = words(material.pick("the cause, the reason, the mistake"))
    for predicate, verb, label in ((ban, "is/VBZ", ENTAILED), (cause, "was/VBD", NOT_ENTAILED)):
        whole, part = (predicate.prepend(e.as_("csubj"), word(verb, "cop")) for e in subjects)
        yield Pair(whole, part, label, "ban")


def listed_range(material: Material) -> Iterator[Pair]:
    """What is sold here or there is sold here. What was stolen here or there need not have been."""
    targets = [each for each in deed_in(material).act.children("obj") if each.tag == "NN"]
    goods = made_definite(material.pick([*targets, *several(material, _GOODS, 1)]))
    offered, happened, choices = material.pick(_RANGES)
    members = several(material, choices, material.pick([2, 3, 3]))
    both = (listed(members, "or"), material.pick(members))
    for wording, tag, label in ((offered, "VBZ", ENTAILED), (happened, "VBD", NOT_ENTAILED)):
        head, preposition = wording.split()
        predicates = (words(head, tag="JJ").append(after_preposition(preposition, e)) for e in both)
        whole, part = (being(goods, each, tag) for each in predicates)
        yield Pair(whole, part, label, "range")


def bare_or(material: Material) -> Iterator[Pair]:
    """ "Or" asserts neither clause, with or without "either"."""
    first, second = two_statements(material)
    part = material.pick([first, second])
    for conjunction, label in (("and", ENTAILED), ("or", NOT_ENTAILED)):
        yield Pair(joined(first.append(COMMA), second, conjunction), part, label, "clauses")


RULES = (
    bare_or,
    *(free_choice,) * 20,
    *(denied_alternatives, banned_alternatives, listed_range) * 6,
)
