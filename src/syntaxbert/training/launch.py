"""What depends on how a run was launched: its devices, its batch, and which process prepares."""

import logging
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from accelerate.utils import gather_object
from filelock import FileLock

from syntaxbert.preprocessing.errors import InputError

logger = logging.getLogger("syntaxbert")

Prepared = TypeVar("Prepared")


def fall_back_to_cpu() -> None:
    """Say that there is no GPU, or refuse if the launcher was told to use one."""
    launched = os.environ.get
    if launched("ACCELERATE_USE_CPU", "").lower() == "true":
        return
    # The launcher passes on no device. Mixed precision on chosen devices, or on several, is a sign.
    is_mixed = launched("ACCELERATE_MIXED_PRECISION", "no") != "no"
    if is_mixed and (launched("CUDA_VISIBLE_DEVICES") or launched("LOCAL_RANK")):
        raise InputError(
            "This launch is for a GPU, and torch finds none. Run `syntaxbert check` to see why. To "
            "use the CPU, pass --use_cpu or launch with configs/accelerate/cpu.yaml."
        )
    logger.info("No GPU was found, so this runs on the CPU.")


def effective_batch(training: Any) -> int:
    """Return the rows in one step of the optimiser."""
    return training.train_batch_size * training.world_size * training.gradient_accumulation_steps


def report_batch(training: Any) -> None:
    """Log the effective batch. It is a warning where the Trainer has multiplied it unasked."""
    devices = training.world_size * max(training.n_gpu, 1)
    message = (
        f"The effective batch is {effective_batch(training)} rows, on {devices} "
        f"{training.device.type} device{'s' * (devices > 1)}."
    )
    if training.n_gpu > 1:
        logger.warning(f"{message} One process drives them all. For one, set CUDA_VISIBLE_DEVICES.")
    else:
        logger.info(message)


def once_per_machine(training: Any, scratch: Path, prepare: Callable[[], Prepared]) -> Prepared:
    """Let each machine's first process prepare. The others wait on a lock, which has no timeout."""
    if training.world_size == 1:
        return prepare()
    result: Any = InputError("The first process stopped while it prepared the data.")
    with FileLock(scratch / "lock"):
        folders = gather_object([scratch])
        if training.local_process_index == 0:
            try:
                result = prepare()
                return result
            except InputError as error:
                result = error
                raise
            finally:
                (scratch / "prepared").write_bytes(pickle.dumps(result))
    first = folders[training.process_index - training.local_process_index]
    with FileLock(first / "lock"), suppress(FileNotFoundError):
        result = pickle.loads((first / "prepared").read_bytes())
    if isinstance(result, InputError):
        raise result
    return result
