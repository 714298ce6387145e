"""How well a claim is supported, by the model's answer and by the words that the sources lack."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from scipy.special import expit, logsumexp

from syntaxbert.verification.sources import Passage, Sources
from syntaxbert.verification.terms import WORD, term


class Novelty(NamedTuple):
    """What is new in a claim.

    Attributes:
        unseen: the share of its terms that no source mentions.
        scattered: the share that its best sentence lacks.
        number: whether it has a number that no source mentions. `name` is the same for names.
    """

    unseen: float
    scattered: float
    number: float
    name: float


# A logistic regression on training files: `python -m benchmarks.verify fit DATA --size 600`.
_WEIGHTS, _BIAS = Novelty(unseen=-2.59, scattered=-1.84, number=-1.19, name=-1.6), 2.07


def find_novelty(
    claim: str, sources: Sources, best: Passage, restated: str = ""
) -> tuple[Novelty, list[str]]:
    """Measure what is new in a claim, and list the words that no source mentions.

    Args:
        restated: its quantities that follow from the evidence, as "2,000 g" does from "2 kg".
    """
    known = set(WORD.findall(restated))
    words = [word for word in WORD.findall(claim) if term(word)]
    new = [word for word in words if word not in known and term(word) not in best.terms]
    unseen = [word for word in new if not sources.mentions(term(word))]
    novelty = Novelty(
        unseen=len(unseen) / max(len(words), 1),
        scattered=len(new) / max(len(words), 1),
        number=any(word[0].isdigit() for word in unseen),
        name=any(word[0].isupper() and not claim.startswith(word) for word in unseen),
    )
    return novelty, list(dict.fromkeys(unseen))


def support(logits: Sequence[float], novelty: Novelty) -> float:
    """Return the geometric mean of the model's belief and of the words' own.

    A small model calls many paraphrases neutral, and seldom calls them contradictions. So neutral
    counts for less. The slopes and offsets were chosen on dev data, for a threshold of a half.

    Args:
        logits: for entailment, neutral and contradiction. Those of a two-way model are taken as
            they are.
    """
    by_model = logits[0] - logsumexp(logits[1:])
    if len(logits) == 3:
        by_model = min(0.3 * by_model + 0.5, 0.7 * (logits[0] - logits[2]) - 1.5)
    by_words = _BIAS + sum(weight * value for weight, value in zip(_WEIGHTS, novelty, strict=True))
    return sqrt(expit(by_model) * expit(by_words))
