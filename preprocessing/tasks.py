"""What the labels of a task mean: NLI's, any other classes, or values."""

import math
import re
from collections.abc import Iterable
from numbers import Integral
from typing import Any, NamedTuple, Self

from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.rows import LABELS

NLI, CLASSES, REGRESSION = "nli", "single_label_classification", "regression"
NO_LABEL = -100
MOST_CLASSES = 1000
_NEGATION = re.compile("^(not|non|un)")


def number(value: Any) -> float | None:
    """Return the finite number that a label spells, with a decimal point or comma, or None."""
    try:
        found = float(re.sub(r"^([-+]?\d+),(\d+)$", r"\1.\2", str(value).strip()))
    except ValueError:
        return None
    return found if math.isfinite(found) else None


def class_key(value: Any) -> str:
    """Return what the spellings of one class share: "Good" and "good", or 1, 1.0 and LABEL_1."""
    text = " ".join(str(value).casefold().split())
    found = number(text.removeprefix("label_"))
    return text if found is None else f"{found:.15g}"


def _nli_name(value: Any) -> str:
    name = re.sub(r"[\W_]", "", str(value).casefold())
    return LABELS[3] if name in ("nonentailment", "notentailment") else name


class Task(NamedTuple):
    """A kind of labels. `labels` are the classes, in the order of a model's logits."""

    kind: str = NLI
    labels: tuple[str, ...] = LABELS

    @classmethod
    def of(cls, config: Any) -> Self:
        """Return a model's task."""
        if config.is_nli:
            return cls()
        return cls(
            REGRESSION if config.is_regression else config.problem_type or CLASSES, config.labels
        )

    @classmethod
    def infer(cls, values: Iterable[str], problem_type: str | None = None) -> Self:
        """Tell the task from the labels that a file has. Fractions mean regression."""
        if problem_type not in (None, CLASSES, REGRESSION):
            raise InputError(f"--problem_type must be {CLASSES} or {REGRESSION}.")
        spellings: dict[str, str] = {}
        for value in sorted(set(values), reverse=True):
            spellings.setdefault(class_key(value), value)
        numbers = list(map(number, spellings.values()))
        is_fractional = any(each % 1 for each in numbers if each is not None)
        if problem_type == REGRESSION or (is_fractional and not problem_type):
            return cls(REGRESSION, ("LABEL_0",))
        # "Neutral" alone is also a sentiment.
        if {_nli_name(each) for each in spellings} & (set(LABELS) - {"neutral"}):
            return cls()
        if len(spellings) > MOST_CLASSES and not problem_type:
            raise InputError(
                f"The labels have {len(spellings):,} different values. Check --label_column, or "
                f"say what they are with --problem_type {REGRESSION} or {CLASSES}."
            )
        if None not in numbers:
            return cls(CLASSES, tuple(sorted(spellings, key=float)))
        # A class comes after its negation, since the second of two is the positive one.
        plain = {re.sub(r"[\W_]", "", key): key for key in spellings}
        negated = {
            key for name, key in plain.items() if _NEGATION.sub("", name) in plain.keys() - {name}
        }
        order = sorted(spellings, key=lambda key: (key not in negated, key))
        return cls(CLASSES, tuple(spellings[key] for key in order))

    def spell(self, value: Any) -> str | None:
        """Return a label as rows hold it. Unless it is one of the classes, -1 is no label."""
        if value is None or str(value).strip().casefold() in ("", "nan"):
            return None
        if self.kind == REGRESSION:
            if (found := number(value)) is None:
                raise InputError(f'label "{str(value)[:60]}" is not a number. Correct it.')
            return repr(found)
        key = class_key(_nli_name(value) if self.kind == NLI and number(value) is None else value)
        if key in (known := {class_key(label): label for label in self.labels}):
            return known[key]
        if key in ("-1", "-100"):
            return None
        raise InputError(
            f'label "{str(value)[:60]}" is not one of {", ".join(self.labels[:20])}. Correct it, '
            "or map it with --label_map."
        )

    def target(self, value: Any) -> Any:
        """Return what the loss takes. A whole number is a class's place, as in stock models."""
        if self.kind not in (NLI, CLASSES) and isinstance(value, list | tuple):
            return list(map(float, value))
        if self.kind not in (NLI, CLASSES, REGRESSION) and value is not None:
            raise InputError(f"The label must be a list of {len(self.labels)} zeros and ones.")
        is_place = isinstance(value, Integral) and None in map(number, self.labels)
        if self.kind != REGRESSION and is_place and 0 <= int(value) < len(self.labels):
            return int(value)
        label = self.spell(value)
        if self.kind == REGRESSION:
            return math.nan if label is None else float(label)
        return NO_LABEL if label is None else self.labels.index(label)
