"""Two sentences that differ only in how they are written."""

from syntaxbert.preprocessing.annotators.spelling import is_english
from syntaxbert.reasoning.phenomenon import ENTAILMENT, Phenomenon, Proof
from syntaxbert.reasoning.reading import Reading, differing_spans
from syntaxbert.reasoning.stretch import all_of

SHORTEST_MISTYPED = 3  # Letters.
_DOUBLED_BY_MISTAKE = frozenset("the a an to of in on at for and is was with".split())
_QUOTATION_MARKS = ('"', "``", "''")


def _slips(reading: Reading) -> set[int]:
    """Return each little word that was typed twice."""
    words = reading.parse.words
    return {
        place
        for place, word in enumerate(words[:-1])
        if word in _DOUBLED_BY_MISTAKE and word == words[place + 1]
    }


def _ignores(premise: Reading, hypothesis: Reading) -> tuple[set[int], set[int]]:
    return _slips(premise), _slips(hypothesis)


def is_typo(typed: str, meant: str) -> bool:
    """Whether a non-word is one slip from a word: a letter added, lost, changed or moved by one."""
    if len(typed) < SHORTEST_MISTYPED or typed[0] != meant[0] or not typed.isalpha():
        return False
    old, new = differing_spans(typed, meant)
    is_turned = len(old) == 2 and typed[old.start : old.stop] == meant[new.start : new.stop][::-1]
    is_one_slip = max(len(old), len(new)) == 1 or is_turned
    return is_one_slip and is_english(meant) and not is_english(typed)


def _written(reading: Reading) -> dict[int, str]:
    whole = all_of(reading)
    pairs = zip(whole.places, whole.words, strict=True)
    return {place: word for place, word in pairs if word not in _QUOTATION_MARKS}


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    first, second = _written(premise), _written(hypothesis)
    if len(first) != len(second) or premise.is_question != hypothesis.is_question:
        return None
    notes = []
    for old, new in zip(first, second, strict=True):
        if first[old] == second[new]:
            continue
        ours, theirs = premise.spellings[old], hypothesis.spellings[new]
        is_common = ours.islower() or theirs.islower()  # Names are spelt in many ways.
        if is_typo(first[old], second[new]) and is_common:
            notes.append(f"'{ours}' is a slip for '{theirs}'")
        elif is_typo(second[new], first[old]) and is_common:
            notes.append(f"'{theirs}' is a slip for '{ours}'")
        else:
            return None
    if left_out := list(dict.fromkeys(premise.left_out + hypothesis.left_out)):
        notes.append(f"the claim holds with or without {' and '.join(left_out)}")
    reason = ", and ".join([*notes, "the other words are the same"])
    return Proof(ENTAILMENT, reason if notes else "the two sentences have the same words")


PHENOMENON = Phenomenon(ignores=_ignores, prove=_prove)
