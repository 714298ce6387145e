"""Label pairs: one line of {"id", "label", "scores", "truncated"} per row, in order."""

from collections.abc import Sequence

from syntaxbert.commands.flags import Parser, collect, note_checkpoint, saved_config
from syntaxbert.console import collect_seldom
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Record
from syntaxbert.preprocessing.writing import check_output, to_line, write_jsonl


def main(argv: Sequence[str]) -> None:
    """Predict with the checkpoint's own parser and labeller, unless others are named."""
    parser = Parser("predict", __doc__, AnnotationOptions, ReadOptions)
    parser.add_checkpoint()
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--output", help="Write to this file and not to standard output.")
    parser.add_argument("--batch_size", type=int, default=64)
    parser.add_argument(
        "--device", help="Such as cpu or cuda:0. By default, a GPU if there is one."
    )
    parser.add_argument("--structure_control", help="random, chain, unlabelled or none.")
    parser.add_argument("--shuffle_words", action="store_true", help="Shuffle each side's words.")
    parser.add_argument("--max_words", type=int, help="Words read on each side.")
    flags = parser.parse_args(argv)
    collect_seldom()
    saved, reading = saved_config(flags.checkpoint), collect(ReadOptions, flags)
    source = Source(flags.file, reading.for_model(saved.get("text_columns")) if saved else reading)
    if saved.get("model_type") == "syntaxbert" and "entailment" not in saved.get(
        "label2id", ["entailment"]
    ):
        source.task = None  # Its labels are not needed.
    note_checkpoint(flags.checkpoint)
    check_output(flags.output)
    with source.checked() as (records, ids):
        from syntaxbert.inference.loading import load_pipeline
        from syntaxbert.inference.prediction import prediction

        names = (
            "structure_control",
            "shuffle_words",
            "trust_remote_code",
            "max_words",
            "base_labels",
        )
        settings = {
            name: value
            for name in names
            if (value := getattr(flags, name)) is not None and value is not False
        }
        options = collect(AnnotationOptions, flags)
        pipeline = load_pipeline(flags.checkpoint, options, flags.device, **settings)
        unlabelled = (Record(place, row | {"label": None}) for place, row in records)
        annotated = pipeline.processor.annotation(unlabelled, len(ids), "Predicting")
        features = pipeline.processor.featurize(annotated, source.title)
        outputs = zip(ids, pipeline.outputs(features, flags.batch_size), strict=True)
        lines = [{"id": key, **prediction(each, pipeline.model.config)} for key, each in outputs]
    if flags.output:
        write_jsonl(flags.output, lines)
    else:
        print(*map(to_line, lines), sep="", end="", flush=True)
