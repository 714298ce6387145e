"""Show one prediction with its evidence: parses, polarity, roles, co-attention or alignment."""

from collections.abc import Sequence

from syntaxbert.commands.flags import Parser, add_model, collect, model_settings
from syntaxbert.core.console import collect_seldom
from syntaxbert.core.outputs import claim_output, page_titled
from syntaxbert.core.writing import write_text
from syntaxbert.pages.tables import print_tables
from syntaxbert.preprocessing.annotation import AnnotationOptions


def main(argv: Sequence[str]) -> None:
    """Print the evidence, and draw it if asked."""
    parser = Parser("show", __doc__, AnnotationOptions)
    add_model(parser)
    parser.add_argument("premise", metavar="PREMISE")
    parser.add_argument(
        "hypothesis", metavar="HYPOTHESIS", nargs="?", help="Unless it reads one text."
    )
    parser.add_argument("--html", metavar="FILE", help="Also write a page of pictures.")
    parser.add_overwrite()
    flags = parser.parse_intermixed_args(argv)
    collect_seldom()
    claim_output(flags.html, page_titled("Prediction"), flags.overwrite)

    from syntaxbert.pages.view import show

    options = vars(collect(AnnotationOptions, flags)) | model_settings(flags)
    view = show(flags.checkpoint, flags.premise, flags.hypothesis, **options)
    if flags.html:
        write_text(flags.html, view.html())
    print_tables(view.tables())
