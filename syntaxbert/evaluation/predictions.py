"""The lines of a predictions file: writing them, reading them, and joining them to gold rows."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from syntaxbert.evaluation.metrics import Prediction
from syntaxbert.preprocessing.errors import InputError, located
from syntaxbert.preprocessing.readers.columns import squash
from syntaxbert.preprocessing.readers.delimited import SEPARATORS
from syntaxbert.preprocessing.readers.files import readable
from syntaxbert.preprocessing.readers.json_files import read_json
from syntaxbert.preprocessing.readers.labels import LabelReader
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import LABELS, Row
from syntaxbert.preprocessing.writing import atomic_text

_ID_COLUMNS, _LABEL_COLUMNS = ("id", "pairid"), ("label", "goldlabel", "prediction")


def prediction_line(identifier: Any, probabilities: Sequence[float]) -> Row:
    """Return `{"id", "label", "scores"}`. It is three-way, whatever the row's own label."""
    scores = dict(zip(LABELS[:3], probabilities, strict=True))
    return {"id": identifier, "label": max(scores, key=scores.__getitem__), "scores": scores}


def _raw_predictions(path: Path) -> list[Row]:
    with readable(path), open_text(path) as stream:
        lines = [line for line in stream if line.strip(SEPARATORS + ' "\n')]
        if not lines or lines[0].lstrip()[0] in "{[":
            return [row for _, row in read_json(path)]
    for number, line in enumerate(lines[:50]):
        separator = max(SEPARATORS, key=line.count)
        if set(map(squash, line.split(separator))) & set(_ID_COLUMNS):
            return list(csv.DictReader(lines[number:], delimiter=separator, skipinitialspace=True))
    raise InputError(f'{path} has no header. Give JSON Lines, or CSV headed "pairID,gold_label".')


def read_predictions(path: str | Path) -> list[tuple[str, Prediction]]:
    """Read our JSON Lines, or HANS's `pairID,gold_label` CSV, as (id, prediction)."""
    read_label, predictions = LabelReader(), []
    for number, raw in enumerate(_raw_predictions(Path(path)), 1):
        row = {squash(name): value for name, value in raw.items()}
        with located(f"{path}, row {number}"):
            identifier = next((row[name] for name in _ID_COLUMNS if name in row), None)
            label = read_label(next((row[name] for name in _LABEL_COLUMNS if name in row), None))
            scores = row.get("scores")
            if identifier is None or not (label or scores):
                raise InputError("needs an id and a label. Add them.")
            if scores and not (
                isinstance(scores, dict)
                and set(scores) <= set(LABELS)
                and all(
                    isinstance(each, int | float) and 0 <= each <= 1 for each in scores.values()
                )
            ):
                raise InputError(f"scores must map {', '.join(LABELS)} to probabilities.")
            predictions.append((str(identifier).strip(), scores or str(label)))
    return predictions


def _refuse(ids: Iterable[str], problem: str, fix: str) -> None:
    if listed := list(ids):
        raise InputError(
            f"{problem} for {len(listed):,} ids, such as {', '.join(listed[:3])}. {fix}"
        )


def join_by_id(
    rows: Sequence[Row], gold_name: str, path: str | Path
) -> tuple[list[Row], list[Prediction]]:
    """Return the labelled rows and their predictions. An unlabelled row needs no prediction."""
    predictions = read_predictions(path)
    known = Counter(str(row["id"]) for row in rows)
    given = Counter(identifier for identifier, _ in predictions)
    labelled = [row for row in rows if row["label"]]
    again = "Predict again on the same file."
    _refuse(
        (each for each, count in known.items() if count > 1),
        f"{gold_name} has repeated rows",
        "Pass --id_column none, here and when predicting.",
    )
    _refuse((each for each, n in given.items() if n > 1), f"{path} has repeated predictions", again)
    _refuse((each for each in given if each not in known), f"{path} has unknown rows", again)
    wanted = [str(row["id"]) for row in labelled]
    _refuse((each for each in wanted if each not in given), f"{path} is missing predictions", again)
    by_id = dict(predictions)
    return labelled, [by_id[each] for each in wanted]


def write_hans(path: str | Path, rows: Sequence[Row], labels: Sequence[str]) -> None:
    """Write the file that HANS's own scorer reads. A spreadsheet will take no id for a formula."""
    with atomic_text(path) as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(["pairID", "gold_label"])
        for row, label in zip(rows, labels, strict=True):
            text = str(row["id"])
            writer.writerow(["'" + text if text.startswith(("=", "+", "-", "@")) else text, label])
