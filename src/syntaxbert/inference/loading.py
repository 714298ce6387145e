"""Load checkpoints for commands, turning what can go wrong into one message."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from safetensors import SafetensorError
from transformers import AutoTokenizer, PreTrainedConfig

import syntaxbert.architectures  # noqa: F401
from syntaxbert.inference.pipeline import SyntaxNliPipeline
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig, SyntaxBertForSequenceClassification
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.errors import InputError, first_line


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Report a model that is absent, damaged or wrongly configured as the user's mistake."""
    try:
        yield
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{name}: {str(error).strip().splitlines()[0]}") from None
    except (OSError, RuntimeError, SafetensorError, KeyError, TypeError) as error:
        raise InputError(
            f"{name} could not be loaded ({first_line(error)}). Check the name or the path, and "
            "that its files are whole."
        ) from None


def is_checkpoint(name: str) -> bool:
    """Whether `name` is one of our checkpoints, and not a plain encoder."""
    with loading(name):
        settings, _ = PreTrainedConfig.get_config_dict(name)
        if not settings:
            raise OSError("it has no config.json")
    return settings.get("model_type") == SyntaxBertConfig.model_type


def load_stock(
    name: str, options: AnnotationOptions, **settings: Any
) -> tuple[Any, SyntaxBertProcessor]:
    """Load a stock NLI classifier as the `stock` architecture, which needs no parser."""
    settings.pop("trust_remote_code", None)
    with loading(name):
        model = SyntaxBertForSequenceClassification.from_encoder(
            name, **settings | {"architecture": "stock"}
        )
        tokenizer = AutoTokenizer.from_pretrained(name)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"{name} has no tokenizer files. Save its tokenizer there too.")
    return model.eval(), SyntaxBertProcessor(tokenizer, model.config, options)


def load_pipeline(
    name: str, options: AnnotationOptions, device: str | None = None, **settings: Any
) -> SyntaxNliPipeline:
    """Load the pipeline of a checkpoint, or of a stock NLI classifier.

    Args:
        settings: config fields, or `trust_remote_code`.
    """
    if not is_checkpoint(name):
        model, processor = load_stock(name, options, **settings)
    elif settings.get("base_labels"):
        raise InputError(f"{name} knows its labels. --base_labels is for stock classifiers.")
    else:
        with loading(name):
            model = SyntaxBertForSequenceClassification.from_pretrained(name, **settings)
            processor = SyntaxBertProcessor.from_pretrained(
                name, config=model.config, options=options
            )
    with loading(name):
        return SyntaxNliPipeline(model, processor=processor, device=device)
