"""The first stage: which pairs, and which sentence of a premise, the head may speak on."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from syntaxbert.preprocessing.annotators.spelling import sentence_spans
from syntaxbert.preprocessing.meaning.versions import rules_of
from syntaxbert.reasoning.overlap import closest
from syntaxbert.reasoning.phenomenon import Phenomenon
from syntaxbert.reasoning.reading import Reading
from syntaxbert.reasoning.versions import phenomena_of

SWITCHED_OFF = "the correction is switched off"
UNSURE = "the head is not sure enough to change it"
TOO_LONG = "the pair is past the word limit"
MOST_CHARACTERS_PER_WORD = 20  # So that text without spaces meets the limit too.


def obstacles(phenomena: Sequence[Phenomenon]) -> list[str | None]:
    """Return every value of `base_stands`. A model's `obstacle` input is a place in this list."""
    own = (reason for phenomenon in phenomena for reason in phenomenon.obstacles)
    return [None, SWITCHED_OFF, UNSURE, TOO_LONG, *dict.fromkeys(own)]


class Selection(NamedTuple):
    """What the raw texts tell.

    Attributes:
        obstacle: why the head is not to weigh the pair, or None.
        provers: the phenomena that may prove its answer all the same.
    """

    obstacle: str | None = None
    provers: tuple[Phenomenon, ...] = ()

    @property
    def needs_parses(self) -> bool:
        """Whether the parses could change the answer."""
        return self.obstacle is None or bool(self.provers)


def select(premise: str, hypothesis: str, version: int, max_words: int) -> Selection:
    """Ask each phenomenon in turn, up to the first obstacle."""
    words = max(len(premise.split()), len(hypothesis.split()))
    characters = max(len(premise), len(hypothesis))
    is_long = characters > max_words * MOST_CHARACTERS_PER_WORD
    if words > max_words or (is_long and version >= 3):
        return Selection(TOO_LONG)
    return (_select if is_long else _select_once)(premise, hypothesis, version)


def _select(premise: str, hypothesis: str, version: int) -> Selection:
    tidy = rules_of(version).tidy
    premise, hypothesis = tidy(premise), tidy(hypothesis)
    provers: list[Phenomenon] = []
    for phenomenon in phenomena_of(version):
        if phenomenon.applies and phenomenon.applies(premise, hypothesis):
            provers.append(phenomenon)
        if phenomenon.obstacle and (reason := phenomenon.obstacle(premise, hypothesis)):
            return Selection(reason, tuple(provers))
    return Selection(None, tuple(provers))


# It is asked before annotating a row, and again for the row's evidence.
_select_once = lru_cache(16_384)(_select)


def focus(premise: Reading, hypothesis: Reading) -> Reading:
    """Return the sentence of the premise that the hypothesis draws on, as a tree of its own."""
    whole, words = premise.sentence, premise.spellings
    spans = sentence_spans(words)
    if len(spans) == 1:
        return premise
    span = spans[closest([words[each] for each in spans], hypothesis.spellings)]
    heads = [
        head - span.start if span.start < head <= span.stop else 0 for head in whole["heads"][span]
    ]
    labels = zip(heads, whole["deprels"][span], strict=True)
    deprels = [label if head else "root" for head, label in labels]
    part = {"words": words[span], "xpos": whole["xpos"][span], "heads": heads, "deprels": deprels}
    return Reading(part, premise.version)
