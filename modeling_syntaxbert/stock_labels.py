"""What the outputs of a stock classifier mean."""

import re
from collections.abc import Sequence
from typing import Any

from .vocabularies import LABELS, TWO_WAY

_SPELLINGS = {
    "entailment": "entail(ment|s|ed)?|support(s|ed)?",
    "neutral": "neutral|notenoughinfo(rmation)?|nei",
    "contradiction": "contradict(ion|s|ed|ory)?|refute[sd]?",
    "non-entailment": "(non|not|no)entail(ment|ed)?",
}


def read_base_labels(stock_config: Any, given: str | Sequence[str] | None) -> list[str]:
    """Return what each of a classifier's outputs means, or raise an error that says how to tell."""
    own = [str(label) for _, label in sorted(stock_config.id2label.items())]
    if len(own) not in (2, 3):
        raise ValueError(f"It has {len(own)} labels, and an NLI classifier has two or three.")
    names = ",".join([given] if isinstance(given, str) else given).split(",") if given else own
    plain = [re.sub(r"[\W_]", "", name.casefold()) for name in names]
    labels = [
        next((label for label, forms in _SPELLINGS.items() if re.fullmatch(forms, name)), "")
        for name in plain
    ]
    wanted = LABELS if len(own) == len(LABELS) else TWO_WAY
    if wanted == TWO_WAY:
        labels = [TWO_WAY[1] if label in LABELS[1:] else label for label in labels]
    if sorted(labels) != sorted(wanted):
        found = "The given labels" if given else "Its labels"
        raise ValueError(
            f"{found}, {', '.join(names)}, do not say which of its {len(own)} outputs is which. "
            f"Name them in the model's order, as in --base_labels {','.join(wanted)}, or "
            "base_labels= in Python."
        )
    return labels
