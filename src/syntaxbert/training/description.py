"""Say what was run, so that `compare` can group runs that differ only in their seed."""

from pathlib import Path
from typing import Any

from syntaxbert.evaluation.outcomes import FILE_NAME, Identity, read_outcomes
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig, SyntaxBertForSequenceClassification
from syntaxbert.training.arguments import Arguments

_OF_TRAINING = (
    *("learning_rate", "num_train_epochs", "max_steps", "train_batch_size", "head_learning_rate"),
    *("data", "few_shot", "augment", "max_augmented_samples"),
)


def _training(arguments: Arguments, identity: Identity) -> dict[str, Any]:
    """Return how the model was trained, by this run or by the one that wrote its checkpoint."""
    data, start = arguments.data, Path(arguments.run.model_name_or_path)
    if arguments.training.do_train:
        names = [Path(each).name for each in (*(data.dataset_name or ()), *(data.train_file or ()))]
        return identity | {"data": names, "train_batch_size": arguments.training.train_batch_size}
    earlier = read_outcomes(start) if (start / FILE_NAME).exists() else {}
    return earlier.get("settings", {}) | {"seed": earlier.get("seed")} | identity


def _system_name(arguments: Arguments, config: SyntaxBertConfig, is_augmented: bool) -> str:
    """Return a name such as dc+compare_words+random. A stock model goes by its own."""
    data, parts = arguments.data, [config.architecture]
    if config.architecture == "stock":
        parts = [Path(arguments.run.model_name_or_path).resolve().name]
    if config.compare_words:
        parts.append("compare_words")
    if config.freeze_encoder:
        parts.append("frozen")
    if is_augmented:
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


def describe(
    arguments: Arguments, model: SyntaxBertForSequenceClassification, identity: Identity
) -> dict[str, Any]:
    """Return the part of a run's record that is known before it is scored."""
    config, trained = model.config, _training(arguments, identity)
    is_given = trained["seed"] is None  # Nothing is known of how it was trained.
    encoder = Path(config.encoder_config.name_or_path).name  # The identity has its other settings.
    return {
        "settings": {"encoder": encoder} | {name: trained.get(name) for name in _OF_TRAINING},
        "system": _system_name(arguments, config, bool(trained.get("augment"))),
        "seed": trained["seed"],
        "is_given": is_given,
        "parameters": model.num_parameters(),
        "layer_sources": config.layer_sources,
    }
