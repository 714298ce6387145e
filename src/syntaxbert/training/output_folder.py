"""A run's folder: nothing in it is replaced unasked, and finished results only by finished ones."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path

from transformers import PreTrainedTokenizerBase, ProcessorMixin, TrainingArguments

from syntaxbert.core.console import uninterrupted
from syntaxbert.core.errors import InputError
from syntaxbert.core.ownership import (
    CARD,
    MODEL_FILES,
    TOKENIZER_FILES,
    holds_our_model,
    matching,
    our_files,
    refuse_clashes,
    replacing,
)
from syntaxbert.core.writing import locked, scratch
from syntaxbert.evaluation.outcomes import FILE_NAME
from syntaxbert.evaluation.seen import FEW_SHOT_FILE, SEEN_FILE
from syntaxbert.training.earlier_runs import written_files
from syntaxbert.training.results import result_files
from syntaxbert.training.step_checkpoints import (
    ARGUMENTS_FILE,
    STATE_FILE,
    best_checkpoint,
    check_is_checkpoint,
    check_resumable,
    latest_save,
    refuse_clashes_in_checkpoints,
    remove_checkpoints,
)

# What a new run replaces of an earlier one: its scores, and all the rest if the new one trains.
_SCORES = result_files(["*"], has_test_set=True)
_TRAINED = (*MODEL_FILES, *TOKENIZER_FILES, "*.py", CARD, STATE_FILE, SEEN_FILE, FEW_SHOT_FILE)


def _model_files(processor: ProcessorMixin | PreTrainedTokenizerBase) -> list[str]:
    """Return the files that the Trainer saves a model with this processor to."""
    with scratch() as trial:
        processor.save_pretrained(trial)
        names = [path.name for path in trial.iterdir()]
    return [*names, "config.json", "model.safetensors", ARGUMENTS_FILE, STATE_FILE]


class OutputFolder:
    """The folder of a run that is starting or resuming.

    Args:
        start: the model that the run starts from. It is kept, even as a checkpoint in the folder.
        last: the file whose presence marks a run as finished.

    Attributes:
        resumed: the checkpoint to resume, or a finished run's folder.
        best: the best checkpoint that the resumed run had, if it ends by loading its best.
    """

    def __init__(self, training: TrainingArguments, start: str, last: str = FILE_NAME) -> None:
        self.start = Path(start).resolve()
        self.path, self.last = Path(str(training.output_dir)), last
        self.training, self.is_writer = training, training.process_index == 0
        self.resumed: Path | None = None
        self.best: Path | None = None
        self._earlier: set[str] = set()
        self._obsolete: tuple[str, ...] = ()
        self._has_only_own_checkpoints = False

    @property
    def is_finished(self) -> bool:
        """Whether the folder holds a finished run."""
        return (self.path / self.last).exists()

    @property
    def continues(self) -> bool:
        """Whether the run resumes in the folder that it began in."""
        resumed = self.resumed.resolve() if self.resumed else None
        return resumed is not None and self.path.resolve() in (resumed, resumed.parent)

    def locked(self) -> AbstractContextManager[None]:
        """Return a context in which no other run can use the folder."""
        refuse_clashes(self.path, [])
        return locked(self.path) if self.is_writer else nullcontext()

    def _find_resumed(self) -> Path | None:
        wanted = str(self.training.resume_from_checkpoint or "")
        if wanted.lower() in ("", "false"):
            return None
        if wanted.lower() not in ("true", "last"):
            return Path(wanted)
        if checkpoint := latest_save(self.path, self.start):
            return checkpoint
        raise InputError(f"{self.path} has no checkpoint to resume. Drop --resume_from_checkpoint.")

    def choose_start(self, overwrite: bool) -> None:
        """Find what is to be resumed, and refuse a folder that holds another run."""
        self.resumed = self._find_resumed()
        if self.resumed:
            check_is_checkpoint(self.resumed)
        can_resume = latest_save(self.path, self.start) is not None
        holds_scores = self.last in our_files(self.path, written_files(self.path, []))
        holds_run = can_resume or holds_scores or holds_our_model(self.path)
        if holds_run and not (overwrite or self.continues):
            resume = " continue it with --resume_from_checkpoint," if can_resume else ""
            raise InputError(
                f"{self.path} already holds a run. Choose another --output_dir,{resume} or replace "
                "it with --overwrite_output_dir."
            )

    def claim(
        self,
        results: Iterable[str],
        processor: ProcessorMixin | PreTrainedTokenizerBase | None = None,
        *,
        is_done: bool = False,
    ) -> None:
        """Refuse to start if the run would replace a file that is not ours, or cannot resume.

        Args:
            results: the files that the run writes beside its model.
            processor: of the model that the run trains, if it does.
            is_done: whether the finished run in the folder is this one.
        """
        if self.resumed and processor is not None:
            check_resumable(self.resumed)
            if self.training.load_best_model_at_end:
                self.best = best_checkpoint(self.resumed)
        names = list(results)
        self._earlier = written_files(self.path, names)
        replaces_a_run = not self.continues or (self.is_finished and not is_done)
        if replaces_a_run:
            self._obsolete = tuple(_SCORES) if processor is None else (*_SCORES, *_TRAINED)
        if processor is not None:
            model_files = _model_files(processor)
            refuse_clashes_in_checkpoints(
                self.path, [*model_files, *{SEEN_FILE}.intersection(names)]
            )
            names += model_files
            self._obsolete += ("*.py",)
        names += matching(our_files(self.path, self._earlier), self._obsolete)
        refuse_clashes(self.path, names, self._earlier)

    def clear_checkpoints(self) -> None:
        """Delete the checkpoints of the run that this one replaces, once. Its model stays."""
        if self.is_writer and not (self.continues or self._has_only_own_checkpoints):
            remove_checkpoints(self.path, keep=[self.start])
        self._has_only_own_checkpoints = True

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Give the folder to write final files to. They move in only once all are there."""
        if not self.is_writer:
            yield self.path.resolve()
            return
        moving_in = replacing(
            self.path, earlier=self._earlier, obsolete=self._obsolete, last=self.last
        )
        with ExitStack() as afterwards, moving_in as into:
            yield into
            afterwards.enter_context(uninterrupted())
