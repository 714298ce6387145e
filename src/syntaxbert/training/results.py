"""The figures that a run writes beside its model."""

import gzip
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from syntaxbert.core.ownership import read_object
from syntaxbert.core.writing import write_json, write_jsonl
from syntaxbert.evaluation.outcomes import FILE_NAME, ROWS_FILE, read_outcomes, write_outcomes

RESULTS_FILE, BREAKDOWNS_FILE = "all_results.json", "breakdowns.json"
TEST_PREDICTIONS = "predictions.jsonl"


def result_files(sets: Iterable[str], has_test_set: bool) -> list[str]:
    """Return the files that a run writes when it scores these sets."""
    names = [RESULTS_FILE, BREAKDOWNS_FILE, ROWS_FILE, FILE_NAME]
    names += [f"predictions_{name}.jsonl" for name in sets]
    return [*names, TEST_PREDICTIONS] if has_test_set else names


def _scored_rows(folder: Path) -> dict[str, Any]:
    if not (folder / ROWS_FILE).exists():
        return {}
    with gzip.open(folder / ROWS_FILE) as lines:
        return dict(map(json.loads, lines))


@dataclass
class Results:
    """A run's scores.

    Attributes:
        metrics: the flat figures of all_results.json.
        reports: each set's breakdowns.
        record: what `compare` reads: the run's description, its identity and each row's outcome.
    """

    metrics: dict[str, float] = field(default_factory=dict)
    reports: dict[str, Any] = field(default_factory=dict)
    record: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Read a finished run's."""
        metrics, reports = read_object(folder / RESULTS_FILE), read_object(folder / BREAKDOWNS_FILE)
        return cls(metrics, reports, read_outcomes(folder))

    def keep_earlier(self, folder: Path, into: Path) -> None:
        """Add what the same weights scored before in `folder`. `into` holds the new rows."""
        earlier = self.read(folder)
        trained = {key: each for key, each in earlier.metrics.items() if key.startswith("train_")}
        self.metrics = earlier.metrics | self.metrics | trained
        self.reports = earlier.reports | self.reports
        parts = ("identity", "sets", "sources")
        joined = {part: earlier.record.get(part, {}) | self.record[part] for part in parts}
        self.record |= earlier.record | joined
        if rows := _scored_rows(folder) | _scored_rows(into):
            write_jsonl(into / ROWS_FILE, rows.items())

    def write(self, folder: Path) -> None:
        """Write the three files."""
        write_json(folder / RESULTS_FILE, self.metrics)
        write_json(folder / BREAKDOWNS_FILE, self.reports)
        write_outcomes(folder, self.record)
