"""The public names that every checkpoint carries. There, this module stands for `syntaxbert`."""

from syntaxbert.core.errors import InputError
from syntaxbert.data_collators.collator import SyntaxCollator
from syntaxbert.inference.pipeline import SyntaxNliPipeline
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert.architectures import ARCHITECTURES, register_architecture
from syntaxbert.modeling_syntaxbert.configuration_syntaxbert import SyntaxBertConfig
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import (
    SyntaxBertForSequenceClassification,
    SyntaxBertModel,
)
from syntaxbert.modeling_syntaxbert.words import word_states

__all__ = [
    "ARCHITECTURES",
    "InputError",
    "SyntaxBertConfig",
    "SyntaxBertForSequenceClassification",
    "SyntaxBertModel",
    "SyntaxBertProcessor",
    "SyntaxCollator",
    "SyntaxNliPipeline",
    "register_architecture",
    "word_states",
]
