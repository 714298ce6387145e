"""Run folders that earlier releases wrote, and what stands in for the records that they lack.

None of them lists its files, and those of version 0.1 have no identity either.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import torch

from syntaxbert.core.errors import InputError
from syntaxbert.core.ownership import CARD, RECORD, holds_our_model, read_object
from syntaxbert.evaluation.outcomes import (
    FILE_NAME,
    SET_PREFIX,
    Identity,
    differences,
    read_outcomes,
)
from syntaxbert.training.held_out import TEST_SET
from syntaxbert.training.results import (
    BREAKDOWNS_FILE,
    RESULTS_FILE,
    TEST_PREDICTIONS,
    result_files,
)
from syntaxbert.training.step_checkpoints import ARGUMENTS_FILE, STATE_FILE, trainer_files

# Flags that may change between two starts of one comparison. Such a run keeps its own overlap.
_INCIDENTAL = {
    *("output_dir", "num_proc", "cache_dir", "disable_tqdm", "report_to", "hub_token"),
    "drop_overlap",
}


class OpenedRun(NamedTuple):
    """A saved run in today's terms.

    Attributes:
        identity: what it recorded, or else what its files tell.
        defaults: the model settings that it began under, where they are not today's defaults.
    """

    identity: Identity
    defaults: dict[str, Any]


def open_run(folder: Path) -> OpenedRun:
    """Read a run's folder, or one of its steps, whichever release wrote it."""
    if not (config := read_object(folder / "config.json")):
        raise InputError(f"{folder} has no whole config.json. Resume an earlier checkpoint.")
    defaults: dict[str, Any] = {} if "reading_loss" in config else {"reading_loss": 0.0}
    if "merged_logits" not in config and not config.get("keep_classifier"):
        defaults |= {"max_words": config.get("max_words"), "keep_classifier": False}
    if identity := config.get("run_identity"):
        return OpenedRun(identity, defaults)
    settings = {name: each for name, each in config.items() if name != "parser"}
    return OpenedRun(_trainer_settings(folder) | defaults | settings, defaults)


def _finished_sets(folder: Path) -> list[str] | None:
    try:
        return list(read_outcomes(folder)["sets"])
    except InputError:
        return None


def written_files(folder: Path, results: Iterable[str]) -> set[str]:
    """Return the names that a run wrote in a folder, beside its checkpoint.

    Args:
        results: the files that scoring it again writes. A run that was stopped while it was scored
            has left some of them, and nothing that says which.
    """
    names = trainer_files(folder) & {ARGUMENTS_FILE, STATE_FILE}
    is_trained = holds_our_model(folder) and ARGUMENTS_FILE in names
    figures, sets = read_object(folder / RESULTS_FILE), _finished_sets(folder)
    if sets is not None:
        return names | set(result_files(sets, has_test_set="predict_runtime" in figures))
    if is_trained and "eval_f1_gold_predicates" in figures:  # A role tagger.
        return names | {RESULTS_FILE}
    if is_trained and "train_samples" in figures:  # It was stopped just before its last file.
        sets = list(read_object(folder / BREAKDOWNS_FILE))
        scored = result_files(sets, has_test_set="predict_runtime" in figures)
        return names | set(scored) - {FILE_NAME}
    if is_trained and STATE_FILE in names and not (folder / RECORD).exists():
        return names | set(results) - {RESULTS_FILE, BREAKDOWNS_FILE, FILE_NAME, CARD}
    return names


def _trainer_settings(checkpoint: Path) -> Identity:
    """Return what the Trainer's own files say about a run that recorded no identity."""
    settings: Identity = {"meaning_version": 1}
    batch = read_object(checkpoint / STATE_FILE).get("train_batch_size")
    if batch and torch.cuda.device_count() <= 1:  # Otherwise it may be the sum over devices.
        settings["per_device_train_batch_size"] = batch
    if (checkpoint / "scheduler.pt").exists():
        rates = torch.load(checkpoint / "scheduler.pt", weights_only=True).get("base_lrs")
        if rates:
            settings |= {"learning_rate": rates[0], "head_learning_rate": rates[-1]}
    return settings


def scored_sets(folder: Path) -> Identity:
    """Return the entries for the sets that a finished run without an identity has scored."""
    names = list(read_outcomes(folder)["sets"])
    if (folder / TEST_PREDICTIONS).exists():
        names.append(TEST_SET)
    return dict.fromkeys(SET_PREFIX + name for name in names)


def changed_flags(folder: Path, flags: dict[str, Any]) -> dict[str, tuple[Any, Any]]:
    """Compare flags with those that `compare` once recorded beside a run, if it did."""
    telling = {name: value for name, value in flags.items() if name not in _INCIDENTAL}
    now = json.loads(json.dumps(telling, default=str))
    return differences(read_object(folder / "settings.json"), now)
