"""What depends on how a run was launched: its batch, and which process prepares."""

import logging
import pickle
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

from accelerate.utils import gather_object
from filelock import FileLock
from torch import distributed
from transformers import TrainingArguments

from syntaxbert.core.errors import InputError

logger = logging.getLogger("syntaxbert")

Prepared = TypeVar("Prepared")


def effective_batch(training: TrainingArguments) -> int:
    """Return the rows in one step of the optimiser."""
    return training.train_batch_size * training.world_size * training.gradient_accumulation_steps


def check_batch(training: TrainingArguments, row_count: int) -> None:
    """Refuse a run that would have no batch to train on."""
    batch = training.train_batch_size * training.world_size
    if training.dataloader_drop_last and row_count < batch:
        raise InputError(
            f"The {row_count:,} training rows fill no batch of {batch:,}, so "
            "--dataloader_drop_last would drop them all. Drop that flag, or lower "
            "--per_device_train_batch_size."
        )


def report_batch(training: TrainingArguments) -> None:
    """Log the effective batch. It is a warning where one process has taken several GPUs."""
    devices = training.world_size * max(training.n_gpu, 1)
    message = (
        f"The effective batch is {effective_batch(training)} rows, on {devices} "
        f"{training.device.type} device{'s' * (devices > 1)}."
    )
    if training.n_gpu > 1:
        logger.warning(f"{message} One process drives them all. For one, set CUDA_VISIBLE_DEVICES.")
    else:
        logger.info(message)


def once_per_machine(
    training: TrainingArguments, workspace: Path, prepare: Callable[[], Prepared]
) -> Prepared:
    """Let each machine's first process prepare. Nothing that waits for it can time out."""
    if training.world_size == 1:
        return prepare()
    everyone = distributed.new_group(timeout=timedelta(days=30))
    distributed.barrier(everyone)  # A group connects at its first use, under the usual timeout.
    prepared = _on_this_machine(training, workspace, prepare)
    distributed.barrier(everyone)
    return prepared


def _on_this_machine(
    training: TrainingArguments, workspace: Path, prepare: Callable[[], Prepared]
) -> Prepared:
    """The others wait on a lock, which leaves their GPUs free for the annotators."""
    result: Prepared | InputError
    result = InputError("The first process stopped while it prepared the data.")
    with FileLock(workspace / "lock"):
        workspaces = gather_object([workspace])
        if training.local_process_index == 0:
            try:
                result = prepare()
                return result
            except InputError as error:
                result = error
                raise
            finally:
                (workspace / "prepared").write_bytes(pickle.dumps(result))
    first = workspaces[training.process_index - training.local_process_index]
    if first.exists():  # A process that fails takes its folder with it.
        with suppress(FileNotFoundError), FileLock(first / "lock"):
            result = pickle.loads((first / "prepared").read_bytes())
    if isinstance(result, InputError):
        raise result
    return result
