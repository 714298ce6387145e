"""Argument parsing that the subcommands share, without importing Transformers."""

import argparse
import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, NoReturn, TypeVar, get_type_hints

from syntaxbert.core.errors import InputError
from syntaxbert.core.writing import note_input
from syntaxbert.inference.options import ServingOptions
from syntaxbert.plugins import FLAG, HELP
from syntaxbert.preprocessing.readers.options import ReadOptions

Options = TypeVar("Options")


class Parser(argparse.ArgumentParser):
    """Takes its extra flags from dataclasses, and reports a mistake in one line."""

    def __init__(self, prog: str, description: str | None, *kinds: Any) -> None:
        super().__init__(f"syntaxbert {prog}", description=description, allow_abbrev=False)
        self.add_argument(FLAG, nargs="+", metavar="FILE", help=HELP)
        for kind in kinds:
            group = self.add_argument_group(kind.__doc__)
            for each in fields(kind):
                styles: dict[Any, dict[str, Any]] = {
                    bool: {"action": "store_true"},
                    int: {"type": int},
                    int | None: {"type": int},
                    list[str] | None: {"nargs": "+", "action": "extend"},
                }
                style = styles.get(get_type_hints(kind)[each.name], {})
                group.add_argument(f"--{each.name}", default=each.default, **each.metadata, **style)

    def add_checkpoint(self) -> None:
        """Take a checkpoint, and leave to run the plugin that it may carry."""
        self.add_argument("checkpoint", metavar="MODEL", help="Ours, or any stock NLI classifier.")
        self.add_argument(
            "--base_labels", help="What a stock model's outputs mean, in order, joined by commas."
        )
        self.add_argument(
            "--trust_remote_code", action="store_true", help="Run the plugin that it carries."
        )

    def add_overwrite(self) -> None:
        """Take the flag that every command has if it writes a file."""
        self.add_argument(
            "--overwrite", action="store_true", help="Replace a file that is not its own output."
        )

    def parse_known_args(self, *args: Any, **kwargs: Any) -> Any:
        """Note the annotators' local models, which are inputs too."""
        flags, unknown = super().parse_known_args(*args, **kwargs)
        for name in ("parser_model", "srl"):
            if place := getattr(flags, name, None):
                note_input(place, place.partition(":")[2] or place)
        return flags, unknown

    def error(self, message: str) -> NoReturn:
        """Give one message, without the usage."""
        raise InputError(f"{message}. See `{self.prog} --help`.")


def saved_config(name: str) -> dict[str, Any]:
    """Read a model's config.json without importing Transformers. Loading reports any fault."""
    from huggingface_hub import hf_hub_download

    try:
        path = (
            Path(name, "config.json")
            if Path(name).exists()
            else hf_hub_download(name, "config.json")
        )
        return dict(json.loads(Path(path).read_bytes()))
    except Exception:
        return {}


def collect(kind: type[Options], flags: argparse.Namespace) -> Options:
    """Fill a dataclass from parsed flags."""
    return kind(**{each.name: getattr(flags, each.name) for each in fields(kind)})  # type: ignore[arg-type]


def nli_options(flags: argparse.Namespace) -> ReadOptions:
    """Return the reading flags of a command that knows no other task."""
    if flags.text_columns:
        raise InputError(
            "This command is for NLI pairs. Name their columns with --premise_column and "
            "--hypothesis_column."
        )
    return collect(ReadOptions, flags)


_LOADING = ("base_labels", "trust_remote_code", "revision", "skip_label_check")


def add_loading(parser: Parser) -> None:
    """Take the flags that go with `--base_labels` and `--trust_remote_code`."""
    parser.add_argument("--revision", help="The model's branch, tag or commit on the Hub.")
    parser.add_argument(
        "--skip_label_check",
        action="store_true",
        help="Do not try a stock model's labels on a few plain pairs.",
    )


def add_model(parser: Parser) -> None:
    """Take MODEL, as `checkpoint`, with the flags for loading it and for running it."""
    parser.add_checkpoint()
    add_loading(parser)
    group = parser.add_argument_group(ServingOptions.__doc__)
    styles: dict[str, dict[str, Any]] = {
        "int8": {"action": "store_true"},
        "batch_size": {"type": int},
    }
    for each in fields(ServingOptions):
        group.add_argument(f"--{each.name}", **each.metadata, **styles.get(each.name, {}))


def loading_settings(flags: argparse.Namespace) -> dict[str, Any]:
    """Return the loading flags that were given, as keywords."""
    return {name: getattr(flags, name) for name in _LOADING if getattr(flags, name)}


def model_settings(flags: argparse.Namespace) -> dict[str, Any]:
    """Return what `add_model` took, as keywords for `load_pipeline` or `load_base`."""
    return loading_settings(flags) | asdict(collect(ServingOptions, flags))
