"""What the Hugging Face Evaluate modules share, and where `evaluate.load` finds them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from math import isfinite
from pathlib import Path
from typing import Any

import torch

from syntaxbert.core.errors import InputError, located
from syntaxbert.evaluation.metrics import (
    BREAKDOWNS,
    ENTAILMENT,
    NON_ENTAILMENT,
    Prediction,
    is_probability,
    report,
)
from syntaxbert.evaluation.thresholds import detection_report
from syntaxbert.preprocessing.readers.columns import squash
from syntaxbert.preprocessing.readers.labels import NAMES, LabelReader, may_be_two_way
from syntaxbert.preprocessing.rows import LABELS

FOLDER = Path(str(files("syntaxbert.evaluation") / "hf_modules"))
_ROUNDING = 0.02  # How far probabilities in half precision, or with two decimals, may be from 1.


def metric_path(name: str) -> str:
    """Return the path to give `evaluate.load`, for nli, hans, med, breaking_nli or verify."""
    names = sorted(path.parent.name for path in FOLDER.glob("*/README.md"))
    if name not in names:
        raise InputError(f'There is no metric "{name}". Choose one of {", ".join(names)}.')
    return str(FOLDER / name)


def _as_json(value: Any) -> str:
    return json.dumps(value, default=lambda array: array.tolist())


class RowsAsGiven:
    """Stores rows as JSON. Evaluate would cast them to one type, and so cut 0.99 to the id 0.

    It is no metric itself, because Evaluate's loader takes the first one that it finds in a module.

    Attributes:
        columns: of the breakdowns. They may be left out, as `evaluate.evaluator` leaves them.
        two_way: every reference but entailment means non-entailment.
    """

    columns: tuple[str, ...] = ()
    two_way = False

    def _info(self) -> Any:
        from datasets import Features, Value
        from evaluate import MetricInfo

        texts = dict.fromkeys(("predictions", "references", *self.columns), Value("string"))
        return MetricInfo(description=str(self.__doc__), citation="", features=Features(texts))

    def add(self, *, prediction: Any, reference: Any, **columns: Any) -> None:
        """Add one row."""
        cells = {name: [value] for name, value in columns.items()}
        self.add_batch(predictions=[prediction], references=[reference], **cells)

    def add_batch(self, *, predictions: Any, references: Any, **columns: Any) -> None:
        """Add rows."""
        for name in self.columns:
            if columns.get(name) is None:
                columns[name] = [""] * len(references)
        columns["predictions"] = list(map(_as_json, predictions))
        columns["references"] = list(map(_as_json, references))
        super().add_batch(**columns)  # type: ignore[misc]

    def compute(self, *, flat: bool = False, **inputs: Any) -> Any:
        """Score these rows, and those that were added. `flat` gives numbers alone."""
        scores = super().compute(**dict.fromkeys(self.columns) | inputs)  # type: ignore[misc]
        return flattened(scores) if flat and scores else scores

    def _compute(self, *, predictions: Any = None, references: Any = None, **given: Any) -> Any:
        options = {name: given.pop(name) for name in ("rule", "labels") if name in given}
        return compute_metric(predictions, references, given, two_way=self.two_way, **options)


def flattened(scores: Mapping[str, Any], prefix: str = "") -> dict[str, float]:
    """Join nested names by slashes. A group of a breakdown stands for its accuracy."""
    flat: dict[str, float] = {}
    for name, value in scores.items():
        if name == "by" and not prefix:
            groups = ((f"{by}/{key}", each) for by in value for key, each in value[by].items())
            flat |= {key: each["accuracy"] for key, each in groups}
        elif isinstance(value, Mapping):
            flat |= flattened(value, f"{prefix}{name}/")
        elif isinstance(value, int | float):
            flat[prefix + name] = value + 0  # A truth value becomes a number.
    return flat


def _named(predictions: list[Any], names: Sequence[str]) -> Iterator[object]:
    """Read ids as the labels of `names`, and rows as their probabilities or logits."""
    rows = [each for each in predictions if isinstance(each, list)]
    numbers = (type(value) in (int, float) and isfinite(value) for row in rows for value in row)
    if any(len(row) != len(names) for row in rows) or not all(numbers):
        raise InputError(f"Each prediction needs {len(names)} finite numbers, as labels= has.")
    are_logits = not all(map(_is_distribution, rows))
    for each in predictions:
        if isinstance(each, list):
            scores = (
                torch.tensor(each, dtype=torch.double).softmax(-1).tolist() if are_logits else each
            )
            yield dict(zip(names, scores, strict=True))
        elif type(each) is int and not 0 <= each < len(names):
            raise InputError(f"labels= has no label for the id {each}.")
        else:
            yield names[each] if type(each) is int else each


def _label_names(labels: Sequence[str] | Mapping[Any, str]) -> list[str]:
    if isinstance(labels, Mapping):
        labels = [labels[key] for key in sorted(labels, key=int)]
    with located("labels="):
        names = [NAMES.get(squash(label), "") for label in labels]
        if sorted(names) not in (sorted(LABELS[:3]), [ENTAILMENT, NON_ENTAILMENT]):
            raise InputError(
                f"{', '.join(map(str, labels))} are not entailment, neutral and contradiction, nor "
                "entailment and non-entailment, in some order. Say what each output means."
            )
    return names


def _is_distribution(row: Sequence[Any]) -> bool:
    return all(map(is_probability, row)) and abs(sum(row) - 1) <= _ROUNDING


def _read_prediction(value: object, read: LabelReader) -> Prediction:
    """A lone fraction or truth value does not say which label it is about."""
    if isinstance(value, list) and len(value) == 3 and _is_distribution(value):
        return dict(zip(LABELS, value, strict=False))
    if type(value) in (str, int) and (label := read(value)):
        return label
    raise InputError(
        f"{str(value)[:60]} is no prediction. Give a label, its id as an integer, or the "
        f"probabilities of {', '.join(LABELS[:3])}, which add up to 1. For logits, pass labels=."
    )


def _check_reference_ids(
    references: Sequence[object], names: Sequence[str], two_way: bool | None
) -> bool | None:
    """Refuse ids that the model and the set would read differently. Return if it is two-way."""
    if int not in map(type, references) or (two_way and len(names) > 2):
        return two_way
    if list(names) not in (list(LABELS[:3]), [ENTAILMENT, NON_ENTAILMENT]):
        raise InputError(
            f"The references are ids, and 0 may mean {names[0]}, as in labels=, or entailment, as "
            "in the data set. Give their names, as in [id2label[n] for n in label_ids]."
        )
    return len(names) == 2 if two_way is None else two_way


def compute_metric(
    predictions: Sequence[str],
    references: Sequence[str],
    columns: dict[str, Sequence[Any]],
    *,
    two_way: bool | None = False,
    rule: str = "sum",
    by: Sequence[str] = (),
    labels: Sequence[str] | Mapping[Any, str] | None = None,
) -> dict[str, Any]:
    """Score what `RowsAsGiven` stored. See `report` for the result.

    Args:
        two_way: whether every reference but entailment means non-entailment. None if not known.
        labels: what the predictions' ids or columns mean, as a list or an `id2label`.
    """
    read = LabelReader([f"{number}={label}" for number, label in enumerate(LABELS)])
    for name, values in columns.items():
        if name not in (*BREAKDOWNS, *by):
            raise InputError(f"{name} is no setting or column of this metric. Drop it.")
        if len(values) != len(references):
            raise InputError(f"{name} needs one value per row.")
    given, truths = list(map(json.loads, predictions)), list(map(json.loads, references))
    if labels is not None:
        names = _label_names(labels)
        two_way = _check_reference_ids(truths, names, two_way)
        given = list(_named(given, names))
    rows: list[dict[str, Any]] = []
    scored: list[Prediction] = []
    for number, (prediction, reference) in enumerate(zip(given, truths, strict=True)):
        with located(f"Row {number + 1}"):
            if (label := read(reference)) is None:
                raise InputError("the reference has no label. Leave unlabelled rows out.")
            is_named = labels is not None and isinstance(prediction, dict)
            scored.append(prediction if is_named else _read_prediction(prediction, read))
        label = NON_ENTAILMENT if two_way and label != ENTAILMENT else label
        rows.append({"label": label, **{name: values[number] for name, values in columns.items()}})
    if two_way is None and may_be_two_way(row["label"] for row in rows):
        raise InputError(
            "The references are entailment and neutral, or 0 and 1, with no contradiction. Pass "
            "two_way=True if the second means non-entailment, and two_way=False if it is neutral."
        )
    return report(rows, scored, by, rule)


def _is_supported(value: object, supported: int | None) -> bool:
    if isinstance(value, str) and squash(value) in NAMES:
        return NAMES[squash(value)] == ENTAILMENT
    if value not in (0, 1):
        raise InputError(f'"{value}" is not a label such as entailment or unsupported, nor 0 or 1.')
    if supported not in (0, 1):
        raise InputError(
            "Data sets number their labels in both orders. Pass supported=1 if 1 means supported, "
            "as in LLM-AggreFact, or supported=0 if 0 does."
        )
    return value == supported


def compute_detection(
    predictions: Sequence[str], references: Sequence[str], threshold: float, supported: int | None
) -> dict[str, Any]:
    """Score each row's probability of being supported, or its label. See `detection_report`.

    Args:
        supported: the number that stands for supported, where labels are 0 and 1.
    """
    scores = list(map(json.loads, predictions))
    if all(isinstance(each, str | int) for each in scores):
        if supported == 0 and bool in map(type, scores):
            raise InputError("True may mean supported, or 1, which does not. Give labels.")
        scores = [float(_is_supported(each, supported)) for each in scores]
    elif supported == 0 and all(each in (0, 1) for each in scores):
        raise InputError("1.0 may be a probability of support, or the label 1. Give labels.")
    if not all(map(is_probability, (*scores, threshold))):
        raise InputError("Each prediction, and the threshold, must be a probability from 0 to 1.")
    names = {True: ENTAILMENT, False: NON_ENTAILMENT}
    rows = [{"label": names[_is_supported(json.loads(each), supported)]} for each in references]
    return detection_report(rows, [names[each >= threshold] for each in scores], scores)
