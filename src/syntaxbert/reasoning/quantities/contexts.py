"""What the words around a quantity do to it.

"It weighs over 5 kg" entails "over 3 kg". "Bags over 5 kg cost extra" entails "over 8 kg". "You
must be at least 18" and "you must be at least 16" are two rules, and a reader takes neither from
the other.
"""

from itertools import pairwise

from syntaxbert.preprocessing.meaning.lexicon import DOWNWARD_CONDITIONALS, DOWNWARD_PREDICATES
from syntaxbert.reasoning.quantities.clauses import (
    AMOUNT,
    NEGATIONS,
    SEPARATORS,
    TIME,
    Clause,
    Term,
    keys_of,
)
from syntaxbert.reasoning.quantities.frames import is_generic
from syntaxbert.reasoning.quantities.intervals import EXACT, SHARE
from syntaxbert.reasoning.reading import Reading

# Only an equal quantity can take the place of a fixed one.
STATED, REQUIRED, ALLOWED, FIXED = "stated", "required", "allowed", "fixed"
NEGATED, CONDITION, RESTRICTING = "negated", "condition", "restricting"

_REQUIRING = frozenset("must should shall ought need require want due please".split())
_ALLOWING = frozenset("can could may might allow permit valid eligible entitle".split())
_FIXING = DOWNWARD_PREDICATES | set("unless without except whether too only few instead".split())
_ORDERING = ("than", "before", "after", "until", "till", "since", "by", "or", "between")
_SINGLING_OUT = frozenset("first last next past top previous".split())
_ASKING = frozenset("? what how find determine calculate compute".split())
_STATES = frozenset("live work stay own have remain serve rain snow".split())
_CLAUSE_OPENERS = (*SEPARATORS, "who", "which", "that", "because", "so", "although")


def _is_in_condition(reading: Reading, sentence: Clause, term: Term) -> bool | None:
    """None if unsure. The "if" of a question or a fragment only gives its facts."""
    before = [each for each in sentence if each.words < term.words]
    has_past = any(each.tag == "VBD" for each in sentence)
    openers = DOWNWARD_CONDITIONALS | (set() if has_past else {"when", "once"})
    places = [n for n, each in enumerate(before) if each.word in openers]
    if not places or not _ASKING.isdisjoint(keys_of(sentence)):
        return False
    opener = before[places[-1]].words[0]
    if reading.parse.heads[reading.parse.heads[opener]] < 0 and "," not in keys_of(sentence):
        return False if sum(each.is_finite for each in sentence) <= 1 else None
    if "," not in keys_of(before[places[-1] :]):
        return True if places[-1] or "," in keys_of(sentence) else None
    word = term.words[-1]
    while word >= 0 and word != reading.parse.heads[opener]:
        word = reading.parse.heads[word]
    return False if word < 0 else None


def _restricted_noun(reading: Reading, terms: Clause, place: int) -> int | None:
    """Return the noun for a whole kind that a quantity narrows, as in "orders over $50"."""
    parse, term = reading.parse, terms[place]
    before = terms[place - 1] if place else term
    is_bounded = term.quantity is not None and term.quantity.bound != EXACT and term.key != TIME
    if is_bounded and before.tag.startswith("NN") and is_generic(reading, before.words[0]):
        return before.words[0]
    word = term.words[-1]
    while (head := parse.heads[word]) >= 0:
        is_after = parse.base[word] in ("acl", "nmod") and head < term.words[0]
        if is_after and is_generic(reading, head):
            is_loose = term.key == TIME and parse.base[word] == "nmod"  # It may place the verb.
            return None if is_loose and parse.base[head] != "nsubj" else head
        word = head
    return None


def _restriction(reading: Reading, terms: Clause, noun: int) -> str:
    """A bare plural means all of its kind in a rule, and may mean some of them elsewhere."""
    parse = reading.parse
    if terms[-1].quantity and not any(term.is_verb for term in terms):
        return FIXED
    if parse.words[noun] == "each":  # "They lost twice, each by 3 points" states no rule.
        return FIXED
    if parse.children(noun, "det") or parse.xpos[noun] != "NNS":
        return RESTRICTING
    is_past = any(term.tag == "VBD" or term.key == "there" for term in terms)
    is_covered = parse.introducers(noun) & {"for", "on", "to"}
    is_subject = not any(term.is_finite and term.words[0] < noun for term in terms)
    return RESTRICTING if (is_subject or is_covered) and not is_past else FIXED


def context(reading: Reading, sentence: Clause, terms: Clause, place: int) -> str:
    """Classify the place of a quantity in `terms`, the frame of a clause of `sentence`."""
    term, before = terms[place], keys_of(terms[:place])
    if before[-1:] == ["only"]:
        is_exact = term.quantity is not None and term.quantity.bound == EXACT
        before = before[:-1] if is_exact and term.key != TIME else before
    nearest = before[-2:] if term.key == TIME else before[-1:]
    is_ordered = any(key in _ORDERING and (key != "by" or term.key == TIME) for key in nearest)
    is_ordered |= not _SINGLING_OUT.isdisjoint(before[-1:]) or ("by", "time") in pairwise(before)
    is_ordered |= "or" in keys_of(terms[place + 1 : place + 3])
    is_condition = _is_in_condition(reading, sentence, term)
    is_ordered |= AMOUNT in before[-1:] and term.key == AMOUNT  # One of a list of figures.
    if is_ordered or is_condition is None or not _FIXING.isdisjoint(before):
        return FIXED
    negations = [n for n, key in enumerate(before) if key in NEGATIONS]
    noun = _restricted_noun(reading, terms, place)
    if negations:
        between = [
            each.key for each in sentence if terms[negations[0]].words < each.words < term.words
        ]
        is_plain = len(negations) == 1 and not is_condition and not _REQUIRING & set(before)
        is_plain &= not {"all", "every", *_CLAUSE_OPENERS} & set(between)
        is_plain &= terms[negations[0]].words < term.words  # A leading time is outside it.
        return NEGATED if is_plain else FIXED
    if noun is not None:
        is_share = any(each.quantity and each.quantity.dimension == SHARE for each in terms[:place])
        return FIXED if is_condition or is_share else _restriction(reading, terms, noun)
    if is_condition:
        return CONDITION
    has_to = any(pair == ("have", "to") for pair in pairwise(before))
    if has_to or _REQUIRING & set(keys_of(terms)) or terms[0].tag == "VB":
        return REQUIRED
    is_allowed = any(each.key in _ALLOWING and not each.tag.startswith("NN") for each in terms)
    return ALLOWED if is_allowed and "?" not in keys_of(sentence) else STATED


def is_lasting(terms: Clause) -> bool:
    """Whether a clause tells of a state, which may hold at other times as well."""
    for term, following in zip(terms, [*terms[1:], terms[-1]], strict=True):
        is_state = term.key == "be" and not following.quantity and following.tag != "VBN"
        is_state |= term.key == "be" and following.word in ("open", "closed")
        if is_state or (term.key in _STATES and term.is_verb and following.tag != "VBN"):
            return True
    return False
