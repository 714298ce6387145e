"""Label pairs: one line of {"id", "label", "scores"} per row, in order."""

from collections.abc import Sequence

from preprocessing.annotation import AnnotationOptions
from preprocessing.readers.options import ReadOptions
from preprocessing.readers.source import Source
from preprocessing.writing import to_line, write_jsonl
from syntaxbert.commands.flags import Parser, collect
from syntaxbert.evaluation.predictions import prediction_line


def main(arguments: Sequence[str]) -> None:
    """Predict with the checkpoint's own parser and labeller, unless others are named."""
    parser = Parser("predict", __doc__, AnnotationOptions, ReadOptions)
    parser.add_argument("checkpoint", metavar="CHECKPOINT")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--output", help="Write to this file and not to standard output.")
    parser.add_argument("--batch_size", type=int, default=64)
    parser.add_argument(
        "--device", help="Such as cpu or cuda:0. By default, a GPU if there is one."
    )
    parser.add_argument("--structure_control", help="random, chain, unlabelled or none.")
    parser.add_argument("--shuffle_words", action="store_true", help="Shuffle each side's words.")
    flags = parser.parse_args(arguments)
    source = Source(flags.file, collect(ReadOptions, flags))
    total = source.survey()

    from syntaxbert.loading import load_pipeline

    settings = {key: vars(flags)[key] for key in ("structure_control", "shuffle_words")}
    settings = {key: value for key, value in settings.items() if value}
    options = collect(AnnotationOptions, flags)
    pipeline = load_pipeline(flags.checkpoint, options, flags.device, **settings)
    processor = pipeline.processor
    features = processor.featurize(processor.annotation(source, total, "Predicting"), source.title)
    scores = [
        row.double().softmax(0).tolist() for row in pipeline.logits(features, flags.batch_size)
    ]
    lines = (
        prediction_line(row["id"], each) for (_, row), each in zip(source, scores, strict=True)
    )
    if flags.output:
        write_jsonl(flags.output, lines)
    else:
        print(*map(to_line, lines), sep="", end="", flush=True)
