"""Show one prediction with its evidence: parses, polarity, roles, co-attention or alignment."""

from collections.abc import Sequence

from syntaxbert.commands.flags import Parser, collect
from syntaxbert.core.outputs import claim_output, page_titled
from syntaxbert.core.writing import write_text
from syntaxbert.inference.options import MODEL_OPTIONS, model_settings
from syntaxbert.pages.tables import print_tables
from syntaxbert.preprocessing.annotation import AnnotationOptions


def main(argv: Sequence[str]) -> None:
    """Print the evidence, and draw it if asked."""
    parser = Parser("show", __doc__, AnnotationOptions, *MODEL_OPTIONS)
    parser.add_model()
    parser.add_argument("premise", metavar="PREMISE")
    parser.add_argument(
        "hypothesis", metavar="HYPOTHESIS", nargs="?", help="Unless it reads one text."
    )
    parser.add_html()
    parser.add_overwrite()
    flags = parser.parse_intermixed_args(argv)
    claim_output(flags.html, page_titled("Prediction"), flags.overwrite)

    from syntaxbert.pages.view import show

    options = vars(collect(AnnotationOptions, flags)) | model_settings(flags)
    view = show(flags.checkpoint, flags.premise, flags.hypothesis, **options)
    if flags.html:
        write_text(flags.html, view.html())
    print_tables(view.tables())
