"""Train each system with each seed, skipping finished runs and resuming interrupted ones."""

import logging
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from itertools import product
from pathlib import Path
from statistics import mean

from syntaxbert.core.console import run_child
from syntaxbert.core.errors import InputError
from syntaxbert.core.writing import FolderInUseError, locked
from syntaxbert.evaluation.outcomes import FILE_NAME, SET_PREFIX, Identity, in_words, read_outcomes
from syntaxbert.plugins import FLAG, LOADED
from syntaxbert.training.arguments import parse_arguments, parse_flags
from syntaxbert.training.data import RunDataLoader
from syntaxbert.training.earlier_runs import changed_flags
from syntaxbert.training.identity import changes_since, identify, keep_training_rows
from syntaxbert.training.start import load_model
from syntaxbert.training.step_checkpoints import latest_save, remove_checkpoints
from syntaxbert.training.sweeps import Sweep, check_sweep, combinations
from syntaxbert.training.systems import System

logger = logging.getLogger("syntaxbert")


@dataclass
class Job:
    """One run: its system, its folder and its flags."""

    system: System
    folder: Path
    flags: list[str]

    @property
    def is_finished(self) -> bool:
        """Whether its folder holds a finished run."""
        return (self.folder / FILE_NAME).exists()


def plan(
    command: list[str], systems: Sequence[System], seeds: int, sweep: Sweep, output: Path
) -> list[Job]:
    """List the runs seed by seed, in OUTPUT/SYSTEM/seed-S, with a level for each varied setting."""
    if seeds < 1:
        raise InputError(f"--seeds is {seeds}. It must be 1 or more.")
    recipe = parse_flags(command)
    check_sweep(sweep, recipe)
    first = recipe["seed"]
    settings = {system: combinations(command, system, sweep) for system in systems}
    jobs = []
    for seed, system in product(range(first, first + seeds), systems):
        for levels, varied in settings[system]:
            place = Path(levels, f"seed-{seed}")
            folder = output / system.name / place
            flags = [*command, *varied, *system.flags()]
            flags += ["--seed", str(seed), "--output_dir", str(folder)]
            if system.is_only_scored:
                trained = output / system._replace(control="").name / place
                flags += ["--model_name_or_path", str(trained), "--do_train", "false", "--do_eval"]
            jobs.append(Job(system, folder, flags))
    return jobs


class Progress:
    """Counts the runs, and tells the time left from those that this process has timed."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self.jobs = jobs
        self.seconds: list[float] = []

    def __str__(self) -> str:
        left = sum(not job.is_finished for job in self.jobs)
        count = f"Run {len(self.jobs) - left + 1} of {len(self.jobs)}"
        if not self.seconds:
            return count
        return f"{count}, about {timedelta(seconds=round(left * mean(self.seconds)))} left"


def _is_done(job: Job) -> bool:
    """Whether the job's folder holds it finished, with every set scored. Refuse another run."""
    before = read_outcomes(job.folder).get("identity") if job.is_finished else None
    now: Identity = {}
    if before:
        arguments = parse_arguments(job.flags)
        model, processor = load_model(
            arguments, job.folder if arguments.training.do_train else None
        )
        loader = RunDataLoader(arguments, model, processor, job.folder)
        loader.continue_run(before)
        now = identify(arguments, model, loader)
        keep_training_rows(before, now)
        changes = changes_since(before, now, loader)
    else:  # A run that resumes checks its own identity.
        changes = changed_flags(job.folder, parse_flags(job.flags))
    if changes:
        raise InputError(
            f"{job.folder} was run with {in_words(changes)}. Restore that, or choose another "
            "--output_dir."
        )
    return job.is_finished and all(
        key in (before or {}) for key in now if key.startswith(SET_PREFIX)
    )


def _train(job: Job, progress: Progress) -> None:
    """Start, resume or further score a run, and keep only its final weights."""
    resume, began = latest_save(job.folder, Path()), time.monotonic()
    logger.info(f"{progress}. {'Resuming' if resume else 'Starting'} {job.folder}")
    start = ["--resume_from_checkpoint", str(resume)] if resume else ["--overwrite_output_dir"]
    plugins = [f"{FLAG}={path}" for path in LOADED]
    status = run_child([sys.executable, "-m", "syntaxbert", "train", *job.flags, *plugins, *start])
    if status == 2:
        raise SystemExit(status)  # The run has printed its own message.
    if status:
        raise InputError(f"{job.folder} stopped with status {status}. Run this again to resume.")
    remove_checkpoints(job.folder)
    if not resume:
        progress.seconds.append(time.monotonic() - began)


def train_grid(jobs: Sequence[Job]) -> None:
    """Finish every run."""
    progress, waiting = Progress(jobs), list(jobs)
    # The first pass leaves alone what another copy of this command is running. The second waits.
    for wait in (False, True):
        for job in [each for each in waiting if wait or not each.system.is_only_scored]:
            with suppress(FolderInUseError), locked(job.folder, ".lock", wait):
                if not _is_done(job):
                    _train(job, progress)
                waiting.remove(job)
