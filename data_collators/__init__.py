"""Features to padded, batch-first tensors."""

from syntaxbert.data_collators.collator import SyntaxCollator

__all__ = ["SyntaxCollator"]
