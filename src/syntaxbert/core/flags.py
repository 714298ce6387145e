"""Declare a dataclass's field as a flag, for our parser and for Transformers'."""

from dataclasses import field
from typing import Any


def flag(text: str, default: Any = None, **parsing: Any) -> Any:
    """Declare a flag with its help, and any other keywords of argparse."""
    return field(default=default, metadata={"help": text, **parsing})


def switch(text: str) -> Any:
    """Declare a flag that is true when it stands alone, and unset when it is absent."""
    return flag(text, nargs="?", const=True)
