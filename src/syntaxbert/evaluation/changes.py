"""From a difference between two systems to its groups and its rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from syntaxbert.evaluation.outcomes import Run, answers, having, row_values
from syntaxbert.preprocessing.rows import Row

Systems = dict[str, list[Run]]


def _rows(systems: Systems, name: str) -> dict[str, Row]:
    """Return a set's rows by id, from any run that kept them."""
    runs = (run for own in systems.values() for run in having(own, name))
    return next((run["rows"][name] for run in runs if name in run.get("rows", ())), {})


def _by_group(runs: Sequence[Run], name: str, rows: dict[str, Row]) -> Iterator[Any]:
    """Yield each run's (kind, group, rows, accuracy). Without the rows, its own report serves."""
    for run, correct in zip(having(runs, name), row_values(runs, name, "correct"), strict=True):
        members = defaultdict(list)
        for key, right in zip(run["sets"][name]["ids"], correct, strict=True):
            for kind, groups in rows[key]["groups"].items() if rows else ():
                for group in set(groups):
                    members[kind, group].append(right)
        yield from ((*key, len(each), np.mean(each)) for key, each in members.items())
        for kind, groups in (
            () if rows else run.get("reports", {}).get(name, {}).get("by", {}).items()
        ):
            yield from ((kind, key, each["n"], each["accuracy"]) for key, each in groups.items())


def group_scores(systems: Systems, sets: Sequence[str]) -> list[dict[str, Any]]:
    """Return each system's accuracy in each group, such as a subcase of HANS or a tag of MED."""
    found: dict[tuple[Any, ...], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name in sets:
        for system, runs in systems.items():
            for *key, accuracy in _by_group(runs, name, _rows(systems, name)):
                found[name, *key][system].append(accuracy)
    return [
        dict(zip(("set", "by", "group", "n"), key, strict=True))
        | {"accuracy": {system: float(np.mean(each)) for system, each in found[key].items()}}
        for key in sorted(found, key=lambda key: (sets.index(key[0]), key[1:]))
    ]


def changed_rows(systems: Systems, system: str, baseline: str, name: str) -> Iterator[Row]:
    """Yield the rows that most runs of one system get right, and most of the other's wrong."""
    both, rows = (systems[baseline], systems[system]), _rows(systems, name)
    before, after = (np.sign(row_values(runs, name, "correct").mean(0) - 0.5) for runs in both)
    given, ids = (
        [answers(runs, name) for runs in both],
        having(both[0], name)[0]["sets"][name]["ids"],
    )
    for number in (before * after < 0).nonzero()[0]:
        row = rows.get(ids[number], {})
        labels = [str(Counter(each[:, number]).most_common(1)[0][0]) for each in given]
        groups = (
            each
            for kind, own in row.get("groups", {}).items()
            if "_and_" not in kind
            for each in own
        )
        yield {
            "set": name,
            "system": system,
            "change": "fixed" if after[number] > 0 else "broken",
            "id": ids[number],
            **{key: row.get(key) or "" for key in ("premise", "hypothesis", "label")},
            "before": labels[0],
            "after": labels[1],
            "groups": ", ".join(groups),
        }
