"""What the Hugging Face Evaluate modules share, and where `evaluate.load` finds them."""

import math
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from syntaxbert.evaluation.metrics import ENTAILMENT, NON_ENTAILMENT, Prediction, report
from syntaxbert.evaluation.thresholds import detection_report
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.readers.columns import squash
from syntaxbert.preprocessing.readers.labels import NAMES, LabelReader, may_be_two_way
from syntaxbert.preprocessing.rows import LABELS

FOLDER = Path(str(files("syntaxbert.evaluation") / "hf_modules"))


def metric_path(name: str) -> str:
    """Return the path to give `evaluate.load`, for nli, hans, med, breaking_nli or verify."""
    names = sorted(path.parent.name for path in FOLDER.glob("*/README.md"))
    if name not in names:
        raise InputError(f'There is no metric "{name}". Choose one of {", ".join(names)}.')
    return str(FOLDER / name)


def metric_info(description: str, columns: Sequence[str] = ()) -> Any:
    """Describe a module whose rows have these columns beside their prediction and reference."""
    from datasets import Features, List, Value
    from evaluate import MetricInfo

    text, number = Value("string"), Value("int64")
    extra = dict.fromkeys(columns, text)
    features = [
        Features({"predictions": prediction, "references": reference, **extra})
        for prediction in (text, List(Value("float64")), number)
        for reference in (text, number)
    ]
    return MetricInfo(description=description, citation="", features=features)


def detection_info(description: str) -> Any:
    """Describe a module whose predictions are labels, or one probability each."""
    from datasets import Features, Value
    from evaluate import MetricInfo

    features = [
        Features({"predictions": Value(prediction), "references": Value(reference)})
        for prediction in ("string", "float64")
        for reference in ("string", "int64")
    ]
    return MetricInfo(description=description, citation="", features=features)


class OptionalColumns:
    """Lets a module's breakdown columns be left out, as `evaluate.evaluator` leaves them.

    It is no metric itself, because Evaluate's loader takes the first one that it finds in a module.
    """

    columns: tuple[str, ...] = ()

    def _filled(self, inputs: dict[str, Any]) -> dict[str, Any]:
        if inputs.get("references") is None:
            return inputs
        return dict.fromkeys(self.columns, [""] * len(inputs["references"])) | inputs

    def add(self, **inputs: Any) -> None:
        """Add one row."""
        super().add(**dict.fromkeys(self.columns, "") | inputs)  # type: ignore[misc]

    def add_batch(self, **inputs: Any) -> None:
        """Add rows."""
        super().add_batch(**self._filled(inputs))  # type: ignore[misc]

    def compute(self, **inputs: Any) -> Any:
        """Score these rows, and those that were added."""
        return super().compute(**self._filled(inputs))  # type: ignore[misc]


def _is_scores(values: list[float]) -> bool:
    return all(0 <= each < math.inf for each in values) and any(values)


def compute_metric(
    predictions: Sequence[Any],
    references: Sequence[Any],
    columns: dict[str, Sequence[Any]],
    *,
    two_way: bool | None = False,
    rule: str = "sum",
    by: Sequence[str] = (),
) -> dict[str, Any]:
    """Score labels, label ids or three probabilities per row. See `report` for the result.

    Args:
        two_way: whether every reference but entailment means non-entailment. None if not known.
    """
    read = LabelReader([f"{number}={label}" for number, label in enumerate(LABELS)])
    if any(len(values) != len(references) for values in columns.values()):
        raise InputError(f"Each of {', '.join(columns)} needs one value per row.")
    rows: list[dict[str, Any]] = []
    scored: list[Prediction] = []
    for number, (prediction, reference) in enumerate(zip(predictions, references, strict=True)):
        if (label := read(reference)) is None:
            raise InputError(f"Reference {number + 1} has no label. Leave unlabelled rows out.")
        label = "non-entailment" if two_way and label != "entailment" else label
        rows.append({"label": label, **{name: values[number] for name, values in columns.items()}})
        if isinstance(prediction, list) and len(prediction) == 3 and _is_scores(prediction):
            scored.append(dict(zip(LABELS, prediction, strict=False)))
        elif not isinstance(prediction, list) and (predicted := read(prediction)):
            scored.append(predicted)
        else:
            raise InputError(f"Prediction {number + 1} must be a label or three probabilities.")
    if two_way is None and may_be_two_way(row["label"] for row in rows):
        raise InputError(
            "The references are entailment and neutral, or 0 and 1, with no contradiction. Pass "
            "two_way=True if the second means non-entailment, and two_way=False if it is neutral."
        )
    return report(rows, scored, by, rule)


def _is_supported(value: str | int, supported: int | None) -> bool:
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
    predictions: Sequence[str | float],
    references: Sequence[str | int],
    threshold: float,
    supported: int | None,
) -> dict[str, Any]:
    """Score each row's probability of being supported, or its label. See `detection_report`.

    Args:
        supported: the number that stands for supported, where references are 0 and 1.
    """
    scores = [
        float(_is_supported(each, None)) if isinstance(each, str) else each for each in predictions
    ]
    if not all(0 <= each <= 1 for each in (*scores, threshold)):
        raise InputError("Each prediction, and the threshold, must be a probability from 0 to 1.")
    names = {True: ENTAILMENT, False: NON_ENTAILMENT}
    rows = [{"label": names[_is_supported(each, supported)]} for each in references]
    return detection_report(rows, [names[each >= threshold] for each in scores], scores)
