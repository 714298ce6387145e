"""Verbs that tell whether their infinitive came about: "managed to", "had to", "forgot to"."""

from syntaxbert.reasoning.phenomenon import CONTRADICTION, ENTAILMENT, Phenomenon, Proof
from syntaxbert.reasoning.reading import Reading
from syntaxbert.reasoning.stretch import all_of

# Whether it came about, where the verb is affirmed and where it is denied. None leaves it open.
_OUTCOMES = {
    "manage[ds]?|remember(?:ed)?|bother(?:ed)?|dared?|happen(?:ed)?|able|got|get": (True, False),
    "had|forced|obliged|compelled": (True, None),
    "fail(?:ed)?|forg[eo]t|forgotten|neglect(?:ed)?|unable": (False, True),
    "refused|declined": (False, None),
}


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    given, claim = all_of(premise), all_of(hypothesis)
    if premise.is_question or not (given.is_past and claim.is_past is not False):
        return None
    for verbs, outcomes in _OUTCOMES.items():
        parts = given.match(
            rf"(?P<subject>[^,]+?) (?:(?:did|was|were|has|have|had) )?(?P<denial>not |never )?"
            rf"(?:been )?(?:finally |eventually |somehow )?(?P<verb>(?:{verbs}) to) (?P<deed>.+)"
        )
        if not parts or any(map(premise.parse.is_finite, parts["subject"].places)):
            continue
        plain, outcome = parts["subject"] + parts["deed"], outcomes[bool(parts["denial"])]
        if outcome is None or plain.has_operator:
            return None
        is_same = plain.keys == claim.keys
        if not (is_same or (outcome and not claim.has_operator and plain.includes(claim))):
            return None
        verb = (parts["denial"] + parts["verb"]).quoted
        result = "came about" if outcome else "did not come about"
        reason = f"{verb} tells that {parts['deed'].quoted} {result}"
        return Proof(ENTAILMENT if outcome != claim.is_negated else CONTRADICTION, reason)
    return None


PHENOMENON = Phenomenon(prove=_prove)
