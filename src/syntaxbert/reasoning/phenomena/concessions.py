"""What looks like a condition or a denial and is none: "even if", "whether or not", "not only"."""

from syntaxbert.reasoning.phenomena.asides import with_commas
from syntaxbert.reasoning.phenomenon import ENTAILMENT, NEUTRAL, Phenomenon, Proof
from syntaxbert.reasoning.reading import Reading, content
from syntaxbert.reasoning.stretch import Stretch, all_of

_SUPPOSED = "even if|even when|whether or not|no matter|regardless|irrespective|rain or shine"
_GRANTED = "even though|although|though|despite|in spite of"
_CONCESSIONS = (
    rf"(?P<conceded>(?:{_SUPPOSED}|{_GRANTED}|whether|whatever)\b.*?) , (?P<main>.+)",
    rf"(?P<main>.+?) (?P<conceded>(?:{_SUPPOSED}|{_GRANTED})\b[^,]*)",
    r"(?P<main>.+?) (?P<conceded>whether [^,]+ or [^,]+)",
)
# After these, "whether" opens a question and concedes nothing.
_ASKING = frozenset(
    "ask wonder know decide check see say tell sure unclear clear matter depend on about".split()
)
_NOT_ONLY = (
    r"(?P<start>.*?) ?not (?:only|just|merely) (?P<first>.+?) (?:, )?but "
    r"(?:(?:he |she |it |they )?(?:is |are |was |were )?also )?(?P<second>.+?)(?: too| as well)?"
)


def _split(reading: Reading) -> tuple[Stretch, Stretch] | None:
    """Return the conceded phrase and the main clause."""
    parts = all_of(reading).match(*_CONCESSIONS)
    if not (parts and parts["main"].keys and parts["conceded"]):
        return None
    if parts["conceded"].words[0] == "whether" and _ASKING & set(parts["main"].keys[-2:]):
        return None
    return parts["conceded"], parts["main"]


def _ignores(premise: Reading, hypothesis: Reading) -> tuple[set[int], set[int]]:
    if _split(hypothesis) or not (parts := _split(premise)):
        return set(), set()
    conceded, main = parts
    if (content(conceded.words) - content(main.words)) & content(hypothesis.spellings):
        return set(), set()
    spans = [range(conceded.places[0], conceded.places[-1] + 1)]
    if "still" not in hypothesis.parse.words:
        spans += [range(at, at + 1) for at, key in main.keyed.items() if key == "still"]
    return with_commas(premise, spans), set()


def _prove_supposed(premise: Reading, claim: Stretch) -> Proof | None:
    parts = _split(premise)
    clause = parts and parts[0].match(r"(?P<opener>even if|whether or not) (?P<supposed>.+)")
    if clause and clause["supposed"].keys == claim.keys:
        supposed, opener = clause["supposed"].quoted, clause["opener"].quoted
        return Proof(NEUTRAL, f"{opener} leaves it open whether {supposed}")
    return None


def _prove_both(premise: Reading, claim: Stretch) -> Proof | None:
    parts = all_of(premise).match(_NOT_ONLY)
    if not parts or parts["start"].has_operator:
        return None
    start, first, second = parts["start"], parts["first"], parts["second"]
    readings = [start + first, start + second]
    if not any(map(premise.parse.is_verb, (start + first).places)):  # Two subjects share a verb.
        cuts = range(1, len(second.places))
        readings += [start + first + second.without(second.places[:cut]) for cut in cuts]
    if any(each.says_same(claim) for each in readings):
        reason = f"'not only … but also' asserts both {first.quoted} and {second.quoted}"
        return Proof(ENTAILMENT, reason)
    return None


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    claim = all_of(hypothesis)
    return _prove_supposed(premise, claim) or _prove_both(premise, claim)


PHENOMENON = Phenomenon(ignores=_ignores, prove=_prove)
