"""From a difference between two systems to its groups and its rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from syntaxbert.evaluation.outcomes import Run, answers, having, row_values
from syntaxbert.evaluation.system_names import Systems
from syntaxbert.preprocessing.rows import Row


class Group(NamedTuple):
    """Such as the 1,000 rows of HANS whose `subcase` is ln_subject/object_swap."""

    by: str
    group: str
    n: int


def kept_rows(systems: Systems, name: str) -> dict[str, Row]:
    """Return a set's rows by id, from any run that kept them. Repeated ids name no row."""
    runs = [run for own in systems.values() for run in having(own, name)]
    if len(set(ids := runs[0]["sets"][name]["ids"])) < len(ids):
        return {}
    return next((run["rows"][name] for run in runs if name in run.get("rows", ())), {})


def _reported_groups(runs: Sequence[Run], name: str) -> Iterator[tuple[Group, float]]:
    """Yield each run's accuracy in each group, from its own report."""
    for run in runs:
        breakdowns = run.get("reports", {}).get(name, {}).get("by", {})
        for kind, groups in breakdowns.items():
            for group, figures in groups.items():
                yield Group(kind, group, figures["n"]), figures["accuracy"]


def _counted_groups(
    runs: Sequence[Run], name: str, rows: dict[str, Row]
) -> Iterator[tuple[Group, float]]:
    """Yield the runs' mean accuracy in each group of the rows."""
    places = defaultdict(list)
    for place, key in enumerate(runs[0]["sets"][name]["ids"]):
        for kind, groups in rows[key]["groups"].items():
            for group in set(groups):
                places[kind, group].append(place)
    correct = row_values(runs, name, "correct")
    for (kind, group), members in places.items():
        yield Group(kind, group, len(members)), correct[:, members].mean()


def group_scores(systems: Systems, name: str) -> Iterator[Row]:
    """Yield each system's accuracy in each group of a set, such as a subcase of HANS."""
    rows = kept_rows(systems, name)
    found: dict[Group, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for system, own in systems.items():
        if runs := having(own, name):
            scores = _counted_groups(runs, name, rows) if rows else _reported_groups(runs, name)
            for group, accuracy in scores:
                found[group][system].append(accuracy)
    for group in sorted(found):
        means = {system: float(np.mean(each)) for system, each in found[group].items()}
        yield {"set": name, **group._asdict(), "accuracy": means}


def fixed_and_broken(system: np.ndarray, baseline: np.ndarray) -> tuple[float, float]:
    """Count the rows fixed and broken, as means over every pair of a run of each side.

    Given `[runs, rows]` arrays of 0 and 1, fixed less broken is the gain in accuracy, in rows.
    """
    after, before = system.mean(0), baseline.mean(0)
    return float(after @ (1 - before)), float(before @ (1 - after))


def _usual_answers(runs: Sequence[Run], name: str, places: np.ndarray) -> Iterator[tuple[str, str]]:
    """Yield each row's usual answer, among the runs of its majority, and how many were right."""
    correct = row_values(runs, name, "correct")[:, places].T.tolist()
    given = answers(runs, name)[:, places].T.tolist()
    for marks, labels in zip(correct, given, strict=True):
        is_right = 2 * sum(marks) > len(marks)
        agreeing = [label for label, mark in zip(labels, marks, strict=True) if mark == is_right]
        usual = Counter(agreeing).most_common(1)[0][0]
        yield str(usual), f"{sum(marks):.0f} of {len(marks)}"


def _group_names(row: Row) -> str:
    kinds = row.get("groups", {}).items()
    return ", ".join(each for kind, groups in kinds if "_and_" not in kind for each in groups)


def changed_rows(systems: Systems, system: str, baseline: str, name: str) -> Iterator[Row]:
    """Yield the rows that most runs of one system get right, and most of the other's wrong."""
    old, new = having(systems[baseline], name), having(systems[system], name)
    old_lead, new_lead = (row_values(runs, name, "correct").mean(0) - 0.5 for runs in (old, new))
    (places,) = (old_lead * new_lead < 0).nonzero()
    rows, ids = kept_rows(systems, name), old[0]["sets"][name]["ids"]
    both = zip(_usual_answers(old, name, places), _usual_answers(new, name, places), strict=True)
    for place, ((before, right_before), (after, right_after)) in zip(places, both, strict=True):
        row, is_fixed = rows.get(ids[place], {}), new_lead[place] > 0
        yield {
            "set": name,
            "system": system,
            "against": baseline,
            "change": "fixed" if is_fixed else "broken",
            "id": ids[place],
            "premise": row.get("premise") or "",
            "hypothesis": row.get("hypothesis") or "",
            "label": after if is_fixed else before,
            "before": before,
            "after": after,
            "groups": _group_names(row),
            "right_before": right_before,
            "right_after": right_after,
        }
