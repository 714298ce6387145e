"""The small record of a finished run that `compare` reads."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.limits import MAX_JSON
from syntaxbert.preprocessing.readers.files import readable
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import Row
from syntaxbert.preprocessing.writing import write_jsonl

FILE_NAME = "outcomes.json.gz"
FORMAT_VERSION = 1


def set_outcomes(rows: Sequence[Row], predicted: Sequence[str]) -> dict[str, Any]:
    """Record each labelled row's id and result, with a digest that stands for its text."""
    ordered = sorted(zip(rows, predicted, strict=True), key=lambda pair: str(pair[0]["id"]))
    content = ascii([(row["premise"], row["hypothesis"], row["label"]) for row, _ in ordered])
    return {
        "ids": [str(row["id"]) for row, _ in ordered],
        "digest": hashlib.sha256(content.encode()).hexdigest()[:16],
        "two_way": {row["label"] for row in rows} == {"entailment", "non-entailment"},
        "predicted": "".join("x" if each == "non-entailment" else each[0] for _, each in ordered),
        "correct": "".join(str(int(row["label"] == each)) for row, each in ordered),
    }


def write_outcomes(folder: str | Path, outcomes: dict[str, Any]) -> None:
    """Write the record. It comes last, so its presence marks a run as finished."""
    write_jsonl(Path(folder, FILE_NAME), [{"format_version": FORMAT_VERSION, **outcomes}])


def read_outcomes(folder: str | Path) -> dict[str, Any]:
    """Read a finished run's record."""
    path = Path(folder, FILE_NAME)
    if not path.is_file():
        raise InputError(f"{folder} is not a finished run: it has no {FILE_NAME}. Finish it first.")
    with readable(path), open_text(path, MAX_JSON) as stream:
        text = stream.read()
    try:
        outcomes = json.loads(text)
        is_newer = outcomes["format_version"] > FORMAT_VERSION
        _ = is_newer or (outcomes["system"], outcomes["seed"], outcomes["sets"].keys())
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise InputError(f"{path} is damaged. Evaluate that run again.") from None
    if is_newer:
        raise InputError(f"{path} was written by a newer release. Upgrade syntaxbert.")
    return outcomes
