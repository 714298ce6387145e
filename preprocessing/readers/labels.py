"""Labels by name."""

import re
from collections.abc import Sequence
from typing import Any

from preprocessing.errors import InputError
from preprocessing.readers.columns import squash
from preprocessing.rows import LABELS

NAMES = {
    **{squash(label): label for label in LABELS},
    **{label[0]: label for label in LABELS[:3]},
    "notentailment": "non-entailment",
}
UNLABELLED = ("", "-", "-1", "hidden", "nan")


def _plain(value: Any) -> str:
    return re.sub(r"^(-?\d+)\.0$", r"\1", str(value).strip().casefold())


class LabelReader:
    """Turns what a file says into one of the four labels, or None."""

    def __init__(self, label_map: Sequence[str] | None = None) -> None:
        self.mapping: dict[str, str | None] = dict.fromkeys(UNLABELLED)
        for pair in (pair for entry in label_map or () for pair in entry.split(",")):
            written, equals, meant = pair.rpartition("=")
            if not equals or squash(meant) not in (*NAMES, "none"):
                raise InputError(
                    f'--label_map "{pair}" must be VALUE=LABEL, where LABEL is one of '
                    f"{', '.join(LABELS)} or none."
                )
            self.mapping[_plain(written)] = NAMES.get(squash(meant))

    def __call__(self, value: Any) -> str | None:
        """Return the label, or raise an error that gives the flag to map it."""
        if value is None:
            return None
        plain = _plain(value)
        if plain in self.mapping:
            return self.mapping[plain]
        if squash(plain) in NAMES:
            return self.mapping.setdefault(plain, NAMES[squash(plain)])
        if plain.lstrip("-").isdigit():
            raise InputError(
                f"label {plain} is a bare number, and data sets number their labels differently. "
                "Map the numbers, as in --label_map 0=entailment 1=neutral 2=contradiction."
            )
        raise InputError(
            f'label "{str(value)[:60]}" is not one of {", ".join(LABELS)}. '
            f"Map it with --label_map {str(value)[:60]}=LABEL."
        )
