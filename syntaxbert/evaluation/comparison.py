"""Group finished runs into systems, and compare each with the baseline."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np

from syntaxbert.evaluation.identity import shared_by_seeds
from syntaxbert.evaluation.outcomes import FILE_NAME, read_outcomes
from syntaxbert.evaluation.statistics import ALPHA, difference, holm, mcnemar
from syntaxbert.preprocessing.annotation import warn_if_mixed
from syntaxbert.preprocessing.errors import InputError

logger = logging.getLogger("syntaxbert")

Run = dict[str, Any]
# A system's name, such as dc+random, already says that these are what it varies.
_IN_THE_NAME = (
    *("architecture", "structure_control", "num_graph_layers", "augment"),
    *("eval_structure_control", "eval_shuffle_words"),
)


def find_runs(paths: Iterable[str]) -> list[Path]:
    """Return each run folder. A folder that is not a run stands for all the runs below it."""
    runs = []
    for path in map(Path, paths):
        below = sorted(
            each.parent for each in path.rglob(FILE_NAME) if each.parent.name != ".partial"
        )
        runs += [path] if path in below or not below else below
    return list(dict.fromkeys(runs))


def check_same_rows(first: Run, other: Run) -> None:
    """Refuse two runs that were not scored on the same rows, and name the difference."""
    start = f"{first['folder']} and {other['folder']} were scored on different"
    fix = "Evaluate them on the same data."
    if odd := sorted(first["sets"].keys() ^ other["sets"].keys()):
        raise InputError(f"{start} sets: only one has {', '.join(odd)}. {fix}")
    for name, own in first["sets"].items():
        theirs = other["sets"][name]
        if own["ids"] != theirs["ids"]:
            odd = sorted(set(own["ids"]) ^ set(theirs["ids"]))
            raise InputError(
                f"{start} rows of {name}: {len(own['ids']):,} and {len(theirs['ids']):,} rows, and "
                f"{len(odd):,} ids are in only one, such as {', '.join(odd[:3])}. {fix}"
            )
        if own["digest"] != theirs["digest"]:
            raise InputError(
                f"{start} rows of {name}: the ids agree, but not the text or labels. {fix}"
            )


def _settings(run: Run, peers: Sequence[Run]) -> dict[str, Any]:
    """Return what is known of a run. Beside a run without an identity, that has fewer names."""
    is_complete = all("identity" in peer for peer in peers)
    return ({} if is_complete else run.get("settings", {})) | shared_by_seeds(
        run.get("identity", {})
    )


def _varied(settings: Sequence[dict[str, Any]]) -> list[str]:
    """Return the keys that two of these have with different values."""
    keys = dict.fromkeys(key for each in settings for key in each)
    return [k for k in keys if len({repr(each[k]) for each in settings if k in each}) > 1]


def setting_differences(systems: dict[str, list[Run]]) -> dict[str, dict[str, Any]]:
    """Map each setting in which two systems differ to its value in each system that has it."""
    firsts = [runs[0] for runs in systems.values()]
    settings = {name: _settings(runs[0], firsts) for name, runs in systems.items()}
    return {
        key: {name: own[key] for name, own in settings.items() if key in own}
        for key in _varied(list(settings.values()))
    }


def group_runs(runs: Sequence[Run]) -> dict[str, list[Run]]:
    """Group by system. Runs of one name with different settings get the settings in their name."""
    by_name = defaultdict(list)
    systems: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        by_name[run["system"]].append(run)
    for run in runs:
        peers = by_name[run["system"]]
        own, varied = _settings(run, peers), _varied([_settings(each, peers) for each in peers])
        name = " ".join([run["system"], *(f"{key}={own[key]}" for key in varied if key in own)])
        if twin := next((each for each in systems[name] if each["seed"] == run["seed"]), None):
            raise InputError(
                f"{twin['folder']} and {run['folder']} are both {name} with seed {run['seed']}, so "
                "they are not independent runs. Leave one out."
            )
        systems[name].append(run)
    return {name: sorted(each, key=lambda run: run["seed"]) for name, each in systems.items()}


def _matrix(runs: Sequence[Run], name: str, key: str) -> np.ndarray:
    return np.array([np.frombuffer(run["sets"][name][key].encode(), np.uint8) for run in runs])


def _correct(runs: Sequence[Run], name: str) -> np.ndarray:
    return (_matrix(runs, name, "correct") == ord("1")).astype(float)


def _mean(values: list[float]) -> float | None:
    return float(np.mean(values)) if values else None


def _agreement(pairs: Iterable[tuple[np.ndarray, np.ndarray]]) -> float | None:
    return _mean([(first == second).mean() for first, second in pairs])


def _scores(runs: Sequence[Run], name: str) -> dict[str, Any]:
    correct, predicted = _correct(runs, name), _matrix(runs, name, "predicted")
    scores = {
        "accuracies": correct.mean(1).tolist(),
        "mean": correct.mean(),
        "std": correct.mean(1).std(ddof=1) if len(runs) > 1 else None,
    }
    if runs[0]["sets"][name]["two_way"]:
        entailed = (predicted[0] == ord("e")) == correct[0]
        scores["entailed"] = correct[:, entailed].mean()
        scores["non_entailed"] = correct[:, ~entailed].mean()
    return scores


def _contrast(runs: Sequence[Run], baseline: Sequence[Run], name: str) -> dict[str, Any]:
    own, base = _correct(runs, name), _correct(baseline, name)
    value, interval, p = difference(own, base)
    tests = [mcnemar(*pair) for pair in zip(own, base, strict=False)]
    return {
        "difference": value,
        "interval": interval,
        "p": p,
        "mcnemar": [{"statistic": statistic, "p": each} for statistic, each in tests],
    }


def _correct_for_multiplicity(tests: list[dict[str, Any]]) -> None:
    tested = [each for each in tests if each["p"] is not None]
    for each, corrected in zip(tested, holm([each["p"] for each in tested]), strict=True):
        each["p_corrected"] = corrected


def _verdict(contrast: dict[str, Any]) -> str:
    if contrast["p"] is None:
        return "one seed: no claim"
    if contrast["p_corrected"] >= ALPHA:
        return "within noise"
    return "better" if contrast["difference"] > 0 else "worse"


def compare_outcomes(runs: Sequence[Run], baseline: str | None = None) -> dict[str, Any]:
    """Build the comparison, which is also its JSON report."""
    for run in runs:
        check_same_rows(runs[0], run)
    if not runs[0]["sets"]:
        raise InputError("The runs were not evaluated. Give --validation_file or --eval_sets.")
    systems = group_runs(runs)
    baseline = baseline or ("bert" if "bert" in systems else next(iter(systems)))
    if baseline not in systems:
        raise InputError(f'--baseline "{baseline}" is not one of {", ".join(systems)}.')
    systems = {baseline: systems[baseline], **systems}
    sets = {name: len(each["ids"]) for name, each in runs[0]["sets"].items()}
    contrasts = [
        {"system": system, "set": name, **_contrast(own, systems[baseline], name)}
        for name in sets
        for system, own in systems.items()
        if system != baseline
    ]
    _correct_for_multiplicity(contrasts)
    _correct_for_multiplicity([test for each in contrasts for test in each["mcnemar"]])
    labels = {
        system: np.hstack([_matrix(own, name, "predicted") for name in sets])
        for system, own in systems.items()
    }
    return {
        "baseline": baseline,
        "sets": sets,
        "differences": setting_differences(systems),
        "systems": {
            system: {
                "seeds": [run["seed"] for run in own],
                "parameters": own[0]["parameters"],
                "train_seconds": _mean(
                    [run["train_runtime"] for run in own if run["train_runtime"]]
                ),
                "scores": {name: _scores(own, name) for name in sets},
            }
            for system, own in systems.items()
        },
        "contrasts": [each | {"verdict": _verdict(each)} for each in contrasts],
        "agreement": {
            first: {
                second: _agreement(combinations(own, 2) if first == second else product(own, other))
                for second, other in labels.items()
            }
            for first, own in labels.items()
        },
    }


def compare_runs(folders: Sequence[Path], baseline: str | None = None) -> dict[str, Any]:
    """Compare the finished runs in these folders."""
    runs = [{**read_outcomes(folder), "folder": folder} for folder in folders]
    warn_if_mixed({run["system"]: run.get("layer_sources") or {} for run in runs})
    if older := [run["folder"] for run in runs if "identity" not in run]:
        logger.warning(
            f"{len(older)} runs, such as {older[0]}, were written by an earlier release. Their "
            "main settings are checked. Their training data, encoder and other settings cannot be."
        )
    comparison = compare_outcomes(runs, baseline)
    if others := [key for key in comparison["differences"] if key not in _IN_THE_NAME]:
        logger.warning(
            f"The systems also differ in {', '.join(others)}, so a difference between them need "
            "not come from their architectures."
        )
    return comparison
