"""Features to padded, batch-first tensors."""

from syntaxbert.data_collators.collator import SyntaxCollator

__all__ = ["SyntaxCollator"]

if __name__ == "data_collators":
    from syntaxbert._aliases import alias

    alias(__name__)
