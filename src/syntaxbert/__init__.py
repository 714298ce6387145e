"""Natural language inference with syntax and semantic roles, on top of Transformers.

Importing this package registers its models, processor and pipeline with Transformers.
docs/api.md describes the names below.
"""

from typing import TYPE_CHECKING

from syntaxbert import architectures as architectures
from syntaxbert.evaluation.modules import metric_path
from syntaxbert.grafting.attach import graft
from syntaxbert.inference.cross_encoder import CrossEncoder
from syntaxbert.pages.view import show
from syntaxbert.portable import (
    InputError,
    SyntaxBertConfig,
    SyntaxBertForSequenceClassification,
    SyntaxBertModel,
    SyntaxBertProcessor,
    SyntaxCollator,
    SyntaxNliPipeline,
    register_architecture,
    word_states,
)
from syntaxbert.version import __version__ as __version__

if TYPE_CHECKING:
    from syntaxbert.verification.verifier import Verifier

__all__ = [
    "CrossEncoder",
    "InputError",
    "SyntaxBertConfig",
    "SyntaxBertForSequenceClassification",
    "SyntaxBertModel",
    "SyntaxBertProcessor",
    "SyntaxCollator",
    "SyntaxNliPipeline",
    "Verifier",
    "graft",
    "metric_path",
    "register_architecture",
    "show",
    "word_states",
]


def __getattr__(name: str) -> "type[Verifier]":
    """Import `Verifier` at its first use, since nothing else here needs its libraries."""
    if name != "Verifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from syntaxbert.verification.verifier import Verifier

    return Verifier
