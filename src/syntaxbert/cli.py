"""The `syntaxbert` command. Each subcommand is a module, imported only when it is called."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

from syntaxbert.core.console import collecting_seldom, command_line
from syntaxbert.plugins import take_plugins
from syntaxbert.version import __version__

COMMANDS = {
    "audit": "Find where an NLI model fails, on pairs made from your sentences.",
    "graft": "Put the trained head on a stock NLI classifier.",
    "verify": "Check answers against their sources, claim by claim.",
    "export": "Save a model with its encoder in ONNX, or a bert as a plain classifier.",
    "train": "Train and evaluate a model, as run_nli.py does.",
    "launch": "Train under Accelerate, with our launch settings.",
    "read": "Print any supported input as rows.",
    "annotate": "Add the missing words, dependencies, trees and roles.",
    "augment": "Make new labelled pairs from parses.",
    "predict": "Label pairs with a checkpoint or a stock model.",
    "score": "Score predictions, with breakdown tables.",
    "compare": "Train and compare architectures and controls over seeds.",
    "analyze": "Study parses, predictions and data sets.",
    "show": "Show one prediction with its evidence.",
    "check": "Tell whether this machine is ready to train.",
    "train-srl": "Train a semantic role labeller.",
}
_TRAINING = ("train", "train-srl", "check")


def main(argv: Sequence[str] | None = None) -> None:
    """Run a subcommand."""
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="syntaxbert", description="Natural language inference with syntax and semantic roles."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, text in COMMANDS.items():
        commands.add_parser(name, help=text)
    with command_line():
        argv = take_plugins(argv)
        name = parser.parse_args(argv[:1]).command
        with nullcontext() if name in _TRAINING else collecting_seldom():
            import_module(f"syntaxbert.commands.{name.replace('-', '_')}").main(argv[1:])
