"""Argument parsing that the subcommands share, without importing Transformers."""

import argparse
import json
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, get_type_hints

from syntaxbert.core.errors import InputError
from syntaxbert.core.writing import note_input
from syntaxbert.inference.options import model_settings
from syntaxbert.pages.tables import Table, print_tables
from syntaxbert.plugins import FLAG, HELP
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.readers.options import ReadOptions

if TYPE_CHECKING:
    from syntaxbert.inference.pipeline import SyntaxNliPipeline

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

    def add_model(self) -> None:
        """Take MODEL, as `checkpoint`."""
        self.add_argument("checkpoint", metavar="MODEL", help="Ours, or any stock NLI classifier.")

    def add_json(self) -> None:
        """Take the flag that `print_report` reads."""
        self.add_argument("--json", action="store_true", help="Print JSON and not tables.")

    def add_html(self) -> None:
        """Take the name of a page to write."""
        self.add_argument("--html", type=Path, metavar="PAGE", help="Also write a page.")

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


def load_model(
    flags: argparse.Namespace, options: AnnotationOptions | None = None, **settings: Any
) -> "SyntaxNliPipeline":
    """Load MODEL. Only now is torch imported, so that bad input is refused before that."""
    import syntaxbert.architectures  # noqa: F401
    from syntaxbert.inference.loading import load_pipeline

    return load_pipeline(flags.checkpoint, options, **model_settings(flags) | settings)


def print_report(flags: argparse.Namespace, report: object, tables: Iterable[Table]) -> None:
    """Print a command's results, as --json asks."""
    if flags.json:
        print(json.dumps(report, indent=2))
    else:
        print_tables(tables)
