"""A word of the hypothesis that the premise has only under another polarity or stance."""

from collections.abc import Iterator

from syntaxbert.modeling_syntaxbert.vocabularies import POLARITIES, STANCES, WORD_KINDS
from syntaxbert.preprocessing.phenomena.phenomenon import (
    YES_OR_NO,
    Contrast,
    Difference,
    Phenomenon,
    yes_or_no,
)

_STANCE_NAMES = {"open": "left open", "alternative": "only an alternative"}


def _find(contrast: Contrast) -> Iterator[Difference]:
    premise, hypothesis = contrast.readings
    before: dict[str, list[tuple[str, str]]] = {}
    for word, key in enumerate(premise.keys):
        marks = premise.marks.polarities[word], premise.marks.stances[word]
        before.setdefault(key, []).append(marks)
    for word, key in enumerate(hypothesis.keys):
        polarity, stance = hypothesis.marks.polarities[word], hypothesis.marks.stances[word]
        if key in before and (polarity, stance) not in before[key] and hypothesis.is_content(word):
            former_polarity, former_stance = before[key][0]
            clue = {
                "type": "shift",
                "kind": hypothesis.marks.kinds[word],
                "polarity": polarity,
                "stance": stance,
                "former_polarity": former_polarity,
                "former_stance": former_stance,
                "is_root": yes_or_no(hypothesis.parse.heads[word] < 0),
            }
            yield Difference(clue, ((), [word]))


def _reason(group: list[Difference], contrast: Contrast) -> str:
    """Word the shift of the root, or else that of a verb."""
    chosen = max(group, key=lambda each: (each.clue["is_root"], each.clue["kind"] == "verb"))
    clue, word = chosen.clue, contrast.hypothesis.quoted(chosen.words[1])
    subject, before, now = word, clue["former_stance"], clue["stance"]
    if before == now:
        subject, before, now = f"the polarity of {word}", clue["former_polarity"], clue["polarity"]
    before, now = _STANCE_NAMES.get(before, before), _STANCE_NAMES.get(now, now)
    return f"{subject} is {before} in the premise and {now} in the hypothesis"


PHENOMENON = Phenomenon(
    find=_find,
    fields={
        "type": ("shift",),
        "kind": WORD_KINDS,
        "polarity": POLARITIES,
        "stance": STANCES,
        "former_polarity": POLARITIES,
        "former_stance": STANCES,
        "is_root": YES_OR_NO,
    },
    reason=_reason,
)
