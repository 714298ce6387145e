"""Train each system with each seed, skipping finished runs and resuming interrupted ones."""

import json
import logging
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from syntaxbert.architectures import ARCHITECTURES
from syntaxbert.evaluation.identity import SET_PREFIX, differences, in_words
from syntaxbert.evaluation.outcomes import FILE_NAME, read_outcomes
from syntaxbert.plugins import FLAG, LOADED
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.writing import FolderInUseError, locked
from syntaxbert.signals import run_child
from syntaxbert.training.arguments import parse_arguments, parse_flags
from syntaxbert.training.data import RunDataLoader
from syntaxbert.training.identity import changes_since, identify
from syntaxbert.training.output_folder import last_checkpoint
from syntaxbert.training.start import load_model

logger = logging.getLogger("syntaxbert")

_STRUCTURES = ("random", "chain", "unlabelled")
CONTROL_FLAGS = {
    **{name: ["--structure_control", name] for name in _STRUCTURES},
    "no-graph": ["--num_graph_layers", "0"],
    "no-augment": ["--augment", "none"],
    **{f"test-{name}": ["--eval_structure_control", name] for name in _STRUCTURES},
    "test-shuffled": ["--eval_shuffle_words"],
}
# These may change between two starts of one comparison, since no result depends on them.
_INCIDENTAL = {"output_dir", "num_proc", "cache_dir", "disable_tqdm", "report_to", "hub_token"}


@dataclass
class Job:
    """One run: its folder and its flags."""

    folder: Path
    flags: list[str]


def accepts(architecture: str, control: str) -> bool:
    """Whether a control means anything for an architecture."""
    layers = ARCHITECTURES[architecture].layers
    if control in ("test-shuffled", "no-augment"):
        return True
    if control == "no-graph":
        return ARCHITECTURES[architecture].graph_stack
    return bool(layers) and not (control.endswith("chain") and "frames" in layers)


def list_systems(architectures: Sequence[str], controls: Sequence[str]) -> list[tuple[str, str]]:
    """Return each (architecture, control), with "" for the true structure."""
    if unknown := [name for name in architectures if name not in ARCHITECTURES]:
        raise InputError(f'Architecture "{unknown[0]}" is not one of {", ".join(ARCHITECTURES)}.')
    systems = [(name, "") for name in architectures]
    for entry in controls:
        only, _, control = entry.rpartition(":")
        if control not in CONTROL_FLAGS:
            raise InputError(f'Control "{control}" is not one of {", ".join(CONTROL_FLAGS)}.')
        takers = [name for name in architectures if only in ("", name) and accepts(name, control)]
        if not takers:
            raise InputError(f'Control "{entry}" applies to none of {", ".join(architectures)}.')
        systems += [(name, control) for name in takers]
    return list(dict.fromkeys(systems))


def plan(command: list[str], systems: list[tuple[str, str]], seeds: int, output: Path) -> list[Job]:
    """List the runs seed by seed. A test-time control reuses the model trained without it."""
    first, jobs = parse_flags(command)["seed"], []
    for seed in range(first, first + seeds):
        for architecture, control in systems:
            folder = output / "+".join(filter(None, (architecture, control))) / f"seed-{seed}"
            flags = [*command, "--architecture", architecture, "--seed", str(seed)]
            flags += ["--output_dir", str(folder), *CONTROL_FLAGS.get(control, ())]
            if control.startswith("test-"):
                trained = output / architecture / f"seed-{seed}"
                flags += ["--model_name_or_path", str(trained), "--do_train", "false", "--do_eval"]
            jobs.append(Job(folder, flags))
    return jobs


def _released_changes(job: Job) -> dict[str, Any]:
    """Compare the flags that an earlier release recorded beside a run, if it did."""
    path = job.folder / "settings.json"
    values = {key: value for key, value in parse_flags(job.flags).items() if key not in _INCIDENTAL}
    before = json.loads(path.read_text()) if path.exists() else {}
    return differences(before, json.loads(json.dumps(values, default=str)))


def _changes(job: Job) -> dict[str, Any]:
    """Return how the job differs from the finished run in its folder."""
    if not (before := read_outcomes(job.folder).get("identity")):
        return _released_changes(job)
    arguments = parse_arguments(job.flags)
    model, processor = load_model(arguments)
    loader = RunDataLoader(arguments, processor, job.folder)
    now = identify(arguments, model, loader)
    sets = [sorted(key for key in each if key.startswith(SET_PREFIX)) for each in (before, now)]
    return changes_since(before, now, loader) or differences(*({"sets": each} for each in sets))


def _finish(job: Job) -> None:
    is_finished, resume = (job.folder / FILE_NAME).exists(), last_checkpoint(job.folder)
    if changes := _changes(job) if is_finished else resume and _released_changes(job):
        raise InputError(
            f"{job.folder} was run with {in_words(changes)}. Choose another --output_dir, or "
            "delete that folder."
        )
    if is_finished:
        return
    logger.info(f"{'Resuming' if resume else 'Starting'} {job.folder}")
    start = ["--resume_from_checkpoint", str(resume)] if resume else ["--overwrite_output_dir"]
    plugins = [f"{FLAG}={path}" for path in LOADED]
    status = run_child([sys.executable, "-m", "syntaxbert", "train", *job.flags, *plugins, *start])
    if status == 2:
        raise SystemExit(status)  # The run has printed its own message.
    if status:
        raise InputError(f"{job.folder} stopped with status {status}. Run this again to resume.")


def train_grid(
    command: list[str],
    architectures: Sequence[str],
    controls: Sequence[str],
    seeds: int,
    output: Path,
) -> list[Path]:
    """Finish every run, and return their folders."""
    if seeds < 1:
        raise InputError(f"--seeds is {seeds}. It must be 1 or more.")
    parse_flags(command)  # It loads the recipe's plugins.
    jobs = plan(command, list_systems(architectures, controls), seeds, output)
    # The first pass leaves alone what another copy of this command is running. The second waits.
    waiting = list(jobs)
    for wait in (False, True):
        for job in [each for each in waiting if wait or "+test-" not in each.folder.parent.name]:
            with suppress(FolderInUseError), locked(job.folder, ".lock", wait):
                _finish(job)
                waiting.remove(job)
    return [job.folder for job in jobs]
