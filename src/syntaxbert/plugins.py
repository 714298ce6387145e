"""`--plugins`: Python files that register architectures."""

import sys
import traceback
from collections.abc import Iterable, Sequence
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from syntaxbert.core.errors import InputError, first_line
from syntaxbert.core.writing import note_input

FLAG = "--plugins"
HELP = "Python files that register architectures."
# The files that this process has loaded. The runs that `compare` starts are given the same.
LOADED: list[Path] = []


def take_plugins(argv: Sequence[str]) -> list[str]:
    """Load the files after `--plugins`, wherever it stands, and return the other arguments.

    They load before any parser is built, since their settings become flags.
    """
    rest, waiting = [], list(argv)
    while waiting:
        argument = waiting.pop(0)
        flag, equals, first = argument.partition("=")
        if flag != FLAG:
            rest.append(argument)
            continue
        if not equals and (not waiting or waiting[0].startswith("--")):
            raise InputError(f"{FLAG} needs a file. Give one, as in {FLAG} my_layer.py.")
        files = [first if equals else waiting.pop(0)]
        while waiting and waiting[0].endswith(".py") and not waiting[0].startswith("--"):
            files.append(waiting.pop(0))
        load_plugins(files)
    return rest


def load_plugins(files: Iterable[str]) -> None:
    """Run each file once, and check that a checkpoint can carry what it registers."""
    for name in files:
        note_input(name)
        if (path := Path(name).resolve()) in LOADED:
            continue
        if not path.is_file() or path.suffix != ".py":
            raise InputError(f"The plugin {name} is not a Python file. Check the path.")
        _run(name, path)
        LOADED.append(path)


def _run(name: str, path: Path) -> None:
    from syntaxbert.architectures import ARCHITECTURES
    from syntaxbert.modeling_syntaxbert.bundling import checkpoint_code

    before = dict(ARCHITECTURES)
    spec: Any = spec_from_file_location(f"syntaxbert_plugin_{len(LOADED)}", path)
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.append(str(path.parent))  # It may import the files beside it.
    try:
        spec.loader.exec_module(module)
        added = [each for key, each in ARCHITECTURES.items() if before.get(key) is not each]
        for architecture in added:
            checkpoint_code(architecture.source, architecture.layers)
    except Exception as error:
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)
        ]
        place = f"{name}, line {lines[-1]}" if lines else name
        raise InputError(
            f"{place}: {type(error).__name__}: {first_line(error)}. Correct the plugin."
        ) from None
    if not added:
        raise InputError(
            f"{name} registers no architecture. Call syntaxbert.register_architecture in it, "
            'outside any `if __name__ == "__main__"`.'
        )
