"""Which goes with which, where a premise says two like things and the hypothesis crosses them."""

import re
from itertools import product

from syntaxbert.reasoning.phenomenon import NON_ENTAILMENT, Phenomenon, Proof
from syntaxbert.reasoning.reading import Reading, content
from syntaxbert.reasoning.stretch import Stretch, all_of

LONGEST = 28  # Words in the premise.
_JOINERS = ("and", "but", "while", "whereas", ";", ".")
_JOINED = re.compile(r"\b(?:and|but|while|whereas)\b|[;.] ")
_WORD = re.compile(r"\w+")
# With these, what is said of one is said of the other.
_SHARING = frozenset("both also too same so together respectively each either neither".split())
_PRONOUNS = frozenset("he she it they him her them who which this that these those".split())


def _applies(premise: str, hypothesis: str) -> bool:
    given, claimed = _WORD.findall(premise), _WORD.findall(hypothesis)
    is_joined = len(given) <= LONGEST and _JOINED.search(premise) and not _JOINED.search(hypothesis)
    return bool(is_joined) and content(claimed) <= content(given)


def _subject(half: Stretch) -> list[int]:
    """Return the words before the verb. Parsers often join "Oslo and Ben" across the two halves."""
    verb = next(filter(half.parse.is_verb, half.places), -1)
    before = [place for place in half.places if place < verb]
    return before if any(map(half.parse.is_nominal, before)) else []


def _slot(half: Stretch, word: int) -> tuple[str, bool, str]:
    """Describe a word's place so that its rival in the other half has the same description."""
    parse = half.parse
    before = [place for place in half.places if place < word]
    openers = [place for place in before if parse.xpos[place][:2] in ("IN", "TO", "VB")]
    marker = parse.words[openers[-1]] if openers and not parse.is_verb(openers[-1]) else ""
    return parse.xpos[word][:2], word in _subject(half), "" if parse.is_verb(word) else marker


def _own_words(half: Stretch, other: Stretch) -> dict[int, str]:
    wanted = content(half.words) - content(other.words)
    return {place: key for place, key in half.keyed.items() if content([key]) & wanted}


def _contested(half: Stretch, other: Stretch, claim: Stretch) -> list[tuple[int, int]]:
    """Return each word that the claim takes from this half, with the rival that it leaves out."""
    unused = (place for place, key in _own_words(other, half).items() if key not in claim.keys)
    rivals = {_slot(other, place): place for place in unused}
    taken = (place for place, key in _own_words(half, other).items() if key in claim.keys)
    return [(place, rivals[slot]) for place in taken if (slot := _slot(half, place)) in rivals]


def _crossed(first: Stretch, second: Stretch, claim: Stretch) -> Proof | None:
    ours, theirs = _contested(first, second, claim), _contested(second, first, claim)
    for (word, _), (wrong, right) in product(ours, theirs):
        if _slot(first, word) != _slot(second, wrong):
            one, other, true = (first.reading.as_written([each]) for each in (word, wrong, right))
            return Proof(NON_ENTAILMENT, f"{one} goes with {true}, and not with {other}")
    return None


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    given, claim = all_of(premise), all_of(hypothesis)
    cuts = [number for number, word in enumerate(given.words) if word in _JOINERS]
    if len(cuts) != 1 or _SHARING & set(given.words) or given.negations or claim.negations:
        return None
    first = Stretch(premise, given.places[: cuts[0]])
    second = Stretch(premise, given.places[cuts[0] + 1 :])
    if "," in first.words + second.words:
        return None
    if _PRONOUNS & set(second.words[:1]) or not _is_parallel(first, second):
        return None
    return _crossed(first, second, claim)


def _is_parallel(first: Stretch, second: Stretch) -> bool:
    """Whether the second half is a clause of its own, or repeats the pattern of the first's end."""
    parse = first.parse
    if _subject(second):
        is_relative = any(parse.xpos[place][0] == "W" for place in (first + second).places)
        are_finite = all(any(map(parse.is_finite, half.places)) for half in (first, second))
        return bool(_subject(first)) and are_finite and not is_relative
    markers = [
        [key for place, key in half.keyed.items() if parse.xpos[place] in ("IN", "TO")]
        for half in (first, second)
    ]
    inner = markers[1][1:] if second.keys[:1] == markers[1][:1] else markers[1]
    return bool(inner) and markers[0][-len(inner) :] == inner and "of" not in inner


PHENOMENON = Phenomenon(applies=_applies, prove=_prove)
