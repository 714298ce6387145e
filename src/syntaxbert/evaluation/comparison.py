"""Group finished runs into systems, and compare each with the baseline and its controls."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np

from syntaxbert.core.errors import InputError
from syntaxbert.evaluation.changes import changed_rows, fixed_and_broken, group_scores
from syntaxbert.evaluation.metrics import TWO_WAY
from syntaxbert.evaluation.outcomes import FILE_NAME, answers, having, row_values
from syntaxbert.evaluation.outcomes import Run as Run
from syntaxbert.evaluation.statistics import ALPHA, difference, holm, mcnemar
from syntaxbert.evaluation.system_names import (
    NAMED_BY,
    Systems,
    against_baseline,
    against_controls,
    choose_baseline,
    group_runs,
    kind_of,
    setting_differences,
    setting_of,
    swept_settings,
    without_settings,
)
from syntaxbert.preprocessing.annotation import mixed_sources
from syntaxbert.preprocessing.rows import Row

logger = logging.getLogger("syntaxbert")

SHOTS = "few_shot"
CORRELATIONS = ("pearson", "spearmanr")
# A system's name, such as dc+random, already says that these are what it varies.
_IN_THE_NAME = (
    *("architecture", "structure_control", "num_graph_layers", "augment"),
    *("eval_structure_control", "eval_shuffle_words", "compare_words"),
)
BETTER, WORSE, NOISE, ONE_SEED = "better", "worse", "within noise", "one seed: no claim"

Comparison = dict[str, Any]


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


def _mean(values: list[float]) -> float | None:
    return float(np.mean(values)) if values else None


def lowest_score(metric: str) -> float:
    """Return the least that a metric can be. None is over 1."""
    return -1.0 if metric in (*CORRELATIONS, "matthews_correlation") else 0.0


def _scores(runs: Sequence[Run], name: str) -> Comparison:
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


def _metric(runs: Sequence[Run], name: str) -> str:
    return having(runs, name)[0]["sets"][name].get("metric", "accuracy")


def _as_seeds(runs: Sequence[Run], values: np.ndarray) -> np.ndarray:
    """A given model has no seeds. Standing twice, it adds no variance to that of the rows."""
    return values.repeat(2, axis=0) if runs[0].get("is_given") else values


def _contrast(systems: Systems, system: str, against: str, name: str) -> Comparison:
    runs, other_runs = systems[system], systems[against]
    own, other = row_values(runs, name), row_values(other_runs, name)
    widest = 1 - lowest_score(_metric(runs, name))
    result = difference(_as_seeds(runs, own), _as_seeds(other_runs, other)).within(widest)
    contrast = {
        "system": system,
        "against": against,
        "set": name,
        "difference": result.value,
        "interval": result.interval,
        "p": result.p,
        "mcnemar": [],
    }
    if _metric(runs, name) == "accuracy":
        has_seeds = not (runs[0].get("is_given") or other_runs[0].get("is_given"))
        paired = zip(own, other, strict=False) if has_seeds else product(own, other)
        tests = [mcnemar(*pair) for pair in paired]
        contrast["mcnemar"] = [{"statistic": statistic, "p": p} for statistic, p in tests]
        contrast["fixed"], contrast["broken"] = fixed_and_broken(own, other)
    return contrast


def _contrasts(
    systems: Systems, pairs: Sequence[tuple[str, str]], sets: Iterable[str]
) -> list[Comparison]:
    return [
        _contrast(systems, system, against, name)
        for name in sets
        for system, against in pairs
        if having(systems[system], name) and having(systems[against], name)
    ]


def _verdict(contrast: Comparison) -> str:
    if contrast["p"] is None:
        return ONE_SEED
    if contrast["p_corrected"] >= ALPHA:
        return NOISE
    return BETTER if contrast["difference"] > 0 else WORSE


def _add_verdicts(contrasts: Sequence[Comparison]) -> None:
    """Correct for the number of tests. Two systems that meet twice on a set are one test."""

    def test_of(contrast: Comparison) -> tuple[str, ...]:
        return contrast["set"], *sorted([contrast["system"], contrast["against"]])

    p_values = {test_of(each): each["p"] for each in contrasts if each["p"] is not None}
    corrected = dict(zip(p_values, holm(list(p_values.values())), strict=True))
    for contrast in contrasts:
        if contrast["p"] is not None:
            contrast["p_corrected"] = corrected[test_of(contrast)]
        contrast["verdict"] = _verdict(contrast)
    tests = [test for each in contrasts for test in each["mcnemar"]]
    for test, p in zip(tests, holm([test["p"] for test in tests]), strict=True):
        test["p_corrected"] = p


def _agreements(systems: Systems, sets: Sequence[str]) -> dict[str, dict[str, float | None]]:
    """Return the share of rows that two runs label alike, as a mean for each two systems."""
    given = {
        system: [
            {name: answers([run], name)[0] for name in sets if name in run["sets"]} for run in runs
        ]
        for system, runs in systems.items()
    }

    def agreement(first: str, second: str) -> float | None:
        shares = []
        is_own = first == second
        pairs = combinations(given[first], 2) if is_own else product(given[first], given[second])
        for one, other in pairs:
            if alike := [one[name] == other[name] for name in one if name in other]:
                shares.append(np.concatenate(alike).mean())
        return _mean(shares)

    return {first: {second: agreement(first, second) for second in systems} for first in systems}


def _summary(runs: Sequence[Run], sets: Iterable[str], swept: dict[str, str]) -> Comparison:
    return {
        "seeds": [run["seed"] for run in runs],
        "encoder": setting_of(runs[0], "encoder"),
        SHOTS: setting_of(runs[0], SHOTS),
        "swept": swept,
        "parameters": runs[0]["parameters"],
        "train_seconds": _mean([run["train_runtime"] for run in runs if run["train_runtime"]]),
        "scores": {name: _scores(runs, name) for name in sets if having(runs, name)},
    }


def _count_rows(runs: Sequence[Run]) -> dict[str, int]:
    """Return the size of each set, on whose rows every run must agree."""
    sets = {name: len(each["ids"]) for run in runs for name, each in run["sets"].items()}
    if not sets:
        raise InputError("The runs were not evaluated. Give --validation_file or --eval_sets.")
    firsts = {id(first): first for first in (having(runs, name)[0] for name in sets)}
    for first, run in product(firsts.values(), runs):
        check_same_rows(first, run)
    return sets


def compare_outcomes(runs: Sequence[Run], baseline: str | None = None) -> Comparison:
    """Build the comparison, which is also its JSON report."""
    sets, systems = _count_rows(runs), group_runs(runs)
    chosen = choose_baseline(systems, baseline)
    kind = kind_of(systems[chosen])
    order = sorted(systems, key=lambda name: (name != chosen, kind_of(systems[name]) != kind))
    systems = {name: systems[name] for name in order}
    swept = swept_settings(systems)
    metrics = {name: _metric(runs, name) for name in sets}
    classified = [name for name in sets if metrics[name] not in CORRELATIONS]

    baselines = against_baseline(systems, chosen, is_exact=chosen == baseline)
    contrasts = _contrasts(systems, list(baselines.items()), sets)
    controls = _contrasts(systems, list(against_controls(systems)), sets)
    _add_verdicts([*contrasts, *controls])
    changes: list[Row] = []
    for each in contrasts:
        if each["set"] in classified:
            changes += changed_rows(systems, each["system"], each["against"], each["set"])
    return {
        "baseline": chosen,
        "baselines": baselines,
        "sets": sets,
        "metrics": metrics,
        "differences": setting_differences(systems),
        "systems": {system: _summary(own, sets, swept[system]) for system, own in systems.items()},
        "contrasts": contrasts,
        "controls": controls,
        "agreement": _agreements(systems, classified),
        "breakdowns": [group for name in classified for group in group_scores(systems, name)],
        "changes": changes,
    }


def _cautions_of_runs(runs: Sequence[Run]) -> Iterator[str]:
    yield from mixed_sources({run["system"]: run.get("layer_sources") or {} for run in runs})
    if older := [run for run in runs if "identity" not in run and not run.get("is_given")]:
        yield (
            f"{len(older)} of the runs come from an earlier release. Their main settings are "
            "checked. Their training data, encoder and other settings cannot be."
        )
    for name in sorted({n for run in runs for n, each in run["sets"].items() if TWO_WAY in each}):
        yield f"{name} has three labels, and is scored two-way, as the predictions have two."
    for run in runs:
        yield from run.get("cautions", ())


def _confounds(comparison: Comparison, key: str) -> bool:
    """Whether two systems that are tested differ in a setting, other than by a sweep of it."""
    values, systems = comparison["differences"][key], comparison["systems"]
    for each in (*comparison["contrasts"], *comparison["controls"]):
        pair = each["system"], each["against"]
        kinds = {without_settings(name, systems[name]["swept"]) for name in pair}
        is_swept = len(kinds) == 1 and NAMED_BY.get(key, key) in systems[pair[0]]["swept"]
        if not is_swept and len({repr(values[name]) for name in pair if name in values}) > 1:
            return key not in _IN_THE_NAME
    return False


def compare_checked(runs: Sequence[Run], baseline: str | None = None) -> Comparison:
    """Compare runs, with `cautions` on whatever else could explain a difference between them."""
    comparison, cautions = compare_outcomes(runs, baseline), list(_cautions_of_runs(runs))
    others = [key for key in comparison["differences"] if _confounds(comparison, key)]
    if others:
        cautions.append(
            f"The systems also differ in {', '.join(others)}, so a difference between them need "
            "not come from their architectures."
        )
    for caution in cautions:
        logger.warning(caution)
    return comparison | {"cautions": cautions}
