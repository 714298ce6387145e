"""Take over the weights of an ordinary Transformers checkpoint."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any

import torch
from transformers import (
    MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING,
    AutoConfig,
    AutoModel,
    AutoModelForSequenceClassification,
    PreTrainedConfig,
    PreTrainedModel,
)
from transformers.utils import logging

from syntaxbert.core.errors import InputError, refusing

from .packing import FAMILIES, run_padded
from .stock_head import StockHead, head_parts
from .stock_labels import label_names, read_base_labels
from .vocabularies import LABELS, TWO_WAY

logger = logging.get_logger("transformers.syntaxbert")

HUB_OPTIONS = ("cache_dir", "local_files_only", "revision", "subfolder", "token")


class ForeignHeadError(InputError):
    """Our head would not give a stock classifier's logits."""


def _load(kind: Any, name_or_path: str, **options: Any) -> tuple[PreTrainedModel, set[str]]:
    """Return an Auto class's model, and the names of the weights that its checkpoint lacks."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # Its report would call the absent classifier a problem.
    try:
        stock, report = kind.from_pretrained(
            name_or_path, output_loading_info=True, **{"dtype": torch.float32} | options
        )
    finally:
        logging.set_verbosity(verbosity)
    return stock, set(report["missing_keys"])


def load_trained_classifier(name_or_path: str, **options: Any) -> PreTrainedModel:
    """Return a stock classifier that lacks no weight."""
    stock, missing = _load(AutoModelForSequenceClassification, name_or_path, **options)
    if missing:
        raise ValueError(
            f"It lacks {len(missing)} weights, such as {min(missing)}, so it is a plain encoder "
            "and no trained classifier. Give a fine-tuned model, or train one with run_nli.py."
        )
    return stock


def encoder_of(model: PreTrainedModel) -> PreTrainedModel:
    """Return the part that gives each piece its state: all of it, unless it has a decoder too."""
    return model.get_encoder() if model.config.is_encoder_decoder else model


def _trial_batch() -> dict[str, torch.Tensor]:
    ids = torch.arange(4, 12)[None]
    return {"input_ids": ids, "attention_mask": torch.ones_like(ids)}


@torch.no_grad()
def _check_states(stock: PreTrainedModel) -> None:
    """Refuse a model that needs more than text, or gives no state for each piece."""
    problem = f"A {stock.config.model_type} gives no state for each piece of a text"
    batch = _trial_batch()
    with refusing(problem, "Give a text encoder."):
        states = run_padded(encoder_of(stock.base_model), batch).last_hidden_state
        states.view(*batch["input_ids"].shape, stock.config.hidden_size)


@torch.no_grad()
def _check_head(stock: PreTrainedModel, output: str, head: StockHead) -> None:
    """Refuse a classifier whose head we would run otherwise than it does."""
    batch = _trial_batch()
    try:
        summary = StockHead.forward(head, stock.base_model(**batch).last_hidden_state, batch)
        logits = stock.get_submodule(output)(summary["pooler_output"])
        torch.testing.assert_close(logits, stock(**batch).logits, atol=1e-4, rtol=1e-3)
    except (AssertionError, AttributeError, RuntimeError, TypeError, ValueError):
        kind = stock.config.model_type
        message = f"The classifier of a {kind} cannot be taken over. Pass --keep_classifier false."
        raise ForeignHeadError(message) from None


def copy_stock_weights(
    stock: PreTrainedModel, missing: set[str], model: PreTrainedModel, meanings: Sequence[str]
) -> PreTrainedModel:
    """Return `model` with the stock encoder. Where that has a stock head, copy the head too.

    Args:
        meanings: the labels of the stock outputs. With none, the output layer is a new one.
    """
    is_ours = isinstance(stock, type(model))
    source = stock.base_model.encoder if is_ours else encoder_of(stock.base_model)
    encoder = model.syntaxbert.encoder
    names = list(encoder.state_dict())
    prefix = next(path for path, module in stock.named_modules() if module is source)
    absent = [name for name in names if f"{prefix}.{name}".lstrip(".") in missing]
    if absent:
        raise ValueError(
            f"{stock.name_or_path} lacks {len(absent)} encoder weights, such as {absent[0]}. "
            "Download or save it again."
        )
    weights = source.state_dict()
    encoder.load_state_dict({name: weights[name] for name in names})
    if model.kept_classifier:
        readout, output = model.kept_classifier, model.kept_classifier.output
    elif model.config.architecture == "bert" and (is_ours or not model.config.plain_head):
        readout, output = model.syntaxbert.readout, model.classifier
    else:
        return model

    head = head_parts(stock, source)
    for part in readout.paths:
        getattr(readout, part).load_state_dict(stock.get_submodule(head[part]).state_dict())
    if source.config.model_type not in FAMILIES and not is_ours:
        _check_head(stock, head["output"], readout)
    tensors = stock.get_submodule(head["output"]).state_dict()
    if meanings:
        found = [label.lower() for label in meanings]
        order = [found.index(label.lower()) for label in model.config.labels]
        output.load_state_dict({name: tensor[order] for name, tensor in tensors.items()})
    elif f"{head['output']}.weight" in missing and len(tensors["weight"]) == output.out_features:
        output.load_state_dict(tensors)
    return model


def _are_same(first: Iterable[str], second: Iterable[str]) -> bool:
    return sorted(map(str.lower, first)) == sorted(map(str.lower, second))


def _serves(own: list[str], task: PreTrainedConfig) -> bool:
    """Whether a trained classifier with these labels is one for the task. Refuse if unclear."""
    if _are_same(own, task.labels) or len(own) == len(task.labels) == 1:
        return True
    is_unnamed = "LABEL_0" in (*own, *task.labels)
    shares_a_label = {*map(str.lower, own)} & {*map(str.lower, task.labels)}
    may_serve = len(own) == len(task.labels) if is_unnamed else shares_a_label
    if task.is_nli or may_serve:
        raise InputError(
            f"It has a trained classifier for {', '.join(own[:20])}, and the task's labels are "
            f"{', '.join(task.labels[:20])}. Keep it with --keep_classifier, and --base_labels "
            "if its outputs need naming, or start a new one with --keep_classifier false."
        )
    logger.warning(f"The task has other labels than {', '.join(own[:20])}: its classifier is new.")
    return False


def _kept_task(
    stock_config: PreTrainedConfig, given: str | Sequence[str] | None, settings: dict[str, Any]
) -> list[str]:
    """Give `settings` the task of the classifier that is kept, and return its outputs' labels."""
    wanted = tuple((settings.get("id2label") or {}).values())
    if not given and _are_same(wanted, label_names(stock_config)):
        return label_names(stock_config)
    try:
        meanings = read_base_labels(stock_config, given)
        labels = list(LABELS if len(meanings) == len(LABELS) else TWO_WAY)
    except ValueError:
        if wanted == LABELS:
            raise
        named = given.split(",") if isinstance(given, str) else given
        labels = meanings = list(named or label_names(stock_config))
        settings.setdefault("problem_type", stock_config.problem_type)
    if wanted and wanted != LABELS and len(meanings) > 1:
        known = {label.lower() for label in meanings}
        if not known.issuperset(label.lower() for label in wanted):
            raise InputError(
                f"Its labels are {', '.join(meanings)}, and the task's are {', '.join(wanted)}. "
                "Name its outputs in order with --base_labels, or pass --keep_classifier false."
            )
    is_other_kind = wanted and (len(wanted) > 1) != (len(labels) > 1)
    if len(labels) != stock_config.num_labels or is_other_kind:
        raise ValueError(f"Its {stock_config.num_labels} outputs do not fit the task's labels.")
    settings["id2label"] = dict(enumerate(labels))
    return meanings


def start_from(
    model_class: type[PreTrainedModel], name_or_path: str, settings: dict[str, Any]
) -> PreTrainedModel:
    """Return a new model around the weights of a stock checkpoint, or of our own `bert`."""
    hub = {key: settings.pop(key) for key in HUB_OPTIONS if key in settings}
    base_labels = settings.pop("base_labels", None)
    keeps = settings.pop("keep_classifier", None)
    if keeps is None and base_labels:
        keeps = True

    stock_config = settings.pop("config", None) or AutoConfig.from_pretrained(name_or_path, **hub)
    encoder_config = stock_config
    is_ours = stock_config.model_type == "syntaxbert"
    if is_ours:
        if stock_config.architecture != "bert":
            raise ValueError(
                f'It has the layers of "{stock_config.architecture}" already. Start from an '
                'encoder, a stock classifier or a "bert" checkpoint.'
            )
        stock_config, encoder_config = stock_config.unmerged(), stock_config.encoder_config
        settings.setdefault("text_columns", stock_config.text_columns)
    has_classifier = type(encoder_config) in MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING
    if not has_classifier or (is_ours and stock_config.plain_head):
        settings["plain_head"] = True
    encoder_config.dtype = torch.float32  # However it was saved: small updates vanish in half.
    config = model_class.config_class(encoder_config=encoder_config, **settings)

    missing: set[str] = set()
    if is_ours:
        stock = model_class.from_pretrained(name_or_path, dtype=torch.float32, **hub)
    elif keeps:
        stock = load_trained_classifier(name_or_path, config=deepcopy(stock_config), **hub)
    elif not has_classifier:
        keeps = False
        stock, missing = _load(AutoModel, name_or_path, config=deepcopy(stock_config), **hub)
    else:
        own = deepcopy(stock_config)
        if not any("Classif" in kind for kind in own.architectures or ["Classifier"]):
            own.num_labels = config.num_labels  # A seed then draws the stock script's classifier.
        stock, missing = _load(AutoModelForSequenceClassification, name_or_path, config=own, **hub)
    if not is_ours and encoder_config.model_type not in FAMILIES:
        _check_states(stock)
    if keeps is None:
        keeps = not missing and _serves(label_names(stock_config), config)

    meanings = []
    if keeps:
        meanings = _kept_task(stock_config, base_labels, settings)
        if base_labels:
            encoder_config.id2label = dict(enumerate(meanings))
        settings.setdefault("two_way", is_ours and stock_config.two_way)
        config = model_class.config_class(
            encoder_config=encoder_config, keep_classifier=True, **settings
        )
    try:
        model = copy_stock_weights(stock, missing, model_class(config), meanings)
    except ForeignHeadError:
        if keeps:
            raise
        config.plain_head = True
        model = copy_stock_weights(stock, missing, model_class(config), meanings)
    if config.plain_head and config.architecture == "bert":
        logger.warning("This encoder has no stock head that we can run, so bert takes the mean.")
    model.seen = stock.seen if is_ours else None
    return model
