"""A Trainer that writes, deletes and uploads by our rules, and resumes to the unbroken run."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any

from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from syntaxbert.core.ownership import WEIGHT_FILES, replacing
from syntaxbert.evaluation.seen import Seen
from syntaxbert.inference.loading import loading
from syntaxbert.training.hub import HubPusher
from syntaxbert.training.optimization import FiniteTrainer
from syntaxbert.training.output_folder import OutputFolder
from syntaxbert.training.step_checkpoints import (
    STATE_FILE,
    copy_checkpoint,
    has_steps_left,
    remove_checkpoint,
    rotate,
    step_folder,
    trainer_files,
)


class _Checkpoints(TrainerCallback):
    """Keeps, deletes and pushes a run's checkpoints.

    The stock Trainer would delete any folder named checkpoint-*, and push all that it finds.
    """

    def __init__(self, folder: OutputFolder, hub: HubPusher) -> None:
        self.folder, self.hub, self.limit = folder, hub, folder.training.save_total_limit

    def _best(self, state: TrainerState) -> set[Path]:
        best = state.best_model_checkpoint
        return {self.folder.path / Path(best).name} if best else set()

    def on_train_begin(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        """Give a resumed run its own best checkpoint, in its own folder."""
        if not (best := self.folder.best):
            return
        step = TrainerState.load_from_json(str(best / STATE_FILE)).global_step
        own = step_folder(self.folder.path, step)
        if self.folder.is_writer and own.resolve() != best.resolve():
            self.folder.clear_checkpoints()
            copy_checkpoint(best, own)
        state.best_model_checkpoint = str(own)

    def on_step_end(self, args: Any, state: Any, control: TrainerControl, **kwargs: Any) -> None:
        """Until the last step, save none over the checkpoint that the run started from."""
        is_start = step_folder(self.folder.path, state.global_step).resolve() == self.folder.start
        control.should_save &= not is_start or state.global_step >= state.max_steps

    on_epoch_end = on_step_end

    def on_evaluate(self, args: Any, state: Any, control: TrainerControl, **kwargs: Any) -> None:
        """Save each step that may be the best, or the Trainer would end with a worse one."""
        control.should_save |= args.load_best_model_at_end

    def on_save(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        """Push the new checkpoint, and keep to --save_total_limit."""
        latest = step_folder(self.folder.path, state.global_step)
        self.hub.push_checkpoint(latest, state.global_step)
        if self.folder.is_writer and self.limit and self.limit > 0:
            rotate(self.folder.path, self.limit, {latest, *self._best(state)}, self.folder.start)

    def on_train_end(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        """With room for one checkpoint, keep the best."""
        if self.folder.is_writer and self.limit == 1 and self._best(state):
            rotate(self.folder.path, 1, self._best(state), self.folder.start)


class SavingTrainer(FiniteTrainer):
    """Is not told the Hub token, which the stock Trainer would save with its other arguments."""

    state: TrainerState
    folder: OutputFolder | None = None
    seen: Seen | None = None  # Each step's checkpoint records the rows that it may have trained on.

    def __init__(self, *, args: TrainingArguments, **kwargs: Any) -> None:
        args = copy(args)
        args.hub_token, args.push_to_hub, args.save_total_limit = None, False, None
        super().__init__(args=args, **kwargs)

    @property
    def _has_no_last_step(self) -> bool:
        """Whether the weights are saved only to outlast a stop during the scoring."""
        return self.args.save_strategy in ("no", "best") and not self.args.load_best_model_at_end

    def _save_state(self, folder: Path) -> None:
        if self.is_world_process_zero():
            self.state.save_to_json(str(folder / STATE_FILE))

    def train_in(self, folder: OutputFolder, hub: HubPusher) -> dict[str, float]:
        """Train or resume, leave the weights on disk, and return the Trainer's figures."""
        self.folder = folder
        self.add_callback(_Checkpoints(folder, hub))
        resumed = folder.resumed
        if resumed is None or has_steps_left(resumed):
            metrics = self.train(resumed and str(resumed)).metrics
            last = step_folder(folder.path, self.state.global_step)
            if self._has_no_last_step:
                self.save_model(str(last))
                self._save_state(last)
            return metrics
        # The stock Trainer would take one more step after the last.
        source = str(folder.best or resumed)
        with loading(source):
            self.model.load_state_dict(type(self.model).from_pretrained(source).state_dict())
        self.state = TrainerState.load_from_json(str(resumed / STATE_FILE))
        return {"train_runtime": 0.0, "epoch": self.state.epoch}

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """Save a step. Only weights that give a finite loss replace anything."""
        folder = Path(str(output_dir or self.args.output_dir))
        self.check_weights()
        if self.folder:
            self.folder.clear_checkpoints()
        self.accelerator.wait_for_everyone()
        if not self.args.should_save:
            super().save_model(str(folder))
            return
        # The state of an earlier save goes, so that a kill cannot leave it beside these weights.
        obsolete = [STATE_FILE, "*.py", *WEIGHT_FILES]
        with replacing(folder, earlier=trainer_files(folder), obsolete=obsolete) as into:
            super().save_model(str(into))
            if self.seen:
                self.seen.write(into)

    @contextmanager
    def finishing(self, folder: OutputFolder) -> Iterator[Path]:
        """Give a folder with the trained model, for its scores. Both then become the run's."""
        with folder.writing() as into:
            self.check_weights()
            super().save_model(str(into))
            self._save_state(into)
            yield into
        folder.clear_checkpoints()
        last = step_folder(folder.path, self.state.global_step)
        if self._has_no_last_step and folder.is_writer and last.resolve() != folder.start:
            remove_checkpoint(last)
