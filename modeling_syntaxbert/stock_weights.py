"""Take over the weights of an ordinary Transformers checkpoint."""

from typing import Any

import torch
from transformers import AutoModelForSequenceClassification
from transformers.utils import logging

from .encoders import family_of
from .vocabularies import LABELS

logger = logging.get_logger("transformers.syntaxbert")


def load_stock_classifier(name_or_path: str) -> tuple[Any, set[str]]:
    """Return the stock classifier, and the names of the weights that its checkpoint lacks."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # Its report would call the absent classifier a problem.
    try:
        stock, report = AutoModelForSequenceClassification.from_pretrained(
            name_or_path, dtype=torch.float32, output_loading_info=True
        )
    finally:
        logging.set_verbosity(verbosity)
    return stock, set(report["missing_keys"])


def copy_stock_weights(stock: Any, missing: set[str], model: Any) -> None:
    """Copy the encoder into `model`, and for `bert` the head too, matching its labels by name."""
    encoder, weights = model.syntaxbert.encoder, stock.base_model.state_dict()
    names = list(encoder.state_dict())
    absent = [name for name in names if f"{stock.base_model_prefix}.{name}" in missing]
    if absent:
        raise ValueError(
            f"{stock.name_or_path} lacks {len(absent)} encoder weights, such as {absent[0]}. "
            "Download or save it again."
        )
    encoder.load_state_dict({name: weights[name] for name in names})
    if model.config.architecture != "bert":
        return

    family, readout = family_of(stock.config), model.syntaxbert.readout
    for name, module in ((family.dense, readout.dense), (family.norm, readout.norm)):
        if name and f"{name}.weight" not in missing:
            module.load_state_dict(stock.get_submodule(name).state_dict())
    if f"{family.output}.weight" in missing:
        return
    found = {label.lower(): number for number, label in stock.config.id2label.items()}
    if set(found) != set(LABELS):
        logger.warning(
            f"The labels of {stock.name_or_path} are {', '.join(found)}, and not "
            f"{', '.join(LABELS)}, so its output layer is replaced by a new one."
        )
        return
    order = [found[label] for label in LABELS]
    output = stock.get_submodule(family.output).state_dict()
    model.classifier.load_state_dict({name: tensor[order] for name, tensor in output.items()})
