"""Keep an earlier run from being overwritten unasked."""

import shutil
from pathlib import Path

from transformers import TrainingArguments

from syntaxbert.evaluation.outcomes import FILE_NAME
from syntaxbert.preprocessing.errors import InputError

RESULTS = (
    "*_results.json",
    "predictions.jsonl",
    "predictions_*.jsonl",
    "breakdowns.json",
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

    found = [path for path in folder.glob("checkpoint-[0-9]*") if is_whole(path)]
    return max(found, key=lambda path: int(path.name.split("-")[1]), default=None)


def check_output_folder(training: TrainingArguments, overwrite: bool) -> str | None:
    """Refuse a folder that holds a run, and return the checkpoint to resume from, if any."""
    folder, resume = Path(str(training.output_dir)), str(training.resume_from_checkpoint or "")
    if any(path.is_file() for path in (folder, *folder.parents)):
        raise InputError(f"--output_dir {folder} is a file, or lies under one. Give a folder.")
    if resume.lower() in ("true", "last"):
        if (checkpoint := last_checkpoint(folder)) is None:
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
