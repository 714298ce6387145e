"""The first stage: which pairs, and which sentence of a premise, the head may speak on."""

from collections.abc import Sequence
from functools import lru_cache

from syntaxbert.preprocessing.annotators.spelling import sentence_spans
from syntaxbert.preprocessing.meaning.overlap import closest
from syntaxbert.preprocessing.phenomena.phenomenon import Phenomenon
from syntaxbert.preprocessing.phenomena.versions import phenomena_of
from syntaxbert.preprocessing.rows import Sentence

SWITCHED_OFF = "the correction is switched off"
TOO_LONG = "the pair is past the word limit"


def obstacles(phenomena: Sequence[Phenomenon]) -> list[str | None]:
    """Return every value of `base_stands`. A model's `obstacle` input is a place in this list."""
    own = (reason for phenomenon in phenomena for reason in phenomenon.obstacles)
    return [None, SWITCHED_OFF, TOO_LONG, *dict.fromkeys(own)]


@lru_cache(32_768)  # It is asked before annotating a row, and again for the row's evidence.
def select(premise: str, hypothesis: str, version: int, max_words: int) -> str | None:
    """Return why the base's answer stands unparsed, or None if the parses may change it."""
    if max(len(premise.split()), len(hypothesis.split())) > max_words:
        return TOO_LONG
    for phenomenon in phenomena_of(version):
        if phenomenon.obstacle and (reason := phenomenon.obstacle(premise, hypothesis)):
            return reason
    return None


def focus(premise: Sentence, hypothesis: Sentence) -> Sentence:
    """Return the sentence of the premise that the hypothesis draws on, as a tree of its own."""
    words = premise["words"]
    spans = sentence_spans(words)
    if len(spans) == 1:
        return premise
    span = spans[closest([words[each] for each in spans], hypothesis["words"])]
    heads = [
        head - span.start if span.start < head <= span.stop else 0
        for head in premise["heads"][span]
    ]
    labels = zip(heads, premise["deprels"][span], strict=True)
    deprels = [label if head else "root" for head, label in labels]
    return {"words": words[span], "xpos": premise["xpos"][span], "heads": heads, "deprels": deprels}
