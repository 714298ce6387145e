"""One event in two constructions: passive, dative, "there is", a cleft, or "buy" against "sell"."""

from typing import NamedTuple

from syntaxbert.preprocessing.meaning.links import is_passive
from syntaxbert.reasoning.phenomenon import (
    CONTRADICTION,
    ENTAILMENT,
    NON_ENTAILMENT,
    Phenomenon,
    Proof,
)
from syntaxbert.reasoning.reading import Reading
from syntaxbert.reasoning.stretch import Stretch, all_of, phrase_of

# Each verb whose subject is the receiver, and the verbs that tell the same from the giver's side.
_TAKING = {
    "buy": ("sell",),
    "purchase": ("sell",),
    "borrow": ("lend", "loan"),
    "learn": ("teach",),
    "inherit": ("leave", "bequeath"),
    "import": ("export",),
    **dict.fromkeys(("receive", "get"), ("give", "send", "hand", "pay", "award", "mail", "email")),
}
# Their object undergoes the change, and may be their subject: "the door opened".
_CHANGES = frozenset(
    """open close shut break melt freeze boil burn sink shatter crack dry spill bend tear split
    increase decrease grow shrink change ring roll explode collapse dissolve""".split()
)
_CLEFTS = (
    r"it (?:is|was) (?P<denial>not )?(?P<focus>.+?) (?:who|that|whom|which) (?P<clause>.+)",
    r"(?:what|all|the (?:one|person|thing) (?:who|that)) (?P<clause>.+?) (?:is|was|were|are) "
    r"(?P<denial>not )?(?P<focus>.+)",
    r"(?P<focus>.+?) (?:is|was) (?P<denial>not )?(?:what|the (?:one|person) who) (?P<clause>.+)",
)
_ROLE_NAMES = {"agent": "who does it", "theme": "what it is done to", "to": "who gets it"}
_GRAMMAR = ("aux", "punct", "expl")


class _Frame(NamedTuple):
    """A simple clause's verb, and each of its phrases by role or by preposition."""

    verb: Stretch
    roles: dict[str, Stretch]
    construction: tuple[object, ...]


def _role_of(reading: Reading, word: int, has_object: bool) -> str:
    parse, verb = reading.parse, reading.parse.heads[word]
    label, marker = parse.base[word], " ".join(sorted(parse.spelled(word, "case")))
    if label == "nsubj":
        return ("to" if has_object else "theme") if is_passive(parse, verb) else "agent"
    if label == "obl" and marker:
        return "agent" if marker == "by" and is_passive(parse, verb) else marker
    return {"obj": "theme", "iobj": "to"}.get(label, parse.lemmas[word])


def _frame(reading: Reading) -> _Frame | None:
    parse = reading.parse
    verb = parse.below[-1][0]
    if not parse.is_verb(verb) or parse.lemmas[verb] == "be":
        return None
    roles, has_object = {}, bool(parse.children(verb, "obj"))
    for word in parse.below[verb]:
        is_plain_auxiliary = parse.base[word] in _GRAMMAR and parse.xpos[word] != "MD"
        if is_plain_auxiliary or parse.words[word] in ("will", "not", "n't"):
            continue
        if parse.base[word] not in ("nsubj", "obj", "iobj", "obl", "advmod", "aux", "compound"):
            return None
        role = _role_of(reading, word, has_object)
        if role in roles:
            return None
        roles[role] = phrase_of(reading, word).without(parse.children(word, "case"))
        # Parsers hang the "to" of "gave a book to Ann" on the book as often as on the verb.
        for inner in parse.children(word, "nmod") if role == "theme" and word > verb else ():
            if (marker := "".join(parse.spelled(inner, "case"))) in ("to", "from", "for", "by"):
                phrase = phrase_of(reading, inner)
                roles[role] = roles[role].without(phrase.places)
                name = "agent" if marker == "by" and is_passive(parse, verb) else marker
                roles[name] = phrase.without(parse.children(inner, "case"))
    construction = parse.lemmas[verb], is_passive(parse, verb), bool(parse.children(verb, "iobj"))
    return _Frame(Stretch(reading, [verb]), roles, construction)


def _in_common_terms(frame: _Frame, other: _Frame) -> dict[str, Stretch] | None:
    """Return a frame's roles as the other's verb names them, if the verbs tell of one event."""
    verb, other_verb = frame.construction[0], other.construction[0]
    if other_verb in _TAKING.get(str(verb), ()):
        renamed = {"agent": "to", "from": "agent", "to": "as"}
    elif verb in _TAKING.get(str(other_verb), ()):
        renamed = {}
    elif verb != other_verb:
        return None
    elif verb in _CHANGES and "theme" not in frame.roles:
        renamed = {"agent": "theme"}
    elif "to" in other.roles and other.construction[2] and "to" not in frame.roles:
        renamed = {"for": "to"}  # "Baked Ann a cake" is "baked a cake for Ann".
    else:
        renamed = {}
    return {renamed.get(role, role): phrase for role, phrase in frame.roles.items()}


def _prove_frames(premise: Reading, hypothesis: Reading) -> Proof | None:
    first, second = _frame(premise), _frame(hypothesis)
    if not (first and second):
        return None
    given, claimed = _in_common_terms(first, second), _in_common_terms(second, first)
    if not (given and claimed):
        return None
    if first.construction == second.construction and claimed.keys() == second.roles.keys():
        return None
    for role, phrase in claimed.items():
        others = [name for name in _ROLE_NAMES if name in given and given[name].entails(phrase)]
        is_exchanged = role in given and any(
            given[role].entails(claimed[name]) for name in claimed.keys() & _ROLE_NAMES
        )
        if role in _ROLE_NAMES and is_exchanged and others and role not in others:
            was, now = _ROLE_NAMES[others[0]], _ROLE_NAMES[role]
            reason = f"for {first.verb.quoted}, {phrase.quoted} is {was}, and not {now}"
            return Proof(NON_ENTAILMENT, reason)
    is_plain = not (all_of(premise).has_operator or all_of(hypothesis).has_operator)
    is_less = first.construction[0] in ("receive", "get") and second.construction[0] != "give"
    is_kept = all(role in given and given[role].entails(each) for role, each in claimed.items())
    if is_plain and is_kept and not is_less and all_of(premise).fits_tense(all_of(hypothesis)):
        verbs = dict.fromkeys([first.verb.quoted, second.verb.quoted])
        return Proof(ENTAILMENT, f"each phrase keeps its part in the event of {' or '.join(verbs)}")
    return None


def _plurals(whole: Stretch) -> int:
    return sum(whole.parse.xpos[place] == "NNS" for place in whole.places)


def _prove_existence(given: Stretch, claim: Stretch) -> Proof | None:
    """Compare "there is an owl in the barn" with "an owl is in the barn", either way round."""
    for existential, plain in ((given, claim), (claim, given)):
        parts = existential.match(r"there (?:is|are|was|were) (?P<rest>.+)")
        if not parts or len(given.negations) != len(claim.negations) or "there" in plain.words:
            continue
        is_same = parts["rest"].keys == [key for key in plain.keys if key != "be"]
        is_same &= _plurals(given) == _plurals(claim)
        if is_same and given.fits_tense(claim) and not given.negations:
            return Proof(ENTAILMENT, f"'there is' only introduces {parts['rest'].quoted}")
    return None


def _prove_cleft(given: Stretch, claim: Stretch) -> Proof | None:
    parts = given.match(*_CLEFTS)
    if not parts or not parts["focus"] or claim.match(*_CLEFTS):
        return None
    focus, clause = parts["focus"], parts["clause"]
    if not any(map(given.parse.is_nominal, focus.places)) or clause.negations:
        return None
    has_subject = given.parse.is_nominal(clause.places[0]) and len(clause.keys) > 1
    plain = clause + focus if has_subject else focus + clause
    if plain.keys != claim.keys:
        return None
    label = ENTAILMENT if bool(parts["denial"]) == claim.is_negated else CONTRADICTION
    verb = "denies" if parts["denial"] else "says"
    return Proof(label, f"the premise {verb} that {focus.quoted} fills the gap in {clause.quoted}")


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    given, claim = all_of(premise), all_of(hypothesis)
    if premise.is_question or hypothesis.is_question:
        return None
    proof = _prove_existence(given, claim) or _prove_cleft(given, claim)
    return proof or _prove_frames(premise, hypothesis)


PHENOMENON = Phenomenon(prove=_prove)
