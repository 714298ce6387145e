"""The differences between two sentences, gathered into reasons and put in plain words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from syntaxbert.preprocessing.meaning.evidence import Difference, Evidence
from syntaxbert.preprocessing.meaning.reading import Reading
from syntaxbert.preprocessing.rows import SIDES

_ROLES = {
    **{"oblique": "place or other circumstance", "relative": "relative clause"},
    **{"marker": "opening word", "adjunct": "subordinate clause", "other": "dependent"},
    "quantity": "determiner",
}
_STANCES = {"open": "left open", "alternative": "only an alternative"}
_PLACES = {
    "upward": "",
    "downward": ", under a word such as 'not', 'every' or 'if' that reverses entailment",
    "neither": ", under a word such as 'most' that blocks entailment both ways",
}
_EDITS = {
    "none": "the hypothesis has the premise's words",
    "deletion": "the hypothesis only drops words from the premise",
    "insertion": "the hypothesis only adds words to the premise",
    "replacement": "the hypothesis replaces one stretch of the premise",
    "scattered": "the hypothesis rearranges the premise's words",
}


class Reason(NamedTuple):
    """A statement, and the differences that it stands for."""

    text: str
    differences: list[Difference]


def _quoted(reading: Reading, words: Sequence[int]) -> str:
    spelt = [reading.spellings[n] if n in words else "…" for n in range(min(words), max(words) + 1)]
    is_short = len(spelt) <= 2 * len(words) + 1
    text = " ".join(reading.spellings[min(words) : max(words) + 1] if is_short else spelt)
    return "'" + re.sub("(… )+", "… ", text) + "'"


def _link(each: Difference, readings: Sequence[Reading]) -> str:
    assert each.link
    side, instead = SIDES.index(each.clue["side"]), each.clue["instead"]
    word, governor = (_quoted(readings[side], [n]) for n in each.link[:2])
    role, other = (_ROLES.get(name, name) for name in (each.link.role, instead))
    there = f", but not in the {SIDES[1 - side]}"
    there = there if instead == "none" else f" and its {other} in the {SIDES[1 - side]}"
    return f"{word} is the {role} of {governor} in the {SIDES[side]}{there}"


def _links(group: list[Difference], readings: Sequence[Reading]) -> str:
    """Word the two most telling: a changed role, then a link that the premise lacks."""
    changed = [e for e in group if e.clue["instead"] != "none" and e.clue["side"] == SIDES[0]]
    others = sorted((e for e in group if e.clue["instead"] == "none"), key=lambda e: e.clue["side"])
    return "; ".join(_link(each, readings) for each in ([*changed, *others] or group)[:2])


def _shifts(group: list[Difference], readings: Sequence[Reading]) -> str:
    first = max(group, key=lambda each: (each.clue["is_root"], each.clue["kind"] == "verb"))
    mark = "stance" if first.clue["stance"] != first.clue["former_stance"] else "polarity"
    before, now = (_STANCES.get(first.clue[k], first.clue[k]) for k in (f"former_{mark}", mark))
    word = _quoted(readings[1], first.words[1])
    if mark == "stance":
        return f"{word} is {before} in the premise and {now} in the hypothesis"
    return f"the polarity of {word} is {before} in the premise and {now} in the hypothesis"


def _words(group: list[Difference], readings: Sequence[Reading]) -> str:
    places = [[word for each in group for word in each.words[side]] for side in (0, 1)]
    old, new = (own and _quoted(r, own) for r, own in zip(readings, places, strict=True))
    clue, side = group[0].clue, int(not old)
    if clue["type"] == "number":
        return f"the amount changes from {old} to {new}"
    is_operator = clue["kind"] in ("negation", "universal", "hedge", "proportion")
    place = "" if is_operator else _PLACES[readings[side].marks.polarities[places[side][0]]]
    if old and new:
        return f"{old} is replaced by {new}{place}"
    return f"the hypothesis {'drops' if old else 'adds'} {old or new}{place}"


def find_reasons(evidence: Evidence) -> list[Reason]:
    """Return the pair's reasons. The first is about the pair as a whole."""
    groups: dict[object, list[Difference]] = {}
    for each in evidence.differences[1:]:
        groups.setdefault(each.about, []).append(each)
    summary, wordings = evidence.differences[0], {"link": _links, "shift": _shifts}
    agreement = "" if groups else ", and each shared word keeps its role"
    return [Reason(_EDITS[summary.clue["edit"]] + agreement, [summary])] + [
        Reason(wordings.get(group[0].clue["type"], _words)(group, evidence.readings), group)
        for group in groups.values()
    ]
