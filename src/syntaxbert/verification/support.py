"""How well a claim is supported, by the model's answer and by the words that the sources lack."""

from collections.abc import Sequence
from itertools import groupby
from math import log, log1p
from typing import NamedTuple

from scipy.special import expit, logsumexp, softmax

from syntaxbert.reasoning.reading import Reading
from syntaxbert.verification.sources import Passage, Sources
from syntaxbert.verification.terms import WORD, term
from syntaxbert.verification.titles import SIGNPOSTS

_SUREST = 6  # Log-odds. Beyond this, models differ only in how sharp they are.
# Where the model is this sure, its answer stands for a claim that is close to its sentence, or far
# from all sources. Development data chose these, but a close claim may change one word of three.
_SURE, _CLOSE, _FAR = 0.95, 1 / 3, 0.3


class Signs(NamedTuple):
    """What speaks for a claim or against it.

    Attributes:
        entailment: the model's log-odds. `contradiction` is its probability of its last label.
        nouns: log(1 + the number of nouns that no source mentions). `run` is the same for the
            longest run of any such words.
        unseen: the share of such words. `scattered` is the share that its best sentence lacks.
        number: whether it has a number that no source mentions. `name` is the same for names.
    """

    entailment: float
    contradiction: float
    nouns: float
    run: float
    unseen: float
    scattered: float
    number: float
    name: float

    @property
    def is_refuted(self) -> bool:
        """Whether the claim surely contradicts its sentence, or is surely invented."""
        is_invented = expit(-self.entailment) >= _SURE and self.unseen > _FAR
        return is_invented or (self.contradiction >= _SURE and self.scattered <= _CLOSE)


# From `python -m benchmarks.verify fit DATA`, on the whole answers of the training files.
WEIGHTS = Signs(0.17, -0.48, -0.38, -0.52, -0.53, -0.59, -1.23, -1.39)
BIAS, PER_LOG_CLAIMS = 1.78, 0.44


def find_signs(
    claim: Reading, logits: Sequence[float], sources: Sources, best: Passage, restated: str
) -> tuple[Signs, list[str]]:
    """Return a claim's signs, and its words that no source mentions.

    Args:
        restated: its quantities that follow from the evidence, as "2,000 g" does from "2 kg".
    """
    known, text = set(WORD.findall(restated)), claim.written
    words = [word for word in WORD.findall(text) if term(word) and term(word) not in SIGNPOSTS]
    new = [word for word in words if word not in known and term(word) not in best.terms]
    unseen = [word for word in new if not sources.mentions(term(word))]
    runs = [len(list(run)) for is_unseen, run in groupby(words, unseen.__contains__) if is_unseen]
    tags = dict(zip(claim.spellings, claim.parse.xpos, strict=True))
    signs = Signs(
        entailment=min(max(logits[0] - logsumexp(logits[1:]), -_SUREST), _SUREST),
        contradiction=softmax(logits)[-1],
        nouns=log1p(sum(tags.get(word, "").startswith("NN") for word in unseen)),
        run=log1p(max(runs, default=0)),
        unseen=len(unseen) / max(len(words), 1),
        scattered=len(new) / max(len(words), 1),
        number=any(word[0].isdigit() for word in unseen),
        name=any(word[0].isupper() and not text.startswith(word) for word in unseen),
    )
    return signs, list(dict.fromkeys(unseen))


def support(signs: Signs, claims: int) -> float:
    """Return a claim's score. The weakest of many true claims is weaker than one alone."""
    weighed = sum(weight * sign for weight, sign in zip(WEIGHTS, signs, strict=True))
    return float(expit(BIAS + weighed + PER_LOG_CLAIMS * log(claims)))
