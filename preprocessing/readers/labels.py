"""Labels by name."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.readers.columns import squash
from syntaxbert.preprocessing.rows import LABELS
from syntaxbert.preprocessing.tasks import NLI, Task, class_key

NAMES = {
    **{squash(label): label for label in LABELS},
    **{label[0]: label for label in LABELS[:3]},
    "notentailment": "non-entailment",
    **dict.fromkeys(("supports", "supported"), "entailment"),
    **dict.fromkeys(("notenoughinfo", "notenoughinformation", "nei"), "neutral"),
    **dict.fromkeys(("refutes", "refuted"), "contradiction"),
}
UNLABELLED = ("", "-", "-1", "hidden", "nan")


def _plain(value: Any) -> str:
    return re.sub(r"^(-?\d+)\.0$", r"\1", str(value).strip().casefold())


class LabelReader:
    """Turns what a file says into one of the four labels, or None."""

    def __init__(self, label_map: Sequence[str] | None = None) -> None:
        self.mapping: dict[str, str | None] = dict.fromkeys(UNLABELLED)
        self.seen: dict[str, str | None] = {}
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
        if isinstance(value, str) and value in self.seen:
            return self.seen[value]
        return self.seen.setdefault(str(value), self._read(value))

    def _read(self, value: Any) -> str | None:
        plain = _plain(value)
        if plain in self.mapping:
            return self.mapping[plain]
        if squash(plain) in NAMES:
            return NAMES[squash(plain)]
        if plain.lstrip("-").isdigit():
            raise InputError(
                f"label {plain} is a bare number, and data sets number their labels differently. "
                "Map the numbers, as in --label_map 0=entailment 1=neutral 2=contradiction."
            )
        shown = repr(str(value)[:60])[1:-1]  # On one line, whatever it holds.
        raise InputError(
            f'label "{shown}" is not one of {", ".join(LABELS)}. '
            f"Map it with --label_map {shown}=LABEL."
        )


def task_reader(task: Task | None, label_map: Sequence[str] | None) -> Callable[[Any], str | None]:
    """Return a reader of a task's labels. Without a task, labels are only mapped and stripped."""
    if task and task.kind == NLI:
        return LabelReader(label_map)
    mapping = {}
    for pair in (pair for entry in label_map or () for pair in entry.split(",")):
        written, equals, meant = pair.rpartition("=")
        if not equals:
            raise InputError(f'--label_map "{pair}" must be VALUE=LABEL, or VALUE=none.')
        mapping[class_key(written)] = None if meant.casefold() == "none" else meant

    def read(value: Any) -> str | None:
        if isinstance(value, list | dict):
            raise InputError(
                "has several labels. Commands take one; Python takes multi-label tasks."
            )
        value = mapping.get(class_key(value), value) if mapping else value
        text = "" if value is None else " ".join(str(value).split())
        return task.spell(text) if task else None if text.casefold() in ("", "nan") else text

    return read
