"""What "only" and "except" single out, and whom "everyone" takes in."""

from syntaxbert.reasoning.phenomenon import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NON_ENTAILMENT,
    Phenomenon,
    Proof,
)
from syntaxbert.reasoning.reading import Reading
from syntaxbert.reasoning.stretch import Stretch, all_of, phrase_of

_ALL = "all|every|each|everyone|everybody|everything|everywhere|any|anyone|anything|daily|always"
_NONE = "no|none|nobody|nothing|nowhere"
_EXCEPT = "except for|except|apart from|other than|with the exception of|excluding|but"
_EXCEPTION = (
    rf"(?P<start>.*?) ?\b(?P<quantifier>{_ALL}|{_NONE})\b ?(?P<kind>.*?) (?:, )?"
    rf"(?P<opener>{_EXCEPT}) (?P<rest>.+)"
)
_PREPOSITIONS = ("on", "in", "at", "to", "for")


def _without_only(sentence: Stretch) -> tuple[Stretch, int | None]:
    """Return the other words, and how many of their keys come before "only", if it is there."""
    if sentence.keys.count("only") != 1:
        return sentence, None
    number = sentence.keys.index("only")
    return sentence.without([list(sentence.keyed)[number]]), number


def _focus(rest: Stretch, number: int) -> Stretch:
    """Return the phrase that "only" stands before, or after at the end of a sentence."""
    parse, places = rest.parse, list(rest.keyed)
    head = places[min(number, len(places) - 1)]
    while parse.base[head] in ("case", "det", "amod", "compound", "nummod", "nmod"):
        if parse.heads[head] < head:
            break
        head = parse.heads[head]
    is_predicate = parse.is_verb(head) or parse.heads[head] < 0
    span = places[number:] if is_predicate else phrase_of(rest.reading, head).places
    return Stretch(rest.reading, (place for place in rest.places if place in span))


def _prove_only(given: Stretch, claim: Stretch) -> Proof | None:
    (first, old), (second, new) = _without_only(given), _without_only(claim)
    if old == new or {"if", "when", "not"} & {*given.words, *claim.words}:
        return None
    if old is None and new is not None and first.says_same(second):
        if "the only" in claim.text or second.keys[new : new + 1] in (["a"], ["one"]):
            return None
        is_count = new < len(second.keys) and claim.parse.xpos[list(second.keyed)[new]] == "CD"
        reason = f"'only' adds that nothing but {_focus(second, new).quoted} is meant"
        return None if is_count else Proof(NEUTRAL, reason)
    if old is None or not first.says_same(second):
        return None
    ours = _focus(first, old)
    if new is None:
        return Proof(ENTAILMENT, f"'only' excludes the rest, and still asserts {ours.quoted}")
    theirs = _focus(second, new)
    if set(ours.keys) & set(theirs.keys):  # "Only eats fish" may well mean "eats only fish".
        return None
    return Proof(NON_ENTAILMENT, f"'only' moves from {ours.quoted} to {theirs.quoted}")


def _prove_class(given: Stretch, claim: Stretch) -> Proof | None:
    """Judge "only members may vote" against "all members may vote", and against non-members."""
    only = given.match(r"only (?P<rest>.+)")
    if not only:
        return None
    rest = only["rest"]
    if (every := claim.match(r"(?:all|every) (?P<rest>.+)")) and rest.says_same(every["rest"]):
        return Proof(
            NEUTRAL, f"'only' rules out all but {_focus(rest, 0).quoted}, and promises none"
        )
    nobody = claim.match(r"(?:nobody|no one|nothing) else (?P<rest>.+)")
    if nobody and rest.without(_focus(rest, 0).places).says_same(nobody["rest"]):
        return Proof(ENTAILMENT, f"'only' rules out all but {_focus(rest, 0).quoted}")
    others = claim.match(r"non (?:- )?(?P<rest>.+)")
    if others and others["rest"].keys == rest.keys and not rest.negations:
        label = ENTAILMENT if claim.is_negated else CONTRADICTION
        return Proof(label, f"'only' rules out all but {_focus(rest, 0).quoted}")
    return None


def _bare(keys: list[str]) -> list[str]:
    return sorted(key for key in keys if key not in _PREPOSITIONS)


def _prove_exception(given: Stretch, claim: Stretch) -> Proof | None:
    parts = given.match(_EXCEPTION)
    if not parts or claim.has_quantifier or given.negations:
        return None
    start, kind, rest = parts["start"], parts["kind"], parts["rest"]
    if parts["opener"].text == "but" and len(kind.keys) > 1:
        return None
    # What is said of all may stand before the quantifier, after its noun, or after the exception.
    said = (start.keys + kind.keys[size:] + rest.keys for size in range(len(kind.keys) + 1))
    if not any(_bare(keys) == _bare(claim.keys) for keys in said) or not given.fits_tense(claim):
        return None
    is_left_out = not parts["quantifier"].fits(_NONE)
    label = ENTAILMENT if claim.is_negated == is_left_out else CONTRADICTION
    opener, quantifier = parts["opener"].quoted, parts["quantifier"].quoted
    return Proof(label, f"{opener} makes {_focus(rest, 0).quoted} the exception to {quantifier}")


def _prove_instance(given: Stretch, claim: Stretch) -> Proof | None:
    """Judge a named person against "everyone" or "nobody"."""
    parts = given.match(r"(?P<quantifier>everyone|everybody|nobody|no one) (?P<rest>.+)")
    if not parts or parts["rest"].has_operator or not given.fits_tense(claim):
        return None
    name = Stretch(claim.reading, claim.places[:1])
    is_name = claim.parse.xpos[claim.places[0]] == "NNP"
    if not is_name or claim.without(name.places).keys != parts["rest"].keys:
        return None
    is_denial = parts["quantifier"].text.startswith("no")
    label = ENTAILMENT if claim.is_negated == is_denial else CONTRADICTION
    return Proof(label, f"{parts['quantifier'].quoted} takes in {name.quoted}")


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    given, claim = all_of(premise), all_of(hypothesis)
    if premise.is_question or not (given.keys and claim.keys):
        return None
    provers = _prove_only, _prove_class, _prove_exception, _prove_instance
    return next(filter(None, (prove(given, claim) for prove in provers)), None)


PHENOMENON = Phenomenon(prove=_prove)
