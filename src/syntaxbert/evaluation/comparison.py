"""Group finished runs into systems, and compare each with the baseline."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np

from syntaxbert.evaluation.changes import changed_rows, group_scores
from syntaxbert.evaluation.identity import shared_by_seeds
from syntaxbert.evaluation.outcomes import FILE_NAME, answers, having, read_run, row_values
from syntaxbert.evaluation.outcomes import Run as Run
from syntaxbert.evaluation.statistics import ALPHA, difference, holm, mcnemar
from syntaxbert.preprocessing.annotation import warn_if_mixed
from syntaxbert.preprocessing.errors import InputError

logger = logging.getLogger("syntaxbert")

CORRELATIONS = ("pearson", "spearmanr")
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
    """Refuse two runs that were scored on different rows of one set, and name the difference."""
    start = f"{first['folder']} and {other['folder']} were scored on different"
    fix = "Evaluate them on the same data."
    for name in (each for each in first["sets"] if each in other["sets"]):
        own, theirs = first["sets"][name], other["sets"][name]
        if own.get("metric") != theirs.get("metric"):
            raise InputError(f"{start} metrics of {name}. Evaluate them with one --metric_name.")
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
    firsts = {name: runs[0] for name, runs in systems.items() if not runs[0].get("is_given")}
    settings = {name: _settings(run, list(firsts.values())) for name, run in firsts.items()}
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


def _mean(values: list[float]) -> float | None:
    return float(np.mean(values)) if values else None


def _agreement(pairs: Iterable[tuple[np.ndarray, np.ndarray]]) -> float | None:
    return _mean([(first == second).mean() for first, second in pairs])


def _scores(runs: Sequence[Run], name: str) -> dict[str, Any]:
    values = row_values(runs, name)
    scores = {
        "accuracies": values.mean(1).tolist(),
        "mean": values.mean(),
        "std": values.mean(1).std(ddof=1) if len(values) > 1 else None,
    }
    if having(runs, name)[0]["sets"][name]["two_way"]:
        entailed = (answers(runs, name)[0] == "entailment") == values[0]
        scores["entailed"] = values[:, entailed].mean()
        scores["non_entailed"] = values[:, ~entailed].mean()
    return scores


def _contrast(runs: Sequence[Run], baseline: Sequence[Run], name: str) -> dict[str, Any]:
    own, base = row_values(runs, name), row_values(baseline, name)
    # A given model has no seeds. Standing twice, it adds no variance to that of the rows.
    both = ((runs, own), (baseline, base))
    value, interval, p = difference(*(v.repeat(1 + r[0].get("is_given", 0), 0) for r, v in both))
    is_accuracy = _metric(runs, name) == "accuracy"
    has_seeds = not (runs[0].get("is_given") or baseline[0].get("is_given"))
    paired = zip(own, base, strict=False) if has_seeds else product(own, base)
    tests = [mcnemar(*pair) for pair in paired if is_accuracy]
    return {
        "difference": value,
        "interval": interval,
        "p": p,
        "mcnemar": [{"statistic": statistic, "p": each} for statistic, each in tests],
    }


def _metric(runs: Sequence[Run], name: str) -> str:
    return having(runs, name)[0]["sets"][name].get("metric", "accuracy")


def _pairs(first: Sequence[Run], second: Sequence[Run], sets: Sequence[str]) -> Iterator[Any]:
    """Yield the answers of each two runs on the sets that both have. Values have no agreement."""
    for pair in combinations(first, 2) if first is second else product(first, second):
        shared = [name for name in sets if all(name in run["sets"] for run in pair)]
        if shared:
            yield tuple(np.hstack([answers([run], name) for name in shared]) for run in pair)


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
    holders = {name: run for run in reversed(runs) for name in run["sets"]}
    for holder, run in product({id(each): each for each in holders.values()}.values(), runs):
        check_same_rows(holder, run)
    if not holders:
        raise InputError("The runs were not evaluated. Give --validation_file or --eval_sets.")
    systems = group_runs(runs)
    baseline = baseline or ("bert" if "bert" in systems else next(iter(systems)))
    if baseline not in systems:
        raise InputError(f'--baseline "{baseline}" is not one of {", ".join(systems)}.')
    systems = {baseline: systems[baseline], **systems}
    sets = {name: len(each["ids"]) for run in runs for name, each in run["sets"].items()}
    metrics = {name: _metric(runs, name) for name in sets}
    classified = [name for name in sets if metrics[name] not in CORRELATIONS]
    contrasts = [
        {"system": system, "set": name, **_contrast(own, systems[baseline], name)}
        for name in sets
        for system, own in systems.items()
        if system != baseline and having(own, name) and having(systems[baseline], name)
    ]
    _correct_for_multiplicity(contrasts)
    _correct_for_multiplicity([test for each in contrasts for test in each["mcnemar"]])
    return {
        "baseline": baseline,
        "sets": sets,
        "metrics": metrics,
        "differences": setting_differences(systems),
        "systems": {
            system: {
                "seeds": [run["seed"] for run in own],
                "parameters": own[0]["parameters"],
                "train_seconds": _mean(
                    [run["train_runtime"] for run in own if run["train_runtime"]]
                ),
                "scores": {name: _scores(own, name) for name in sets if having(own, name)},
            }
            for system, own in systems.items()
        },
        "contrasts": [each | {"verdict": _verdict(each)} for each in contrasts],
        "agreement": {
            first: {
                second: _agreement(_pairs(own, other, classified))
                for second, other in systems.items()
            }
            for first, own in systems.items()
        },
        "breakdowns": group_scores(systems, classified),
        "changes": [
            change
            for each in contrasts
            if each["set"] in classified
            for change in changed_rows(systems, each["system"], baseline, each["set"])
        ],
    }


def compare_runs(folders: Sequence[Path], baseline: str | None = None) -> dict[str, Any]:
    """Compare the finished runs in these folders."""
    return compare_checked([read_run(folder) for folder in folders], baseline)


def compare_checked(runs: Sequence[Run], baseline: str | None = None) -> dict[str, Any]:
    """Compare runs, and warn of whatever else could explain a difference between them."""
    warn_if_mixed({run["system"]: run.get("layer_sources") or {} for run in runs})
    if older := [
        run["folder"] for run in runs if "identity" not in run and not run.get("is_given")
    ]:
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
