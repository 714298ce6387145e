"""Gather a run's training, evaluation and prediction sets."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from syntaxbert.preprocessing.annotation import Annotation, warn_if_mixed
from syntaxbert.preprocessing.augmentation.augmenter import LAYERS, Augmenter
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.features import Featurizer
from syntaxbert.preprocessing.map_stage import PreparedSet, prepare
from syntaxbert.preprocessing.readers.arrow import MissingSplitError
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import SIDES, Record, Row
from syntaxbert.preprocessing.sampling import sample_per_group, sample_rows
from syntaxbert.processor import SyntaxBertProcessor
from syntaxbert.training.arguments import Arguments

logger = logging.getLogger("syntaxbert")

VALIDATION = "validation"


@dataclass
class RunData:
    """A run's sets. `evaluation` holds the validation set too, under its own name."""

    train: PreparedSet | None = None
    evaluation: dict[str, PreparedSet] = field(default_factory=dict)
    test: PreparedSet | None = None
    train_names: list[str] = field(default_factory=list)


def pair_key(row: Row) -> int:
    """Identify a pair whatever its case, spacing and punctuation."""
    return hash(tuple(re.sub(r"\W+", "", row[side].casefold()) or row[side] for side in SIDES))


def evaluation_config(config: Any, control: str | None, shuffle_words: bool) -> Any:
    """Return a copy of the config with the controls that apply at test time only."""
    config = deepcopy(config)
    config.structure_control = control or config.structure_control
    config.shuffle_words = shuffle_words
    try:
        config.check_settings()
    except ValueError as error:
        raise InputError(str(error)) from None
    return config


class RunSources(NamedTuple):
    """Where a run's rows come from."""

    train: list[Source]
    evaluation: dict[str, Source]
    test: Source | None


class RunDataLoader:
    """Reads, annotates and featurises everything that a run's flags name."""

    def __init__(self, arguments: Arguments, processor: SyntaxBertProcessor, folder: Path) -> None:
        self.arguments, self.data = arguments, arguments.data
        self.processor, self.folder = processor, folder
        self.sample_sizes: dict[Source, int] = {}
        names = [name for each in self.data.dataset_name or () for name in each.split(",")]
        self.named = [self._source(name, "train") for name in names]

    def _source(self, spec: str, use: str) -> Source:
        sized = re.fullmatch(r"(.+)@([1-9]\d*)", spec)
        if sized and use == "train" and not Path(spec).exists():
            source = self._source(sized[1], use)
            self.sample_sizes[source] = int(sized[2])
            return source
        source = Source(spec, self.arguments.reading, use)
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
            name = source.name + (f"_{source.split}" if source.split and "=" not in spec else "")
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

    def _without_overlap(
        self, records: Iterable[Record], held_out: dict[str, set[int]], kind: str = "training"
    ) -> Iterator[Record]:
        counts: Counter[str] = Counter()
        for record in records:
            key = pair_key(record.row)
            shared = [name for name, keys in held_out.items() if key in keys]
            counts.update(shared)
            if not (shared and self.data.drop_overlap):
                yield record
        action = "They were dropped." if self.data.drop_overlap else "--drop_overlap drops them."
        for name, count in counts.items():
            logger.warning(f"{count:,} {kind} pairs also occur in {name}. {action}")

    def _learnable(self, records: Iterable[Record], kind: str) -> Iterator[Record]:
        """Leave out the rows whose layers the model does not read, as they can teach it nothing."""
        counts: Counter[bool] = Counter()
        for record in records:
            counts[is_read := self.processor.featurizer.needs_layers(record.row)] += 1
            if is_read:
                yield record
        if counts[False]:
            logger.info(
                f"{counts[False]:,} of {counts.total():,} {kind} pairs are left out of training: "
                "the model leaves them to its base."
            )

    def _sampled(self, sources: list[Source], sizes: dict[Source, int]) -> Iterator[Record]:
        for source in sources:
            count = self.sample_sizes.get(source)
            yield from sample_rows(source, sizes[source], count) if count else source

    def _augmented(
        self, records: Iterable[Record], held_out: dict[str, set[int]]
    ) -> Iterator[Record]:
        """Add new pairs. Those too can happen to be in an evaluation set."""
        seed = self.data.augment_seed
        augmenter = Augmenter(
            self.data.augment, self.arguments.training.seed if seed is None else seed
        )
        annotation = Annotation(LAYERS, self.processor.options)
        annotation.parser = self.processor.annotation.parser  # One model, and one record of it.
        parsed = annotation(records)
        mixed = augmenter.mix(parsed, self.data.max_augmented_samples)
        return self._without_overlap(mixed, held_out, "training or augmented")

    def _prepare(
        self, name: str, records: Iterable[Record], total: int, featurizer: Featurizer
    ) -> PreparedSet:
        annotation = self.processor.annotation
        annotated = annotation(records, total, f"Annotating {name}")
        if self.arguments.training.world_size > 1:
            annotated = self._one_process_at_a_time(annotated)
        return prepare(
            name,
            annotated,
            featurizer,
            self.folder,
            pad_with=self.processor.collator if self.data.pad_to_max_length else None,
            num_proc=annotation.options.num_proc,
        )

    def _one_process_at_a_time(self, records: Iterator[Record]) -> Iterator[Record]:
        """Let one process parse while the others wait for its cache. A lock cannot time out."""
        folder = self.processor.annotation.cache.folder
        with (
            FileLock(folder / "training.lock")
            if self.processor.annotation.layers or self.data.augment
            else nullcontext()
        ):
            yield from records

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

    def load(self) -> RunData:
        """Check every file, then prepare every set."""
        data, training, (train, evaluation, test) = self.data, self.arguments.training, self.sources
        sizes = {each: each.survey() for each in (*train, *evaluation.values(), test) if each}

        labelled: Iterable[Record] = (
            each for each in self._sampled(train, sizes) if each.row["label"]
        )
        pool: set[int] = set()
        if data.few_shot and train:
            # The pool is the same for every seed, so that all runs are scored on the same rows.
            drawn = sample_per_group(labelled, data.few_shot_column, data.few_shot_pool, 0)
            pool = {pair_key(row) for _, row in drawn}
            labelled = sample_per_group(drawn, data.few_shot_column, data.few_shot, training.seed)
            logger.warning(
                f"Few-shot: {len(drawn):,} rows are kept out of every score. A score on the rest "
                "of that set is in-domain."
            )

        result, config = RunData(train_names=[each.name for each in train]), self.processor.config
        at_test = evaluation_config(config, data.eval_structure_control, data.eval_shuffle_words)
        featurizer = type(self.processor.featurizer)(self.processor.tokenizer, at_test)
        rows: Iterable[Record]
        for name, source in evaluation.items():
            kept = (each for each in source if not pool or pair_key(each.row) not in pool)
            rows = islice(kept, data.max_eval_samples)
            result.evaluation[name] = self._prepare(name, rows, sizes[source], featurizer)
            if max(result.evaluation[name].features.data["labels"].to_numpy()) < 0:
                raise InputError(
                    f"{source.title} has no labels to score. Give it as --test_file, or name the "
                    "column with --label_column."
                )
        if test:
            rows = islice(test, data.max_predict_samples)
            result.test = self._prepare("test", rows, sizes[test], featurizer)
        sets = {**result.evaluation, **({"the test set": result.test} if result.test else {})}
        sources: dict[str, Any] = {name: each.sources for name, each in sets.items()}
        if training.do_train:
            held_out = {name: set(map(pair_key, each.rows())) for name, each in sets.items()}
            rows = self._without_overlap(islice(labelled, data.max_train_samples), held_out)
            rows = self._learnable(rows, "given")
            if data.augment:
                rows = self._learnable(self._augmented(rows, held_out), "given or augmented")
            name, total = (
                " + ".join(each.title for each in train),
                sum(sizes[each] for each in train),
            )
            result.train = self._prepare(name, rows, total, self.processor.featurizer)
            sources["training"] = result.train.sources
        warn_if_mixed({"the checkpoint": config.layer_sources or {}, **sources})
        return result
