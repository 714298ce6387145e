"""Put the trained head on a stock NLI classifier, and save the two as one checkpoint."""

from collections.abc import Sequence
from pathlib import Path

from syntaxbert.commands.flags import Parser
from syntaxbert.console import collect_seldom
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.escaping import printable
from syntaxbert.preprocessing.writing import atomic_folder


def main(argv: Sequence[str]) -> None:
    """Write OUT whole, or not at all."""
    parser = Parser("graft", __doc__)
    parser.add_argument("model", metavar="MODEL", help="A Hub id or a folder.")
    parser.add_argument("output", metavar="OUT", help="A new or empty folder.")
    parser.add_argument(
        "--base_labels",
        nargs="+",
        help="What the model's outputs mean, in its order: contradiction,entailment,neutral.",
    )
    parser.add_argument("--head", help="A graft checkpoint, whose head replaces the shipped one.")
    flags = parser.parse_args(argv)
    collect_seldom()
    output = Path(flags.output).resolve()
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{flags.output} exists and is not an empty folder. Name a new one.")

    from syntaxbert.grafting.attach import graft

    model = graft(flags.model, base_labels=flags.base_labels, head=flags.head)
    with atomic_folder(output) as partial:
        model.save_pretrained(partial)
    print(f"Saved {printable(flags.output)}. Label pairs with `syntaxbert predict`.")
