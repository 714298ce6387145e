"""Say what was run, so that `compare` can group runs that differ only in their seed."""

from pathlib import Path
from typing import Any

from syntaxbert.modeling_syntaxbert import SyntaxBertConfig, SyntaxBertForSequenceClassification
from syntaxbert.training.arguments import Arguments
from syntaxbert.training.start import FIXED_SETTINGS

_TRAINER_SETTINGS = ("learning_rate", "num_train_epochs", "max_steps", "train_batch_size")


def _system_name(arguments: Arguments, config: SyntaxBertConfig) -> str:
    """Return a name such as dc+compare_words+random. A stock model goes by its own."""
    data, parts = arguments.data, [config.architecture]
    if config.architecture == "stock":
        parts = [Path(arguments.run.model_name_or_path).resolve().name]
    if config.compare_words:
        parts.append("compare_words")
    if data.augment:
        parts.append("augmented")
    if config.structure_control != "none":
        parts.append(config.structure_control)
    if config.uses_words and not config.layers:
        parts.append("no-graph")
    if data.eval_structure_control:
        parts.append(f"test-{data.eval_structure_control}")
    if data.eval_shuffle_words:
        parts.append("test-shuffled")
    return "+".join(parts)


def _settings(arguments: Arguments, config: SyntaxBertConfig) -> dict[str, Any]:
    """Return the main settings, in a form that a reader of a report can follow."""
    data = arguments.data
    settings: dict[str, Any] = {"encoder": Path(config.encoder_config.name_or_path).name}
    settings |= {name: getattr(config, name) for name in (*FIXED_SETTINGS, "carry")}
    settings |= {name: getattr(arguments.training, name) for name in _TRAINER_SETTINGS}
    settings["head_learning_rate"] = arguments.run.head_learning_rate
    if config.architecture == "align":
        settings["reading_loss"] = config.reading_loss
    for name in config.definition.settings:
        if isinstance(getattr(config, name), str | int | float):
            settings[name] = getattr(config, name)
    if config.meaning_version > 1:
        settings["meaning_version"] = config.meaning_version
    training_sets = [*(data.dataset_name or ()), *(data.train_file or ())]
    return settings | {
        "data": [Path(each).name for each in training_sets],
        "few_shot": data.few_shot,
        "augment": data.augment,
        "max_augmented_samples": data.max_augmented_samples if data.augment else None,
    }


def describe(arguments: Arguments, model: SyntaxBertForSequenceClassification) -> dict[str, Any]:
    """Return the part of a run's record that is known before it is scored."""
    config = model.config
    was_trained = bool(arguments.training.do_train or config.run_identity)
    is_shipped_graft = config.definition.backbone.is_frozen and not was_trained
    is_given = config.architecture == "stock" or is_shipped_graft
    return {
        "settings": _settings(arguments, config),
        "system": _system_name(arguments, config),
        "seed": None if is_given else arguments.training.seed,
        "is_given": is_given,
        "parameters": model.num_parameters(),
        "layer_sources": config.layer_sources,
    }
