"""An "or" that offers a choice, lists or renames, and so is not the "or" of logic.

"You can pay by card or cash" allows both, and "the puma, or cougar" is one animal. Only under a
negation, after "either", between clauses or about one event does "or" leave each part open.
"""

import re

from syntaxbert.preprocessing.meaning.lexicon import UP
from syntaxbert.preprocessing.meaning.stance import find_disjuncts
from syntaxbert.reasoning.phenomenon import ENTAILMENT, Contrast, Phenomenon, Proof
from syntaxbert.reasoning.reading import Reading
from syntaxbert.reasoning.stretch import all_of

LOOSE_OR = 'the pair turns on an "or" that may only list or rename'
LONGEST_WITH_OR = 15  # Words. In longer sentences the parse seldom shows what "or" joins.
_RENAMING = re.compile(r"[,(] ?or\b|\d or\b|\bor \d|\b(?:known as|called|named)\b")
_OFFERING = re.compile(
    r"\b(?:can|may|allowed|permitted|welcome to|free to|available|accepts?|accepted|supports?|"
    r"supported|offers?|offered|compatible|suitable|comes? in|works? (?:with|on)|runs? on|"
    r"choose|choice of|such as|including|includes?|ships? to|sells?|sold in)\b"
)
_FORBIDDING = re.compile(
    r"\b(?:not (?:allowed|permitted|accepted)|(?:may|must) not|forbidden|prohibited|banned)\b"
)


def _joins_clauses(reading: Reading) -> bool:
    parse = reading.parse
    after = (place for place in find_disjuncts(parse) if parse.base[place] == "conj")
    return any(map(parse.has_subject, after))


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    given, claim = all_of(premise), all_of(hypothesis)
    if given.words.count("or") != 1 or "or" in claim.words or _joins_clauses(premise):
        return None
    is_forbidden = _FORBIDDING.search(given.text)
    offer = is_forbidden or _OFFERING.search(given.text)
    if not offer or not re.search(rf"\b{offer[0]}\b", claim.text) or premise.is_question:
        return None
    if given.is_negated != claim.is_negated or (given.is_negated and not is_forbidden):
        return None
    parse, members = premise.parse, find_disjuncts(premise.parse)
    members |= {place for member in members for place in parse.children(member, "conj", "appos")}
    joiners = {place for place, key in given.keyed.items() if key in ("or", "either")}
    markers = {place for member in members for place in parse.children(member, "case")}
    dropped = set(given.left_over(claim) or ())
    if members <= dropped or not given.includes(claim, members | joiners | markers):
        return None
    if is_forbidden:
        return Proof(ENTAILMENT, f"'{offer[0]}' covers each of the things that 'or' joins")
    return Proof(ENTAILMENT, f"with '{offer[0]}', 'or' gives a choice, so each of its parts holds")


def _tells_of_one_event(reading: Reading) -> bool:
    """Whether "or" can only mean that the speaker does not know which, or leaves it open."""
    parse = reading.parse
    root = parse.below[-1][0]
    auxiliaries = parse.spelled(root, "aux")
    is_event = parse.xpos[root] in ("VBD", "VBG") or auxiliaries & {"will", "must", "has", "have"}
    is_located = parse.children(root, "cop") and parse.children(root, "case")
    return bool(is_event or is_located) and not _OFFERING.search(all_of(reading).text)


def _doubt(contrast: Contrast) -> str | None:
    first, second = (reading.parse.words.count("or") for reading in contrast.readings)
    longer = contrast.hypothesis if second > first else contrast.premise
    words = longer.parse.words
    if first == second or words[0] == "either" or _joins_clauses(longer):
        return None
    if _RENAMING.search(longer.text) or len(longer.text.split()) > LONGEST_WITH_OR:
        return LOOSE_OR
    is_logical = "either" in words or set(longer.polarity.words) != {UP}
    is_quantified = second > first and longer.polarity.quantifiers
    return None if is_logical or is_quantified or _tells_of_one_event(longer) else LOOSE_OR


PHENOMENON = Phenomenon(obstacles=(LOOSE_OR,), prove=_prove, doubt=_doubt)
