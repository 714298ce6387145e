"""A `bert` model as the plain Transformers classifier that it equals."""

from copy import deepcopy
from pathlib import Path

from transformers import AutoModelForSequenceClassification, PreTrainedTokenizerBase

from syntaxbert.core.errors import InputError
from syntaxbert.core.ownership import replacing
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.modeling_syntaxbert.stock_head import head_parts


def save_as_stock(
    model: SyntaxBertForSequenceClassification, tokenizer: PreTrainedTokenizerBase, folder: Path
) -> None:
    """Write its weights, config and tokenizer, with no code."""
    config = model.config
    if config.architecture != "bert" or config.exported:
        raise InputError(
            f"Only a bert model on torch is a plain classifier, and this is {config.architecture}"
            f"{' in ONNX' if config.exported else ''}. Drop --stock, or give such a model."
        )
    if config.plain_head:
        raise InputError("This model's head is not its encoder's stock one. Drop --stock.")
    if config.two_way and len(config.unmerged().labels) > len(config.answers):
        raise InputError(
            "This model adds two of its three outputs up to non-entailment, which a plain "
            "classifier cannot do. Drop --stock to export it to ONNX."
        )
    own = deepcopy(config.encoder_config)
    own.update({name: getattr(config, name) for name in ("id2label", "label2id", "problem_type")})
    stock = AutoModelForSequenceClassification.from_config(own)
    # The stock encoder may also hold the head's first layer, as its pooler.
    stock.base_model.load_state_dict(model.syntaxbert.encoder.state_dict(), strict=False)
    for part, path in head_parts(stock, stock.base_model).items():
        trained = model.classifier if part == "output" else getattr(model.syntaxbert.readout, part)
        stock.get_submodule(path).load_state_dict(trained.state_dict())
    tokenizer = deepcopy(tokenizer)
    tokenizer.model_max_length = config.max_length
    for name in ("processor_class", "auto_map"):  # They would name our code.
        tokenizer.init_kwargs.pop(name, None)
    with replacing(folder) as into:
        stock.save_pretrained(into)
        tokenizer.save_pretrained(into)
