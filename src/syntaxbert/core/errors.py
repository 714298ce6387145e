"""The error that stands for a user's mistake, worded for a command or for a Python caller."""

import importlib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from types import ModuleType

# The flags that are also arguments in Python, under the same names.
_SWITCHES = "reparse skip_blank trust_remote_code int8 skip_label_check keep_classifier".split()
_SETTINGS = (
    *("parser", "parser_model", "srl", "num_proc", "cache_dir", "meaning_version"),
    *("base_labels", "backend", "dtype", "device", "batch_size", "revision", "threshold"),
)
_FLAG = re.compile(
    rf"(?<![\w\"/-])--(?P<name>{'|'.join((*_SWITCHES, *_SETTINGS))})\b"
    r"(?: (?P<value>(?:spacy|stanza|rules|allennlp|onnx|torch|cpu|false|[\w-]+(?:,[\w-]+)+)\b))?"
)
_running_commands: list[object] = []


@contextmanager
def naming_flags() -> Iterator[None]:
    """Have messages name flags, in every thread, while a command runs."""
    _running_commands.append(object())
    try:
        yield
    finally:
        _running_commands.pop()


def _as_argument(flag: re.Match[str]) -> str:
    name, value = flag["name"], flag["value"]
    if value:
        return f"{name}=False" if value == "false" else f'{name}="{value}"'
    return f"{name}=True" if name in _SWITCHES else f"{name}="


def worded(message: str, python: str | None = None) -> str:
    """Word a message that names flags for whoever is calling.

    A command gets it as it is. A Python caller gets `python`, or else the message with arguments
    in place of flags: `reparse=True` for --reparse, and `parser="spacy"` for --parser spacy.
    """
    if _running_commands:
        return message
    if " in Python" in message:  # It gives both forms itself.
        return python or message
    return python or _FLAG.sub(_as_argument, message)


class InputError(ValueError):
    """Bad data or settings. The message gives the cause and the fix, and commands exit with 2.

    Args:
        python: the whole message for a Python caller, where the fix is a flag that Python lacks.
    """

    def __init__(self, message: str, python: str | None = None) -> None:
        super().__init__(message)
        self.message, self.python = message, python

    def __str__(self) -> str:
        return worded(self.message, self.python)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place`, such as "pairs.tsv, row 3", before any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        python = error.python and f"{place}: {error.python}"
        raise InputError(f"{place}: {error.message}", python) from None


def check_names(given: Iterable[str], known: Iterable[str], kind: str = "setting") -> None:
    """Refuse a name that nothing uses, and offer the nearest that something does."""
    by_letters = {name.casefold(): name for name in known}
    for name in given:
        if name not in by_letters.values():
            close = get_close_matches(name.casefold(), by_letters, n=1)
            advice = f"Did you mean {by_letters[close[0]]}?" if close else "Drop it."
            raise InputError(f'"{name}" is no {kind}. {advice}')


def require(module: str, requirement: str | None = None) -> ModuleType:
    """Import an optional library, or say how to install it.

    Transformers demands every library that remote code names in an import statement, so code that
    is bundled into checkpoints reaches its parsers through this function.
    """
    fix = f"Install it with: pip install {requirement or module}"
    with refusing(f"{module} is needed but cannot be imported", fix, ImportError):
        return importlib.import_module(module)


def first_line(error: BaseException) -> str:
    """Shorten another library's error, to quote it inside ours."""
    lines = str(error).strip().splitlines()
    return lines[0][:300].rstrip(".") if lines else type(error).__name__


@contextmanager
def refusing(problem: str, fix: str, *kinds: type[Exception]) -> Iterator[None]:
    """Report another library's error, of these kinds or of any, as "PROBLEM (cause). FIX"."""
    caught = kinds or (Exception,)
    try:
        yield
    except (InputError, MemoryError):
        raise
    except caught as error:
        raise InputError(f"{problem} ({first_line(error)}). {fix}") from None
