"""Gather a run's training, evaluation and prediction sets."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow.compute
from datasets import Dataset
from transformers import PreTrainedModel

from syntaxbert.augmentation.augmenter import LAYERS, Augmenter
from syntaxbert.augmentation.neighbours import NearestWords
from syntaxbert.augmentation.transforms import NEIGHBOURS
from syntaxbert.core.errors import InputError
from syntaxbert.core.writing import write_json
from syntaxbert.evaluation.predictions import check_ids
from syntaxbert.evaluation.seen import FEW_SHOT_FILE, Seen, check_choice
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig
from syntaxbert.modeling_syntaxbert.checkpoints import weights_digest
from syntaxbert.preprocessing.annotation import Annotation, warn_if_mixed
from syntaxbert.preprocessing.features import Featurizer
from syntaxbert.preprocessing.map_stage import PreparedSet, prepare, store
from syntaxbert.preprocessing.pair_keys import pair_key
from syntaxbert.preprocessing.readers.labels import check_label_maps
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Record, Row
from syntaxbert.preprocessing.sampling import at_places
from syntaxbert.training.arguments import Arguments
from syntaxbert.training.feature_cache import FeatureCache
from syntaxbert.training.held_out import TEST_SET, RowChooser
from syntaxbert.training.sources import VALIDATION as VALIDATION

logger = logging.getLogger("syntaxbert")

Rows = tuple[Iterable[Record], int]  # With their number, before any are dropped or made.

# Where one of these features is above 0, the base or a rule gives the answer.
_DECIDERS = ("obstacle", "proof")


def without_decided_rows(prepared: PreparedSet) -> PreparedSet:
    """Leave out the rows on which the head is silent. The base need not be asked them."""
    table = prepared.features.data.table
    is_open = np.ones(len(table), dtype=bool)
    for name in set(_DECIDERS) & set(table.column_names):
        is_open &= pyarrow.compute.list_element(table[name], 0).to_numpy() == 0
    if is_open.all():
        return prepared
    if not is_open.any():
        raise InputError(
            f"{prepared.name} has no pair for the head to learn from: the base or a rule decides "
            "each one. Give more pairs, whose two sentences share most of their words."
        )
    logger.info(
        f"{(~is_open).sum():,} of {len(table):,} parsed pairs are left out of training: the base "
        "or a rule decides them."
    )
    return replace(
        prepared,
        table=prepared.table.select(np.flatnonzero(is_open), keep_in_memory=True),
        features=Dataset(table.filter(is_open)),
        truncated=prepared.truncated[is_open],
    )


@dataclass
class RunData:
    """A run's sets.

    Attributes:
        evaluation: the sets to score, with the validation set under its own name.
        seen: what the trained model must never be scored on.
        few_shot_ids: the ids of the rows that are `held_out` of every score, and `trained` on.
    """

    train: PreparedSet | None = None
    evaluation: dict[str, PreparedSet] = field(default_factory=dict)
    test: PreparedSet | None = None
    seen: Seen | None = None
    few_shot_ids: dict[str, list[str | int]] | None = None

    def mapped(self, change: Callable[[PreparedSet], PreparedSet]) -> Self:
        """Return it with a change made to every set."""
        evaluation = {name: change(each) for name, each in self.evaluation.items()}
        train, test = (each and change(each) for each in (self.train, self.test))
        return replace(self, train=train, evaluation=evaluation, test=test)

    def write_records(self, folder: Path) -> None:
        """Record which rows the run used. These files stay on this machine."""
        if self.seen:
            self.seen.write(folder)
        if self.few_shot_ids:
            write_json(folder / FEW_SHOT_FILE, self.few_shot_ids)


def evaluation_config(
    config: SyntaxBertConfig, control: str | None, shuffle_words: bool
) -> SyntaxBertConfig:
    """Return a copy of the config with the controls that apply at test time only."""
    config = deepcopy(config)
    config.structure_control = control or config.structure_control
    config.shuffle_words = shuffle_words
    try:
        config.check_settings()
    except ValueError as error:
        raise InputError(str(error)) from None
    return config


class RunDataLoader(RowChooser):
    """Reads, annotates and featurises everything that a run's flags name."""

    def __init__(
        self,
        arguments: Arguments,
        model: PreTrainedModel,
        processor: SyntaxBertProcessor,
        folder: Path,
    ) -> None:
        super().__init__(arguments, processor.config)
        self.model, self.processor = model, processor
        overwrite = arguments.run.overwrite_cache
        self.cache = FeatureCache(processor, self._describe_rows, folder, overwrite)
        processor.annotation.place("cpu" if arguments.training.use_cpu else None)
        if self.data.augment:
            processor.options.need_english("--augment")
        if self.data.augment and (not processor.config.is_nli or processor.config.single_text):
            raise InputError("--augment makes NLI pairs, and this task is another. Drop the flag.")
        if NEIGHBOURS in (self.data.augment or ()) and not self.uses_unlabelled:
            raise InputError(
                f"{NEIGHBOURS} have no labels, and only hold a model to its frozen base. Pass "
                "--freeze_encoder with an NLI classifier, or drop that transform."
            )

    @property
    def _augment_seed(self) -> int:
        seed = self.data.augment_seed
        return self.arguments.training.seed if seed is None else seed

    def _describe_rows(self) -> object:
        """Return all that decides which rows the run reads, and how they are annotated."""
        train, evaluation, test = self.sources
        versions = [
            [each.version() for each in sources]
            for sources in (train, evaluation.values(), filter(None, [test]))
        ]
        seen = [sorted(keys) for keys in vars(self.seen_at_start).values()]
        annotators = replace(self.processor.options, num_proc=1, cache_dir=None)
        training = self.arguments.training
        parts = [versions, seen, self.data, annotators, training.do_train, self.earlier_rules]
        parts += [self.data.few_shot and training.seed, self.data.augment and self._augment_seed]
        if NEIGHBOURS in (self.data.augment or ()):
            parts.append(weights_digest(self.model.get_input_embeddings().state_dict()))
        return parts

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

    def _augmented(self, records: Iterable[Record]) -> Iterator[Record]:
        """Add new pairs. Those too can happen to be in an evaluation set."""
        nearest = NearestWords(self.model, self.processor.tokenizer)
        augmenter = Augmenter(self.data.augment, self._augment_seed, nearest)
        annotation = Annotation(LAYERS, self.processor.options)
        annotation.parser = self.processor.annotation.parser  # One model, and one record of it.
        parsed = annotation(records)
        mixed = augmenter.mix(parsed, self.data.max_augmented_samples)
        return self.without_overlap(mixed, "training or augmented")

    def _prepare(
        self, name: str, use: str, rows: Callable[[], Rows], featurizer: Featurizer
    ) -> PreparedSet:
        """Return a set from the cache. Only where it is not there are its `rows` read."""
        annotation, cache = self.processor.annotation, self.cache

        def stored() -> Row:
            records, total = rows()
            annotated = annotation(records, total, f"Annotating {name}")
            return store(name, annotated, featurizer, cache.folder)

        return cache.surely(
            lambda: prepare(
                cache.remembered(f"{use} rows of {name}", stored),
                featurizer,
                cache.folder,
                key=cache.features_key(featurizer.config, featurizer.noise),
                overwrite=cache.overwrite,
                pad_with=self.processor.collator if self.data.pad_to_max_length else None,
                num_proc=annotation.options.num_proc,
            )
        )

    def _check(self) -> None:
        """Stop at a bad row or an unusable set, before any slow step."""
        train, evaluation, test = self.sources
        sources = list(filter(None, (*train, *evaluation.values(), test)))
        checks_layers = self.processor.config.uses_words and not self.processor.options.reparse
        for source in sources:
            source.survey(check_structure=checks_layers)
        check_label_maps(sources)
        for name, source in evaluation.items():
            if source.is_file or not source.known:  # A public set's ids are not the user's to mend.
                check_ids((str(row["id"]) for _, row in source if row["label"]), source.title)
            check_choice(self.choices[name], source.title, self.arguments.run.model_name_or_path)
            source.check_neutral_is_clear(self.choices[name].labels)
        if self.arguments.training.do_train:
            self.check_rows_are_left()

    def _trained_rows(self) -> Rows:
        rows, total = self.training_rows()
        rows = self._learnable(rows, "given")
        if self.data.augment:
            rows = self._learnable(self._augmented(rows), "given or augmented")
        return rows, total

    def _scored_rows(self, name: str) -> Rows:
        places = self.choices[name].places
        return at_places(self.sources.evaluation[name], places), len(places)

    def _test_rows(self, source: Source, seen: Seen) -> Rows:
        return self.test_rows(source, seen), len(self.choices[TEST_SET].places)

    def _training_set(self) -> PreparedSet:
        name = " + ".join(source.title for source in self.sources.train)
        featurizer = self.processor.featurizer.changed(self.data.structure_noise)
        prepared = self._prepare(name, "trained", self._trained_rows, featurizer)
        if self.uses_unlabelled and max(prepared.features.unique("labels")) < 0:
            raise InputError(
                f"{name} has no labels, and no pairs were made from it, so there is nothing to "
                "learn. Pass --augment, with a few hundred English sentences or more."
            )
        return without_decided_rows(prepared)

    def load(self) -> RunData:
        """Check every file, then prepare every set."""
        self.cache.remembered("checks", self._check)
        data, config = self.data, self.processor.config
        result = RunData()
        if self.few_shot:
            logger.warning(
                f"Few-shot: {len(self.few_shot.pool):,} rows are kept out of every score. A score "
                "on the rest of that set is in-domain."
            )
            result.few_shot_ids = {
                "held_out": [row["id"] for _, row in self.few_shot.pool],
                "trained": [row["id"] for _, row in self.few_shot.drawn],
            }

        at_test = evaluation_config(config, data.eval_structure_control, data.eval_shuffle_words)
        featurizer = type(self.processor.featurizer)(self.processor.tokenizer, at_test)
        annotators: dict[str, Mapping[str, Iterable[str]]] = {}
        annotators["the checkpoint"] = config.layer_sources or {}
        for name in self.sources.evaluation:
            rows = partial(self._scored_rows, name)
            result.evaluation[name] = self._prepare(name, "scored", rows, featurizer)
            annotators[name] = result.evaluation[name].sources
        if self.arguments.training.do_train:
            result.train = self._training_set()
            annotators["training"] = result.train.sources
            keys = map(pair_key, result.train.rows())
            trained = Seen(trained=frozenset(self.cache.remembered("keys", partial(list, keys))))
            result.seen = self.seen_at_start | self.pool | trained
        if self.sources.test:
            rows = partial(self._test_rows, self.sources.test, result.seen or self.seen_at_start)
            result.test = self._prepare(TEST_SET, "test", rows, featurizer)
            annotators[TEST_SET] = result.test.sources
        warn_if_mixed(annotators)
        return result
