"""Features to padded, batch-first tensors."""

from data_collators.collator import SyntaxCollator

__all__ = ["SyntaxCollator"]
