"""Put the trained head on a stock NLI classifier, and save the two as one checkpoint."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from syntaxbert.commands.flags import Parser
from syntaxbert.core.escaping import printable
from syntaxbert.core.flags import flag
from syntaxbert.core.writing import check_new_folder, reported
from syntaxbert.inference.options import LoadingOptions, model_settings


@dataclass(kw_only=True)
class _Loading(LoadingOptions):
    """How the model is loaded."""

    base_labels: str | list[str] | None = flag("What its outputs mean, in order.", nargs="+")


def main(argv: Sequence[str]) -> None:
    """Write OUT whole, or not at all."""
    parser = Parser("graft", __doc__, _Loading)
    parser.add_argument("model", metavar="MODEL", help="A Hub id or a folder.")
    parser.add_argument("output", metavar="OUT", help="A new or empty folder.")
    parser.add_argument("--head", help="A graft checkpoint, whose head replaces the shipped one.")
    flags = parser.parse_args(argv)
    check_new_folder(flags.output)

    from syntaxbert.grafting.attach import graft

    model = graft(flags.model, head=flags.head, **model_settings(flags))
    with reported(Path(flags.output)):
        model.save_pretrained(flags.output)
    print(f"Saved {printable(flags.output)}. Label pairs with `syntaxbert predict`.")
