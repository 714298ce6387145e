"""Find the sets that a run's flags name, and the task that they set."""

import logging
import re
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from syntaxbert.core.errors import InputError
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig
from syntaxbert.preprocessing.readers.arrow import MissingSplitError
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.tasks import CLASSES, NLI, Task
from syntaxbert.training.arguments import Arguments

logger = logging.getLogger("syntaxbert")

VALIDATION = "validation"


class RunSources(NamedTuple):
    """Where a run's rows come from."""

    train: list[Source]
    evaluation: dict[str, Source]
    test: Source | None


class SourceFinder:
    """Turns flags into sources.

    Args:
        config: the model's, whose task and columns they are read by.
    """

    def __init__(self, arguments: Arguments, config: SyntaxBertConfig | None = None) -> None:
        self.arguments, self.data = arguments, arguments.data
        self.reading = arguments.reading
        self.task: Task | None = None
        self.uses_unlabelled = bool(config and config.corrects_base)
        if config:
            self.reading = self.reading.for_model(config.text_columns)
            self.task = Task.of(config)
        names = [name for each in self.data.dataset_name or () for name in each.split(",")]
        self.named = [self._source(name, "train") for name in names]

    def task_settings(self) -> dict[str, Any]:
        """Return the config fields that --text_columns and the training labels stand for."""
        if not self.reading.text_columns:
            if self.reading.problem_type:
                raise InputError("--problem_type is for a task other than NLI. Add --text_columns.")
            return {}
        labels = set().union(*(each.written_labels() for each in self._training_sources()))
        task = Task.infer(labels, self.reading.problem_type)
        if not labels or (task.kind == CLASSES and len(task.labels) < 2):
            raise InputError(
                f"The training rows have {len(labels)} different labels, and a task needs two. "
                "Name their column with --label_column."
            )
        settings: dict[str, Any] = {"text_columns": self.reading.text_names()}
        if task.kind != NLI:
            settings |= {"id2label": dict(enumerate(task.labels)), "problem_type": task.kind}
            listed = (
                f"the classes {', '.join(task.labels[:20])}" if task.kind == CLASSES else "values"
            )
            logger.info(f"The labels are read as {listed}. --problem_type changes that.")
        return settings

    def _source(self, spec: str, use: str) -> Source:
        source = Source(spec, self.reading, use)
        source.task, source.is_alone = self.task, False
        source.needs_labels = bool(self.task) and not self.uses_unlabelled
        if use != "any":
            source.subset = source.subset or self.data.dataset_config_name
        return source

    def _held_out(self, path: str | None, use: str, required: bool) -> Source | None:
        """Return the given file, or else that split of the first named set."""
        if path:
            return self._source(path, use)
        if self.named and not self.named[0].is_file:
            source = deepcopy(self.named[0])
            source.use, source.split, source.title = use, None, f"{source.name} {use}"
            source.sample_size = None  # It was for the training split.
            try:
                if not any(Path(source.location).glob("state.json")):
                    next(source.raw_rows(), None)
                    return source
            except MissingSplitError:
                pass
        if required:
            raise InputError(f"There is no {use} set. Give one with --{use}_file.")
        return None

    def _evaluation_sources(self) -> dict[str, Source]:
        training, sources = self.arguments.training, {}
        if training.do_eval is not False:
            during = training.eval_strategy != "no"
            required = during or bool(training.do_eval and not self.data.eval_sets)
            if validation := self._held_out(self.data.validation_file, VALIDATION, required):
                sources[VALIDATION] = validation
        for spec in self.data.eval_sets or ():
            source = self._source(spec, "any")
            name = source.name
            if source.split and "=" not in spec:
                name += f"_{source.split}"
            if name in (*sources, VALIDATION) or not re.fullmatch(r"[\w.+-]+", name):
                raise InputError(
                    f'--eval_sets cannot use the name "{name}": it is taken, or is not made of '
                    "letters, digits and underscores. Give another as NAME=PATH."
                )
            sources[name] = source
        return sources

    def _training_sources(self) -> list[Source]:
        if not (self.arguments.training.do_train or self.data.few_shot):
            return []
        sources = self.named + [self._source(each, "train") for each in self.data.train_file or ()]
        if not sources:
            raise InputError("There is nothing to train on. Give --train_file or --dataset_name.")
        for source in sources:
            if source.known and not source.known.for_training:
                if not self.data.few_shot:
                    raise InputError(
                        f"{source.title} is an evaluation set. To train on a few of its rows, as "
                        "an in-domain experiment, pass --few_shot N."
                    )
                source.use = "any"
        return sources

    @cached_property
    def sources(self) -> RunSources:
        """The sets that the flags name."""
        data, training = self.data, self.arguments.training
        train, evaluation = self._training_sources(), self._evaluation_sources()
        test = self._held_out(data.test_file, "test", True) if training.do_predict else None
        if not (train or evaluation or test):
            raise InputError(
                "There is nothing to do. Give --train_file, --dataset_name, --validation_file, "
                "--eval_sets or --test_file."
            )
        return RunSources(train, evaluation, test)
