"""Rank candidate labels for a text, as the stock zero-shot pipeline does."""

from collections.abc import Iterable, Sequence

import torch

from syntaxbert.core.errors import InputError, refusing
from syntaxbert.inference.prediction import RowOutput, check_finite
from syntaxbert.preprocessing.rows import Row

DEFAULT_TEMPLATE = "This example is {}."


def read_labels(given: object) -> list[str]:
    """Take candidate labels as a collection, or as one string with commas."""
    if isinstance(given, str):
        given = [label.strip() for label in given.split(",") if label.strip()]
    given = given.tolist() if hasattr(given, "tolist") else given
    labels = list(given) if isinstance(given, Iterable) else []
    if not labels:
        raise InputError("Give at least one candidate label.")
    return labels


def hypotheses_for(labels: Sequence[str], template: str) -> list[str]:
    """Put each label into the template, by `str.format`."""
    advice = 'Put "{}" where the label goes, and double any other brace.'
    with refusing("hypothesis_template is wrong", advice):
        if template.format("a") == template.format("b"):
            raise InputError(f"hypothesis_template has no place for the label. {advice}")
        return [template.format(label) for label in labels]


def ranking(text: str, labels: list[str], outputs: Sequence[RowOutput], multi_label: bool) -> Row:
    """Return one text's labels and scores, best first, given one output for each label."""
    logits = torch.stack([each.logits for each in outputs])
    check_finite(logits)
    entailment, contradiction = logits[:, 0], logits[:, -1]
    if multi_label or len(labels) == 1:
        scores = (entailment - contradiction).sigmoid()
    else:
        scores = entailment.softmax(0)
    order = scores.argsort(descending=True).tolist()
    return {
        "sequence": text,
        "labels": [labels[number] for number in order],
        "scores": scores[order].tolist(),
        "truncated": any(each.truncated for each in outputs),
    }
