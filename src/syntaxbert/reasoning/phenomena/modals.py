"""What is required, allowed, forbidden, optional or advised."""

from typing import NamedTuple

from syntaxbert.reasoning.phenomenon import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NON_ENTAILMENT,
    Phenomenon,
    Proof,
)
from syntaxbert.reasoning.reading import Reading
from syntaxbert.reasoning.stretch import Stretch, all_of

_BE = "(?:am|is|are)"
_NOT = "(?:not|never)"
_BOUND = "(?:required|obliged|obligated|mandatory|compulsory|obligatory|necessary|needed)(?: to)?"
_FREE = "(?:allowed|permitted|free|entitled|welcome)"
_BARRED = "(?:forbidden|prohibited|banned)(?: to| from)?"
# Longer forms come first, since "must" is the start of "must not".
_FORCES = {
    "optional": f"(?:do|does) not (?:have|need) to|need not|{_BE} not {_BOUND}|{_BE} optional",
    "forbidden": f"(?:must|shall) {_NOT}|{_BE} (?:{_NOT} {_FREE}(?: to)?|{_BARRED})",
    "ruled out": "(?:can|may) (?:not|never)",
    "advised against": f"(?:should|ought) (?:not|never)(?: to)?|{_BE} not recommended",
    "required": f"must|shall|(?:have|has|need|needs) (?:got )?to|{_BE} {_BOUND}",
    "allowed": f"may|can|{_BE} {_FREE} to|{_BE} (?:allowed|permitted)",
    "advised": f"should|ought to|{_BE} (?:advised|encouraged|recommended)(?: to)?",
}
_PATTERNS = {
    force: rf"(?P<start>.*?) ?\b(?P<modal>{words})\b ?(?P<deed>.*)"
    for force, words in _FORCES.items()
}
# The answer for each force in the premise, and then in the hypothesis. People differ on the rest.
_ANSWERS = {
    "required": {
        **dict.fromkeys(("required", "allowed"), ENTAILMENT),
        **dict.fromkeys(("optional", "forbidden", "ruled out", "advised against"), CONTRADICTION),
    },
    "allowed": {
        "allowed": ENTAILMENT,
        **dict.fromkeys(("required", "advised"), NEUTRAL),
        **dict.fromkeys(("forbidden", "ruled out"), CONTRADICTION),
    },
    "forbidden": {
        **dict.fromkeys(("forbidden", "ruled out", "advised against"), ENTAILMENT),
        **dict.fromkeys(("required", "allowed", "advised"), CONTRADICTION),
    },
    "ruled out": dict.fromkeys(("required", "allowed"), CONTRADICTION),
    "optional": {
        "optional": ENTAILMENT,
        "required": CONTRADICTION,
        **dict.fromkeys(("forbidden", "ruled out", "advised against"), NON_ENTAILMENT),
    },
    "advised": {"advised": ENTAILMENT, "required": NEUTRAL, "advised against": CONTRADICTION},
    "advised against": {"advised against": ENTAILMENT, "advised": CONTRADICTION},
}


class _Rule(NamedTuple):
    force: str
    modal: Stretch
    matter: Stretch


def _rule(reading: Reading) -> _Rule | None:
    whole = all_of(reading)
    for force, pattern in _PATTERNS.items():
        if parts := whole.match(pattern):
            matter = parts["start"] + parts["deed"]
            is_embedded = any(map(reading.parse.is_finite, parts["start"].places))
            is_guess = parts["deed"].fits(r"have \w+ed\b.*|have been\b.*")
            if is_embedded or is_guess or matter.negations or not parts["modal"]:
                return None
            return _Rule(force, parts["modal"], matter)
    return None


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    given, claimed = _rule(premise), _rule(hypothesis)
    if not (given and claimed) or premise.is_question or given.modal.text == claimed.modal.text:
        return None
    label = _ANSWERS[given.force].get(claimed.force)
    if not label or {"no", "nobody", "none", "only", "few", "or"} & set(given.matter.words):
        return None
    is_same = given.matter.keys == claimed.matter.keys
    if not (
        is_same or (label in (NEUTRAL, NON_ENTAILMENT) and given.matter.includes(claimed.matter))
    ):
        return None
    # "May" and "can" also say what is possible, and each does so in its own way.
    if {given.modal.text, claimed.modal.text} == {"may", "can"}:
        return None
    old, new = given.modal.quoted, claimed.modal.quoted
    if given.force == claimed.force:
        return Proof(label, f"{old} and {new} both say that it is {given.force}")
    link = {ENTAILMENT: "so it is", CONTRADICTION: "so it is not"}.get(label, "not that it is")
    return Proof(label, f"{old} says that it is {given.force}, {link} {claimed.force} ({new})")


PHENOMENON = Phenomenon(prove=_prove)
