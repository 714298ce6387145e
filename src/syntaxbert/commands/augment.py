"""Make new labelled pairs from the parses of a training set. OUT holds the new pairs alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from syntaxbert.augmentation.augmenter import LAYERS, Augmenter
from syntaxbert.augmentation.neighbours import NearestWords
from syntaxbert.augmentation.transforms import NAMES, NEIGHBOURS
from syntaxbert.commands.flags import Parser, collect, load_model, nli_options
from syntaxbert.core.errors import InputError
from syntaxbert.core.outputs import claim_output, rows_with
from syntaxbert.core.writing import check_jsonl_name, write_jsonl
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Row


def main(argv: Sequence[str]) -> None:
    """Parse what is not parsed, transform it, and report each transform's yield."""
    parser = Parser("augment", __doc__, AnnotationOptions, ReadOptions)
    parser.add_argument("input", metavar="IN")
    parser.add_argument("output", metavar="OUT", help="JSON Lines, gzipped if it ends in .gz.")
    parser.add_argument(
        "--transforms",
        nargs="+",
        help=f"Of {', '.join(NAMES)}. By default all, which is the first nine.",
    )
    parser.add_argument(
        "--model_name_or_path",
        dest="checkpoint",
        default="cross-encoder/nli-deberta-v3-xsmall",
        help="For neighbours: the NLI model whose embeddings say which words are near.",
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_overwrite()
    flags = parser.parse_args(argv)
    check_jsonl_name(flags.output)
    augmenter = Augmenter(flags.transforms, flags.seed)
    source = Source(flags.input, nli_options(flags), "train")
    if source.known and not source.known.for_training:
        raise InputError(f"{source.title} is an evaluation set. Augment a training set.")
    is_own = rows_with("transform", "rule", "format_version", without="model_label")
    claim_output(flags.output, is_own, flags.overwrite)
    total = source.survey(check_structure=not flags.reparse)
    options = collect(AnnotationOptions, flags).for_training_files()
    options.need_english("augment")
    parsed = Annotation(LAYERS, options)(source, total, "Augmenting")
    if NEIGHBOURS in augmenter.transforms:
        pipeline = load_model(flags, device="cpu", skip_label_check=True)
        augmenter.nearest = NearestWords(pipeline.model, pipeline.processor.tokenizer)
    records = augmenter(parsed)
    if options.srl:
        records = Annotation(["frames"], replace(options, reparse=False))(records)

    def rows() -> Iterator[Row]:
        yield from (row for _, row in records)
        augmenter.report()
        if not augmenter.made:
            raise InputError(
                f"{source.title} gave no pairs, so nothing was written. The transforms need short, "
                "plain statements: give more rows, or other transforms."
            )

    write_jsonl(flags.output, rows())
