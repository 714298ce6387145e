"""A run's pushes to the Hub. They send what `publishing.py` names. The Trainer sends nothing."""

import logging
import shutil
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from huggingface_hub import ModelCard, ModelCardData
from transformers import TrainingArguments
from transformers.trainer_utils import HubStrategy
from transformers.utils.hub import hf_api

from syntaxbert.core.errors import InputError, first_line, refusing
from syntaxbert.core.ownership import CARD, matching
from syntaxbert.modeling_syntaxbert.publishing import card_for, copy_public_files, upload
from syntaxbert.training.step_checkpoints import RESUME_FILES, trainer_files

logger = logging.getLogger("syntaxbert")


class HubPusher:
    """Pushes a run, if --push_to_hub says so. It makes the repository at once, to fail early.

    Args:
        workspace: a temporary folder that lasts as long as the run.
        is_trained: False for a run that only scores, which has no model to push.
    """

    def __init__(
        self, training: TrainingArguments, workspace: Path, is_trained: bool = True
    ) -> None:
        self.training, self.workspace = training, workspace
        self.is_on = is_trained and training.push_to_hub and training.process_index == 0
        self._background = ThreadPoolExecutor(1)
        self._sending: list[Future[None]] = []
        if self.is_on:
            training.hub_model_id = self._create_repository()

    def _create_repository(self) -> str:
        training = self.training
        name = training.hub_model_id or Path(str(training.output_dir)).resolve().name
        options = {"token": training.hub_token, "private": training.hub_private_repo}
        fix = "Check --hub_model_id and your token, or drop --push_to_hub."
        with refusing(f"The repository {name} cannot be used", fix):
            return hf_api().create_repo(name, exist_ok=True, **options).repo_id

    def check_license(self, name: str) -> None:
        """Ask the Hub now whether it would take a card with this licence."""
        if not self.is_on:
            return
        try:
            ModelCard(f"---\n{ModelCardData(license=name).to_yaml()}\n---\n").validate()
        except ValueError as error:
            raise InputError(f'The Hub refuses --license "{name}". {error}') from None
        except Exception as error:
            raise InputError(
                f"The Hub could not check --license ({first_line(error)}). Try again, or drop "
                "--push_to_hub."
            ) from None

    def _public_copy(self, folder: Path) -> Path:
        public = Path(tempfile.mkdtemp(dir=self.workspace))
        copy_public_files(folder, public)
        if (public / CARD).exists():
            text = card_for((public / CARD).read_text("utf-8"), str(self.training.hub_model_id))
            (public / CARD).write_text(text, "utf-8", newline="\n")
        return public

    def _send(self, public: Path, message: str) -> None:
        training = self.training
        options = {"token": training.hub_token, "revision": training.hub_revision}
        try:
            upload(public, str(training.hub_model_id), commit_message=message, **options)
        finally:
            shutil.rmtree(public, ignore_errors=True)

    def _send_or_warn(self, public: Path, message: str) -> None:
        try:
            self._send(public, message)
        except Exception as error:
            logger.warning(f"A push failed ({first_line(error)}). Training goes on.")

    def push_checkpoint(self, checkpoint: Path, step: int) -> None:
        """Push in the background, as --hub_strategy says. While one is on its way, skip."""
        strategy = self.training.hub_strategy
        is_busy = not all(each.done() for each in self._sending)
        if not self.is_on or strategy == HubStrategy.END:
            return
        if is_busy and not self.training.hub_always_push:
            return
        public = self._public_copy(checkpoint)
        if strategy != HubStrategy.EVERY_SAVE:
            name = "last-checkpoint" if strategy == HubStrategy.CHECKPOINT else checkpoint.name
            to_resume = matching(trainer_files(checkpoint), RESUME_FILES)
            copy_public_files(checkpoint, public / name, also=to_resume)
        message = f"Training in progress, step {step}"
        self._sending.append(self._background.submit(self._send_or_warn, public, message))

    def push_run(self, folder: Path) -> None:
        """Push the finished run."""
        if not self.is_on:
            return
        wait(self._sending)
        fix = "To push again, repeat the command with --resume_from_checkpoint."
        with refusing(f"{folder} is finished and saved, but the push failed", fix):
            self._send(self._public_copy(folder), "End of training")
