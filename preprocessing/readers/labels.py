"""Labels by name."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.numerals import decimal_mark, is_numeral
from syntaxbert.preprocessing.readers.columns import ALIASES, SPELLINGS, squash
from syntaxbert.preprocessing.readers.label_maps import pairs_of
from syntaxbert.preprocessing.rows import LABELS, Row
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
_LABEL_LIKE = re.compile(
    "label|judge?ment|gold|truth|^y?true|^(class|target|verdict|relation|answer|actual|expected|y)$"
)
_NOT_GOLD = re.compile("pred|model|^original")  # The last is a column that a flag has set aside.
_SHORT_CODE = re.compile(r"\d{0,2}|true|false|yes|no|none")


class LabelReader:
    """Turns what a file says into one of the four labels, or None."""

    def __init__(self, label_map: Sequence[str] | None = None) -> None:
        self.mapping: dict[str, str | None] = dict.fromkeys(UNLABELLED)
        self.seen: dict[str, str | None] = {}
        for written, meant in pairs_of(label_map).items():
            if squash(meant) not in (*NAMES, "none"):
                raise InputError(
                    f'--label_map "{written}={meant}" must be VALUE=LABEL, where LABEL is one of '
                    f"{', '.join(LABELS)} or none."
                )
            self.mapping[written] = NAMES.get(squash(meant))

    def __call__(self, value: Any) -> str | None:
        """Return the label, or raise an error that gives the flag to map it."""
        if value is None:
            return None
        if isinstance(value, str) and value in self.seen:
            return self.seen[value]
        return self.seen.setdefault(str(value), self._read(value))

    def _read(self, value: Any) -> str | None:
        plain = class_key(value)
        if plain in self.mapping:
            return self.mapping[plain]
        if squash(plain) in NAMES:
            return NAMES[squash(plain)]
        if plain.lstrip("-").isdigit():
            raise InputError(
                f"label {plain} is a bare number, and data sets number their labels differently. "
                "Map the numbers, as in --label_map 0=entailment 1=neutral 2=contradiction. "
                "For a public set, or one of several, put its name first: dev:0=entailment."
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


def other_label_columns(raw: Row, mapping: Mapping[str, str], kind: str) -> list[str]:
    """Return the columns of a row that may be its gold labels, but were not taken for them."""
    found = []
    for name, role in mapping.items():
        key, cell = squash(name), squash(str(raw[name])[:40])
        is_familiar = key in SPELLINGS and "label" in mapping.values()
        if role in ALIASES or is_familiar or _NOT_GOLD.search(key):
            continue
        may_hold_labels = kind != NLI or cell in NAMES or _SHORT_CODE.fullmatch(cell)
        if (_LABEL_LIKE.search(key) and may_hold_labels) or (len(cell) > 1 and cell in NAMES):
            found.append(name)
    return found


def check_same_labels(raw: Row, used: str, other: str, partners: dict[object, str]) -> None:
    """Refuse a second column of labels, unless it only spells the first another way.

    Args:
        partners: what each cell of either column has stood beside so far.
    """
    ours, theirs = class_key(raw[used]), class_key(raw[other])
    meanings = {NAMES.get(squash(each)) for each in (ours, theirs)} - {None}
    if theirs in (*UNLABELLED, "none"):
        return
    is_steady = partners.setdefault((used, ours, other), theirs) == theirs
    is_steady &= partners.setdefault((other, theirs), ours) == ours
    if len(meanings) > 1 or not is_steady:
        raise InputError(
            f'the gold label may be the column "{used}" or the column "{other}", and they differ. '
            "Choose with --label_column."
        )


def _mapping(label_map: Sequence[str] | None) -> dict[str, str | None]:
    pairs = pairs_of(label_map).items()
    return {key: None if meant.casefold() == "none" else meant for key, meant in pairs}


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
