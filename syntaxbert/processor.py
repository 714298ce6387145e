"""Raw or annotated pairs to model inputs, by the same path as training."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from transformers import AutoProcessor, AutoTokenizer, BatchFeature, ProcessorMixin

from syntaxbert.data_collators.collator import SyntaxCollator
from syntaxbert.modeling_syntaxbert.bundling import ENTRY, IS_REMOTE_CODE, bundle_checkpoint
from syntaxbert.modeling_syntaxbert.checkpoints import HUB_OPTIONS, register_carried
from syntaxbert.modeling_syntaxbert.configuration_syntaxbert import FORMAT_VERSION, SyntaxBertConfig
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions, warn_if_mixed
from syntaxbert.preprocessing.annotators.registry import absolute
from syntaxbert.preprocessing.errors import InputError, located
from syntaxbert.preprocessing.features import Featurizer, report_notes
from syntaxbert.preprocessing.rows import SIDES, Record, Row, check_text, get_side, source_of

CHECKPOINT_ANNOTATORS = ("parser", "parser_model", "srl")


def as_row(pair: Any) -> Row:
    """Accept a row, the text-classification pipeline's dict, or two strings. Labels are ignored."""
    if isinstance(pair, Mapping) and "premise" in pair:
        return {**pair, "label": None}
    if isinstance(pair, Mapping) and "text_pair" in pair:
        return {"premise": pair.get("text"), "hypothesis": pair["text_pair"]}
    if isinstance(pair, list | tuple) and len(pair) == len(SIDES):
        return dict(zip(SIDES, pair, strict=True))
    raise InputError(
        f'{str(pair)[:60]!r} is not a pair. Give (premise, hypothesis), or a dict with "premise" '
        'and "hypothesis".'
    )


def is_one_pair(inputs: Any) -> bool:
    """Tell a single pair from a collection of pairs."""
    if isinstance(inputs, list | tuple):
        return bool(inputs) and isinstance(inputs[0], str)
    return isinstance(inputs, Mapping | str)


def _texts(value: Any, side: str) -> list[Any]:
    if isinstance(value, Mapping | Set | bytes) or not isinstance(value, Iterable):
        raise InputError(
            f"The {side} is of type {type(value).__name__}. Give text, or a list of it."
        )
    return list(value)


def as_pairs(first: Any, second: Any = None) -> tuple[Iterable[Any], bool]:
    """Return the pairs that a call stands for, and whether it was given a single one.

    One text against a list means every pair. Two lists are paired in order.
    """
    if second is None:
        if is_one_pair(first):
            return [first], True
        if isinstance(first, Set | bytes) or not isinstance(first, Iterable):
            raise InputError(f"Got a {type(first).__name__}. Give a pair, or a list of pairs.")
        return first, False
    if isinstance(first, str) and isinstance(second, str):
        return [(first, second)], True
    if isinstance(first, str):
        return [(first, each) for each in _texts(second, "hypothesis")], False
    premises = _texts(first, "premise")
    hypotheses = (
        [second] * len(premises) if isinstance(second, str) else _texts(second, "hypothesis")
    )
    if len(premises) != len(hypotheses):
        raise InputError(f"Got {len(premises)} premises and {len(hypotheses)} hypotheses.")
    return list(zip(premises, hypotheses, strict=True)), False


def as_records(pairs: Iterable[Any]) -> Iterator[Record]:
    """Number and check pairs given in Python."""
    for number, pair in enumerate(pairs, 1):
        with located(f"pair {number}"):
            row = as_row(pair)
            for side in SIDES:
                check_text(row.get(side), side)
        yield Record(f"pair {number}", row | {side: row[side].strip() for side in SIDES})


def with_checkpoint_annotators(options: AnnotationOptions, config: Any) -> AnnotationOptions:
    """Fill the annotators that the user did not choose with those that the config records."""
    parser = options.parser or config.parser
    model = options.parser_model or (config.parser_model if parser == config.parser else None)
    srl = options.srl or config.srl
    if options.meaning_version not in (None, config.meaning_version):
        raise InputError(
            f"The model has meaning_version {config.meaning_version}, and its weights do not fit "
            f"{options.meaning_version}. Drop --meaning_version, or train a new model."
        )
    return replace(
        options,
        parser=parser,
        parser_model=absolute(model),
        srl=absolute(srl),
        meaning_version=config.meaning_version,
    )


class SyntaxBertProcessor(ProcessorMixin):
    """Annotates, featurises and pads pairs for one model.

    Args:
        options: annotators to use in place of those that `config` records.
    """

    def __init__(
        self, tokenizer: Any, config: SyntaxBertConfig, options: AnnotationOptions | None = None
    ) -> None:
        self.tokenizer, self.config = tokenizer, config
        self.featurizer = (config.definition.featurizer or Featurizer)(tokenizer, config)
        self.collator = SyntaxCollator(tokenizer.pad_token_id or 0, config.definition.inputs)
        self.options = with_checkpoint_annotators(options or AnnotationOptions(), config)
        layers = ("words", *config.layers) if config.uses_words else ()
        self.annotation = Annotation(layers, self.options, self.featurizer.needs_layers)
        self._sources_seen: set[tuple[str, str]] = set()

    def __repr__(self) -> str:
        return f"SyntaxBertProcessor({self.config.architecture}, parser={self.options.parser})"

    @property
    def model_input_names(self) -> list[str]:
        """The input that the Trainer measures rows by."""
        return ["input_ids"]

    def featurize(self, records: Iterable[Record], name: str = "input") -> Iterator[Row]:
        """Yield the features of annotated rows, and report on them at the end."""
        notes: Counter[str] = Counter()
        count = 0
        for count, (place, row) in enumerate(records, 1):  # noqa: B007
            with located(place):
                features, own = self.featurizer(row)
            notes.update(own)
            if self.featurizer.needs_layers(row):
                self._check_sources(row, name)
            del features["labels"]
            yield features
        report_notes(name, notes, count)

    def _check_sources(self, row: Row, name: str) -> None:
        """Warn, once for each, about annotators that the training rows did not use."""
        for layer, trained in (self.config.layer_sources or {}).items():
            for source in {source_of(get_side(row, side), layer) for side in SIDES}:
                if source not in trained and (layer, source) not in self._sources_seen:
                    self._sources_seen.add((layer, source))
                    warn_if_mixed({"training": {layer: trained}, name: {layer: [source]}})

    def __call__(  # type: ignore[override]
        self, premise: Any, hypothesis: Any = None, *, return_tensors: str = "pt"
    ) -> BatchFeature:
        """Make a padded batch.

        Args:
            premise: a string or a list of strings, as is `hypothesis`. Alone, it is one
                pair or a list of pairs, each a row or a (premise, hypothesis) tuple.
        """
        pairs = list(as_pairs(premise, hypothesis)[0])
        if not pairs:
            raise InputError("Got no pairs. Give at least one.")
        batch = self.collator(list(self.featurize(self.annotation(as_records(pairs)))))
        return BatchFeature(batch, tensor_type=return_tensors)

    def save_pretrained(self, save_directory: Any, push_to_hub: bool = False, **kwargs: Any) -> Any:
        """Write the tokenizer, the processor's settings, and the code from text to prediction."""
        if push_to_hub:
            raise InputError("Save first, then call push_to_hub on the model or the processor.")
        folder = Path(save_directory)
        self.tokenizer.save_pretrained(folder)
        if not (folder / "config.json").exists():
            self.config.save_pretrained(folder)
        settings = {
            "processor_class": "SyntaxBertProcessor",
            "auto_map": {"AutoProcessor": f"{ENTRY}.SyntaxBertProcessor"},
            "format_version": FORMAT_VERSION,
            **{name: getattr(self.options, name) for name in CHECKPOINT_ANNOTATORS},
        }
        path = folder / "processor_config.json"
        path.write_text(json.dumps(settings, indent=2) + "\n")
        bundle_checkpoint(self.config, folder)
        return [str(path)]

    @classmethod
    def from_pretrained(  # type: ignore[override]
        cls, pretrained_model_name_or_path: Any, **kwargs: Any
    ) -> Self:
        """Load a checkpoint's processor.

        Args:
            kwargs: Hub options, and `parser`, `parser_model`, `srl`, `reparse` or `num_proc` to
                annotate differently from the checkpoint. `config` replaces the saved config.
        """
        name = pretrained_model_name_or_path
        register_carried(name, kwargs)
        hub = {key: kwargs[key] for key in HUB_OPTIONS if kwargs.get(key) is not None}
        config = kwargs.get("config") or SyntaxBertConfig.from_pretrained(name, **hub)
        settings, _ = cls.get_processor_dict(name, **hub)
        tokenizer = AutoTokenizer.from_pretrained(name, config=config.encoder_config, **hub)
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise InputError(f"{name} has no tokenizer files. Restore the checkpoint.")
        saved = deepcopy(config)
        saved.update({key: settings[key] for key in CHECKPOINT_ANNOTATORS if key in settings})
        keys = (*CHECKPOINT_ANNOTATORS, "reparse", "num_proc")
        given = kwargs.get("options") or AnnotationOptions(
            **{key: kwargs[key] for key in keys if key in kwargs}
        )
        return cls(tokenizer, config, with_checkpoint_annotators(given, saved))


if not IS_REMOTE_CODE:
    AutoProcessor.register(SyntaxBertConfig, SyntaxBertProcessor, exist_ok=True)
