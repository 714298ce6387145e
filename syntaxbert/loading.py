"""Load checkpoints for commands, turning what can go wrong into one message."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from safetensors import SafetensorError
from transformers import PreTrainedConfig

import syntaxbert.architectures  # noqa: F401
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig, SyntaxBertForSequenceClassification
from syntaxbert.pipeline import SyntaxNliPipeline
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.errors import InputError, first_line
from syntaxbert.processor import SyntaxBertProcessor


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


def load_pipeline(
    name: str, options: AnnotationOptions, device: str | None = None, **settings: Any
) -> SyntaxNliPipeline:
    """Load a checkpoint's pipeline. `settings` are config fields, or `trust_remote_code`."""
    if not is_checkpoint(name):
        raise InputError(f"{name} is not a SyntaxBERT checkpoint. Train one with run_nli.py.")
    with loading(name):
        model = SyntaxBertForSequenceClassification.from_pretrained(name, **settings)
        model.config.check_settings()
        processor = SyntaxBertProcessor.from_pretrained(name, config=model.config, options=options)
        return SyntaxNliPipeline(model, processor=processor, device=device)
