"""Gather a run's training, evaluation and prediction sets."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.preprocessing.annotation import Annotation, warn_if_mixed
from syntaxbert.preprocessing.augmentation.augmenter import LAYERS, Augmenter
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.features import Featurizer
from syntaxbert.preprocessing.map_stage import PreparedSet, prepare
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Record, Row, sides_of
from syntaxbert.preprocessing.sampling import sample_per_group, sample_rows
from syntaxbert.training.arguments import Arguments
from syntaxbert.training.sources import VALIDATION as VALIDATION
from syntaxbert.training.sources import SourceFinder

logger = logging.getLogger("syntaxbert")


@dataclass
class RunData:
    """A run's sets. `evaluation` holds the validation set too, under its own name."""

    train: PreparedSet | None = None
    evaluation: dict[str, PreparedSet] = field(default_factory=dict)
    test: PreparedSet | None = None
    train_names: list[str] = field(default_factory=list)


def pair_key(row: Row) -> int:
    """Identify a pair whatever its case, spacing and punctuation."""
    texts = (row[side] for side in sides_of(row))
    return hash(tuple(re.sub(r"\W+", "", text.casefold()) or text for text in texts))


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


class RunDataLoader(SourceFinder):
    """Reads, annotates and featurises everything that a run's flags name."""

    def __init__(self, arguments: Arguments, processor: SyntaxBertProcessor, folder: Path) -> None:
        super().__init__(arguments, processor.config)
        self.processor, self.folder = processor, folder
        if self.data.augment and (not processor.config.is_nli or processor.config.single_text):
            raise InputError("--augment makes NLI pairs, and this task is another. Drop the flag.")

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
        needs_layers = self.processor.featurizer.needs_layers
        for record in records:
            counts[is_read := needs_layers(record.row)] += 1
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
        return prepare(
            name,
            annotated,
            featurizer,
            self.folder,
            pad_with=self.processor.collator if self.data.pad_to_max_length else None,
            num_proc=annotation.options.num_proc,
        )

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
            if not any(row["label"] for row in result.evaluation[name].rows()):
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
