"""Take over the weights of an ordinary Transformers checkpoint."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForSequenceClassification
from transformers.utils import logging

from .encoders import family_of
from .stock_labels import read_base_labels
from .vocabularies import LABELS, TWO_WAY

logger = logging.get_logger("transformers.syntaxbert")


def load_stock_classifier(name_or_path: str, **options: Any) -> tuple[Any, set[str]]:
    """Return the stock classifier, and the names of the weights that its checkpoint lacks."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # Its report would call the absent classifier a problem.
    try:
        stock, report = AutoModelForSequenceClassification.from_pretrained(
            name_or_path, output_loading_info=True, **{"dtype": torch.float32} | options
        )
    finally:
        logging.set_verbosity(verbosity)
    return stock, set(report["missing_keys"])


def load_trained_classifier(name_or_path: str, **options: Any) -> Any:
    """Return a stock classifier that lacks no weight."""
    stock, missing = load_stock_classifier(name_or_path, **options)
    if missing:
        raise ValueError(
            f"It lacks {len(missing)} weights, such as {min(missing)}, so it is a plain encoder "
            "and no trained classifier. Give a fine-tuned model, or train one with run_nli.py."
        )
    return stock


def _parts(stock: Any) -> tuple[Any, dict[str, str | None]]:
    """Return a classifier's encoder, and the names of its head's modules. It may be our `bert`."""
    if stock.config.model_type == "syntaxbert":
        names = {"dense": "syntaxbert.readout.dense", "norm": "syntaxbert.readout.norm"}
        return stock.base_model.encoder, {**names, "output": "classifier"}
    family = family_of(stock.config)
    return stock.base_model, {"dense": family.dense, "norm": family.norm, "output": family.output}


def copy_stock_weights(
    stock: Any, missing: set[str], model: Any, meanings: Sequence[str] | None = None
) -> None:
    """Copy the encoder into `model`. Where that has a stock head, copy the head too.

    Args:
        meanings: the stock outputs' labels, in place of their own names.
    """
    (source, head), encoder = _parts(stock), model.syntaxbert.encoder
    names, weights = list(encoder.state_dict()), source.state_dict()
    absent = [name for name in names if f"{stock.base_model_prefix}.{name}" in missing]
    if absent:
        raise ValueError(
            f"{stock.name_or_path} lacks {len(absent)} encoder weights, such as {absent[0]}. "
            "Download or save it again."
        )
    encoder.load_state_dict({name: weights[name] for name in names})
    if model.kept_classifier:
        readout, output = model.kept_classifier, model.kept_classifier.output
    elif model.config.architecture == "bert":
        readout, output = model.syntaxbert.readout, model.classifier
    else:
        return

    for part in ("dense", "norm"):
        if head[part] and f"{head[part]}.weight" not in missing:
            getattr(readout, part).load_state_dict(stock.get_submodule(head[part]).state_dict())
    if f"{head['output']}.weight" in missing:
        return
    found = [label.lower() for label in meanings or _names(stock.config)]
    wanted = [label.lower() for label in model.config.labels]
    if sorted(found) != sorted(wanted):
        logger.warning(
            f"The labels of {stock.name_or_path} are {', '.join(found)}, and not "
            f"{', '.join(wanted)}, so its output layer is replaced by a new one."
        )
        return
    order, tensors = (
        list(map(found.index, wanted)),
        stock.get_submodule(head["output"]).state_dict(),
    )
    output.load_state_dict({name: tensor[order] for name, tensor in tensors.items()})


def _names(stock_config: Any) -> list[str]:
    return [str(label) for _, label in sorted(stock_config.id2label.items())]


def _kept_task(stock_config: Any, settings: dict[str, Any]) -> list[str]:
    """Give `settings` the task of the classifier that is kept, and return its outputs' labels."""
    given, wanted = settings.pop("base_labels", None), settings.get("id2label")
    try:
        meanings = read_base_labels(stock_config, given)
        labels = list(LABELS if len(meanings) == len(LABELS) else TWO_WAY)
    except ValueError:
        if wanted and tuple(wanted.values()) == LABELS:
            raise
        labels = meanings = _names(stock_config)
        if given:
            labels = meanings = given.split(",") if isinstance(given, str) else list(given)
        settings.setdefault("problem_type", stock_config.problem_type)
    if wanted and len(meanings) > 1 and tuple(wanted.values()) != LABELS:
        known = {label.lower() for label in meanings}
        if not known.issuperset(label.lower() for label in wanted.values()):
            raise ValueError(
                f"Its labels are {', '.join(meanings)}, and the task's are "
                f"{', '.join(wanted.values())}. Name its outputs in order with --base_labels, or "
                "drop --keep_classifier."
            )
    if len(labels) != stock_config.num_labels or (
        wanted and (len(wanted) > 1) != (len(labels) > 1)
    ):
        raise ValueError(f"Its {stock_config.num_labels} outputs do not fit the task's labels.")
    settings["id2label"] = dict(enumerate(labels))
    settings.setdefault("max_words", None)
    return meanings


def start_from(model_class: Any, name_or_path: str, settings: dict[str, Any]) -> Any:
    """Return a new model around the weights of a stock checkpoint, or of our own `bert`."""
    encoder_config, meanings = AutoConfig.from_pretrained(name_or_path), None
    is_ours = encoder_config.model_type == "syntaxbert"
    if is_ours and encoder_config.architecture != "bert":
        raise ValueError(
            f'It has the layers of "{encoder_config.architecture}" already. Start from an encoder, '
            'a stock classifier or a "bert" checkpoint.'
        )
    if settings.get("keep_classifier"):
        meanings = _kept_task(encoder_config, settings)
    if is_ours:
        settings.setdefault("text_columns", encoder_config.text_columns)
        settings.setdefault("two_way", bool(meanings and encoder_config.two_way))
        encoder_config = encoder_config.encoder_config
    encoder_config.dtype = torch.float32  # However it was saved: small updates vanish in half.
    config = model_class.config_class(encoder_config=encoder_config, **settings)
    missing: set[str] = set()
    if is_ours:
        stock = model_class.from_pretrained(name_or_path, dtype=torch.float32)
    elif meanings:
        stock = load_trained_classifier(name_or_path)
    else:
        stock, missing = load_stock_classifier(name_or_path)
    model = model_class(config)
    copy_stock_weights(stock, missing, model, meanings)
    return model
