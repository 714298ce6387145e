"""Duties, permissions, bans and exemptions, each in several wordings."""

from collections.abc import Iterator

from syntaxbert.augmentation.deeds import Deed, being, deed_in
from syntaxbert.augmentation.edits import denied
from syntaxbert.augmentation.material import (
    CONTRADICTED,
    ENTAILED,
    NEUTRAL,
    NOT_ENTAILED,
    Material,
    Pair,
)
from syntaxbert.augmentation.phrases import Phrase, need, word

_WORDINGS = {
    "duty": "must, must, have to, need to, be required to, be obliged to",
    "permission": "may, can, be allowed to, be permitted to, be free to",
    "ban": "not must, not must, not may, not be allowed to, not be permitted to, be forbidden to",
    "exemption": "not have to, not have to, not need to, not be required to, not be obliged to",
}
# What follows from each kind, and the label of what does not.
_FOLLOWS = {
    "duty": "duty, permission",
    "permission": "permission",
    "ban": "ban",
    "exemption": "exemption",
}
_DOES_NOT_FOLLOW = {
    "duty": [("ban", CONTRADICTED), ("exemption", CONTRADICTED)],
    "permission": [("duty", NEUTRAL), ("duty", NEUTRAL), ("ban", CONTRADICTED)],
    "ban": [("permission", CONTRADICTED), ("duty", CONTRADICTED)],
    "exemption": [("ban", NOT_ENTAILED), ("ban", NOT_ENTAILED), ("duty", CONTRADICTED)],
}
_ADDRESSED = "you/PRP, you/PRP, visitors/NNS, employees/NNS, students/NNS, members/NNS"


def _worded(material: Material, deed: Deed, kind: str) -> Phrase:
    wording = material.pick(_WORDINGS[kind])
    verb, *rest = wording.removeprefix("not ").split()
    if not rest:
        clause = deed.with_modal(verb)
    elif verb == "be":
        clause = being(deed.doer, word(f"{rest[0]}/JJ", "root").append(deed.infinitive()))
    else:
        clause = deed.under(verb, deed.infinitive()).present()
    return denied(material, clause) if wording.startswith("not ") else clause


def reworded_rule(material: Material) -> Iterator[Pair]:
    """A duty gives a permission, but not the reverse. Not having to is no ban."""
    deed, kind = deed_in(material), material.pick(list(_WORDINGS))
    is_addressed = material.chance(0.6)
    if is_addressed:
        deed = deed.by(word(material.pick(_ADDRESSED), "nsubj"))
    premise = _worded(material, deed, kind)
    # Outside a rule, these may tell of an ability or a chance.
    need(is_addressed or premise.spelled("aux").isdisjoint({"can", "may"}))
    same = _worded(material, deed, material.pick(_FOLLOWS[kind]))
    need(premise.lemmas() != same.lemmas())
    need(kind != "duty" or "free" not in same.lemmas())  # Who must do it is not free to choose.
    other, label = material.pick(_DOES_NOT_FOLLOW[kind])
    yield Pair(premise, same, ENTAILED, kind)
    yield Pair(premise, _worded(material, deed, other), label, kind)


RULES = (reworded_rule,)
