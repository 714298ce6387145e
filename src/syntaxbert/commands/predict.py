"""Label pairs: one line of {"id", "label", "scores", "truncated", "digest"} per row, in order."""

from collections.abc import Iterable, Iterator, Sequence

from syntaxbert.commands.flags import Parser, collect, note_checkpoint, saved_config
from syntaxbert.commands.model_flags import add_model, model_settings
from syntaxbert.console import collect_seldom
from syntaxbert.evaluation.seen import Seen, origin, seen_by
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Record, Row
from syntaxbert.preprocessing.writing import check_output, to_line, write_jsonl

_READING = ("structure_control", "shuffle_words", "max_words")


def _unlabelled(records: Iterable[Record], seen: Seen, origins: list[Row]) -> Iterator[Record]:
    """Yield the rows without their labels, and add what names each one's text to `origins`."""
    for place, row in records:
        origins.append(origin(row, seen))
        yield Record(place, row | {"label": None})


def main(argv: Sequence[str]) -> None:
    """Predict with the checkpoint's own parser and labeller, unless others are named."""
    parser = Parser("predict", __doc__, AnnotationOptions, ReadOptions)
    add_model(parser)
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--output", help="Write to this file and not to standard output.")
    parser.add_argument("--structure_control", help="random, chain, unlabelled or none.")
    parser.add_argument(
        "--shuffle_words", action="store_true", default=None, help="Shuffle each side's words."
    )
    parser.add_argument("--max_words", type=int, help="Words read on each side.")
    flags = parser.parse_args(argv)
    collect_seldom()
    settings = model_settings(flags) | {name: getattr(flags, name) for name in _READING}
    saved, reading = saved_config(flags.checkpoint), collect(ReadOptions, flags)
    source = Source(flags.file, reading.for_model(saved.get("text_columns")) if saved else reading)
    is_ours = saved.get("model_type") == "syntaxbert"
    if is_ours and "entailment" not in saved.get("label2id", ["entailment"]):
        source.task = None  # Its labels are not needed.
    note_checkpoint(flags.checkpoint)
    check_output(flags.output)
    with source.checked() as (records, ids):
        from syntaxbert.inference.loading import load_pipeline
        from syntaxbert.inference.prediction import prediction

        pipeline = load_pipeline(flags.checkpoint, collect(AnnotationOptions, flags), **settings)
        origins: list[Row] = []
        rows = _unlabelled(records, seen_by(flags.checkpoint), origins)
        outputs = pipeline.answers(rows, name=source.title, total=len(ids))
        predictions = [prediction(output, pipeline.model.config) for output in outputs]
    lines = [
        {"id": key, **predicted, **named}
        for key, predicted, named in zip(ids, predictions, origins, strict=True)
    ]
    if flags.output:
        write_jsonl(flags.output, lines)
    else:
        print(*map(to_line, lines), sep="", end="", flush=True)
