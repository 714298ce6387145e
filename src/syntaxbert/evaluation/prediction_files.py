"""Read a file of predictions, and never take a column of gold labels for them."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from syntaxbert.evaluation.metrics import NON_ENTAILMENT, Prediction, decide
from syntaxbert.preprocessing.errors import InputError, located
from syntaxbert.preprocessing.escaping import from_spreadsheet
from syntaxbert.preprocessing.readers.columns import is_header, squash
from syntaxbert.preprocessing.readers.delimited import HEADER_SEARCH_LINES, SEPARATORS
from syntaxbert.preprocessing.readers.files import readable
from syntaxbert.preprocessing.readers.json_files import read_json
from syntaxbert.preprocessing.readers.labels import NAMES, LabelReader
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import LABELS, Row
from syntaxbert.preprocessing.tasks import CLASSES, NLI, REGRESSION, Task, class_key, number
from syntaxbert.preprocessing.writing import note_input

_ID_COLUMNS = ("id", "pairid", "uid")
_FIX = "Name the column of predictions with --prediction_column."


class PredictionFile(NamedTuple):
    """Each (id, prediction), and whether they may be the labels of a copy of the gold file."""

    predictions: list[tuple[str, Prediction]]
    may_be_gold: bool


def _raw_rows(path: Path) -> list[Row]:
    with readable(path):
        with open_text(path) as stream:
            is_json = stream.read(1000).lstrip()[:1] in "{["
        if is_json:
            return [row for _, row in read_json(path)]
        with open_text(path) as stream:
            lines = [line for line in stream if line.strip(SEPARATORS + ' "\n')]
    for start, line in enumerate(lines[:HEADER_SEARCH_LINES]):
        separator = max(SEPARATORS, key=line.count)
        names = [name for name in map(squash, line.split(separator)) if name]
        if set(names) & set(_ID_COLUMNS):
            if len(set(names)) < len(names):
                raise InputError(f"{path} has two columns of one name. Rename one of them.")
            try:
                rows = csv.DictReader(lines[start:], delimiter=separator, skipinitialspace=True)
                return [{k: k and v and from_spreadsheet(v) for k, v in r.items()} for r in rows]
            except csv.Error as error:
                raise InputError(f"{path} is not valid CSV ({error}). Correct it.") from None
    raise InputError(f'{path} has no header. Give JSON Lines, or CSV headed "pairID,gold_label".')


def _choose_column(rows: Sequence[Row], wanted: str | None) -> str | None:
    """Return the one column that can hold the predictions, or None where scores stand alone."""
    names = list(dict.fromkeys(name for row in rows for name in row if name))
    if wanted:
        if squash(wanted) not in names:
            raise InputError(f'has no column "{wanted}". Its columns are {", ".join(names)}.')
        return squash(wanted)
    texts = {name: {squash(row.get(name) or "") for row in rows[:100]} - {""} for name in names}
    holding = [name for name in names if texts[name] and texts[name] <= set(NAMES)]
    holding = [name for name in holding if name not in _ID_COLUMNS]
    predicted = [
        name
        for name in names
        if name in ("prediction", "predictions", "pred", "predicted", "ypred")
        or ("pred" in name and (name in holding or name.endswith(("label", "class"))))
    ]
    others = [n for n in names if n in holding or n in ("label", "goldlabel", "gold", "labels")]
    # HANS's own scorer calls the predictions gold_label, in a file that holds nothing else.
    is_hans = others == ["goldlabel"] and len(names) == 2
    if len(predicted) == 1 or (not predicted and (others == ["label"] or is_hans)):
        return (predicted or others)[0]
    if "scores" in names and not predicted:
        return None
    if not (predicted or others):
        raise InputError(f"has no column of labels among {', '.join(names)}. {_FIX}")
    raise InputError(
        f"it is unclear whether {' or '.join(predicted or others)} is predicted. {_FIX}"
    )


def _checked(scores: Any, label: str | None) -> Prediction:
    is_valid = isinstance(scores, dict) and set(scores) <= set(LABELS)
    is_valid = is_valid and all(type(p) in (int, float) and 0 <= p <= 1 for p in scores.values())
    if not (is_valid and any(scores.values())):
        raise InputError(f"scores must map {', '.join(LABELS)} to probabilities.")
    agreeing = {name for name, p in scores.items() if p == max(scores.values())}
    if label and label not in {*agreeing, *decide([NON_ENTAILMENT], [scores])}:
        raise InputError(
            f"its label, {label}, disagrees with its scores, and may be a gold label. Remove it."
        )
    return scores


def _task_prediction(value: Any, task: Task) -> str:
    """Read a class or a value. A class that no gold row has is kept, and is wrong."""
    known = {class_key(label): label for label in task.labels}
    if value is None or not str(value).strip():
        raise InputError("needs an id and a label. Add them.")
    if task.kind != REGRESSION:
        return known.get(class_key(value), str(value).strip())
    if number(value) is None:
        raise InputError(f'the prediction "{str(value)[:60]}" is not a finite number. Correct it.')
    return str(number(value))


def read_prediction_file(
    path: str | Path, column: str | None = None, task: Task | None = None
) -> PredictionFile:
    """Read JSON Lines or CSV that has an id, and a predicted label or `scores`."""
    note_input(path)
    rows = [{squash(k or ""): v for k, v in raw.items()} for raw in _raw_rows(Path(path))]
    if not rows:
        return PredictionFile([], False)
    with located(str(path)):
        chosen = _choose_column(rows, column)
    read_label = LabelReader()
    predictions: list[tuple[str, Prediction]] = []
    for place, row in enumerate(rows, 1):
        with located(f"{path}, row {place}"):
            identifier = next((row[name] for name in _ID_COLUMNS if name in row), None)
            value, scores = row.get(chosen or "label"), None if column else row.get("scores")
            if task and task.kind != NLI and identifier is not None:
                predictions.append((str(identifier).strip(), _task_prediction(value, task)))
                continue
            try:
                label = read_label(value if chosen else None)
            except InputError:
                raise InputError(
                    f'the prediction "{str(value)[:60]}" is not one of {", ".join(LABELS)}. Write '
                    "the labels by name."
                ) from None
            if identifier is None or not (label or scores):
                raise InputError("needs an id and a label. Add them.")
            found = _checked(scores, label) if scores else str(label)
            predictions.append((str(identifier).strip(), found))
    is_other = bool(task and task.kind != NLI)
    if task and task.kind == CLASSES and {each for _, each in predictions}.isdisjoint(task.labels):
        raise InputError(
            f"{path} predicts none of the gold classes, {', '.join(task.labels[:20])}. Rename "
            "those with --label_map, or pass --problem_type regression."
        )
    has_text = len(rows[0]) > 2 if is_other else is_header(list(rows[0]), ReadOptions())
    is_bare = chosen == "label" and not column and "scores" not in rows[0]
    return PredictionFile(predictions, has_text and is_bare)
