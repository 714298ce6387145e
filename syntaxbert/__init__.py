"""Natural language inference with syntax and semantic roles, on top of Transformers.

Importing this package registers its models, processor and pipeline with Transformers.
"""

import sys
from pathlib import Path

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "SyntaxBertConfig",
    "SyntaxBertForSequenceClassification",
    "SyntaxBertModel",
    "SyntaxBertProcessor",
    "SyntaxCollator",
    "SyntaxNliPipeline",
    "metric_path",
    "show",
]


def _started_as_command() -> bool:
    if sys.argv[:1] == ["-m"]:
        return sys.orig_argv[-len(sys.argv)] == __name__
    return Path("".join(sys.argv[:1])).stem == __name__


# Importing torch takes seconds, and most commands do without it.
if not _started_as_command():
    from data_collators import SyntaxCollator
    from modeling_syntaxbert import (
        SyntaxBertConfig,
        SyntaxBertForSequenceClassification,
        SyntaxBertModel,
    )
    from preprocessing.errors import InputError
    from syntaxbert.evaluation.modules import metric_path
    from syntaxbert.pipeline import SyntaxNliPipeline
    from syntaxbert.processor import SyntaxBertProcessor
    from syntaxbert.view import show
