"""The lines of a predictions file: writing them, and joining them to gold rows."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from syntaxbert.evaluation.metrics import Prediction, as_predicted
from syntaxbert.evaluation.prediction_files import read_prediction_file
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.escaping import spreadsheet_text
from syntaxbert.preprocessing.rows import LABELS, Row
from syntaxbert.preprocessing.tasks import Task
from syntaxbert.preprocessing.writing import atomic_text


def prediction_line(identifier: Any, probabilities: Sequence[float]) -> Row:
    """Return `{"id", "label", "scores"}`. It is three-way, whatever the row's own label."""
    scores = dict(zip(LABELS[:3], probabilities, strict=True))
    return {"id": identifier, "label": max(scores, key=scores.__getitem__), "scores": scores}


def read_predictions(path: str | Path) -> list[tuple[str, Prediction]]:
    """Read our JSON Lines, or HANS's `pairID,gold_label` CSV, as (id, prediction)."""
    return read_prediction_file(path).predictions


def _refuse(ids: Iterable[str], problem: str, fix: str) -> None:
    if listed := list(ids):
        raise InputError(
            f"{problem} for {len(listed):,} ids, such as {', '.join(listed[:3])}. {fix}"
        )


def join_by_id(
    rows: Sequence[Row],
    gold_name: str,
    path: str | Path,
    column: str | None = None,
    task: Task | None = None,
) -> tuple[list[Row], list[Prediction]]:
    """Return the labelled rows and their predictions. An unlabelled row needs no prediction."""
    predictions, may_be_gold = read_prediction_file(path, column, task)
    known = Counter(str(row["id"]).strip() for row in rows)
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
    wanted = [str(row["id"]).strip() for row in labelled]
    _refuse((each for each in wanted if each not in given), f"{path} is missing predictions", again)
    by_id = dict(predictions)
    found = [by_id[each] for each in wanted]
    is_same = Path(gold_name).exists() and Path(gold_name).samefile(path)
    if (may_be_gold or is_same) and not column and found == [row["label"] for row in labelled]:
        raise InputError(
            f"{path} holds the gold labels themselves. Give a file of predictions, or name their "
            "column with --prediction_column."
        )
    return list(as_predicted(labelled, found)), found


def write_hans(path: str | Path, rows: Sequence[Row], labels: Sequence[str]) -> None:
    """Write the file that HANS's own scorer reads. A spreadsheet will take no id for a formula."""
    with atomic_text(path) as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(["pairID", "gold_label"])
        for row, label in zip(rows, labels, strict=True):
            writer.writerow([spreadsheet_text(str(row["id"])), label])
