"""The pair as a whole, which tells the head how far to trust the parses."""

from collections.abc import Iterator

from syntaxbert.modeling_syntaxbert.vocabularies import POLARITIES
from syntaxbert.preprocessing.meaning.lexicon import UP
from syntaxbert.preprocessing.meaning.polarity import NAMES
from syntaxbert.reasoning.phenomenon import (
    SIZES,
    YES_OR_NO,
    Contrast,
    Difference,
    Phenomenon,
    size,
    yes_or_no,
)
from syntaxbert.reasoning.reading import Reading, differing_spans

_DOUBTFUL = {"dep", "parataxis", "appos", "discourse", "list", "orphan", "vocative", "csubj"}
_EDITS = ("none", "deletion", "insertion", "replacement", "scattered")


def _without_punctuation(reading: Reading) -> list[str]:
    return [key for word, key in enumerate(reading.keys) if reading.parse.base[word] != "punct"]


def _edit(first: list[str], second: list[str]) -> str:
    old, new = differing_spans(first, second)
    moved = {first[word] for word in old} & {second[word] for word in new}
    if moved - {"a", "the"}:
        return "scattered"
    if old and new:
        return "replacement"
    return "deletion" if old else "insertion" if new else "none"


def _find(contrast: Contrast) -> Iterator[Difference]:
    readings, probe = contrast.readings, contrast.probe
    first, second = map(_without_punctuation, readings)
    parses = [reading.parse for reading in readings]
    labels = [label for parse in parses for label in parse.base[:-1]]
    doubts = sum(label in _DOUBTFUL for label in labels) + labels.count("punct") // 2
    clue = {
        "type": "pair",
        "size": size(len(first)),
        "other_size": size(len(second)),
        "edit": _edit(first, second),
        "doubts": str(min(doubts, 3)),
        "subjects": str(sum(parse.has_subject(parse.below[-1][0]) for parse in parses)),
        "operators": yes_or_no(any(set(each.polarity.words) != {UP} for each in readings)),
        "probe": NAMES[probe.polarity] if probe else "none",
    }
    yield Difference(clue)


PHENOMENON = Phenomenon(
    find=_find,
    fields={
        "type": ("pair",),
        "size": SIZES,
        "other_size": SIZES,
        "edit": _EDITS,
        "doubts": ("0", "1", "2", "3"),
        "subjects": ("0", "1", "2"),
        "operators": YES_OR_NO,
        "probe": (*POLARITIES, "none"),
    },
)
