"""Put the trained head on a stock NLI classifier, and save the two as one checkpoint."""

from collections.abc import Sequence
from pathlib import Path

from syntaxbert.commands.flags import Parser, add_loading, loading_settings
from syntaxbert.core.console import collect_seldom
from syntaxbert.core.escaping import printable
from syntaxbert.core.writing import check_new_folder, reported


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
    parser.add_argument(
        "--trust_remote_code", action="store_true", help="Run the code that the model carries."
    )
    add_loading(parser)
    flags = parser.parse_args(argv)
    collect_seldom()
    check_new_folder(flags.output)

    from syntaxbert.grafting.attach import graft

    model = graft(flags.model, head=flags.head, **loading_settings(flags))
    with reported(Path(flags.output)):
        model.save_pretrained(flags.output)
    print(f"Saved {printable(flags.output)}. Label pairs with `syntaxbert predict`.")
