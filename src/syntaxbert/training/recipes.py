"""Recipes: YAML or JSON files of flags, which can extend other recipes."""

import argparse
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn, get_args, get_origin, get_type_hints

import yaml
from transformers import HfArgumentParser, TrainingArguments

from syntaxbert.core.errors import InputError, check_names, located
from syntaxbert.core.writing import note_input
from syntaxbert.preprocessing.readers.files import readable
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.training.recipe_names import find_recipe, shipped_recipes

MAX_RECIPE, MAX_NESTING, MAX_ALIASES = 100_000, 20, 20
_FLAGS = "https://huggingface.co/docs/transformers/main_classes/trainer"


def _check_shape(text: str, path: Path) -> None:
    """Refuse nesting and aliases that would take YAML's loader too long or too much memory."""
    depth = aliases = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > MAX_NESTING or aliases > MAX_ALIASES:
            raise InputError(
                f"{path} is nested too deeply. A recipe may have {MAX_NESTING} levels and "
                f"{MAX_ALIASES} aliases."
            )


def read_recipe(path: Path, trail: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Return a recipe's settings, over those of the recipes that its `extends` key names."""
    if path.resolve() in trail:
        raise InputError(f"{path} extends itself. Remove the loop.")
    if len(trail) > MAX_NESTING:
        raise InputError(f"{path} is extended through over {MAX_NESTING} recipes. Merge some.")
    note_input(path)
    with readable(path), open_text(path, MAX_RECIPE) as stream:
        text = stream.read().expandtabs(2)
        try:
            _check_shape(text, path)
            settings = yaml.safe_load(text)
        except InputError:
            raise
        except (yaml.YAMLError, ValueError) as error:
            raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path} must map flag names to values, as in `architecture: dc`.")
    bases = settings.pop("extends", [])
    merged: dict[str, Any] = {}
    bases = bases if isinstance(bases, list) else [bases]
    if not all(base and isinstance(base, str) for base in bases):
        raise InputError(f"{path}: extends must name a recipe, or list several. Correct it.")
    for base in bases:
        merged |= read_recipe(
            find_recipe(base, path.parent) or path.parent / base, (*trail, path.resolve())
        )
    return merged | settings


def leading_recipe(argv: Sequence[str]) -> Path | None:
    """Return the recipe that `[RECIPE] [flags]` starts with, if it does."""
    if not argv or argv[0].startswith("-"):
        return None
    if path := find_recipe(argv[0]):
        return path
    raise InputError(
        f'"{argv[0]}" is not a recipe. Give a YAML or JSON file, or one of '
        f"{', '.join(shipped_recipes())}."
    )


class RecipeParser(HfArgumentParser):
    """Parses `[RECIPE] [flags]`, where flags override the recipe."""

    def error(self, message: str) -> NoReturn:
        """Give one message, without the page of usage."""
        raise InputError(f"{message}. See --help.")

    def format_help(self) -> str:
        """Leave out the Trainer's flags, but for those whose default is ours."""
        theirs = {each.name for each in fields(TrainingArguments)} - self._defaults.keys()
        for action in self._actions:
            if action.dest in theirs - {"output_dir", "resume_from_checkpoint"}:
                action.help = argparse.SUPPRESS
        self.epilog = f"Every other flag of Transformers' TrainingArguments works too: {_FLAGS}"
        return super().format_help()

    def parse(self, argv: Sequence[str], defaults: dict[str, Any]) -> argparse.Namespace:
        """Return every flag's value. `defaults` replace the dataclasses' own."""
        argv = list(argv)
        actions = {action.dest: action for action in reversed(self._actions)}
        actions["resume_from_checkpoint"].nargs = "?"
        actions["resume_from_checkpoint"].const = "true"
        self.set_defaults(**defaults)
        scalars = {
            name
            for kind in self.dataclass_types
            for name, hint in get_type_hints(kind).items()
            if set(get_args(hint) or [hint]) <= {str, int, float, bool, type(None)}
            and get_origin(hint) is not list
        }
        if recipe := leading_recipe(argv):
            path = argv.pop(0)
            for name, value in read_recipe(recipe).items():
                with located(path):
                    check_names([str(name)], actions)
                if actions[name].nargs == "+" and value is not None:
                    values = value if isinstance(value, list) else [value]
                    value = [self._get_value(actions[name], str(each)) for each in values]
                elif value is False and actions[name].choices:
                    value = "no"  # YAML reads a bare `no` as false.
                elif name in scalars and isinstance(value, list | dict):
                    raise InputError(f"{path}: {name} takes one value. Correct it.")
                elif name in scalars and value is not None:
                    value = str(value)  # argparse converts and checks a default that is text.
                actions[name].required = False
                self.set_defaults(**{name: value})
        return self.parse_args(argv)
