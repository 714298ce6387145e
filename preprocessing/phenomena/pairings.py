"""Which goes with which, where a premise says two like things and the hypothesis crosses them."""

import re
from itertools import permutations

from syntaxbert.preprocessing.meaning.overlap import content
from syntaxbert.preprocessing.meaning.reading import Reading
from syntaxbert.preprocessing.meaning.stretch import Stretch
from syntaxbert.preprocessing.phenomena.phenomenon import NON_ENTAILMENT, Phenomenon, Proof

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


def _slot(reading: Reading, word: int) -> tuple[str, ...]:
    """Describe a word's place so that its rival in the other half has the same description."""
    parse = reading.parse
    marker = parse.spelled(word, "case") - {"'s"}
    is_subject = parse.base[word] == "nsubj"
    kind = "name" if parse.xpos[word].startswith("NN") else parse.xpos[word][:2]
    return (kind, "subject" if is_subject else "", *sorted(marker))


def _own_words(half: Stretch, other: Stretch) -> dict[int, str]:
    wanted = content(half.words) - content(other.words)
    return {place: key for place, key in half.keyed.items() if content([key]) & wanted}


def _crossed(first: Stretch, second: Stretch, claim: Stretch) -> Proof | None:
    reading, taken, rivals = first.reading, [], []
    for half, other in permutations((first, second)):
        own = _own_words(half, other)
        taken.append([place for place, key in own.items() if key in claim.keys])
        rivals.append({_slot(reading, at): at for at, key in own.items() if key not in claim.keys})
    # Each half has a word in the claim whose rival, in the other half, the claim leaves out.
    contested = [
        [place for place in taken[side] if _slot(reading, place) in rivals[1 - side]]
        for side in (0, 1)
    ]
    for ours in contested[0]:
        for theirs in contested[1]:
            if _slot(reading, ours) != _slot(reading, theirs) or ours + 1 in taken[0]:
                word, wrong = reading.as_written([ours]), reading.as_written([theirs])
                right = reading.as_written([rivals[0][_slot(reading, theirs)]])
                return Proof(NON_ENTAILMENT, f"{word} goes with {right}, and not with {wrong}")
    return None


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    given, claim = Stretch(premise), Stretch(hypothesis)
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
    if any(parse.base[at] == "nsubj" and parse.heads[at] in second.places for at in second.places):
        return any(
            parse.base[at] == "nsubj" and parse.heads[at] in first.places for at in first.places
        )
    markers = [
        [key for place, key in half.keyed.items() if parse.xpos[place] in ("IN", "TO")]
        for half in (first, second)
    ]
    inner = markers[1][1:] if second.keys[:1] == markers[1][:1] else markers[1]
    return bool(inner) and markers[0][-len(inner) :] == inner and "of" not in inner


PHENOMENON = Phenomenon(applies=_applies, prove=_prove)
