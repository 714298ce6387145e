"""The error that stands for a user's mistake."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


class InputError(ValueError):
    """Bad data or settings. The message gives the cause and the fix, and commands exit with 2."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place`, such as "pairs.tsv, row 3", before any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def require(module: str, requirement: str | None = None) -> ModuleType:
    """Import an optional library, or say how to install it.

    Transformers demands every library that remote code names in an import statement, so code that
    is bundled into checkpoints reaches its parsers through this function.
    """
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"{module} is needed but cannot be imported ({error}). "
            f"Install it with: pip install {requirement or module}"
        ) from None


def first_line(error: BaseException) -> str:
    """Shorten another library's error, to quote it inside ours."""
    lines = str(error).strip().splitlines()
    return lines[0][:300].rstrip(".") if lines else type(error).__name__
