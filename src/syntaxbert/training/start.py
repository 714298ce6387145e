"""The model that a run starts from."""

from typing import Any

from transformers import AutoTokenizer

from syntaxbert.grafting.attach import graft
from syntaxbert.inference.loading import is_checkpoint, load_stock, loading
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig, SyntaxBertForSequenceClassification
from syntaxbert.modeling_syntaxbert.vocabularies import LABELS
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.tasks import Task, class_key
from syntaxbert.training.arguments import Arguments, settings_for
from syntaxbert.training.sources import SourceFinder

# A checkpoint's weights are tied to these, so continuing from one cannot change them.
FIXED_SETTINGS = (
    "architecture",
    "num_graph_layers",
    "dependency_labels",
    "graph_order",
    "num_frames",
    "role_size",
    "word_pooling",
)


def _new_model(arguments: Arguments, task: dict[str, Any]) -> tuple[Any, SyntaxBertProcessor]:
    name, given = arguments.run.model_name_or_path, arguments.model.given()
    settings = settings_for(given.get("architecture", "dc"), given) | task
    if given.get("keep_classifier"):
        settings = {"id2label": dict(enumerate(LABELS)), **settings}
        settings["base_labels"] = given.get("base_labels")
    with loading(name):
        model = SyntaxBertForSequenceClassification.from_encoder(
            name,
            control_seed=arguments.training.seed,
            meaning_version=arguments.annotation.meaning_version,
            **settings,
        )
        tokenizer = AutoTokenizer.from_pretrained(name, config=model.config.encoder_config)
        return model, SyntaxBertProcessor(tokenizer, model.config, arguments.annotation)


def _untrained(arguments: Arguments) -> tuple[Any, SyntaxBertProcessor]:
    """Take a stock classifier as it is, or with the shipped graft head."""
    name, settings = arguments.run.model_name_or_path, arguments.model.given()
    architecture = settings.pop("architecture", "stock")
    settings = settings_for(architecture, settings)
    if architecture == "stock":
        return load_stock(name, arguments.annotation, **settings)
    if architecture != "graft":
        raise InputError(
            f"{name} is a plain encoder or a stock classifier, so the layers of {architecture} "
            "would be random. Pass --do_train, or drop --architecture to score it as it is."
        )
    model = graft(name, base_labels=settings.pop("base_labels", None))
    with loading(name):
        model.config.update(settings)
        model.config.check_settings()
    return model, SyntaxBertProcessor(model.processor.tokenizer, model.config, arguments.annotation)


def _task_changes(arguments: Arguments, saved: Any, task: dict[str, Any]) -> dict[str, Any]:
    """Return what a checkpoint must change for the task of --text_columns."""
    if not task:
        return {}
    own, labels = Task.of(saved), task.get("id2label") or dict(enumerate(LABELS))
    is_known = set(map(class_key, labels.values())) <= set(map(class_key, own.labels))
    if task.get("problem_type", Task().kind) == own.kind and is_known:
        return {"text_columns": task["text_columns"]}
    if not arguments.run.ignore_mismatched_sizes or saved.keep_classifier:
        raise InputError(
            f"{saved.name_or_path} has the labels {', '.join(saved.labels)}, and the training rows "
            f"have {', '.join(list(labels.values())[:20])}. "
            + (
                "Its kept classifier fits no others."
                if saved.keep_classifier
                else "For a new classifier, pass --ignore_mismatched_sizes."
            )
        )
    numbered = {"id2label": labels, "label2id": {label: n for n, label in labels.items()}}
    return {"problem_type": None, **task, **numbered, "two_way": False}


def load_model(arguments: Arguments) -> tuple[Any, SyntaxBertProcessor]:
    """Continue from one of our checkpoints, or put new layers on an encoder."""
    name, settings = arguments.run.model_name_or_path, arguments.model.given()
    is_ours, trains = is_checkpoint(name), arguments.training.do_train
    task = SourceFinder(arguments).task_settings() if trains else {}
    if trains and settings.get("architecture") == "stock":
        raise InputError("A stock model is only scored. To fine-tune it, pass --architecture bert.")
    if not (is_ours or trains):
        return _untrained(arguments)
    with loading(name):
        saved = SyntaxBertConfig.from_pretrained(name) if is_ours else None
    if not saved or (trains and settings.get("keep_classifier") and not saved.keep_classifier):
        return _new_model(arguments, task)
    changes, settings = (
        _task_changes(arguments, saved, task),
        settings_for(saved.architecture, settings),
    )
    fixed = {
        key: settings.pop(key) for key in (*FIXED_SETTINGS, "keep_classifier") if key in settings
    }
    with loading(name):
        model = SyntaxBertForSequenceClassification.from_pretrained(
            name,
            trust_remote_code=arguments.run.trust_remote_code,
            dtype="float32" if trains else "auto",
            ignore_mismatched_sizes="id2label" in changes,
            **settings,
            **changes,
        )
        model.origin = None  # The Trainer saves the processor itself.
        if "id2label" in changes:
            model.classifier.reset_parameters()  # Even one of the same size means something else.
        for key, value in fixed.items():
            if value != getattr(model.config, key):
                raise InputError(
                    f"{name} has {key} {getattr(model.config, key)}, and its weights do not fit "
                    f"--{key} {value}. Drop the flag, or start from a plain encoder. "
                    '--keep_classifier adds layers to a "bert" checkpoint.'
                )
        options = arguments.annotation
        return model, SyntaxBertProcessor.from_pretrained(
            name, config=model.config, options=options
        )


def keep_reading_loss(config: Any, checkpoint: str, given: float | None) -> None:
    """Resume as the run began, since its optimiser's groups depend on this setting.

    A checkpoint whose config does not name it was trained without it.
    """
    with loading(checkpoint):
        saved = config.get_config_dict(checkpoint)[0].get("reading_loss", 0.0)
    if given not in (None, saved):
        raise InputError(
            f"{checkpoint} has reading_loss {saved}, and cannot resume with {given}. Drop the flag."
        )
    config.reading_loss = saved
