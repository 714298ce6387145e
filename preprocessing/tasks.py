"""What the labels of a task mean: NLI's, any other classes, or values."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from syntaxbert.core.errors import InputError
from syntaxbert.core.escaping import normalized
from syntaxbert.preprocessing.numerals import decimal_mark, is_numeral
from syntaxbert.preprocessing.numerals import number as number
from syntaxbert.preprocessing.rows import LABELS

if TYPE_CHECKING:
    from syntaxbert.modeling_syntaxbert.configuration_syntaxbert import SyntaxBertConfig

NLI, CLASSES, REGRESSION = "nli", "single_label_classification", "regression"
NO_LABEL = -100
MOST_CLASSES = 1000
# What tools write for a label that is missing, as `class_key` spells it.
MISSING_WORDS = frozenset(("-", "na", "n/a", "#n/a", "<na>", "null"))
MISSING_NUMBERS = frozenset(("-1", "-100"))
_NEGATION = re.compile("^(not|non|un)")
_WHOLE_NUMBER = re.compile(r"(?:label_)?(-?\d+)(?:\.0)?")


def class_key(value: Any) -> str:
    """Return what the spellings of one class share: "Good" and "good", or 1, 1.0 and LABEL_1.

    Other digits count as written, so 007 is not 7, and 1.10 is not 1.1.
    """
    composed = normalized("NFC", str(value))
    text = " ".join(composed.casefold().split())
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


def _numeric_classes(spellings: dict[str, str]) -> tuple[str, ...]:
    """Put classes that are numbers in order. Whole ones lose the ".0" that data frames add."""
    order = sorted(spellings, key=lambda key: (number(key, ".") or 0, key))
    are_whole = all(map(_WHOLE_NUMBER.fullmatch, order))
    return tuple(key if are_whole else spellings[key] for key in order)


def _named_classes(spellings: dict[str, str]) -> tuple[str, ...]:
    """Put a class after its negation, since the second of two is the positive one."""
    keys = {re.sub(r"[\W_]", "", key): key for key in spellings}
    negated = set()
    for name, key in keys.items():
        positive = _NEGATION.sub("", name)
        if positive != name and positive in keys:
            negated.add(key)
    order = sorted(spellings, key=lambda key: (key not in negated, key))
    return tuple(spellings[key] for key in order)


def _has_fractions(values: Iterable[str]) -> bool:
    numerals = list(filter(is_numeral, values))
    mark = decimal_mark(numerals)
    return any((number(each, mark) or 0) % 1 for each in numerals)


def _nli_name(value: Any) -> str:
    name = re.sub(r"[\W_]", "", str(value).casefold())
    return LABELS[3] if name in ("nonentailment", "notentailment") else name


class _Fields(NamedTuple):
    kind: str = NLI
    labels: tuple[str, ...] = LABELS


class Task(_Fields):
    """A kind of labels. `labels` are the classes, in the order of a model's logits.

    `unclear_ids` mean another label to the classifier that the model started from.
    """

    unclear_ids: tuple[int, ...] = ()

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {class_key(label): label for label in self.labels}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {label: place for place, label in enumerate(self.labels)}

    @cached_property
    def _has_names(self) -> bool:
        return not all(map(is_numeral, self.labels))

    @classmethod
    def of(cls, config: "SyntaxBertConfig") -> Self:
        """Return a model's task."""
        if config.is_nli:
            task = cls()
            task.unclear_ids = config.unclear_ids
            return task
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
        if problem_type == REGRESSION or (not problem_type and _has_fractions(spellings.values())):
            return cls(REGRESSION, ("LABEL_0",))
        # "Neutral" alone is also a sentiment.
        if {_nli_name(each) for each in spellings} & (set(LABELS) - {"neutral"}):
            return cls()
        if len(spellings) > MOST_CLASSES and not problem_type:
            raise InputError(
                f"The labels have {len(spellings):,} different values. Check --label_column, or "
                f"say what they are with --problem_type {REGRESSION} or {CLASSES}."
            )
        are_numbers = all(map(is_numeral, spellings.values()))
        return cls(CLASSES, (_numeric_classes if are_numbers else _named_classes)(spellings))

    def spell(self, value: Any, mark: str | None = None) -> str | None:
        """Return a label as rows hold it. Unless it is one of the classes, -1 or NA is no label.

        Args:
            mark: the decimal mark of the column that a value comes from, where that is known.
        """
        key = "" if value is None else class_key(value)
        if self.kind == NLI and _nli_name(key) in LABELS:
            return _nli_name(key)
        if self.kind != REGRESSION and key in self._by_key:
            return self._by_key[key]
        if key in ("", "nan") or key in MISSING_WORDS:
            return None
        if self.kind == REGRESSION:
            if (found := number(value, mark)) is None:
                raise InputError(f'label "{str(value)[:60]}" is not a number. Correct it.')
            return repr(found)
        if key in MISSING_NUMBERS:
            return None
        cause = f'label "{str(value)[:60]}" is not one of {", ".join(self.labels[:20])}.'
        raise InputError(f"{cause} Correct it, or map it with --label_map.", f"{cause} Correct it.")

    def _named(self, value: Any, names: Sequence[str]) -> Any:
        """Return a class number's name. Names that the task shares none of say nothing about it."""
        is_shared = self.kind == NLI or any(class_key(name) in self._by_key for name in names)
        if not (is_shared and isinstance(value, Integral) and 0 <= int(value) < len(names)):
            return value
        name = names[int(value)]
        return int(name) if self.kind == NLI and name.isdecimal() else name

    def target(self, value: Any, names: Sequence[str] = ()) -> Any:
        """Return what the loss takes. A whole number is a class's place, as in stock models.

        Args:
            names: those of the `ClassLabel` that the value comes from.
        """
        value = self._named(value, names)
        if self.kind not in (NLI, CLASSES) and isinstance(value, list | tuple):
            return list(map(float, value))
        if self.kind not in (NLI, CLASSES, REGRESSION) and value is not None:
            raise InputError(f"The label must be a list of {len(self.labels)} zeros and ones.")
        is_place = isinstance(value, Integral) and self._has_names
        if is_place and value in self.unclear_ids:
            raise InputError(
                f"The label {value} means one thing to this model, and another to the classifier "
                "that it started from. Give the labels by name, or name the numbers with "
                'dataset.cast_column("label", ClassLabel(names=[...])).'
            )
        if self.kind != REGRESSION and is_place and 0 <= int(value) < len(self.labels):
            return int(value)
        label = self.spell(value)
        if self.kind == REGRESSION:
            return math.nan if label is None else float(label)
        return NO_LABEL if label is None else self._places[label]
