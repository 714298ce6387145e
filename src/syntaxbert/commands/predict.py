"""Label pairs: one line of {"id", "label", "scores", "truncated", "digest"} per row, in order."""

from collections.abc import Sequence
from itertools import tee

from syntaxbert.commands.flags import Parser, collect, load_model, saved_config
from syntaxbert.core.outputs import claim_output, rows_with
from syntaxbert.core.writing import print_lines, write_jsonl
from syntaxbert.evaluation.seen import origin, seen_by
from syntaxbert.inference.options import MODEL_OPTIONS
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Record

_READING = ("structure_control", "shuffle_words", "max_words")


def main(argv: Sequence[str]) -> None:
    """Predict with the checkpoint's own parser and labeller, unless others are named."""
    parser = Parser("predict", __doc__, AnnotationOptions, ReadOptions, *MODEL_OPTIONS)
    parser.add_model()
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--output", help="Write to this file and not to standard output.")
    parser.add_argument("--structure_control", help="random, chain, unlabelled or none.")
    parser.add_argument(
        "--shuffle_words", action="store_true", default=None, help="Shuffle each side's words."
    )
    parser.add_argument("--max_words", type=int, help="Words read on each side.")
    parser.add_overwrite()
    flags = parser.parse_args(argv)
    settings = {name: getattr(flags, name) for name in _READING}
    saved, reading = saved_config(flags.checkpoint), collect(ReadOptions, flags)
    source = Source(flags.file, reading.for_model(saved.get("text_columns")) if saved else reading)
    source.task = None  # Its labels are not needed.
    is_own = rows_with("id", "label", "scores", "truncated", without="premise")
    claim_output(flags.output, is_own, flags.overwrite)
    reads_layers = saved.get("architecture", "stock") not in ("stock", "bert")
    total = source.survey(check_structure=reads_layers and not flags.reparse)

    from syntaxbert.inference.prediction import prediction

    pipeline = load_model(flags, collect(AnnotationOptions, flags), **settings)
    seen, config = seen_by(flags.checkpoint), pipeline.model.config
    asked, answered = tee(Record(place, row | {"label": None}) for place, row in source)
    outputs = pipeline.answers(asked, name=source.title, total=total)
    lines = (
        {"id": row["id"], **prediction(output, config), **origin(row, seen)}
        for output, (_, row) in zip(outputs, answered, strict=True)
    )
    if flags.output:
        write_jsonl(flags.output, lines)
    else:
        print_lines(lines)
