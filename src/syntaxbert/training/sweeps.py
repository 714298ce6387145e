"""`compare --vary`: each value of a training setting makes a system."""

from collections.abc import Collection, Sequence
from itertools import product
from pathlib import Path
from urllib.parse import quote

from syntaxbert.core.errors import InputError, check_names
from syntaxbert.training.arguments import check_ranges, parse_flags, settings_for
from syntaxbert.training.identity import INCIDENTAL
from syntaxbert.training.systems import System

Sweep = dict[str, list[str]]  # Each setting's values, as they were typed.

_FOLDER_NAMES = {"few_shot": "shots"}


def read_sweep(entries: Sequence[str]) -> Sweep:
    """Read entries such as dropout=0,0.1."""
    sweep: Sweep = {}
    for entry in entries:
        name, _, listed = entry.partition("=")
        name, values = name.strip(" -").replace("-", "_"), list(map(str.strip, listed.split(",")))
        if not all(values) or name in sweep:
            raise InputError(f'--vary has "{entry}". Give each setting once, as NAME=A,B,C.')
        if name in ("seed", "architecture"):
            raise InputError(f"To vary the {name}, pass --{name}s.")
        sweep[name] = values
    return sweep


def check_sweep(sweep: Sweep, settings: Collection[str]) -> None:
    """Refuse a name that is no training setting, or that changes no result."""
    for name in sweep:
        check_names([name], settings, "training setting")
        if name.startswith(INCIDENTAL):
            raise InputError(
                f"--{name} does not change what a model learns, so it cannot be varied."
            )


def _options(
    command: list[str], system: System, name: str, values: list[str]
) -> dict[str, list[str]]:
    """Map a folder's name to the flags of each different value. The system's own flags win."""
    distinct: dict[str, tuple[str, list[str]]] = {}
    for value in values:
        flags = [f"--{name}", *([value] if Path(value).exists() else value.split())]
        parsed = parse_flags([*command, *flags, *system.flags()])
        check_ranges(parsed)
        taken = settings_for(system.architecture, parsed).get(name)
        folder = f"{_FOLDER_NAMES.get(name, name)}-{quote(value, safe='')}"
        distinct.setdefault(repr(taken), (folder, flags))
    options = dict(distinct.values())
    return options if len(options) > 1 else {"": next(iter(options.values()))}


def combinations(command: list[str], system: System, sweep: Sweep) -> list[tuple[Path, list[str]]]:
    """Return the folder and the flags of each combination of values that differs for a system."""
    options = [_options(command, system, *entry).items() for entry in sweep.items()]
    return [
        (Path(*(folder for folder, _ in chosen)), [flag for _, own in chosen for flag in own])
        for chosen in product(*options)
    ]
