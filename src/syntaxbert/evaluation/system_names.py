"""What each system is called, and which is tested against which."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from syntaxbert.core.errors import InputError
from syntaxbert.evaluation.outcomes import Run, shared_by_seeds

MOST_IN_A_NAME = 3  # A name gets more settings only where it needs them to be unique.
# An identity holds digests of these. The run's `settings` have their names.
NAMED_BY = {
    "start (model_name_or_path)": "encoder",
    "training data (train_file or dataset_name)": "data",
}
_DIGEST = re.compile("[0-9a-f]{12,}")

Systems = dict[str, list[Run]]
Settings = dict[str, object]


def setting_of(run: Run, key: str) -> object:
    """Return what a run recorded for a setting, or None."""
    return run.get("identity", {}).get(key, run.get("settings", {}).get(key))


def known_settings(runs: Sequence[Run]) -> list[Settings]:
    """Return what is known of each run. Beside a run without an identity, that has fewer names."""
    identities = [shared_by_seeds(run.get("identity", {})) for run in runs]
    if all("identity" in run for run in runs):
        return identities
    return [run.get("settings", {}) | own for run, own in zip(runs, identities, strict=True)]


def varied(settings: Sequence[Mapping[str, object]]) -> list[str]:
    """Return the keys that two of these have with different values."""
    keys = dict.fromkeys(key for each in settings for key in each)
    return [key for key in keys if len({repr(each[key]) for each in settings if key in each}) > 1]


def _is_digest(value: object) -> bool:
    return isinstance(value, str) and bool(_DIGEST.fullmatch(value))


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(_as_text, value)) or "none"
    return str(value)


def _readable(run: Run, settings: Settings) -> dict[str, str]:
    """Return settings as text, with a name in place of each digest that has one, and no other."""
    texts = {}
    for key, value in settings.items():
        if name := run.get("settings", {}).get(NAMED_BY.get(key)):
            texts[NAMED_BY[key]] = _as_text(name)
        elif not _is_digest(value):
            texts[key] = _as_text(value)
    return texts


def _telling_keys(settings: Sequence[dict[str, str]]) -> list[str]:
    """Choose the settings for some systems' names."""

    def distinct(keys: Sequence[str]) -> int:
        return len({tuple(map(each.get, keys)) for each in settings})

    chosen: list[str] = []
    for key in varied(settings):
        if len(chosen) < MOST_IN_A_NAME or distinct([*chosen, key]) > distinct(chosen):
            chosen.append(key)
    return chosen


def _folder_names(variants: Sequence[list[Run]]) -> list[str]:
    """Name each system by the folder of its runs, or of its first where they share a folder."""
    folders = [[Path(run["folder"]).resolve() for run in runs] for runs in variants]
    own = [os.path.commonpath(each) for each in folders]
    if len(set(own)) < len(own) or os.path.commonpath(own) in own:
        own = [str(each[0]) for each in folders]
    return [os.path.relpath(each, os.path.commonpath(own)) for each in own]


def _telling_settings(variants: Sequence[list[Run]]) -> list[dict[str, str]]:
    """Return what tells each system of one kind from the others."""
    firsts = [runs[0] for runs in variants]
    settings = list(map(_readable, firsts, known_settings(firsts)))
    keys = _telling_keys(settings)
    return [{key: own[key] for key in keys if key in own} for own in settings]


def _names(kind: str, variants: Sequence[list[Run]]) -> list[str]:
    """Name the systems of one kind. Where only digests differ, their folders tell them apart."""
    names = [" ".join([kind, *map("=".join, own.items())]) for own in _telling_settings(variants)]
    if len(set(names)) == len(names):
        return names
    return [
        f"{name} folder={folder}" if names.count(name) > 1 else name
        for name, folder in zip(names, _folder_names(variants), strict=True)
    ]


def _numbers(run: Run, keys: Sequence[str]) -> list[float]:
    values = (setting_of(run, key) for key in keys)
    numbers = (None if isinstance(value, bool) else value for value in values)
    return [value if isinstance(value, int | float) else 0 for value in numbers]


def _variants(runs: Sequence[Run]) -> list[list[Run]]:
    """Group the runs of one kind by their settings, with numbers in rising order."""
    settings = known_settings(runs)
    keys = varied(settings)
    groups = defaultdict(list)
    for run, own in zip(runs, settings, strict=True):
        groups[repr([own.get(key) for key in keys])].append(run)
    return sorted(groups.values(), key=lambda own: _numbers(own[0], keys))


def _in_order_of_seeds(name: str, runs: Sequence[Run]) -> list[Run]:
    ordered = sorted(runs, key=lambda run: run["seed"] or 0)
    for twin, run in pairwise(ordered):
        if twin["seed"] == run["seed"]:
            raise InputError(
                f"{twin['folder']} and {run['folder']} are both {name} with seed {run['seed']}, so "
                "they are not independent runs. Leave one out."
            )
    return ordered


def swept_settings(systems: Systems) -> dict[str, dict[str, str]]:
    """Map each system to the settings in its name."""
    swept: dict[str, dict[str, str]] = {}
    for kind in set(map(kind_of, systems.values())):
        own = {name: runs for name, runs in systems.items() if kind_of(runs) == kind}
        swept.update(zip(own, _telling_settings(list(own.values())), strict=True))
    return swept


def without_settings(name: str, settings: Mapping[str, str]) -> str:
    """Return the name that a system shares with the others of its sweep."""
    for key, value in settings.items():
        name = name.replace(f" {key}={value}", "", 1)
    return name


def kind_of(runs: Sequence[Run]) -> str:
    """Return a system's name without its settings, such as dc+random."""
    return runs[0]["system"]


def group_runs(runs: Sequence[Run]) -> Systems:
    """Group the runs that differ only in their seed."""
    by_kind = defaultdict(list)
    for run in runs:
        by_kind[run["system"]].append(run)
    systems = {}
    for kind, members in by_kind.items():
        variants = _variants(members)
        for name, own in zip(_names(kind, variants), variants, strict=True):
            systems[name] = _in_order_of_seeds(name, own)
    return systems


def _without_digests(key: str, values: Settings, firsts: dict[str, Run]) -> Settings:
    """Replace digests by names, and number those that their names do not tell apart."""
    if not all(map(_is_digest, values.values())):
        return values
    names = {
        system: _as_text(firsts[system].get("settings", {}).get(NAMED_BY.get(key)) or "variant")
        for system in values
    }
    shown: Settings = {}
    for system, name in names.items():
        namesakes = list(dict.fromkeys(values[each] for each in names if names[each] == name))
        number = namesakes.index(values[system]) + 1
        shown[system] = f"{name} ({number})" if len(namesakes) > 1 else name
    return shown


def setting_differences(systems: Systems) -> dict[str, Settings]:
    """Map each setting in which two systems differ to its value in each system that has it."""
    firsts = {name: runs[0] for name, runs in systems.items() if not runs[0].get("is_given")}
    settings = dict(zip(firsts, known_settings(list(firsts.values())), strict=True))
    differences = {}
    for key in varied(list(settings.values())):
        values = {name: own[key] for name, own in settings.items() if key in own}
        differences[key] = _without_digests(key, values, firsts)
    return differences


# A run's kind is its architecture and its marks, joined by "+". These marks take something from a
# model, and those add something to it.
_CONTROL_MARKS = frozenset(
    [
        *("random", "chain", "unlabelled", "no-graph"),
        *("test-random", "test-chain", "test-unlabelled", "test-shuffled"),
    ]
)
_ADDED_MARKS = frozenset(["augmented", "compare_words"])


def choose_baseline(systems: Systems, named: str | None) -> str:
    """Return the named system, or the first of that kind. By default it is bert, or the first."""
    if named in systems:
        return named
    of_kind = [name for name, runs in systems.items() if kind_of(runs) == (named or "bert")]
    if named and not of_kind:
        raise InputError(f'--baseline "{named}" is not one of {", ".join(systems)}.')
    return (of_kind or list(systems))[0]


def _closest(systems: Systems, name: str, candidates: list[str]) -> str:
    """Return the first of the candidates that differ from a system in the fewest settings."""

    def distance(other: str) -> int:
        return len(varied(known_settings([systems[name][0], systems[other][0]])))

    return min(candidates, key=distance)


def against_baseline(systems: Systems, baseline: str, is_exact: bool) -> dict[str, str]:
    """Map each system to its baseline, which in a sweep is the one with the same settings.

    Args:
        is_exact: whether the user chose this very system, and not just its kind.
    """
    kind = kind_of(systems[baseline])
    peers = [name for name, runs in systems.items() if kind_of(runs) == kind]
    return {
        name: baseline if is_exact or name in peers else _closest(systems, name, peers)
        for name in systems
        if name != baseline
    }


def _is_control(control: str, model: str) -> bool:
    """Whether one kind is another with one thing taken away."""
    control_marks, model_marks = set(control.split("+")), set(model.split("+"))
    if len(control_marks ^ model_marks) != 1 or model_marks & _CONTROL_MARKS:
        return False
    return bool(control_marks & _CONTROL_MARKS or (model_marks - control_marks) & _ADDED_MARKS)


def against_controls(systems: Systems) -> Iterator[tuple[str, str]]:
    """Yield each model with each of its controls, such as dc with dc+random."""
    by_kind: dict[str, list[str]] = {}
    for name, runs in systems.items():
        by_kind.setdefault(kind_of(runs), []).append(name)
    for model_kind, models in by_kind.items():
        for control, runs in systems.items():
            if _is_control(kind_of(runs), model_kind):
                yield _closest(systems, control, models), control
