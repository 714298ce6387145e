"""The differences between two parsed sentences, as `graft` weighs them.

They are `align`'s three kinds, found by lemma, and changed numbers. Each is described by classes
alone and never by its words, so what the head learns holds for any words and any base model.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from syntaxbert.modeling_syntaxbert.vocabularies import LINK_ROLES, POLARITIES, STANCES, WORD_KINDS
from syntaxbert.preprocessing.meaning import lexicon
from syntaxbert.preprocessing.meaning.lexicon import DOWN, NEITHER, UP
from syntaxbert.preprocessing.meaning.links import Link
from syntaxbert.preprocessing.meaning.overlap import differing_spans
from syntaxbert.preprocessing.meaning.polarity import NAMES
from syntaxbert.preprocessing.meaning.probes import Probe, find_probe
from syntaxbert.preprocessing.meaning.reading import Amount, Reading, focus
from syntaxbert.preprocessing.meaning.version_2 import NON_FACTIVES
from syntaxbert.preprocessing.rows import SIDES, Sentence

Clue = dict[str, str]  # One difference: a value for some of `FIELDS`.

_SIZES = (1, 2, 4, 7, 10, 13, 16, 20, 25, 32, 100)
_QUANTIFIERS = "some all every each most many several few no both only".split()
_DOUBTFUL = {"dep", "parataxis", "appos", "discourse", "list", "orphan", "vocative", "csubj"}
_CLAUSES = ("ccomp", "xcomp", "csubj", "advcl", "acl", "parataxis")
FIELDS: dict[str, tuple[str, ...]] = {
    "type": ("pair", "phrase", "link", "shift", "number"),
    "side": SIDES,
    # Whether the other sentence must have a counterpart, for the premise to entail the hypothesis.
    "need": ("needed", "spare", "neither"),
    "kind": WORD_KINDS,
    "governor_kind": WORD_KINDS,
    "role": (*LINK_ROLES, "none", "and", "or"),
    "stance": STANCES,
    "former_stance": STANCES,
    "polarity": POLARITIES,
    "former_polarity": POLARITIES,
    "size": tuple(map(str, _SIZES)),
    "other_size": tuple(map(str, _SIZES)),
    "replaced": ("no", "yes", "probed"),
    "holds": ("nothing", "phrase", "clause", "and", "or"),
    "predicate": ("factive", "implicative", "negative", "non-factive", "unknown"),
    "quantifier": (*_QUANTIFIERS, "other"),
    "instead": (*LINK_ROLES, "none"),
    "reversed": (*LINK_ROLES, "none"),
    "filled": ("no", "yes"),
    "is_root": ("no", "yes"),
    "amount": ("follows", "excluded", "open"),
    "bounds": ("0", "1", "2"),
    "edit": ("none", "deletion", "insertion", "replacement", "scattered"),
    "doubts": ("0", "1", "2", "3"),
    "subjects": ("0", "1", "2"),
    "operators": ("no", "yes"),
    "probe": (*POLARITIES, "none"),
}
MOST_FIELDS = 12  # In one clue.


class Difference(NamedTuple):
    """A clue, and the words that gave it.

    Attributes:
        words: their places in the premise, and in the hypothesis.
        about: what it shares with the differences that make one reason with it.
        link: the link, for a clue of that type.
    """

    clue: Clue
    words: tuple[Sequence[int], Sequence[int]] = ((), ())
    about: object = None
    link: Link | None = None


class Evidence(NamedTuple):
    """A pair's distinct clues, and what the base is to be asked about a replaced phrase."""

    clues: list[Clue]
    probe: Probe | None
    differences: Sequence[Difference] = ()
    readings: Sequence[Reading] = ()


def _on(side: int, words: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
    return ((), words) if side else (words, ())


def _need(side: str, polarity: int) -> str:
    """A part needs no counterpart if upward in the premise, or downward in the hypothesis."""
    if polarity == NEITHER:
        return "neither"
    return "spare" if (polarity == UP) == (side == "premise") else "needed"


def _size(count: int) -> str:
    return str(next((size for size in _SIZES if count <= size), _SIZES[-1]))


def _yes(condition: object) -> str:
    return "yes" if condition else "no"


def _unmatched(own: Reading, other: Reading, skipped: set[int]) -> dict[int, list[int]]:
    """Group the words that the other sentence lacks into phrases, by their top word."""
    theirs = set(other.keys)
    tops: dict[int, int] = {}
    phrases: dict[int, list[int]] = {}
    for word in own.parse.top_down():
        if own.keys[word] not in theirs and word not in skipped:
            top = tops[word] = tops.get(own.parse.heads[word], word)
            phrases.setdefault(top, []).append(word)
    kept = {top: [word for word in words if own.is_content(word)] for top, words in phrases.items()}
    return {top: words for top, words in kept.items() if words}


def _slot(reading: Reading, word: int) -> tuple[str, str]:
    head = reading.parse.heads[word]
    return reading.parse.base[word], reading.keys[head] if head >= 0 else ""


def _coordinator(reading: Reading, word: int) -> str:
    """Return "or" or "and" for any member of a coordination."""
    parse = reading.parse
    first = parse.heads[word] if parse.base[word] == "conj" and parse.heads[word] >= 0 else word
    joiners = {each for n in parse.children(first, "conj") for each in parse.spelled(n, "cc")}
    return "or" if joiners & {"or", "nor"} else "and"


def _predicate(lemma: str) -> str:
    classes = {
        "negative": lexicon.NEGATIVE_IMPLICATIVES - {"forget"},
        "factive": lexicon.FACTIVES,
        "implicative": lexicon.IMPLICATIVES,
        "non-factive": NON_FACTIVES,
    }
    return next((name for name, lemmas in classes.items() if lemma in lemmas), "unknown")


def _phrase(
    side: str, own: Reading, top: int, words: list[int], replaced: str, kept: set[int]
) -> Clue:
    parse, marks, head = own.parse, own.marks, own.parse.heads[top]
    held = [each for word in words for each in parse.below[word] if each in kept]
    clauses = [each for each in held if parse.base[each] in _CLAUSES]
    conjuncts = [each for each in held if parse.base[each] == "conj"]
    is_core = replaced != "no" and not conjuncts
    polarity = (own.polarity.words if is_core else own.polarity.phrases)[top]
    role = own.roles[top].role if top in own.roles else "none"
    clue = {
        "type": "phrase",
        "side": side,
        "need": _need(side, polarity),
        "kind": marks.kinds[top if top in words else words[0]],
        "governor_kind": marks.kinds[head] if head >= 0 else "other",
        "role": _coordinator(own, top) if parse.base[top] == "conj" else role,
        "stance": marks.stances[top],
        "size": _size(len(words)),
        "replaced": replaced,
        "holds": "clause" if clauses else "phrase" if held else "nothing",
    }
    if conjuncts:
        clue["holds"] = _coordinator(own, conjuncts[0])
    if clauses:
        clue["predicate"] = _predicate(parse.lemmas[parse.heads[clauses[0]]])
    if top in own.polarity.in_quantifier:
        clue["quantifier"] = parse.words[top] if parse.words[top] in _QUANTIFIERS else "other"
    return clue


def _links(side: str, own: Reading, other: Reading) -> Iterator[Difference]:
    """Yield the links whose two words are in the other sentence, but are not linked so there."""
    theirs, keys = other.linked(), set(other.keys)
    filled = {(governor, role) for (_, governor), roles in theirs.items() for role in roles}
    for word, governor, role in own.marks.links:
        ends = own.keys[word], own.keys[governor]
        if keys.issuperset(ends) and role not in theirs.get(ends, ()):
            clue = {
                "type": "link",
                "side": side,
                "need": _need(side, own.polarity.words[governor]),
                "kind": own.marks.kinds[word],
                "governor_kind": own.marks.kinds[governor],
                "role": role,
                "instead": min(theirs.get(ends, ()), default="none"),
                "reversed": min(theirs.get(ends[::-1], ()), default="none"),
                "filled": _yes((ends[1], role) in filled),
            }
            yield Difference(clue, about=("link", ends[1]), link=Link(word, governor, role))


def _shifts(premise: Reading, hypothesis: Reading) -> Iterator[Difference]:
    """Yield the hypothesis's words that the premise has only under another polarity or stance."""
    before: dict[str, list[tuple[str, str]]] = {}
    for key, *marks in zip(premise.keys, *premise.marks[:2], strict=True):
        before.setdefault(key, []).append((marks[0], marks[1]))
    for word, key in enumerate(hypothesis.keys):
        now = hypothesis.marks.polarities[word], hypothesis.marks.stances[word]
        if key in before and now not in before[key] and hypothesis.is_content(word):
            clue = {
                "type": "shift",
                "kind": hypothesis.marks.kinds[word],
                "polarity": now[0],
                "stance": now[1],
                "former_polarity": before[key][0][0],
                "former_stance": before[key][0][1],
                "is_root": _yes(hypothesis.parse.heads[word] < 0),
            }
            yield Difference(clue, _on(1, [word]), "shift")


def _number(first: Amount, second: Amount, polarity: int) -> Clue:
    narrow, wide = (second, first) if polarity == DOWN else (first, second)
    is_inside = wide.low <= narrow.low and narrow.high <= wide.high
    is_apart = max(first.low, second.low) > min(first.high, second.high)
    return {
        "type": "number",
        "amount": "follows" if is_inside else "excluded" if is_apart else "open",
        "polarity": NAMES[polarity],
        "bounds": str(first.is_bounded + second.is_bounded),
    }


def _changed_amounts(premise: Reading, hypothesis: Reading) -> list[tuple[Amount, Amount]]:
    """Pair the amounts that only one sentence has, where they count the same thing."""

    def by_noun(reading: Reading) -> dict[str, Amount]:
        amounts = reading.amounts()
        return {"" if a.noun in a.words else reading.keys[a.noun]: a for a in amounts}

    first, second = by_noun(premise), by_noun(hypothesis)
    return [(first[key], second[key]) for key in first if key in second]


def _summary(premise: Reading, hypothesis: Reading, probe: Probe | None) -> Clue:
    """Describe the pair as a whole, which tells the head how far to trust the parses."""
    both = (premise, hypothesis)
    plain = [[key for n, key in enumerate(r.keys) if r.parse.base[n] != "punct"] for r in both]
    gone, new = differing_spans(*plain)
    edit = ("none", "deletion", "insertion", "replacement")[bool(gone) + 2 * bool(new)]
    if {plain[0][n] for n in gone} & {plain[1][n] for n in new} - {"a", "the"}:
        edit = "scattered"
    labels = [label for reading in both for label in reading.parse.base[:-1]]
    doubts = sum(label in _DOUBTFUL for label in labels) + labels.count("punct") // 2
    return {
        "type": "pair",
        "size": _size(len(plain[0])),
        "other_size": _size(len(plain[1])),
        "edit": edit,
        "doubts": str(min(doubts, 3)),
        "subjects": str(sum(r.parse.has_subject(r.parse.below[-1][0]) for r in both)),
        "operators": _yes(any(set(reading.polarity.words) != {UP} for reading in both)),
        "probe": NAMES[probe.polarity] if probe else "none",
    }


def find_evidence(
    premise: Sentence, hypothesis: Sentence, version: int, whole: bool = False
) -> Evidence:
    """Compare the hypothesis with the premise's sentence that it draws on, or with the `whole`."""
    premise = premise if whole else focus(premise, hypothesis)
    both = Reading(premise, version), Reading(hypothesis, version)
    probe = find_probe(*both)
    found = [Difference(_summary(*both, probe))]
    counted: tuple[set[int], set[int]] = set(), set()
    for first, second in _changed_amounts(*both):
        if first[2:] != second[2:]:
            clue = _number(first, second, both[0].polarity.phrases[first.noun])
            found.append(Difference(clue, (first.words, second.words), first))
        counted[0].update(first.words)
        counted[1].update(second.words)

    phrases = [_unmatched(both[n], both[1 - n], counted[n]) for n in (0, 1)]
    kept = [{w for w, key in enumerate(both[n].keys) if key in both[1 - n].keys} for n in (0, 1)]
    slots = {_slot(both[1], top): top for top in phrases[1]}
    partners = {top: slots[s] for top in phrases[0] if (s := _slot(both[0], top)) in slots}
    for n, side in enumerate(SIDES):
        for top, words in phrases[n].items():
            is_replaced = top in (partners.values() if n else partners)
            replaced = "probed" if probe and top in probe.spans[n] else _yes(is_replaced)
            content = {word for word in kept[n] if both[n].is_content(word)}
            clue = _phrase(side, both[n], top, words, replaced, content)
            about: object = "probe" if replaced == "probed" else (n, top)
            about = _slot(both[n], top) if replaced == "yes" else about
            found.append(Difference(clue, _on(n, words), about))
    for old, new in partners.items():
        both[1].keys[new] = both[0].keys[old]
    for n, side in enumerate(SIDES):
        found += _links(side, both[n], both[1 - n])
    found += _shifts(*both)
    clues = list({tuple(each.clue.items()): each.clue for each in found}.values())
    return Evidence(clues, probe, found, both)
