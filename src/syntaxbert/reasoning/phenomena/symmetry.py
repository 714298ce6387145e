"""Two phrases that change places around the same words, or around a converse."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from syntaxbert.reasoning.phenomenon import ENTAILMENT, NON_ENTAILMENT, Contrast, Phenomenon, Proof
from syntaxbert.reasoning.reading import Reading
from syntaxbert.reasoning.stretch import Stretch, all_of

MAY_BE_MUTUAL = "two phrases change places around words that may hold both ways"
LONGEST_PHRASE = 7  # Keys.
_PEERS = (
    "friend|neighbou?r|cousin|sibling|twin|colleague|partner|spouse|classmate|roommate|flatmate|"
    "teammate|coworker|rival|relative|ally|opposite|synonym|equivalent"
)
# As keys: base forms, without articles.
_MUTUAL = re.compile(
    r"marry|meet|divorce|date|resemble|border|adjoin|equal|overlap|intersect|neighbou?r|match|"
    r"(?:collide|merge|meet|meet up|shake hand|share \w+|swap \w+|exchange \w+|argue|quarrel|chat|"
    r"talk|speak|live|work|dance|compete|collaborate|cooperate|partner|coincide|overlap|correlate|"
    r"draw|tie|negotiate|play(?: \w+)?|have (?:lunch|dinner|coffee|meet|argument|fight)) with|"
    r"(?:play|compete)(?: \w+)? against|differ from|look like|"
    r"(?:be|get) (?:marry|engage|relate|connect|link|similar|identical|equal|equivalent|parallel|"
    r"perpendicular|adjacent) to|be (?:different|distinct|separate|divorce) from|"
    r"be (?:compatible|incompatible|consistent|friend|at war) with|"
    r"(?:be|sit|stand|live|lie|park|be \w+)(?: right| very| directly)? "
    r"(?:next to|next door to|close to|near|beside|alongside|opposite|across from|"
    r"across \w+ from|far from|far away from|\d\S* \w+ (?:away )?from)|"
    rf"\w+ same(?: \w+)? as|\w+ (?:in|at|on|to|from) same \w+ as|be (?:{_PEERS}) of"
)
_PEER = re.compile(f"'s (?:{_PEERS})")
_JOINERS = (["and"], ["or"], ["nor"], ["as", "well", "as"], ["versus"], ["vs."], ["vs"])
_CONVERSES = [
    pair.strip().split("/")
    for pair in """
    before/after, above/below, over/under, above/under, on top of/under, left/right, north/south,
    east/west, in front of/behind, ahead of/behind, precede/follow, beat/lose to, defeat/lose to,
    win against/lose to, own/belong to, contain/be in, contain/be inside, include/be part of,
    employ/work for, parent/child, teacher/student, manage/report to, upstream/downstream,
    predecessor/successor, ancestor/descendant
    """.split(",")
]
_LOOSE_LINKS = frozenset("with as between together alias aka call name".split())
_OF_A_PHRASE = ("NN", "PRP", "CD", "JJ", "$", "POS", "SYM", "FW", "HYPH")


class _Swap(NamedTuple):
    """The premise as five stretches, and what stands between the two phrases in the hypothesis."""

    start: Stretch
    first: Stretch
    middle: Stretch
    second: Stretch
    end: Stretch
    new_middle: Stretch


def _between(sentence: Stretch, start: int, stop: int) -> Stretch:
    """Return the words from one key up to another."""
    places = list(sentence.keyed)[start:stop]
    span = range(places[0], places[-1] + 1) if places else ()
    return Stretch(sentence.reading, span)


def _swaps(given: Stretch, claim: Stretch) -> Iterator[_Swap]:
    """Yield the ways to read the pair as "X … Y" against "Y … X"."""
    ours, theirs = given.keys, claim.keys
    shorter = min(len(ours), len(theirs))
    same_start = next((n for n in range(shorter) if ours[n] != theirs[n]), shorter)
    same_end = next((n for n in range(shorter) if ours[~n] != theirs[~n]), shorter)
    if same_start + same_end >= shorter:
        return
    old, new = ours[same_start : len(ours) - same_end], theirs[same_start : len(theirs) - same_end]
    for first in range(1, LONGEST_PHRASE + 1):
        for second in range(1, min(LONGEST_PHRASE, min(len(old), len(new)) - first) + 1):
            if old[:first] == new[-first:] and old[-second:] == new[:second]:
                stop = same_start + len(old)
                cuts = (0, same_start, same_start + first, stop - second, stop, len(ours))
                parts = [_between(given, cuts[n], cuts[n + 1]) for n in range(5)]
                new_middle = _between(claim, same_start + second, same_start + len(new) - first)
                yield _Swap._make([*parts, new_middle])


def _is_name_or_thing(phrase: Stretch) -> bool:
    tags = [phrase.parse.xpos[place] for place in phrase.keyed]
    return all(tag.startswith(_OF_A_PHRASE) for tag in (tags[0], tags[-1]))


def _is_whole_sentence(swap: _Swap) -> bool:
    """Whether the first phrase is all of the subject, and the second ends a noun phrase."""
    opens_phrase = not swap.end or swap.end.parse.xpos[swap.end.places[0]].startswith(
        ("IN", "RB", "JJ", "DT")
    )
    between = range(swap.start.places[-1], swap.first.places[0]) if swap.start else ()
    follows_comma = any(swap.first.parse.words[place] == "," for place in between)
    return (not swap.start or follows_comma) and opens_phrase


def _is_list(swap: _Swap) -> bool:
    """Whether the two are members of one list."""
    parse = swap.first.parse
    firsts = [
        {parse.heads[place] if parse.base[place] == "conj" else place for place in phrase.places}
        for phrase in (swap.first, swap.second)
    ]
    # What is left between them, less a joiner, may only repeat the words on either side.
    shared = [key for key in swap.middle.keys if [key] not in _JOINERS]
    is_repeated = set(shared) <= {*swap.start.keys[-2:], *swap.end.keys[:2]}
    between = range(swap.first.places[-1], swap.second.places[0])
    has_comma = any(parse.words[place] == "," for place in between)
    is_verbless = not any(map(parse.is_verb, between))
    return is_repeated or (has_comma and is_verbless) or bool(firsts[0] & firsts[1])


def _judge_mutual(swap: _Swap) -> Proof | None:
    first, middle, second = swap.first.quoted, swap.middle, swap.second.quoted
    words = set(swap.first.parse.words)
    if middle.keys in _JOINERS and not words & {"respectively", "then", "first", "order"}:
        parse = middle.parse
        edges = swap.first.places[0] - 1, swap.second.places[-1] + 1
        beside = (parse.xpos[place] for place in edges if 0 <= place < len(parse.xpos))
        if not any(tag.startswith(("NN", "JJ", "CD", "POS", "HYPH")) for tag in beside):
            return Proof(ENTAILMENT, f"{middle.quoted} joins {first} and {second} in either order")
    is_peer = middle.keys == ["be"] and _PEER.fullmatch(" ".join(swap.end.keys))
    if is_peer and not swap.start:
        return Proof(ENTAILMENT, f"{swap.end.quoted} holds both ways between {first} and {second}")
    if _is_whole_sentence(swap) and _MUTUAL.fullmatch(" ".join(middle.keys)):
        return Proof(ENTAILMENT, f"{middle.quoted} holds both ways between {first} and {second}")
    return None


def _judge_classes(swap: _Swap) -> Proof | None:
    """Judge "no reptiles are mammals", and the same with "some" or "all"."""
    if swap.middle.keys != ["be"] or swap.end or all_of(swap.start.reading).negations:
        return None
    quantifier, classes = swap.start.quoted, f"{swap.first.quoted} and {swap.second.quoted}"
    if swap.start.keys in (["no"], ["some"]):
        return Proof(ENTAILMENT, f"{quantifier} holds both ways between {classes}")
    if swap.start.keys in (["all"], ["every"], ["most"]):
        return Proof(NON_ENTAILMENT, f"{quantifier} holds one way only between {classes}")
    return None


def _may_be_mutual(swap: _Swap) -> bool:
    keys = swap.middle.keys
    is_identity = keys == ["be"] and not (swap.end.keys[:1] == ["'s"] or "'s" in swap.start.keys)
    is_distance = keys[:1] == ["be"] and keys[-1] == "from" and len(keys) > 2
    is_loose = is_distance or not _LOOSE_LINKS.isdisjoint(keys)
    has_mutual = re.search(rf"\b(?:{_MUTUAL.pattern})\b", " ".join(keys))
    return not keys or is_identity or bool(is_loose or has_mutual) or _is_list(swap)


def _judge_converse(swap: _Swap) -> Proof | None:
    old, new = (f" {' '.join(each.keys)} " for each in (swap.middle, swap.new_middle))
    for pair in _CONVERSES:
        for one, other in (pair, pair[::-1]):
            if f" {one} " in old and old.replace(f" {one} ", f" {other} ") == new:
                is_converse = f"{swap.new_middle.quoted} is the converse of {swap.middle.quoted}"
                moved = f"{swap.first.quoted} and {swap.second.quoted} change places"
                return Proof(ENTAILMENT, f"{is_converse}, and {moved}")
    return None


def _plain_swaps(premise: Reading, hypothesis: Reading) -> list[_Swap]:
    given, claim = all_of(premise), all_of(hypothesis)
    if len(given.negations) != len(claim.negations) or not given.fits_tense(claim):
        return []
    swaps = _swaps(given, claim)
    return [
        each for each in swaps if _is_name_or_thing(each.first) and _is_name_or_thing(each.second)
    ]


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    swaps = _plain_swaps(premise, hypothesis)
    exact = [each for each in swaps if each.middle.keys == each.new_middle.keys]
    if proof := next(filter(None, map(_judge_classes, exact)), None):
        return proof
    if all_of(premise).has_quantifier:
        return None
    if proof := next(filter(None, map(_judge_mutual, exact)), None):
        return proof
    if exact and not any(map(_may_be_mutual, exact)):
        swap = exact[0]
        moved = f"{swap.first.quoted} and {swap.second.quoted} change places"
        return Proof(NON_ENTAILMENT, f"{moved} around {swap.middle.quoted}")
    whole = (each for each in swaps if _is_whole_sentence(each))
    return next(filter(None, map(_judge_converse, whole)), None)


def _doubt(contrast: Contrast) -> str | None:
    swaps = _plain_swaps(*contrast.readings)
    exact = (each for each in swaps if each.middle.keys == each.new_middle.keys)
    if any(map(_may_be_mutual, exact)):
        return MAY_BE_MUTUAL
    # With other changes too, a mutual verb is known by its links.
    links = (each for each in contrast.differences if each.link and each.clue["instead"] != "none")
    return MAY_BE_MUTUAL if any(_MUTUAL.fullmatch(str(each.about)) for each in links) else None


PHENOMENON = Phenomenon(obstacles=(MAY_BE_MUTUAL,), prove=_prove, doubt=_doubt)
