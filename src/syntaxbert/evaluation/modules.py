"""What the Hugging Face Evaluate modules share, and where `evaluate.load` finds them."""

import math
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from syntaxbert.evaluation.metrics import Prediction, may_be_two_way, report
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.readers.labels import LabelReader
from syntaxbert.preprocessing.rows import LABELS

FOLDER = Path(str(files("syntaxbert.evaluation") / "hf_modules"))


def metric_path(name: str) -> str:
    """Return the path to give `evaluate.load`, for nli, hans, med or breaking_nli."""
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
