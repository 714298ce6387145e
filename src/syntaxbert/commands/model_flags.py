"""The flags of a command that loads a model and runs it."""

import argparse
from dataclasses import asdict, fields
from typing import Any

from syntaxbert.commands.flags import Parser, collect
from syntaxbert.inference.options import ServingOptions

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
