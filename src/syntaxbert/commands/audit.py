"""Find where an NLI model fails, on minimal pairs that are made from your own sentences."""

import argparse
import logging
import random
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from syntaxbert.audit.minimal_pairs import make_pairs, with_answers
from syntaxbert.audit.report import audit_page, audit_tables, summarise
from syntaxbert.audit.sentences import read_sentences
from syntaxbert.commands.flags import Parser, collect, load_model, print_report
from syntaxbert.core.errors import InputError
from syntaxbert.core.outputs import claim_output, page_titled, rows_with
from syntaxbert.core.writing import check_jsonl_name, write_jsonl, write_text
from syntaxbert.evaluation.seen import seen_by
from syntaxbert.inference.options import (
    MODEL_OPTIONS,
    LoadingOptions,
    ServingOptions,
    model_settings,
)
from syntaxbert.pages.tables import counted
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.pair_keys import pair_key
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.rows import LATEST_VERSION, Row

if TYPE_CHECKING:
    from syntaxbert.inference.pipeline import SyntaxNliPipeline

logger = logging.getLogger("syntaxbert")


def _pipeline(flags: argparse.Namespace, options: AnnotationOptions) -> "SyntaxNliPipeline":
    from syntaxbert import SyntaxBertProcessor, SyntaxNliPipeline, graft
    from syntaxbert.inference.runtimes import find_device

    if flags.graft:
        find_device(flags.device)
        model = graft(flags.checkpoint, **model_settings(flags, LoadingOptions))
        processor = SyntaxBertProcessor(model.processor.tokenizer, model.config, options)
        serving = asdict(collect(ServingOptions, flags))
        return SyntaxNliPipeline(model, processor=processor, **serving)
    pipeline = load_model(flags, options)
    if not pipeline.model.config.is_nli or pipeline.model.config.single_text:
        raise InputError(f"{flags.checkpoint} is no NLI model. Give one that reads pairs.")
    return pipeline


def _parser() -> Parser:
    parser = Parser("audit", __doc__, AnnotationOptions, ReadOptions, *MODEL_OPTIONS)
    parser.add_model()
    parser.add_argument("file", metavar="FILE", help="A .txt file of sentences, or any table.")
    parser.add_argument("--graft", action="store_true", help="Put the grafted model beside it.")
    parser.add_html()
    parser.add_argument(
        "--pairs", metavar="FILE", help="Also write each pair and its answers, as JSON Lines."
    )
    parser.add_json()
    parser.add_argument("--max_pairs", type=int, default=200, help="For each construction (200).")
    parser.add_argument("--max_sentences", type=int, default=5000, help="Sample this many (5000).")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_overwrite()
    return parser


def _check_outputs(flags: argparse.Namespace) -> None:
    check_jsonl_name(flags.pairs)
    claim_output(flags.html, page_titled("Where"), flags.overwrite)
    claim_output(flags.pairs, rows_with("construction", "rule", "model_label"), flags.overwrite)
    if flags.html and flags.pairs and Path(flags.html).resolve() == Path(flags.pairs).resolve():
        raise InputError("--html and --pairs name the same file. Give each its own.")


def _model_name(checkpoint: str) -> str:
    """A page may be shared, so it names a local model without its path."""
    path = Path(checkpoint)
    return path.resolve().name if path.exists() else checkpoint


def _unseen(made: dict[str, list[Row]], checkpoint: str) -> tuple[dict[str, list[Row]], int]:
    """Return the pairs that the model did not train on, and the count of the others."""
    trained = seen_by(checkpoint).trained
    unseen = {
        name: [row for row in rows if pair_key(row) not in trained] for name, rows in made.items()
    }
    return unseen, sum(len(made[name]) - len(unseen[name]) for name in made)


def main(argv: Sequence[str]) -> None:
    """Make the pairs, score them, and report by construction."""
    flags = _parser().parse_args(argv)
    if min(flags.max_pairs, flags.max_sentences) < 2:
        raise InputError("--max_pairs and --max_sentences must be 2 or more.")
    sentences = read_sentences(flags.file, collect(ReadOptions, flags))
    _check_outputs(flags)
    options = collect(AnnotationOptions, flags)
    pipeline = _pipeline(flags, options)

    sample = random.Random(flags.seed).sample(sentences, min(len(sentences), flags.max_sentences))
    parsing = replace(options, parser=options.parser or "spacy", meaning_version=LATEST_VERSION)
    made = make_pairs(sample, parsing, flags.seed, pipeline.processor.annotation.device)
    made, trained_on = _unseen(made, flags.checkpoint)
    rows = [row for pairs in made.values() for row in pairs[: flags.max_pairs]]
    if trained_on and not rows:
        raise InputError(f"The model trained on every pair of {flags.file}. Give other sentences.")
    if not rows:
        raise InputError(f"{flags.file} gave no pairs. Give English statements, one to a line.")
    logger.info(f"Scoring {counted(len(rows), 'pair')}.")
    rows = with_answers(rows, pipeline)

    counts = {name: len(pairs) for name, pairs in made.items()}
    report = summarise(_model_name(flags.checkpoint), len(sample), counts, rows)
    if len(sample) < len(sentences):
        sampled = f"The sentences are a random sample of the file's {len(sentences):,}."
        report["notes"].insert(0, sampled)
    if trained_on:
        left_out = f"The scores leave out {counted(trained_on, 'pair')} that the model trained on."
        report["notes"].insert(0, left_out)
    if flags.pairs:
        write_jsonl(flags.pairs, rows)
    if flags.html:
        write_text(flags.html, audit_page(report))
    print_report(flags, report, audit_tables(report))
    if not flags.json:
        print(*report["notes"], sep="\n")
