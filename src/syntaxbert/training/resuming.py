"""Whether a checkpoint, or a finished folder, is of the run that the flags describe."""

from pathlib import Path
from typing import Any

from syntaxbert.evaluation.identity import Identity, differences, in_words
from syntaxbert.evaluation.outcomes import FILE_NAME, read_outcomes
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.training.data import RunDataLoader
from syntaxbert.training.earlier_runs import recovered_settings, saved_config, scored_sets
from syntaxbert.training.identity import START, changes_since, model_settings
from syntaxbert.training.output_folder import OutputFolder
from syntaxbert.training.results import RESULTS_FILE
from syntaxbert.training.step_checkpoints import STATE_FILE

_FINISHED_FILES = (FILE_NAME, RESULTS_FILE, STATE_FILE, "config.json", "model.safetensors")


def saved_identity(checkpoint: Path) -> Identity:
    """Return the identity of the run that saved a checkpoint. It is empty for the earliest."""
    return saved_config(checkpoint).get("run_identity") or {}


def refuse_changes(checkpoint: Path, changes: dict[str, tuple[Any, Any]]) -> None:
    """Raise an error that names each difference from the run being resumed, if there is one."""
    if changes:
        raise InputError(
            f"{checkpoint} was run with {in_words(changes)}. To resume it, restore that. For a new "
            "run, drop --resume_from_checkpoint and choose another --output_dir."
        )


def check_resume(checkpoint: Path, now: Identity, loader: RunDataLoader) -> None:
    """Refuse to resume a checkpoint of another run."""
    before = saved_identity(checkpoint)
    if not before:
        own_settings = loader.processor.config.definition.settings
        before = recovered_settings(checkpoint)
        before |= model_settings(saved_config(checkpoint), own_settings)
    start = Path(loader.arguments.run.model_name_or_path).resolve()
    if start in (checkpoint.resolve(), checkpoint.resolve().parent):
        # The run's own output stands in for the start that it had.
        now |= {key: before[key] for key in (START, "weights") if key in before}
    refuse_changes(checkpoint, changes_since(before, now, loader))


def finished_identity(folder: OutputFolder, now: Identity) -> Identity | None:
    """Return the identity of the finished run in a folder, if it is the one being resumed."""
    is_whole = all((folder.path / name).exists() for name in _FINISHED_FILES)
    if not (folder.resumed and folder.continues and is_whole):
        return None
    recorded = read_outcomes(folder.path).get("identity")
    if recorded is not None:
        return None if differences(recorded, now) else recorded
    if saved_identity(folder.resumed):
        return None  # A later run has begun to replace it.
    return scored_sets(folder.path)
