"""Score the pairs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from syntaxbert.augmentation.material import ENTAILED, NOT_ENTAILED
from syntaxbert.preprocessing.rows import Row

if TYPE_CHECKING:
    from syntaxbert.inference.pipeline import SyntaxNliPipeline


def _answer(system: str, entailment: float) -> Row:
    return {system: entailment, f"{system}_label": ENTAILED if entailment > 0.5 else NOT_ENTAILED}


def with_answers(rows: Sequence[Row], pipeline: "SyntaxNliPipeline") -> list[Row]:
    """Add the `model`'s probability of entailment, and its `model_label`.

    For a graft those are its base's, and its own are `graft` and `graft_label`.
    """
    results = pipeline([(row["premise"], row["hypothesis"]) for row in rows], top_k=None)
    answered = []
    for row, ranked in zip(rows, results, strict=True):
        own = next(each for each in ranked if each["label"] == ENTAILED)
        if "base_scores" in own:
            added = _answer("model", own["base_scores"][ENTAILED]) | _answer("graft", own["score"])
            added["base_stands"] = own["base_stands"]
        else:
            added = _answer("model", own["score"])
        answered.append(row | added)
    return answered
