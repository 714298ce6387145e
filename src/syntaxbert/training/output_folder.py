"""A run's folder: nothing in it is replaced unasked, and finished results only by finished ones."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from transformers import TrainerCallback, TrainingArguments

from syntaxbert.evaluation.outcomes import FILE_NAME, ROWS_FILE
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.writing import check_output, locked
from syntaxbert.signals import uninterrupted

RESULTS_FILE, STATE_FILE = "all_results.json", "trainer_state.json"
RESULTS = (
    "*_results.json",
    "predictions.jsonl",
    "predictions_*.jsonl",
    "breakdowns.json",
    ROWS_FILE,
    FILE_NAME,
)
RUN_FILES = (
    "checkpoint-[0-9]*",
    "config.json",
    "README.md",
    "model*.safetensors",
    "trainer_state.json",
    *RESULTS,
)


def last_checkpoint(folder: Path) -> Path | None:
    """Return the latest checkpoint that was written to the end. Its state file comes last."""

    def is_whole(path: Path) -> bool:
        state = path / "trainer_state.json"
        return state.is_file() and state.read_text().rstrip().endswith("}")

    found = [
        path
        for path in folder.glob("checkpoint-*")
        if path.name[11:].isdecimal() and is_whole(path)
    ]
    return max(found, key=lambda path: int(path.name.split("-")[1]), default=None)


def _check_is_folder(folder: Path) -> None:
    if any(path.is_file() for path in (folder, *folder.parents)):
        raise InputError(f"--output_dir {folder} is a file, or lies under one. Give a folder.")


def own_folder(training: TrainingArguments) -> Any:
    """Return a context in which no other run can use the output folder."""
    _check_is_folder(folder := Path(str(training.output_dir)))
    return locked(folder) if training.process_index == 0 else nullcontext()


def check_no_input_is_replaced(folder: Path) -> None:
    """Refuse a folder in which the run would write over one of its own inputs."""
    for path in (path for each in RUN_FILES[1:] for path in folder.glob(each)):
        check_output(path)


def check_output_folder(training: TrainingArguments, overwrite: bool) -> str | None:
    """Refuse a folder that holds a run, and return the checkpoint to resume from, if any."""
    folder, resume = Path(str(training.output_dir)), str(training.resume_from_checkpoint or "")
    _check_is_folder(folder)
    if resume.lower() in ("true", "last"):
        is_finished = (folder / FILE_NAME).exists() and (folder / "trainer_state.json").exists()
        if (checkpoint := last_checkpoint(folder) or (folder if is_finished else None)) is None:
            raise InputError(
                f"{folder} has no checkpoint to resume. Drop --resume_from_checkpoint."
            )
        return str(checkpoint)
    if resume.lower() in ("", "false"):
        resume = ""
    elif not Path(resume, "trainer_state.json").is_file():
        raise InputError(f"{resume} is not a checkpoint. Give a folder such as checkpoint-500.")
    continues = bool(resume) and Path(resume).resolve().parent == folder.resolve()
    if not (overwrite or continues) and any(any(folder.glob(each)) for each in RUN_FILES):
        raise InputError(
            f"{folder} already holds a run. Choose another --output_dir, continue it with "
            "--resume_from_checkpoint, or replace it with --overwrite_output_dir."
        )
    return resume or None


def clear_output_folder(folder: str, *, checkpoints: bool) -> None:
    """Remove an earlier run's results, and its checkpoints if asked. Other files stay."""
    for pattern in (*RESULTS, RUN_FILES[0]) if checkpoints else RESULTS:
        for path in Path(folder).glob(pattern):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


class ReplaceCheckpoints(TrainerCallback):
    """Removes the checkpoints that a folder holds now, once the new run has one to save."""

    def __init__(self, folder: Path) -> None:
        self.old = sorted(folder.glob(RUN_FILES[0]))

    def remove(self) -> None:
        """Remove them, once."""
        while self.old:
            shutil.rmtree(self.old.pop())

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        """Make room, so that the Trainer does not count them among its own."""
        if control.should_save:
            self.remove()

    on_epoch_end = on_step_end


@contextmanager
def staged(folder: Path, is_writer: bool, last: str = FILE_NAME) -> Iterator[Path]:
    """Give the folder to write final files to. They replace finished ones only once all are there.

    Args:
        is_writer: whether this is the process that writes.
        last: the file whose presence marks a run as finished.
    """
    if not (folder / last).exists():
        if is_writer:
            clear_output_folder(str(folder), checkpoints=False)
        yield folder.resolve()
        return
    partial = folder.resolve() / ".partial"
    try:
        if is_writer:
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
        yield partial
        if is_writer:
            with uninterrupted():
                (folder / last).unlink()
                clear_output_folder(str(folder), checkpoints=False)
                for path in sorted(partial.iterdir(), key=lambda path: path.name == last):
                    path.replace(folder / path.name)
    finally:
        if is_writer:
            shutil.rmtree(partial, ignore_errors=True)
