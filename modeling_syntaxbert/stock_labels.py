"""What the outputs of a stock classifier mean."""

import re
from collections.abc import Sequence

from transformers import PreTrainedConfig

from syntaxbert.core.errors import worded

from .vocabularies import LABELS, TWO_WAY

_ENTAILED = "entail(ment|s|ed)?|support(s|ed)?|consistent|grounded"
_SPELLINGS = {
    "entailment": _ENTAILED,
    "neutral": "neutral|notenoughinfo(rmation)?|nei",
    "contradiction": "contradict(ion|s|ed|ory)?|refute[sd]?",
    "non-entailment": f"(non|not|no|un|in)({_ENTAILED})|hallucinat(ed|ion)",
}


def label_names(stock_config: PreTrainedConfig) -> list[str]:
    """Return a classifier's own names for its outputs, in order."""
    return [str(label) for _, label in sorted((stock_config.id2label or {}).items())]


def _meaning(name: str, is_two_way: bool) -> str:
    """Return our label for a name, or "" if it has none."""
    letters = re.sub(r"[\W_]", "", name.casefold())
    for label, forms in _SPELLINGS.items():
        if re.fullmatch(forms, letters):
            return TWO_WAY[1] if is_two_way and label != "entailment" else label
    return ""


def read_base_labels(
    stock_config: PreTrainedConfig, given: str | Sequence[str] | None
) -> list[str]:
    """Return what each of a classifier's outputs means, or raise an error that says how to tell."""
    names = label_names(stock_config)
    count, is_two_way = len(names), len(names) == len(TWO_WAY)
    if count not in (len(TWO_WAY), len(LABELS)):
        raise ValueError(f"It has {count} labels, and an NLI classifier has two or three.")
    if given:
        names = (given if isinstance(given, str) else ",".join(given)).split(",")
    labels = [_meaning(name, is_two_way) for name in names]
    if sorted(labels) == sorted(TWO_WAY if is_two_way else LABELS):
        return labels
    if is_two_way:
        example = (
            "--base_labels entailment,non-entailment if output 0 means that the hypothesis "
            "follows, and --base_labels non-entailment,entailment if output 1 does"
        )
    else:
        example = f"--base_labels with {', '.join(LABELS)} joined by commas"
    message = (
        f"{'The given' if given else 'Its'} labels, {', '.join(names)}, do not say which of its "
        f"{count} outputs is which. Name them in the model's own order: pass {example}."
    )
    raise ValueError(worded(message))


def own_names(stock_config: PreTrainedConfig, meanings: Sequence[str]) -> list[str]:
    """Return a classifier's names for its outputs if they have these meanings, or else those."""
    names = label_names(stock_config)
    is_two_way = len(names) == len(TWO_WAY)
    return names if [_meaning(name, is_two_way) for name in names] == meanings else list(meanings)
