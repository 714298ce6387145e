"""Find the text of the rows that a run scored, where the run was kept without them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from syntaxbert.core.errors import InputError
from syntaxbert.core.ownership import read_object
from syntaxbert.evaluation.metrics import as_two_way
from syntaxbert.evaluation.outcomes import Run, having, set_outcomes, shown_rows
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Row

# In any folder above some runs, it maps a set's name to its path from there.
LIST_OF_SETS = "eval_sets.json"
_OF_THIS_MACHINE = ("conllu", "data_dir")


def describe_sources(sources: Mapping[str, Source]) -> dict[str, Row]:
    """Return the `sources` of a run's record: where each local set lies, and how it is read."""
    described = {}
    for name, source in sources.items():
        if not Path(source.location).exists():
            continue
        options = asdict(source.options) | {"label_map": source.label_map.entries}
        given = {key: value for key, value in options.items() if value}
        described[name] = {
            "path": os.path.relpath(source.location),
            "split": source.chosen_split() if not source.is_file else None,
            "options": {key: given[key] for key in given if key not in _OF_THIS_MACHINE},
        }
    return described


def _candidates(run: Run, name: str) -> Iterator[Row]:
    if name in run.get("sources", ()):
        yield run["sources"][name]
    for folder in Path(run["folder"]).resolve().parents:
        if path := read_object(folder / LIST_OF_SETS).get(name):
            yield {"path": os.path.normpath(folder / str(path)), "split": None, "options": {}}


def _scored_rows(candidate: Row, name: str, scored: Row) -> list[Row] | None:
    """Return the scored rows, if the candidate still holds them with the same text and labels."""
    if not Path(candidate["path"]).exists():
        return None
    spec = ":".join(filter(None, (f"{name}={candidate['path']}", candidate["split"])))
    ids = set(scored["ids"])
    try:
        source = Source(spec, ReadOptions(**candidate["options"]))
        rows = [row for _, row in source if row["label"] and str(row["id"]) in ids]
    except InputError:
        return None
    if scored["two_way"]:
        rows = as_two_way(rows)
    found = set_outcomes(rows, ["-"] * len(rows))
    return rows if (found["ids"], found["digest"]) == (scored["ids"], scored["digest"]) else None


def find_rows(runs: Sequence[Run]) -> None:
    """Give `rows` to a run of each set whose rows no run kept. Nothing is downloaded."""
    for name in dict.fromkeys(name for run in runs for name in run["sets"]):
        holders = having(runs, name)
        if any(name in run.get("rows", ()) for run in holders):
            continue
        candidates = {repr(each): each for run in holders for each in _candidates(run, name)}
        for candidate in candidates.values():
            if rows := _scored_rows(candidate, name, holders[0]["sets"][name]):
                holders[0].setdefault("rows", {})[name] = shown_rows(rows)
                break
