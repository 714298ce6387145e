"""Add the layers that rows lack. Run it again after an interruption: finished work is cached."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from syntaxbert.commands.flags import Parser, collect
from syntaxbert.core.errors import InputError
from syntaxbert.core.outputs import claim_output, rows_with
from syntaxbert.core.writing import check_jsonl_name, write_jsonl
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions, warn_if_mixed
from syntaxbert.preprocessing.features import lacks_frames, report_frameless
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import FORMAT_VERSION, Record, Row, get_side, sides_of, source_of


def reported(records: Iterable[Record], layers: Sequence[str], name: str) -> Iterator[Row]:
    """Stamp rows with the format version, and at the end report on their sources and frames."""
    sources, frameless = defaultdict(set), []
    for _, row in records:
        for side in sides_of(row):
            sentence = get_side(row, side)
            for layer in layers:
                sources[layer].add(source_of(sentence, layer))
            if "frames" in layers:
                frameless.append(lacks_frames(sentence))
        yield {**row, "format_version": FORMAT_VERSION}
    warn_if_mixed({name: sources})
    if frameless:
        report_frameless(name, sum(frameless), len(frameless))


def main(argv: Sequence[str]) -> None:
    """Annotate a file, or one shard of it."""
    parser = Parser("annotate", __doc__, AnnotationOptions, ReadOptions)
    parser.add_argument("input", metavar="IN")
    parser.add_argument("output", metavar="OUT", help="JSON Lines, gzipped if it ends in .gz.")
    parser.add_argument("--num_shards", type=int, default=1, help="Cut the rows into N stretches.")
    parser.add_argument("--shard_index", type=int, default=0, help="Annotate this one, from 0.")
    parser.add_overwrite()
    flags = parser.parse_args(argv)
    if not 0 <= flags.shard_index < flags.num_shards:
        raise InputError("--shard_index must be 0 or more, and less than --num_shards.")
    check_jsonl_name(flags.output)
    source = Source(flags.input, collect(ReadOptions, flags))
    total = source.survey(check_structure=not flags.reparse)
    is_own = rows_with("format_version", without="" if source.is_augmented else "transform")
    claim_output(flags.output, is_own, flags.overwrite)
    start, end = (total * (flags.shard_index + n) // flags.num_shards for n in (0, 1))
    layers = ["dependencies", "tree", *(["frames"] if flags.srl else [])]
    options = collect(AnnotationOptions, flags).for_training_files()
    annotation = Annotation(layers, options, needs_tree=False)
    records = annotation(islice(source, start, end), end - start, "Annotating")
    write_jsonl(flags.output, reported(records, layers, source.title))
