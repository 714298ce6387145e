"""Labels by name."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.numerals import decimal_mark, is_numeral
from syntaxbert.preprocessing.readers.columns import squash
from syntaxbert.preprocessing.rows import LABELS
from syntaxbert.preprocessing.tasks import (
    MISSING_NUMBERS,
    MISSING_WORDS,
    NLI,
    REGRESSION,
    Task,
    class_key,
)

NAMES = {
    **{squash(label): label for label in LABELS},
    **{label[0]: label for label in LABELS[:3]},
    **dict.fromkeys(("notentailment", "unsupported", "notsupported"), "non-entailment"),
    **dict.fromkeys(("supports", "supported"), "entailment"),
    **dict.fromkeys(("notenoughinfo", "notenoughinformation", "nei"), "neutral"),
    **dict.fromkeys(("refutes", "refuted"), "contradiction"),
}
UNLABELLED = ("", "-1", "hidden", "nan", *MISSING_WORDS)
MIN_TWO_WAY_ROWS = 10  # Fewer may lack a contradiction by chance.
_CODE = re.compile("[A-Z]{2,5}")  # Beside EU and APAC, NA may be a region.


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


def may_be_two_way(labels: Iterable[str | None]) -> bool:
    """Whether labels are entailment and neutral alone, as SciTail writes its two."""
    counts = Counter(filter(None, labels))
    return counts.keys() == {"entailment", "neutral"} and counts.total() >= MIN_TWO_WAY_ROWS


def says_three_way(label_map: Sequence[str] | None) -> bool:
    """Whether a label map shows that neutral is one of three labels."""
    mapping = LabelReader(label_map).mapping
    return mapping.get("neutral") == "neutral" or "contradiction" in mapping.values()


def _mapping(label_map: Sequence[str] | None) -> dict[str, str | None]:
    mapping: dict[str, str | None] = {}
    for pair in (pair for entry in label_map or () for pair in entry.split(",")):
        written, equals, meant = pair.rpartition("=")
        if not equals:
            raise InputError(f'--label_map "{pair}" must be VALUE=LABEL, or VALUE=none.')
        mapping[class_key(written)] = None if meant.casefold() == "none" else meant
    return mapping


def _means_missing(label: str, others: Collection[str]) -> bool | None:
    """Whether a label such as -1 or NA marks a missing one, beside `others`. None if unclear."""
    key = class_key(label)
    if key in MISSING_WORDS:
        if key == "-":
            return "+" not in others
        return None if label == "NA" and others and all(map(_CODE.fullmatch, others)) else True
    if not others or not all(map(is_numeral, others)):
        return True
    is_signed = set(map(class_key, others)) in ({"1"}, {"+1"}) and key == "-1"
    if is_signed or any(each.startswith("-") for each in others):
        return False
    return None


def without_missing(labels: Collection[str], label_map: Sequence[str] | None) -> set[str]:
    """Leave out what a column writes for a missing label, unless `label_map` has kept it."""
    kept = set(_mapping(label_map).values())
    suspects = {each for each in labels if class_key(each) in MISSING_WORDS | MISSING_NUMBERS}
    others = set(labels) - (suspects - kept)
    real = set(others)
    for label in sorted(suspects - kept):
        is_missing = _means_missing(label, others)
        if is_missing is None:
            raise InputError(
                f'the label "{label}" may mark a row as unlabelled, or be a label like the others. '
                f"Pass --label_map={label}=none for the first, or --label_map={label}={label} for "
                "the second."
            )
        if not is_missing:
            real.add(label)
    return real


def task_reader(
    task: Task | None, label_map: Sequence[str] | None, column: Callable[[], Collection[str]]
) -> Callable[[Any], str | None]:
    """Return a reader of a task's labels. Without a task, labels are only mapped and stripped.

    Args:
        column: gives every label that is not missing. Values are read in the light of them all.
    """
    if task and task.kind == NLI:
        return LabelReader(label_map)
    mapping = _mapping(label_map)
    values = column() if task and task.kind == REGRESSION else None
    mark = decimal_mark(values) if values else None

    def read(value: Any) -> str | None:
        if isinstance(value, list | dict):
            raise InputError(
                "has several labels. Commands take one; Python takes multi-label tasks."
            )
        if mapping:
            value = mapping.get(class_key(value), value)
        text = "" if value is None else " ".join(str(value).split())
        if text.casefold() in ("", "nan") or (values is not None and text not in values):
            return None
        return task.spell(text, mark) if task else text

    return read
