"""What the Hugging Face Evaluate modules share, and where `evaluate.load` finds them."""

import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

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
    """

    columns: tuple[str, ...] = ()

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

    def compute(self, **inputs: Any) -> Any:
        """Score these rows, and those that were added."""
        return super().compute(**dict.fromkeys(self.columns) | inputs)  # type: ignore[misc]


def _read_prediction(value: object, read: LabelReader) -> Prediction:
    """A lone fraction or truth value does not say which label it is about."""
    if isinstance(value, list) and len(value) == 3 and all(map(is_probability, value)):
        if abs(sum(value) - 1) <= _ROUNDING:
            return dict(zip(LABELS, value, strict=False))
    elif type(value) in (str, int) and (label := read(value)):
        return label
    raise InputError(
        f"{str(value)[:60]} is no prediction. Give a label, its id as an integer, or the "
        f"probabilities of {', '.join(LABELS[:3])}, which add up to 1."
    )


def compute_metric(
    predictions: Sequence[str],
    references: Sequence[str],
    columns: dict[str, Sequence[Any]],
    *,
    two_way: bool | None = False,
    rule: str = "sum",
    by: Sequence[str] = (),
) -> dict[str, Any]:
    """Score what `RowsAsGiven` stored. See `report` for the result.

    Args:
        two_way: whether every reference but entailment means non-entailment. None if not known.
    """
    read = LabelReader([f"{number}={label}" for number, label in enumerate(LABELS)])
    for name, values in columns.items():
        if name not in (*BREAKDOWNS, *by):
            raise InputError(f"{name} is no setting or column of this metric. Drop it.")
        if len(values) != len(references):
            raise InputError(f"{name} needs one value per row.")
    rows: list[dict[str, Any]] = []
    scored: list[Prediction] = []
    for number, (prediction, reference) in enumerate(zip(predictions, references, strict=True)):
        with located(f"Row {number + 1}"):
            if (label := read(json.loads(reference))) is None:
                raise InputError("the reference has no label. Leave unlabelled rows out.")
            scored.append(_read_prediction(json.loads(prediction), read))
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
