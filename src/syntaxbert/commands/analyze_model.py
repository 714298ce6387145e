"""CHECKPOINT FILE: the score without each label, and with more and more wrong structure."""

from collections.abc import Sequence

from syntaxbert.analysis.reliance_report import TITLE, reliance_page, reliance_tables
from syntaxbert.commands.flags import Parser, collect, load_model, print_report
from syntaxbert.core.errors import InputError
from syntaxbert.core.outputs import claim_output, page_titled
from syntaxbert.core.writing import note_input, write_text
from syntaxbert.evaluation.seen import OverlapOption, Seen, check_choice, choose_rows, seen_by
from syntaxbert.inference.options import MODEL_OPTIONS
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.sampling import at_places
from syntaxbert.preprocessing.tasks import Task


def main(argv: Sequence[str]) -> None:
    """Score the labelled rows that the model did not train on."""
    parser = Parser(
        "analyze model", __doc__, AnnotationOptions, ReadOptions, OverlapOption, *MODEL_OPTIONS
    )
    parser.add_model()
    parser.add_argument("file", metavar="FILE")
    parser.add_html()
    parser.add_json()
    parser.add_overwrite()
    flags = parser.parse_args(argv)
    note_input(flags.file)
    claim_output(flags.html, page_titled(TITLE), flags.overwrite)

    from syntaxbert.analysis.reliance import reliance

    pipeline = load_model(flags, collect(AnnotationOptions, flags))
    config = pipeline.model.config
    if not {"dependencies", "tree", "frames"}.intersection(config.layers):
        raise InputError(f"{flags.checkpoint} reads no structure. Give a model that does.")
    if config.is_regression:
        raise InputError(f"{flags.checkpoint} predicts values, so it has no accuracy to study.")
    source = Source(flags.file, collect(ReadOptions, flags).for_model(config.text_columns))
    source.task = Task.of(config)
    source.survey(check_structure=not flags.reparse)
    seen = seen_by(flags.checkpoint) if collect(OverlapOption, flags).drops_overlap else Seen()
    given = list(source)
    choice = choose_rows((record.row for record in given), seen, None)
    check_choice(choice, source.title, flags.checkpoint)
    source.check_neutral_is_clear(choice.labels)
    records = [record for record in at_places(given, choice.places) if record.row["label"]]
    report = reliance(pipeline, records, source.title)
    if flags.html:
        write_text(flags.html, reliance_page(report))
    print_report(flags, report, reliance_tables(report))
